//! The kinds of specialized metadata node, and the fields of each.

/// A field's name, after one character for what it holds: `@` a node, `$` a string, `=` a number or a
/// word, `?` either a node or a number, `{` a list. A `!` before all that marks it as required.
#[rustfmt::skip]
const KINDS: &[(&str, &[&str])] = &[
    ("DILocation", &["=line", "=column", "!@scope", "@inlinedAt", "=isImplicitCode", "=atomGroup", "=atomRank"]),
    ("DILocalVariable", &["!@scope", "$name", "=arg", "@file", "=line", "@type", "=flags", "=align", "@annotations"]),
    ("DIExpression", &[]),
    ("DILexicalBlock", &["!@scope", "@file", "=line", "=column"]),
    ("DILexicalBlockFile", &["!@scope", "@file", "!=discriminator"]),
    ("DIDerivedType", &[
        "!=tag", "$name", "@file", "=line", "@scope", "!@baseType", "?size", "=align", "?offset", "=flags",
        "@extraData", "=dwarfAddressSpace", "@annotations", "=ptrAuthKey", "=ptrAuthIsAddressDiscriminated",
        "=ptrAuthExtraDiscriminator", "=ptrAuthIsaPointer", "=ptrAuthAuthenticatesNullValues",
    ]),
    ("DISubprogram", &[
        "@scope", "$name", "$linkageName", "@file", "=line", "@type", "=isLocal", "=isDefinition", "=scopeLine",
        "@containingType", "=virtuality", "=virtualIndex", "=thisAdjustment", "=flags", "=spFlags", "=isOptimized",
        "@unit", "@templateParams", "@declaration", "@retainedNodes", "@thrownTypes", "@annotations",
        "$targetFuncName", "=keyInstructions",
    ]),
    ("DISubroutineType", &["=flags", "=cc", "!@types"]),
    ("DIImportedEntity", &["!=tag", "!@scope", "@entity", "@file", "=line", "$name", "@elements"]),
    ("DICompositeType", &[
        "!=tag", "$name", "@file", "=line", "@scope", "@baseType", "?size", "=align", "?offset", "=flags", "@elements",
        "=runtimeLang", "=enumKind", "@vtableHolder", "@templateParams", "$identifier", "@discriminator",
        "@dataLocation", "@associated", "@allocated", "?rank", "@annotations", "=num_extra_inhabitants",
        "@specification", "@bitStride",
    ]),
    ("DIBasicType", &["=tag", "$name", "?size", "=align", "=dataSize", "=encoding", "=num_extra_inhabitants", "=flags"]),
    ("DIFile", &["!$filename", "!$directory", "=checksumkind", "$checksum", "$source"]),
    ("DICompileUnit", &[
        "!@file", "=language", "=sourceLanguageName", "=sourceLanguageVersion", "$producer", "=isOptimized", "$flags",
        "=runtimeVersion", "$splitDebugFilename", "=emissionKind", "@enums", "@retainedTypes", "@globals", "@imports",
        "@macros", "=dwoId", "=splitDebugInlining", "=debugInfoForProfiling", "=nameTableKind", "=rangesBaseAddress",
        "$sysroot", "$sdk",
    ]),
    ("DIEnumerator", &["!$name", "!=value", "=isUnsigned"]),
    ("DISubrange", &["?count", "?lowerBound", "?upperBound", "?stride"]),
    ("DIGenericSubrange", &["?count", "?lowerBound", "?upperBound", "?stride"]),
    ("DISubrangeType", &[
        "$name", "@file", "=line", "@scope", "@baseType", "?size", "=align", "=flags", "?lowerBound", "?upperBound",
        "?stride", "?bias",
    ]),
    ("DIFixedPointType", &[
        "=tag", "$name", "?size", "=align", "=encoding", "=flags", "=kind", "=factor", "=numerator", "=denominator",
    ]),
    ("DIStringType", &[
        "=tag", "$name", "@stringLength", "@stringLengthExpression", "@stringLocationExpression", "?size", "=align",
        "=encoding",
    ]),
    ("DINamespace", &["!@scope", "$name", "=exportSymbols"]),
    ("DIModule", &["!@scope", "!$name", "$configMacros", "$includePath", "$apinotes", "@file", "=line", "=isDecl"]),
    ("DITemplateTypeParameter", &["$name", "!@type", "=defaulted"]),
    ("DITemplateValueParameter", &["=tag", "$name", "@type", "=defaulted", "!@value"]),
    ("DIGlobalVariable", &[
        "$name", "@scope", "$linkageName", "@file", "=line", "@type", "=isLocal", "=isDefinition", "@templateParams",
        "@declaration", "=align", "@annotations",
    ]),
    ("DIGlobalVariableExpression", &["!@var", "!@expr"]),
    ("DILabel", &["!@scope", "!$name", "!@file", "!=line", "=column", "=isArtificial", "=coroSuspendIdx"]),
    ("DIObjCProperty", &["$name", "@file", "=line", "$setter", "$getter", "=attributes", "@type"]),
    ("DIAssignID", &[]),
    ("DIMacro", &["!=type", "=line", "!$name", "$value"]),
    ("DIMacroFile", &["=type", "=line", "!@file", "@nodes"]),
    ("DICommonBlock", &["!@scope", "@declaration", "$name", "@file", "=line"]),
    ("GenericDINode", &["!=tag", "$header", "{operands"]),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Node,
    Text,
    Word,
    NodeOrNumber,
    List,
}

#[derive(Clone, Copy)]
pub(super) struct Field {
    pub name: &'static str,
    pub holds: Holds,
    pub is_required: bool,
}

pub(super) fn kind_named(name: &str) -> Option<(&'static str, impl Iterator<Item = Field> + Clone + use<>)> {
    let &(kind, fields) = KINDS.iter().find(|(kind, _)| *kind == name)?;
    let fields = fields.iter().map(|spec| {
        let is_required = spec.starts_with('!');
        let (mark, name) = spec[usize::from(is_required)..].split_at(1);
        let holds = match mark {
            "@" => Holds::Node,
            "$" => Holds::Text,
            "=" => Holds::Word,
            "?" => Holds::NodeOrNumber,
            _ => Holds::List,
        };
        Field { name, holds, is_required }
    });
    Some((kind, fields))
}
