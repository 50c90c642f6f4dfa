//! Type constraints, from the trees of C++ tests that MLIR builds them of.

use super::record::{Record, bare};
use super::term;
use anyhow::{Result, bail};
use regex::Regex;
use std::sync::LazyLock;

/// A pattern for each kind of test, and the term that stands for it.
const TESTS: &[(&str, &str)] = &[
    ("true", "any"),
    // The ops that ask for this check it themselves.
    (r"cast<MemRefType>_\.isStrided", "any"),
    (r"!isScalableVectorType_", "not(scalable-vector)"),
    (r"!isa<LLVMVoidType,LLVMFunctionType>_", "not(or(named(llvm.void) signature))"),
    (r"_\.hasTrait<ValueSemantics>", "container"),
    (r"_\.isF(\d+)", "f(f$1)"),
    (r"isa<BFloat16Type>_", "f(bf16)"),
    (r"_\.isSignedInteger(\d+)", "si($1)"),
    (r"_\.isUnsignedInteger(\d+)", "ui($1)"),
    (r"_\.isSignlessInteger(\d+)", "i($1)"),
    (r"_\.isSignlessInteger", "i"),
    (r"_\.isSignlessIntOrIndex", "or(i index)"),
    (r"cast<LLVMPointerType>_\.getAddressSpace==(\d+)", "space($1)"),
    (r"cast<\w+>_\.getRank==(\d+)", "rank($1)"),
    (r"cast<\w+>_\.getRank>=(\d+)", "min-rank($1)"),
    (r"cast<\w+>_\.getRank>0", "min-rank(1)"),
    (r"cast<\w+>_\.hasRank", "ranked"),
    (r"cast<\w+>_\.hasStaticShape", "static"),
    (r"cast<\w+>_\.getNumElements==(\d+)", "count($1)"),
    ("isCompatibleFloatingPointType_", "llvm-float"),
    ("isCompatibleOuterType_", "llvm"),
    ("isCompatibleVectorType_", "llvm-vector"),
    ("isLoadableType_", "loadable"),
    ("isa<LLVMStructType,LLVMArrayType>_", "or(struct array)"),
];

const CLASSES: &[(&str, &str)] = &[
    ("BaseMemRefType", "any-memref"),
    ("FixedVectorType", "fixed-vector"),
    ("FloatType", "float"),
    ("FunctionType", "function"),
    ("IndexType", "index"),
    ("IntegerType", "integer"),
    ("LLVMFunctionType", "signature"),
    ("LLVMPointerType", "pointer"),
    ("LLVMStructType", "struct"),
    ("LLVMTokenType", "named(llvm.token)"),
    ("MemRefType", "memref"),
    ("PointerElementTypeInterface", "pointee"),
    ("PtrLikeTypeInterface", "ptr-like"),
    ("RankedTensorType", "ranked-tensor"),
    ("ScalableVectorType", "scalable-vector"),
    ("ShapedType", "shaped"),
    ("TensorType", "tensor"),
    ("Type", "any"),
    ("UnrankedMemRefType", "unranked-memref"),
    ("VectorType", "vector"),
    ("acc::MappableType", "acc-mappable"),
    ("acc::PointerLikeType", "acc-pointer"),
    ("gpu::AsyncTokenType", "named(gpu.async.token)"),
    ("gpu::MMAMatrixType", "matrix"),
    ("gpu::SparseDnTensorHandleType", "named(gpu.sparse.dntensor_handle)"),
    ("gpu::SparseSpGEMMOpHandleType", "named(gpu.sparse.spgemmop_handle)"),
    ("gpu::SparseSpMatHandleType", "named(gpu.sparse.spmat_handle)"),
];

const BUILDERS: &[(&str, &str)] = &[
    (r"\$_builder\.getIntegerType(\d+)", "i($1)"),
    (r"\$_builder\.getI(\d+)Type", "i($1)"),
    (r"\$_builder\.getIndexType", "index"),
    (r"\$_builder\.getF(\d+)Type", "f(f$1)"),
    (r"\$_builder\.getType<LLVMPointerType>(\d+)", "space($1)"),
    (r"VectorType::get\{(\d+)\},\$_builder\.getI(\d+)Type", "vector($1 i($2))"),
];

pub type Patterns = LazyLock<Vec<(Regex, &'static str)>>;

pub fn compile(patterns: &[(&str, &'static str)]) -> Vec<(Regex, &'static str)> {
    let whole = |pattern| Regex::new(&format!("^(?:{pattern})$")).expect("a valid pattern");
    patterns.iter().map(|&(pattern, replacement)| (whole(pattern), replacement)).collect()
}

pub fn rewrite(patterns: &Patterns, text: &str) -> Option<String> {
    let (pattern, replacement) = patterns.iter().find(|(pattern, _)| pattern.is_match(text))?;
    Some(pattern.replace(text, *replacement).into_owned())
}

/// The term for a C++ class of types.
pub fn class(near: Record, name: &str) -> Option<String> {
    let listed = CLASSES.iter().find(|(class, _)| *class == name).map(|(_, term)| (*term).to_owned());
    let is_it = |def: &Record| bare(def.text("cppType")) == name;
    listed.or_else(|| Some(format!("named({})", near.others("TypeDef").find(is_it)?.full_name())))
}

pub fn constraint(ty: Record) -> Result<String> {
    Ok(Tree::of(ty.get("predicate")?)?.term())
}

/// The one type that it admits, if MLIR can build that.
pub fn only_type(ty: Record) -> Result<Option<String>> {
    static PATTERNS: Patterns = LazyLock::new(|| compile(BUILDERS));
    let call = bare(ty.text("builderCall"));
    let named = call.strip_suffix("::get$_builder.getContext");
    let named = named.or_else(|| call.strip_prefix("$_builder.getType<")?.strip_suffix('>'));
    match rewrite(&PATTERNS, &call).or_else(|| class(ty, named?)) {
        None if !call.is_empty() => bail!("unknown builder {call}"),
        found => Ok(found),
    }
}

#[derive(Clone, PartialEq)]
enum Tree {
    Leaf(String),
    Node(&'static str, Vec<Self>),
}

impl Tree {
    fn of(predicate: Record) -> Result<Self> {
        static PATTERNS: Patterns = LazyLock::new(|| compile(TESTS));
        if predicate.is("CPred") {
            let test = bare(predicate.text("predExpr")).replace("$_self", "_");
            let of_class = || class(predicate, test.strip_prefix("isa<")?.strip_suffix(">_")?);
            let Some(leaf) = rewrite(&PATTERNS, &test).or_else(of_class) else { bail!("unknown test {test}") };
            return Ok(Self::Leaf(leaf));
        }
        let children = predicate.list("children").map(Self::of).collect::<Result<_>>()?;
        Ok(match predicate.get("kind")?.name() {
            "PredCombinerAnd" | "PredCombinerConcat" => Self::joined("and", children),
            "PredCombinerOr" => Self::joined("or", children),
            "PredCombinerNot" => Self::Node("not", children),
            _ if predicate.text("replacement").contains("lementType") => Self::Node("of", children),
            kind => bail!("unknown combination {kind}"),
        })
    }

    /// Flat, and without what adds nothing, since messages are worded from it.
    fn joined(head: &'static str, children: Vec<Self>) -> Self {
        let leaf = |text: &str| Self::Leaf(text.into());
        let mut parts = Vec::new();
        for child in children {
            let flat = if let Self::Node(_, inner) = &child
                && child.has_head(head)
            {
                inner.clone()
            } else {
                vec![child]
            };
            flat.into_iter().for_each(|part| parts.extend((!parts.contains(&part)).then_some(part)));
        }
        if head == "and" {
            let narrower = ["vector", "fixed-vector", "scalable-vector", "tensor", "memref", "any-memref", "container"];
            let is_narrowed = narrower.iter().any(|class| parts.contains(&leaf(class)));
            let says_nothing = [leaf("any"), Self::Node("of", vec![leaf("any")])];
            parts.retain(|part| !(says_nothing.contains(part) || is_narrowed && *part == leaf("shaped")));
        }
        match parts.len() {
            0 => leaf("any"),
            1 => parts.remove(0),
            _ => Self::Node(head, parts),
        }
    }

    fn has_head(&self, wanted: &str) -> bool {
        matches!(self, Self::Node(head, _) if *head == wanted)
    }

    fn term(&self) -> String {
        match self {
            Self::Leaf(text) => text.clone(),
            Self::Node(head, children) => term(head, &children.iter().map(Self::term).collect::<Vec<_>>()),
        }
    }
}
