//! What attributes, properties and parameters hold.

use super::constraints::{self, Patterns, compile, rewrite};
use super::record::{Argument, Record, bare, last_segment};
use anyhow::{Context, Result, bail};
use std::sync::LazyLock;

/// By the C++ class that stores the value.
const STORED: &[(&str, &str)] = &[
    ("UnitAttr", "unit"),
    ("BoolAttr|bool", "bool"),
    ("StringAttr|StringRef", "string"),
    ("SymbolRefAttr", "symbol"),
    ("FlatSymbolRefAttr", "flat-symbol"),
    ("IntegerAttr|FloatAttr", "number"),
    ("TypeAttr", "type(any)"),
    ("ArrayAttr", "array(any)"),
    ("DictionaryAttr", "dictionary"),
    ("DenseBoolArrayAttr", "dense-array(1)"),
    (r"DenseI(\d+)ArrayAttr", "dense-array($1)"),
    ("AffineMapAttr", "affine-map"),
    ("AffineMap", "bare-map"),
    ("DenseIntElementsAttr", "integer-elements"),
    ("TypedAttr", "typed"),
    ("int", "signed(32)"),
    ("unsigned", "unsigned(32)"),
    (r"int(\d+)_t", "signed($1)"),
    (r"uint(\d+)_t", "unsigned($1)"),
    ("APInt", "signed(128)"),
    // Interfaces and unions, whose members only C++ knows.
    (r"Attribute|DistinctAttr|FusedLoc|\w+Interface|DI(Node|Scope|Type|Variable)Attr|TBAANodeAttr", "any"),
];

/// By the summary of the bound.
const BOUNDS: &[(&str, &str)] = &[
    (r".*positive.*power of two.*|.*power of two > 0", " power-of-two"),
    (r".*minimum value is (\d+)", " min($1)"),
    (r".*maximum value is (\d+)", " max($1)"),
    (".*is non-negative", " min(0)"),
    (".*is positive", " min(1)"),
    (r"with at least (\d+) elements", " min-length($1)"),
    (r"with (\d+) elements.*", " length($1)"),
    (".*(trait\\.|interface)", ""),
];

pub fn enumeration_name(enumeration: Record) -> String {
    let dialect = enumeration.text("cppNamespace").split("::").find(|part| !["", "mlir"].contains(part));
    format!("{}.{}", dialect.unwrap_or_default().to_lowercase(), enumeration.text("className"))
}

/// An attribute or a property of an op.
pub fn attribute(name: &str, attr: Record) -> Result<String> {
    static PATTERNS: Patterns = LazyLock::new(|| compile(BOUNDS));
    let layers: Vec<_> = std::iter::successors(Some(attr), |layer| layer.get("baseAttr").ok()).collect();
    let is_optional =
        layers.iter().any(|layer| layer.number("isOptional") == 1 || !layer.text("defaultValue").is_empty());
    let bounds = layers.iter().flat_map(|layer| layer.list("attrConstraints")).map(|bound| bound.text("summary"));
    let bounds = bounds.map(|summary| rewrite(&PATTERNS, summary).with_context(|| format!("unknown bound {summary}")));
    let kind = if attr.is("Property") { property(attr)? } else { kind(attr)? };
    Ok(format!("{name}({} {kind}{})", presence(is_optional), bounds.collect::<Result<String>>()?))
}

fn presence(is_optional: bool) -> &'static str {
    if is_optional { "optional" } else { "required" }
}

fn kind(attr: Record) -> Result<String> {
    if attr.is("AttrDef") && attr.dialect() == "builtin" {
        return stored(attr, attr.text("cppClassName"));
    }
    if attr.is("AttrDef") {
        return Ok(format!("instance({})", attr.full_name()));
    }
    if attr.is("EnumAttrInfo") {
        return Ok(format!("numbered({} {})", enumeration_name(attr), attr.number("bitwidth")));
    }
    if let Ok(base) = attr.get("baseAttr") {
        return kind(base);
    }
    if let Ok(element) = attr.get("elementAttr") {
        return Ok(format!("array({})", if element.is("AnyAttrOf") { "any".into() } else { kind(element)? }));
    }
    let stored = stored(attr, &bare(attr.text("storageType")))?;
    Ok(match stored.as_str() {
        "string" if attr.is("SymbolNameAttr") => "symbol-name".into(),
        "number" => match attr.get("valueType").ok().map(constraints::only_type).transpose()?.flatten() {
            Some(ty) => format!("number({ty})"),
            None => stored,
        },
        "type(any)" => {
            format!("type({})", constraints::class(attr, &bare(attr.text("returnType"))).unwrap_or("any".into()))
        }
        _ => stored,
    })
}

fn property(property: Record) -> Result<String> {
    let stored = bare(property.text("storageType"));
    Ok(match (stored.as_str(), find_enumeration(property, &stored)) {
        ("bool", _) => "unit".into(),
        ("optional<int64_t>", _) => "array(number(i(64)))".into(),
        (_, Some(cases)) => format!("numbered({} {})", enumeration_name(cases), cases.number("bitwidth")),
        _ => bail!("unknown property {stored}"),
    })
}

/// A parameter of a dialect's attribute or type.
pub fn parameter(owner: Record, parameter: &Argument) -> Result<String> {
    let cpp = bare(parameter.record.map_or(parameter.text, |record| record.text("cppType")));
    let has = |field| parameter.record.is_some_and(|record| !record.text(field).is_empty());
    let kind = match cpp.strip_prefix("ArrayRef<").and_then(|rest| rest.strip_suffix('>')) {
        Some(element) => format!("list({})", stored(owner, element)?),
        // DWARF's constants are numbers that are spelled as names.
        None if cpp == "unsigned" && has("parser") => "word".into(),
        None => stored(owner, cpp.strip_prefix("optional<").map_or(&cpp, |rest| rest.trim_end_matches('>')))?,
    };
    Ok(format!("{}({} {kind})", parameter.name, presence(has("defaultValue"))))
}

fn stored(near: Record, cpp: &str) -> Result<String> {
    static PATTERNS: Patterns = LazyLock::new(|| compile(STORED));
    let class = last_segment(cpp);
    let defs = near.others("AttrDef").filter(|def| def.text("cppClassName") == class && def.dialect() != "builtin");
    let found = (constraints::class(near, class).map(|constraint| format!("type({constraint})")))
        .or_else(|| rewrite(&PATTERNS, class))
        .or_else(|| Some(format!("case({})", enumeration_name(find_enumeration(near, cpp)?))))
        .or_else(|| Some(format!("instance({})", defs.max_by_key(|def| def.dialect() == near.dialect())?.full_name())));
    found.with_context(|| format!("unknown storage {cpp}"))
}

/// Two dialects may use one name, so one whose namespace fits comes first.
fn find_enumeration<'a>(near: Record<'a>, cpp: &str) -> Option<Record<'a>> {
    let named = near.others("EnumInfo").filter(|each| each.text("className") == last_segment(cpp));
    named.max_by_key(|each| bare(&format!("{}::{}", each.text("cppNamespace"), each.text("className"))) == cpp)
}
