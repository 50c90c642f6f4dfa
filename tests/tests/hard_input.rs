//! Input that is cut short, huge or deep gets an answer, on a stack as small as a browser's.

use fastrand::Rng;
use warplens_core::limits::{MAX_DIAGNOSTICS, MAX_LITERAL_DIGITS, MAX_NESTING};
use warplens_core::request::{GraphRequest, Language, Stage, Views};
use warplens_core::{Options, Report, Request, analyze};
use warplens_tests::{cases, describe};

const WASM_STACK_BYTES: usize = 1 << 20;

fn with_all_views(text: &str) -> Report {
    with_all_views_as(None, text)
}

fn with_all_views_as(language: Option<Language>, text: &str) -> Report {
    let graph = Some(GraphRequest { function: None, stage: None, svg: true, dot: true, structure: true });
    let options = Options { language, fold: Some(true), ..Options::default() };
    analyze(
        text,
        &Request {
            options,
            views: Views {
                outline: true,
                lowered: Some(Stage::Llvm),
                graph,
                chips: true,
                uniformity: true,
                ..Views::default()
            },
            ..Request::default()
        },
    )
}

fn codes(text: String) -> Vec<String> {
    let thread = std::thread::Builder::new().stack_size(WASM_STACK_BYTES).spawn(move || with_all_views(&text));
    let codes = thread.unwrap().join().unwrap().findings().into_iter().map(|finding| finding.code);
    // Folding is asked for in any language, and kernels of any Mim.
    codes.filter(|code| code != "specialize/language" && code != "lower/no-launch").collect()
}

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn nestings(depth: usize) -> [String; 4] {
    [
        format!("@g = global {}i8{} zeroinitializer", "[1 x ".repeat(depth), "]".repeat(depth)),
        format!("@g = global i64 {}1{}", "add (i64 1, i64 ".repeat(depth), ")".repeat(depth)),
        format!("!0 = {}{}", "!{".repeat(depth), "}".repeat(depth)),
        format!("%t0 = type i8\n{}", repeated(depth, |i| format!("%t{} = type [1 x %t{i}]\n", i + 1))),
    ]
}

#[test]
fn nesting_up_to_the_limit_is_read() {
    for text in nestings(MAX_NESTING as usize - 2) {
        assert_eq!(codes(text), [""; 0]);
    }
}

#[test]
fn nesting_past_the_limit_is_refused() {
    for text in nestings(20_000) {
        assert_eq!(codes(text).first().map(String::as_str), Some("limit/nesting"));
    }
}

#[test]
fn long_chains_need_no_recursion() {
    let count = 20_000;
    let chains = [
        format!(
            "define void @f() {{\n{}b{count}:\nret void\n}}",
            repeated(count, |i| format!("b{i}:\nbr label %b{}\n", i + 1))
        ),
        format!(
            "{}%t{count} = type {{ i8 }}\n@g = external global %t0",
            repeated(count, |i| format!("%t{i} = type {{ %t{0}, %t{0} }}\n", i + 1))
        ),
        format!("{}!{count} = !{{}}", repeated(count, |i| format!("!{i} = !{{!{}}}\n", i + 1))),
        format!("{}@a{count} = global i8 0", repeated(count, |i| format!("@a{i} = alias i8, ptr @a{}\n", i + 1))),
    ];
    for text in chains {
        assert_eq!(codes(text), [""; 0]);
    }
}

fn mlir_nestings(depth: usize) -> Vec<String> {
    let nest = |open: &str, core: &str, close: &str| format!("{}{core}{}", open.repeat(depth), close.repeat(depth));
    let in_function = |body: String| format!("func.func @f(%c: i1, %n: index) {{\n{body}\nreturn\n}}");
    let attribute = |value: String| format!("module attributes {{a.b = {value}}} {{}}");
    let loops = repeated(depth, |i| format!("scf.for %i{i} = %n to %n step %n {{\n"));
    vec![
        nest("module {\n", "", "}\n"),
        nest("\"builtin.module\"() ({\n", "module {}", "}) : () -> ()\n"),
        in_function(nest("scf.if %c {\n", "nvvm.barrier0\n", "}\n")),
        in_function(loops + &"}\n".repeat(depth)),
        attribute(nest("[", "1", "]")),
        attribute(nest("{a = ", "1", "}")),
        attribute(nest("tuple<", "i1", ">")),
        attribute(nest("(", "i1", ") -> i1")),
        attribute(nest("!llvm.array<1 x ", "i1", ">")),
        attribute(nest("!llvm.struct<(", "i1", ")>")),
        attribute(format!("dense<{}> : tensor<{}i8>", nest("[", "1", "]"), "1x".repeat(depth))),
        attribute(format!("affine_map<(d) -> ({})>", nest("(", "d", " floordiv 2)"))),
        attribute(format!("affine_map<(d) -> ({})>", nest("-", "d", ""))),
        format!("module {{}} loc({})", nest("callsite(\"f\" at ", "unknown", ")")),
        format!("module {{}} loc({})", nest("fused[", "unknown", "]")),
        format!("module {{}} loc({})", nest("\"name\"(", "unknown", ")")),
    ]
}

#[test]
fn mlir_nesting_near_the_limit_is_read() {
    for text in mlir_nestings(MAX_NESTING as usize - 8) {
        assert_eq!(codes(text.clone()), [""; 0], "{text}");
    }
}

#[test]
fn mlir_nesting_past_the_limit_is_refused() {
    for text in mlir_nestings(20_000) {
        assert!(codes(text.clone()).iter().any(|code| code == "limit/nesting"), "{text:.100}");
    }
}

/// Aliases nest with no bracket in the text, and each may use the one before twice.
#[test]
fn mlir_aliases_are_never_spelled_out() {
    let links = [
        ("#a", "1", "[@]"),
        ("#a", "1", "[@, @]"),
        ("#a", "1", "{x = @, y = @}"),
        ("#a", "loc(unknown)", "loc(callsite(@ at @))"),
        ("!a", "i1", "tuple<@, @>"),
        ("!a", "i1", "!llvm.struct<(@, @)>"),
    ];
    for ((alias, first, link), count) in links.into_iter().flat_map(|link| [(link, 100), (link, 20_000)]) {
        let chain = repeated(count, |i| format!("{alias}{} = {}\n", i + 1, link.replace('@', &format!("{alias}{i}"))));
        let user = match alias {
            "!a" => format!("func.func @f(%x: !a{count}) -> !a{count} {{ return %x : !a{count} }}"),
            _ => format!("func.func @f() attributes {{a.b = #a{count}}} {{ return }}"),
        };
        let mut found = codes(format!("{alias}0 = {first}\n{chain}{user}"));
        // The `llvm` dialect has no tuples, and LLVM IR has no aliases to keep such a struct short.
        found.retain(|code| !(alias == "!a" && code == "lower/not-translated"));
        let may_be_refused = count > MAX_NESTING as usize;
        assert!(found.iter().all(|code| may_be_refused && code.starts_with("limit/")), "{link}: {found:?}");
    }
}

#[test]
fn long_mlir_chains_need_no_recursion() {
    let count = 20_000;
    let in_function = |body: String| format!("func.func @f(%c: i1, %v0: i32) {{\n{body}return\n}}");
    let chains = [
        in_function(repeated(count, |i| format!("cf.br ^b{i}\n^b{i}:\n"))),
        in_function(repeated(count, |i| format!("%v{} = arith.addi %v{i}, %v{i} : i32\n", i + 1))),
        in_function("scf.if %c {}\n".repeat(count)),
        repeated(count, |i| format!("func.func @f{i}() {{ call @f{}() : () -> ()\nreturn }}\n", (i + 1) % count)),
        "func.func @f() { return }\n// -----\n".repeat(count / 10),
        format!("#a0 = 1\n{}", repeated(count, |i| format!("#a{} = #a{i}\n", i + 1))),
    ];
    for text in chains {
        assert_eq!(codes(text), [""; 0]);
    }
    let sum = codes(format!("#map = affine_map<(d) -> (d{})>", " + d mod 3".repeat(count)));
    assert!(sum.iter().all(|code| code == "limit/nesting"), "{sum:?}");
}

#[test]
fn long_and_deep_mlir_is_lowered() {
    let in_function = |body: String| format!("func.func @f(%c: i1, %v0: index, %d0: !llvm.ptr) {{\n{body}return\n}}");
    let open = |i: usize| {
        let clause = format!("%d{} = acc.use_device varPtr(%d0 : !llvm.ptr) varType(f32) -> !llvm.ptr", i + 1);
        format!("{clause}\nacc.host_data if(%c) dataOperands(%d{} : !llvm.ptr) {{\n", i + 1)
    };
    let (close, depth) = ("acc.terminator\n}\n", MAX_NESTING as usize - 8);
    let counters = (0..5_000).map(|i| format!("%i{i}")).collect::<Vec<_>>().join(", ");
    let bodies = [
        repeated(depth, open) + &close.repeat(depth),
        repeated(3_000, |i| open(i) + close),
        repeated(10_000, |i| {
            format!("%w{i} = index.casts %v{i} : index to i64\n%v{} = index.casts %w{i} : i64 to index\n", i + 1)
        }),
    ];
    for body in bodies {
        assert_eq!(codes(in_function(body)), [""; 0]);
    }
    // Each of these loops can be unrolled only after the one in it, which is more steps than folding takes.
    let nest = format!("scf.forall ({counters}) in ({}2) {{}}\n", "2, ".repeat(4_999));
    assert_eq!(codes(in_function(nest)), ["specialize/not-folded"]);
}

/// Each takes at most `levels` levels.
fn mim_nestings(levels: usize) -> Vec<String> {
    let nest = |each: usize, open: &str, core: &str, close: &str| {
        format!("{}{core}{}", open.repeat(levels / each), close.repeat(levels / each))
    };
    let values = [
        nest(1, "(", "0", ")"),
        nest(1, "‹2; ", "0", "›"),
        nest(2, "[", "Nat", "]"),
        nest(2, "[", "Nat", "] → Nat"),
        nest(2, "[a b: ", "Nat", "]"),
        nest(1, "Cn ", "Nat", ""),
        nest(1, "Nat → ", "Nat", ""),
        nest(1, "", "0", " + 1"),
        nest(1, "", "()", "#0"),
        nest(1, "λ (y: Nat) = ", "0", ""),
        nest(1, "let y = ", "0", "; y"),
        nest(1, "lam f (y: Nat): Nat = ", "0", "; f 0"),
        nest(3, "f 0 where lam f (y: Nat): Nat = ", "0", "; end"),
        nest(1, "match 0 with y => ", "0", ""),
    ];
    let others = [nest(1, "mod m ", "", "end "), format!("let {} = 0;", nest(1, "(", "y", ")"))];
    values.into_iter().map(|value| format!("let x = {value};")).chain(others).collect()
}

#[test]
fn mim_nesting_near_the_limit_is_read() {
    for text in mim_nestings(MAX_NESTING as usize - 4) {
        assert_eq!(codes(text.clone()), [""; 0], "{text}");
        // A fault has the whole declaration read again, in recovery.
        let broken = text.replacen('0', "0 ~", 1);
        assert!(broken == text || codes(broken) == ["syntax/unexpected-token"], "{text}");
    }
}

#[test]
fn mim_nesting_past_the_limit_is_refused() {
    for text in mim_nestings(20_000) {
        assert_eq!(codes(text.clone()), ["limit/nesting"], "{text:.100}");
    }
}

#[test]
fn long_mim_chains_need_no_recursion() {
    let count = 20_000;
    let in_function = |body: String| format!("fun f (x: Nat): Nat =\n{body}  return x;");
    let chains = [
        in_function("  let x = x;\n".repeat(count) + &"  ret x = f $ x;\n".repeat(count)),
        format!("lam f (x: Nat): Nat = f{};", " x".repeat(count)),
        format!("let T = [{}: Nat];", repeated(count, |i| format!(" a{i}"))),
    ];
    for text in chains {
        assert_eq!(codes(text), [""; 0]);
    }
}

/// By the grammar alone each of these functions takes in all that follow it.
#[test]
fn mim_that_runs_on_is_not_read_again_for_each_fault() {
    let found = codes(repeated(5_000, |i| format!("con f{i} () =\n  let x = 0;\n")));
    assert_eq!((found.len(), found[0].as_str()), (MAX_DIAGNOSTICS + 1, "syntax/unexpected-token"));
}

#[test]
fn a_fault_that_many_share_is_reported_once() {
    let count = 20_000;
    let ring = repeated(count, |i| format!("@a{i} = alias i8, ptr @a{}\n", (i + 1) % count));
    assert_eq!(codes(ring), ["ir/global"]);
    let users = repeated(count, |i| format!("declare void @f{i}() #0\n"));
    assert_eq!(codes(users + "attributes #0 = { optnone }"), ["ir/attribute"]);
    let loads = "load i8, ptr null, !range !0\n".repeat(count);
    assert_eq!(codes(format!("define void @f() {{\n{loads}ret void\n}}\n!0 = !{{i8 1}}")), ["ir/metadata"]);
}

#[test]
fn an_endless_number_is_refused() {
    assert_eq!(codes(format!("@g = global i8388608 {}", "9".repeat(MAX_LITERAL_DIGITS + 1))), ["limit/size"]);
}

#[test]
fn a_flood_of_diagnostics_is_cut_and_says_so() {
    let found = codes(repeated(2 * MAX_DIAGNOSTICS, |i| format!("@g{i} = global i8 null\n")));
    assert_eq!((found.len(), found.last().map(String::as_str)), (MAX_DIAGNOSTICS + 1, Some("limit/diagnostics")));
}

/// `SLIPS=500 cargo test --test hard_input mangled` looks further.
#[test]
fn mangled_text_gets_located_one_line_messages() {
    let slips = std::env::var("SLIPS").map_or(4, |count| count.parse().unwrap());
    let (mut rng, all) = (Rng::with_seed(1), cases::all());
    for case in &all {
        let characters: Vec<char> = case.text.chars().collect();
        for _ in 0..slips * (1 + characters.len() / 400) {
            let donor: Vec<char> = all[rng.usize(..all.len())].text.chars().chain("é\"😀".chars()).collect();
            let (at, from) = (rng.usize(..characters.len()), rng.usize(..donor.len()));
            let dropped = [0, 1, 7, 60, usize::MAX][rng.usize(..5)];
            let pasted = donor[from..].iter().take([0, 0, 1, 5, 40][rng.usize(..5)]);
            let text: String =
                characters[..at].iter().chain(pasted).chain(characters[at..].iter().skip(dropped)).collect();
            let report = std::panic::catch_unwind(|| with_all_views_as(Some(case.language), &text))
                .unwrap_or_else(|_| panic!("panicked on\n{text}"));
            assert!(report.has_errors() || !report.incomplete, "text was skipped without an error:\n{text}");
            for finding in &report.findings() {
                assert!(finding.location.line as usize <= text.split('\n').count(), "{finding:?} is outside\n{text}");
                assert!(!finding.message.contains('\n'), "{finding:?}");
            }
        }
    }
}

/// With a phi for each slot where the returns meet, this would take gigabytes.
#[test]
fn many_slots_and_many_early_returns_are_folded() {
    let count = 8_000;
    let slots = repeated(count, |i| format!("%slot{i} = alloca i32\n"));
    let blocks = repeated(count, |i| {
        let leave = format!("store i32 %x, ptr %slot{i}\nbr i1 %c, label %end, label %e{i}");
        format!(
            "b{i}:\n{leave}\ne{i}:\n%v{i} = load i32, ptr %slot{i}\nstore i32 %v{i}, ptr %p\nbr label %b{}\n",
            i + 1
        )
    });
    let end = format!("b{count}:\nbr label %end\nend:\nret void");
    let text = format!("define void @f(i1 %c, i32 %x, ptr %p) {{\n{slots}br label %b0\n{blocks}{end}\n}}\n");
    let folded = with_all_views(&text).lowered.into_ready().unwrap().text;
    assert_eq!(folded.matches("store i32 %x, ptr %p").count(), count);
    assert!(!folded.contains("alloca") && !folded.contains("phi"));
}

/// Each shape could cost the square of its size. The barrier after it makes the warnings look too.
#[test]
fn divergence_in_long_and_deep_functions_is_followed() {
    let count = 5_000;
    let next = |i: usize| i + 1;
    let entries = repeated(count, |i| format!("[ {i}, %b{i} ], "));
    let shapes = [
        repeated(count, |i| format!("b{i}:\nbr i1 %c, label %b{i}, label %b{}\n", next(i)))
            + &format!("b{count}:\nbr label %end\nend:\n"),
        repeated(count, |i| format!("b{i}:\nbr i1 %c, label %end, label %b{}\n", next(i)))
            + &format!("b{count}:\nbr label %end\nend:\n%p = phi i32 {entries}[ 0, %b{count} ]\n"),
        repeated(count, |i| format!("b{i}:\nbr i1 %c, label %e{i}, label %b{0}\ne{0}:\nbr label %e{i}\n", next(i)))
            + &format!("b{count}:\nbr label %e{count}\ne0:\n"),
        repeated(count, |i| format!("b{i}:\nbr label %b{0}\ne{0}:\nbr i1 %c, label %b{i}, label %e{i}\n", next(i)))
            + &format!("b{count}:\nbr label %e{count}\ne0:\n"),
        repeated(count, |i| {
            format!("b{i}:\nbr i1 %c, label %e0, label %b{0}\ne{0}:\nbr i1 %c, label %b{i}, label %e{i}\n", next(i))
        }) + &format!("b{count}:\nbr label %e{count}\ne0:\n"),
        format!("b0:\nswitch i32 %tid, label %end [\n{}]\n", repeated(count, |i| format!("i32 {i}, label %s{i}\n")))
            + &repeated(count, |i| format!("s{i}:\nbr label %s{}\n", next(i)))
            + &format!("s{count}:\nbr label %end\nend:\n"),
    ];
    let barrier = "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)";
    let kernel = |body: &str| {
        let start = "%tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n%c = icmp eq i32 %tid, 3";
        format!("define ptx_kernel void @k() {{\n{start}\nbr label %b0\n{body}{barrier}\nret void\n}}\n")
    };
    let calls = repeated(count, |i| {
        let call = format!("call i32 @f{}(i32", next(i));
        format!("define internal i32 @f{i}(i32 %x) {{\n%a = {call} %x)\n%b = {call} %a)\nret i32 %b\n}}\n")
    });
    let last = format!("define internal i32 @f{count}(i32 %x) {{\n{barrier}\nret i32 %x\n}}\n");
    let deep_calls = kernel("b0:\n%r = call i32 @f0(i32 %tid)\n") + &calls + &last;
    // Each hands a struct on to the next, and the last to the first.
    let methods = repeated(count, |i| {
        let call = format!("call void @m{}(ptr %this)", next(i) % count);
        format!("define internal void @m{i}(ptr %this) {{\nstore i32 1, ptr %this\n{call}\n{call}\nret void\n}}\n")
    });
    let deep_methods = kernel("b0:\n%s = alloca [2 x i32]\ncall void @m0(ptr %s)\n") + &methods;
    let fields = repeated(20, |i| format!("%f{i} = getelementptr i32, ptr %this, i32 {i}\nstore i32 %v, ptr %f{i}\n"));
    let fills = repeated(count, |_| "call void @fill(ptr %s, i32 %tid)\n".into());
    let wide_calls = kernel(&format!("b0:\n%s = alloca [20 x i32]\n{fills}"))
        + &format!("define internal void @fill(ptr %this, i32 %v) {{\n{fields}ret void\n}}\n");
    let graph = Some(GraphRequest { structure: true, ..GraphRequest::default() });
    let request = Request { views: Views { graph, uniformity: true, ..Views::default() }, ..Request::default() };
    for text in shapes.iter().map(|shape| kernel(shape)).chain([deep_calls, deep_methods, wide_calls]) {
        let (request, thread) = (request.clone(), std::thread::Builder::new().stack_size(WASM_STACK_BYTES));
        let report = thread.spawn(move || analyze(&text, &request)).unwrap().join().unwrap();
        assert_eq!(describe(&report.findings()), "nothing");
        assert!(report.uniformity.ready().cloned().unwrap().marks.len() >= 3);
    }
}

#[test]
fn long_deep_and_huge_ptx_gets_an_answer() {
    let module = |above: &str, body: String| {
        let registers = ".reg .pred p; .reg .b32 %r<4000000000>; .reg .b64 d;";
        codes(format!(".version 8.0\n.target sm_80\n{above}\n.entry k() {{ {registers}\n{body}\n}}"))
    };
    let guarded = repeated(3000, |i| format!("@p ld.u32 %r{i}, [d]; @!p bra L{i}; add.u32 %r0, %r0, %r{i}; L{i}:\n"));
    assert_eq!(module("", guarded), [""; 0]);
    assert_eq!(module(".global .b8 large[1000000000000] = {1};", String::new()), [""; 0]);
    assert_eq!(module("", "{".repeat(20_000) + &"}".repeat(20_000)), ["limit/nesting"]);
    let nested = format!("mov.u32 %r0, {}1{};", "(".repeat(20_000), ")".repeat(20_000));
    assert_eq!(module("", nested), ["unchecked/ptx"]);
}

#[test]
fn many_kernels_with_many_callees_get_an_answer() {
    let count = 1500;
    let functions = repeated(count, |i| {
        let next = (i + 1) % count;
        format!(
            "define void @f{i}() {{\nstore i32 1, ptr addrspace(3) @s\ncall void @f{next}()\nret void\n}}\n\
             define ptx_kernel void @k{i}() {{\ncall void @f{i}()\nret void\n}}\n"
        )
    });
    let text = format!("; warplens: --chip sm_80\n@s = internal addrspace(3) global i32 undef\n{functions}");
    assert_eq!(codes(text), ["unchecked/chip"]);
}

#[test]
fn long_machine_ir_gets_an_answer() {
    let count = 20_000;
    let others =
        |text: String| codes(text).into_iter().filter(|code| !code.ends_with("/machine-ir")).collect::<Vec<_>>();
    let chain = repeated(count, |i| format!("bb.{i}:\n  %{i} = CONVERGENCECTRL_ANCHOR\n  S_BARRIER implicit %{i}\n"));
    assert_eq!(others(chain), [""; 0]);
    let operands = repeated(count, |i| format!(", implicit %{i}"));
    assert_eq!(others(format!("bb.0:\n  S_ENDPGM {}0{operands}", "(".repeat(count))), [""; 0]);
    let functions = repeated(count, |i| format!("---\nname: f{i}\nbody: |\n  bb.{}:\n", "9".repeat(i % 40 + 1)));
    assert_eq!(others(functions), [""; 0]);
    let function =
        format!("# Machine code for function f:\nbb.0:\n{}# End machine code\n", "  S_NOP 0\n".repeat(count));
    let complaint = "*** Bad machine code: No ***\n- function: f\n- instruction: S_NOP 0\n";
    assert_eq!(others(function + &complaint.repeat(count)).len(), MAX_DIAGNOSTICS + 1);
}
