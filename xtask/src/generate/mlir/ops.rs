//! The row of an op.

use super::constraints::{self, Patterns, compile, rewrite};
use super::record::{Argument, Record, bare, last_segment};
use super::{formats, kinds, term};
use anyhow::{Context, Result};
use regex::Regex;
use std::sync::LazyLock;

const TRAITS: &[(&str, &str)] = &[
    ("IsTerminator", "terminator"),
    ("NoTerminator", "no-terminator"),
    ("SingleBlock", "single-block"),
    ("NoRegionArguments", "no-region-arguments"),
    ("HasOnlyGraphRegion", "graph-regions"),
    ("IsIsolatedFromAbove", "isolated"),
    ("SymbolTable", "symbol-table"),
    ("SymbolOpInterface::Trait", "symbol"),
    ("FunctionOpInterface::Trait", "function"),
    ("AutomaticAllocationScope", "allocation-scope"),
    ("ConstantLike", "constant"),
    ("CastOpInterface::Trait", "cast"),
    ("ReturnLike", "return-like"),
    ("RegionBranchOpInterface::Trait", "region-branch"),
    ("MaskableOpInterface::Trait", "maskable"),
    ("AsyncOpInterface::Trait", "async"),
    ("SameOperandsAndResultType", "same-types"),
    ("SameTypeOperands", "same-operand-types"),
    ("SameOperandsAndResultShape", "same-shapes"),
    ("SameOperandsShape", "same-operand-shapes"),
    ("SameOperandsAndResultElementType", "same-elements"),
    ("SameOperandsElementType", "same-operand-elements"),
    ("Elementwise", "elementwise"),
    ("AttrSizedOperandSegments", "operand-segments"),
];

/// By the C++ that makes the one type of the other.
const DERIVATIONS: &[(&str, &str)] = &[
    (r"(cast<Type>)?\$_self", "same"),
    (r".*getI1SameShape.*|.*\.cloneIntegerType::get.*,1", "mask"),
    (r".*\.getInputs", "inputs"),
    (r".*\.getResults", "results"),
    (r".*\.getElementType", "element"),
    ("getValAndBoolStructType.*", "with-flag"),
    ("PtrMetadataType::get.*", "metadata"),
    (".*lastDim/2.*", "halved"),
    (r".*lastDim\*2.*", "doubled"),
];

const ALL_MATCH: &[(&str, &str)] = &[
    ("AllTypesMatch", "same"),
    ("AllElementTypesMatch", "same-element"),
    ("AllShapesMatch", "same-shape"),
    ("AllRanksMatch", "same-rank"),
];

pub fn row(op: Record) -> Result<String> {
    let is_operand = |argument: &Argument| argument.record.is_some_and(|record| record.is("TypeConstraint"));
    let (operands, attributes): (Vec<_>, Vec<_>) = op.dag("arguments").into_iter().partition(is_operand);
    let (results, traits) = (op.dag("results"), traits(op.list("traits")));
    let each = |arguments: &[Argument], term: fn(&str, Record) -> Result<String>| {
        let terms = arguments.iter().map(|argument| term(&argument.name, argument.record.context("no constraint")?));
        terms.collect::<Result<Vec<_>>>()
    };
    let has_trait = |class| traits.iter().any(|each| each.text("trait") == class);
    let names: Vec<_> = TRAITS.iter().filter(|(class, _)| has_trait(*class)).map(|each| each.1.into()).collect();
    let relations = traits.iter().map(|each| relation(*each, &operands, &results)).collect::<Result<Vec<_>>>()?;
    let sections = [
        ("in", each(&operands, group)?),
        ("out", each(&results, group)?),
        ("attributes", each(&attributes, kinds::attribute)?),
        ("regions", each(&op.dag("regions"), region)?),
        ("successors", each(&op.dag("successors"), region)?),
        ("traits", names),
        ("parents", ops_named_by(op, &traits, "HasParent<")?),
        ("ends-with", ops_named_by(op, &traits, "SingleBlockImplicitTerminator<")?),
        ("relations", relations.into_iter().flatten().collect()),
        ("format", format(op, &attributes)?.into_iter().collect()),
    ];
    let present = sections.iter().filter(|(_, items)| !items.is_empty());
    Ok(present.map(|(head, items)| term(head, items)).collect::<Vec<_>>().join(" "))
}

fn traits<'a>(listed: impl Iterator<Item = Record<'a>>) -> Vec<Record<'a>> {
    let with_implied = |each: Record<'a>| {
        let implied = ["traits", "dependentTraits", "baseInterfaces"].map(|field| traits(each.list(field)));
        [each].into_iter().chain(implied.into_iter().flatten())
    };
    listed.flat_map(with_implied).collect()
}

fn group(name: &str, ty: Record) -> Result<String> {
    let arity = match () {
        () if ty.is("VariadicOfVariadic") => format!("lists({})", ty.text("segmentAttrName")),
        () if ty.is("Variadic") => "many".into(),
        () if ty.is("Optional") => "optional".into(),
        () => "one".into(),
    };
    let member = if arity == "one" { ty } else { ty.get("baseType")? };
    let parts = [Some(arity), Some(constraints::constraint(member)?), constraints::only_type(member)?];
    Ok(term(name, &parts.into_iter().flatten().collect::<Vec<_>>()))
}

/// Or a successor.
fn region(name: &str, region: Record) -> Result<String> {
    let many = (region.is("VariadicRegion") || region.is("VariadicSuccessor")).then_some("many");
    let blocks = match region.text("summary") {
        "region with 1 blocks" => Some("one-block"),
        "region with at most 1 blocks" => Some("one-block-at-most"),
        _ => None,
    };
    Ok(term(name, &many.into_iter().chain(blocks).collect::<Vec<_>>()))
}

/// The ops whose C++ classes are the arguments of a trait.
fn ops_named_by(op: Record, traits: &[Record], prefix: &str) -> Result<Vec<String>> {
    let arguments = traits.iter().find_map(|each| each.text("trait").strip_prefix(prefix)?.split('>').next());
    let find = |class: &str| {
        let is_it = |other: &Record| other.name().split_once('_').map_or(other.name(), |parts| parts.1) == class;
        let found = op.others("Op").filter(is_it).max_by_key(|other| other.dialect() == op.dialect());
        let elsewhere = || (class == "ModuleOp").then(|| "builtin.module".into());
        found.map(Record::full_name).or_else(elsewhere).with_context(|| format!("unknown op class {class}"))
    };
    arguments.into_iter().flat_map(|list| list.split(',')).map(|class| find(last_segment(class))).collect()
}

/// The other traits that are C++ tests are checked by hand.
fn relation(test: Record, operands: &[Argument], results: &[Argument]) -> Result<Option<String>> {
    static PATTERNS: Patterns = LazyLock::new(|| compile(DERIVATIONS));
    if test.is("TypesMatchWith") {
        let cpp = bare(test.text("transformer"));
        let how = rewrite(&PATTERNS, &cpp).with_context(|| format!("unknown derivation {cpp}"))?;
        return Ok(Some(term(&how, &[test.text("lhs"), test.text("rhs")])));
    }
    if test.is("ShapedTypeMatchesElementCountAndTypes") {
        return Ok(Some(term("each-element", &[test.text("shaped"), test.text("elements")])));
    }
    if let Some((_, head)) = ALL_MATCH.iter().find(|(class, _)| test.is(class)) {
        return Ok(Some(term(head, &test.strings("values").collect::<Vec<_>>())));
    }
    let sides = test.get("predicate").ok().filter(|_| test.is("PredOpTrait")).and_then(same_elements);
    let name = |(is_result, index): (bool, usize)| Some(&if is_result { results } else { operands }.get(index)?.name);
    Ok(sides.and_then(|[left, right]| Some(term("same-element", &[name(left)?, name(right)?]))))
}

/// The two values whose element types a test compares, each as whether it is a result, and its position.
fn same_elements(predicate: Record) -> Option<[(bool, usize); 2]> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        let side = r"getElementTypeOrSelf\$_op\.get(Result|Operand)(\d)";
        Regex::new(&format!("^{side}=={side}$")).expect("a valid pattern")
    });
    let test = bare(predicate.text("predExpr"));
    let Some(found) = PATTERN.captures(&test) else { return predicate.list("children").find_map(same_elements) };
    let side = |at: usize| Some((&found[at] == "Result", found[at + 1].parse().ok()?));
    Some([side(1)?, side(3)?])
}

/// Properties bring syntax of their own, which is spelled out here.
fn format(op: Record, attributes: &[Argument]) -> Result<Option<String>> {
    let mut format = op.text("assemblyFormat").to_owned();
    for Argument { name, record, .. } in attributes {
        if record.is_some_and(|record| record.is("LLVM_IntegerOverflowFlagsProp")) {
            format = format.replace(&format!("${name}^"), &format!("`overflow` `` `<` ${name}^ `>`"));
        } else if record.is_some_and(|record| record.is("OptionalProp")) {
            format = format.replace(&format!("${name}"), &format!("custom<OnlyElement>(${name})"));
        }
    }
    (!format.is_empty()).then(|| formats::translate(&format, &[])).transpose()
}
