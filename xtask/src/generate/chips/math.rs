//! Probes for LLVM's math intrinsics, which a CPU would leave to its C library.

use super::Probe;

const TYPES: [(&str, &str); 4] = [("half", "f16"), ("bfloat", "bf16"), ("float", "f32"), ("double", "f64")];
/// It stands for all floats that are wider than a `double`.
const WIDE: (&str, &str) = ("fp128", "f128");

/// The names, the result and the arguments, with `T` for the type.
type Signature = (&'static str, &'static str, &'static str);

const LIBRARY: [Signature; 6] = [
    ("acos asin atan cos cosh exp exp10 exp2 log log10 log2 sin sinh sqrt tan tanh", "T", "T %x"),
    ("atan2 pow", "T", "T %x, T %y"),
    ("ldexp powi", "T", "T %x, i32 %n"),
    ("frexp", "{ T, i32 }", "T %x"),
    ("modf sincos sincospi", "{ T, T }", "T %x"),
    ("llrint llround lrint lround", "i64", "T %x"),
];

/// Every chip has these, but for a wide float.
const ARITHMETIC: [Signature; 3] = [
    ("canonicalize ceil floor nearbyint rint round roundeven trunc", "T", "T %x"),
    ("maximum maximumnum maxnum minimum minimumnum minnum", "T", "T %x, T %y"),
    ("fma fmuladd", "T", "T %x, T %y, T %z"),
];

const ROUNDING: &str = r#", metadata !"round.dynamic""#;

/// Each with what it takes between its arguments and its exceptions.
const CONSTRAINED: [(Signature, &str); 13] = [
    (("acos asin atan cos cosh exp exp2 log log10 log2 nearbyint rint sin sinh sqrt tan tanh", "T", "T %x"), ROUNDING),
    (("ceil floor round roundeven trunc", "T", "T %x"), ""),
    (("atan2 fadd fdiv fmul frem fsub pow", "T", "T %x, T %y"), ROUNDING),
    (("maximum maxnum minimum minnum", "T", "T %x, T %y"), ""),
    (("fma fmuladd", "T", "T %x, T %y, T %z"), ROUNDING),
    (("ldexp powi", "T", "T %x, i32 %n"), ROUNDING),
    (("llrint lrint", "i64", "T %x"), ROUNDING),
    (("llround lround", "i64", "T %x"), ""),
    (("fptosi fptoui", "i32", "T %x"), ""),
    (("sitofp uitofp", "T", "i32 %n"), ROUNDING),
    (("fcmp fcmps", "i1", "T %x, T %y"), r#", metadata !"olt""#),
    (("fpext", "T", "T %x"), ""),
    (("fptrunc", "T", "T %x"), ROUNDING),
];

pub fn probes() -> Vec<Probe> {
    let mut probes = Vec::new();
    for signature @ (_, result, _) in LIBRARY {
        for ty in TYPES {
            probes.extend(calls(signature, ty, "", "", ""));
            // Only a call that gives nothing but floats can have `afn`, the flag that allows an approximation.
            if !result.contains('i') {
                probes.extend(calls(signature, ty, "", "afn", ""));
            }
        }
    }
    probes.extend(LIBRARY.into_iter().chain(ARITHMETIC).flat_map(|signature| calls(signature, WIDE, "", "", "")));
    for ((names, result, arguments), mode) in CONSTRAINED {
        for ty in TYPES.into_iter().chain([WIDE]) {
            // A conversion has the row of its result, or else of the wide float in it.
            let (result, arguments) = match (names, ty.0) {
                ("fpext", "half" | "bfloat") | ("fptrunc", "double") => continue,
                ("fpext", "float") => (result, "half %x"),
                ("fpext", _) => (result, "float %x"),
                ("fptrunc", "fp128") => ("double", arguments),
                ("fptrunc", _) => (result, "double %x"),
                _ => (result, arguments),
            };
            let rest = format!(r#"{mode}, metadata !"fpexcept.strict""#);
            probes.extend(calls((names, result, arguments), ty, "experimental.constrained.", "", &rest));
        }
    }
    probes
}

/// `rest` follows the arguments.
fn calls(
    (names, result, arguments): Signature,
    (ty, suffix): (&str, &str),
    prefix: &str,
    flag: &str,
    rest: &str,
) -> Vec<Probe> {
    let (result, arguments) = (result.replace('T', ty), arguments.replace('T', ty));
    let probe = |name| Probe {
        key: format!("{prefix}{name}.{suffix}.{flag}").trim_end_matches('.').into(),
        immediate: None,
        parameters: format!("{arguments}, ptr %out"),
        body: format!(
            "%r = call {flag} {result} @llvm.{prefix}{name}({arguments}{rest})\n  store {result} %r, ptr %out"
        ),
    };
    names.split(' ').map(probe).collect()
}
