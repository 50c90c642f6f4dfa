//! CUDA C++ through the real Clang: the files of `tests/cuda/`, the pages of its rules, and where things are shown.
//!
//! A file expects its findings as any file test does. With `run` in its comment it is run and must finish unless it
//! expects a fault, and its lines `// prints: TEXT` are its output.

use libtest_mimic::{Failed, Trial};
use std::fs;
use std::process::ExitCode;
use warplens_clang::{Settings, compile};
use warplens_core::report::run::Ending;
use warplens_core::request::{Before, CompareRequest, GraphRequest, Language, RunRequest, Stage, Views};
use warplens_core::{Report, Request, analyze};
use warplens_tests::cases::{self, Case};
use warplens_tests::reference::{Tool, trial_with};
use warplens_tests::{describe, in_language};

const STAGED: &str = "\
__device__ int twice(int value) { return 2 * value; }
__global__ void stage(int *out, int n) {
  int tid = threadIdx.x;
  if (tid < n) {
    __syncthreads();
    out[tid] = twice(tid);
  }
}
";

type Test = fn(Settings) -> Result<(), Failed>;

fn main() -> ExitCode {
    let with_clang = |clang: Tool| Settings { clang: Some(clang.path().into()), ..Settings::default() };
    let of_case = |case: Case| trial_with("clang", case.name.clone(), move |clang| holds(&case, &with_clang(clang)));
    let mut trials: Vec<Trial> = cases::of_cuda().into_iter().map(of_case).collect();
    let tests: [(&str, Test); 12] = [
        ("a warning stands on CUDA's words and has its names", warning),
        ("a symbol that is its own name has no sigil", plain_symbols),
        ("a comparison of programs says that `main` is not run", compared_programs),
        ("the views lead to CUDA's lines", views),
        ("a fix-it is a fix, after characters of several bytes too", fix),
        ("a fault in an included file stands at its call or its include", includes),
        ("a program lists its launches, and one of them is traced", launches),
        ("the chip decides __CUDA_ARCH__, and -D defines", macros),
        ("#line moves no finding", renumbered),
        ("colour codes are skipped", coloured),
        ("a program is told that it has no input and no files", input),
        ("`main` is run under the name that it has on WebAssembly", main_on_wasm),
    ];
    trials.extend(tests.map(|(name, test)| trial_with("clang", name.into(), move |clang| test(with_clang(clang)))));
    warplens_tests::run(trials)
}

fn ask(text: &str, views: Views, settings: &Settings) -> Report {
    let request = Request { options: in_language(Language::Cuda), views, ..Request::default() };
    let compiled = Some(compile(text, &request, settings).expect("Clang to run"));
    analyze(text, &Request { compiled, ..request })
}

fn running() -> Views {
    Views { run: Some(RunRequest { traced_block: Some(0), ..RunRequest::default() }), ..Views::default() }
}

fn holds(case: &Case, settings: &Settings) -> Result<(), Failed> {
    let is_run = case.text.lines().any(|line| line.contains("warplens:") && line.split(' ').any(|word| word == "run"));
    let report = ask(&case.text, if is_run { running() } else { Views::default() }, settings);
    if !case.expected.is_met_by(&report.findings()) {
        return Err(format!("found {}", describe(&report.findings())).into());
    }
    if is_run && !report.has_errors() {
        assert_eq!(report.run.ready().map(|run| run.ending), Some(Ending::Finished));
    }
    let expected: Vec<&str> = case.text.lines().filter_map(|line| Some(line.split_once("// prints: ")?.1)).collect();
    let printed = report.run.ready().map_or("", |run| &run.printed);
    assert_eq!(printed.lines().collect::<Vec<_>>(), expected);
    if case.name.starts_with("example ") {
        goes_through_the_stages(&case.text, settings);
    }
    Ok(())
}

fn goes_through_the_stages(text: &str, settings: &Settings) {
    let mut request = Request::default();
    assert_eq!(warplens_core::language_of(text, &request), Language::Cuda);
    request.compiled = Some(compile(text, &request, settings).expect("Clang to run"));
    request.options.fold = Some(true);
    for step in Language::Cuda.profile().steps {
        request.views.lowered = Some(step.stage);
        assert!(analyze(text, &request).lowered.ready().is_some(), "there is no {}", step.label);
    }
}

fn warning(settings: Settings) -> Result<(), Failed> {
    let [finding] = &ask(STAGED, Views::default(), &settings).diagnostics[..] else { panic!("not one finding") };
    assert_eq!((&*finding.code, &STAGED[finding.location.bytes.range()]), ("divergence/barrier", "__syncthreads"));
    let first = &finding.related[0];
    assert_eq!((first.location.line, &STAGED[first.location.bytes.range()]), (3, "threadIdx"));
    assert!(finding.related.iter().all(|place| !place.text.contains('%')), "{:?}", finding.related);
    assert!(first.text.starts_with("`tid` is `threadIdx.x`"), "{}", first.text);
    Ok(())
}

const RACY: &str = "__device__ int parts[2];
extern \"C\" __global__ void sum(int *out) { parts[0] = threadIdx.x + out[0]; }
";

fn plain_symbols(settings: Settings) -> Result<(), Failed> {
    let report = ask(RACY, running(), &settings);
    let message = &report.view_findings[0].message;
    assert!(message.contains("`parts[0]`"), "{message}");
    assert_eq!(report.run.ready().expect("a run").guessed, ["grid", "block", "out"]);
    Ok(())
}

fn compared_programs(settings: Settings) -> Result<(), Failed> {
    let kernel = "extern \"C\" __global__ void fill(int *out) { out[threadIdx.x] = 1; }\n";
    let program = format!("{kernel}int main() {{}}\n");
    for (before, after, count) in
        [(kernel, kernel, 0), (&program, kernel, 1), (kernel, &program, 1), (&program, &program, 1)]
    {
        let compiled = Some(compile(before, &Request::default(), &settings).expect("Clang to run"));
        let before = Before::Text { text: before.into(), language: Some(Language::Cuda), compiled };
        let views = Views { compare: Some(CompareRequest { before, traces: false }), ..Views::default() };
        let tried = ask(after, views, &settings).comparison.take().expect("a comparison").tried;
        assert!(tried[0].starts_with("`fill`: ") && tried[0].contains("Guessed: grid, block, out."), "{tried:?}");
        assert_eq!(tried.iter().filter(|sentence| sentence.contains("`main` was not run")).count(), count);
    }
    Ok(())
}

fn views(settings: Settings) -> Result<(), Failed> {
    let graph =
        Some(GraphRequest { function: Some("stage".into()), structure: true, dot: true, ..GraphRequest::default() });
    let views = Views { lowered: Some(Stage::Llvm), graph, outline: true, ..running() };
    let report = ask(&format!("{STAGED}\n"), views, &settings);

    let listing = report.lowered.ready().expect("a listing");
    assert!(!listing.text.contains("alloca") && !listing.text.contains("!dbg"), "{}", listing.text);
    let line_of =
        |code: &str| listing.lines[listing.text.lines().position(|it| it.contains(code)).unwrap()].source_line;
    assert_eq!(["%tid = call", "icmp slt i32 %tid, %n", "mul nsw i32 2, %value"].map(line_of), [3, 4, 1].map(Some));
    // The listing is a text of its own.
    assert!(!warplens_tests::check(&listing.text).has_errors());

    let outline: Vec<_> = report.functions.iter().map(|it| (it.shown_name(), it.location.line)).collect();
    assert_eq!(outline, [("twice".into(), 1), ("stage".into(), 2)]);
    let blocks = &report.graph.ready().expect("a graph").structure[1].blocks;
    assert_eq!(blocks.iter().map(|block| block.line).collect::<Vec<_>>(), [2, 5, 8]);
    let dot = report.graph.ready().and_then(|graph| graph.dot.as_ref()).expect("a drawing");
    let words = ["lines 2–4", "per thread: tid\\l", "if (tid < n) { (may split warp)", "__syncthreads();"];
    assert!(words.iter().all(|it| dot.contains(it)) && !dot.contains('%'), "{dot}");
    let trace = report.run.ready().and_then(|run| run.trace.as_ref()).expect("a trace");
    assert_eq!(trace.sites[0].line, 3);
    assert!(trace.sites.iter().all(|site| STAGED.lines().nth(site.line as usize - 1).unwrap().trim() == site.text));
    Ok(())
}

fn fix(settings: Settings) -> Result<(), Failed> {
    let text = "__global__ void k(int *out) {\n  /* größe */ *out = 1\n}\n";
    let [finding] = &ask(text, Views::default(), &settings).diagnostics[..] else { panic!("not one finding") };
    assert_eq!((&*finding.message, finding.location.column), ("expected `;` after expression", 23));
    assert_eq!(finding.fix.as_ref().expect("a fix").applied_to(text), text.replace("= 1", "= 1;"));
    Ok(())
}

fn includes(settings: Settings) -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let settings = Settings { path: Some(folder.path().join("k.cu")), ..settings };
    let text = "// warplens: run --grid 1 --block 1 --arg i32[0;4]\n#include \"put.cuh\"\n\
                __global__ void k(int *out) {\n  put(out, 1);\n  put(out, 9);\n}\n";
    fs::write(folder.path().join("put.cuh"), "__device__ void put(int *to, int at) {\n  to[at] = 1;\n}\n")?;
    let [fault] = &ask(text, running(), &settings).findings()[..] else { panic!("not one finding") };
    assert_eq!((&*fault.code, fault.location.line), ("run/out-of-bounds", 5));
    assert_eq!(fault.source.as_ref().expect("a chain").chain[0].place.brief(), "put.cuh:2");

    fs::write(folder.path().join("put.cuh"), "__device__ void put(int *, int) { nothing(); }\n")?;
    let [error] = &ask(text, Views::default(), &settings).findings()[..] else { panic!("not one finding") };
    assert_eq!((&*error.code, error.location.line, &*error.label), ("cuda/error", 2, "in put.cuh:1:35"));
    Ok(())
}

fn launches(settings: Settings) -> Result<(), Failed> {
    let text = "__global__ void set(int *out, int value) { out[threadIdx.x] = value; }\nint main() {\n  int *data;\n  \
                cudaMalloc(&data, 16);\n  set<<<1, 4>>>(data, 1);\n  set<<<1, 2>>>(data, 2);\n}\n";
    let run = |pause_after| {
        let run =
            Some(RunRequest { traced_launch: Some(1), traced_block: Some(0), pause_after, ..RunRequest::default() });
        ask(text, Views { run, ..Views::default() }, &settings).run.into_ready().expect("a run")
    };
    let whole = run(None);
    let (program, trace) = (whole.program.expect("a program"), whole.trace.expect("a trace"));
    let rows: Vec<_> = program.launches.iter().map(|it| (it.source_name.as_deref(), it.line, it.block[0])).collect();
    assert_eq!(rows, [(Some("set"), 5, 4), (Some("set"), 6, 2)]);
    assert_eq!((program.traced_launch, program.exit_status, trace.threads), (Some(1), Some(0), 2));
    assert_eq!(trace.steps.len() as u64, program.launches[1].steps);

    let paused = run(Some(trace.steps.len() as u32 - 1));
    assert_eq!(paused.ending, Ending::Paused);
    let snapshot = paused.snapshot.expect("a snapshot");
    let values: Vec<_> = snapshot.values.iter().map(|it| (&*it.name, it.lanes[0].as_deref())).collect();
    assert_eq!(values, [("out", Some("data")), ("value", Some("2"))]);
    let [data] = &snapshot.buffers[..] else { panic!("not just the device's buffer") };
    assert_eq!((&*data.name, &data.elements[..]), ("data", &["2", "2", "1", "1"].map(|it| Some(it.into()))[..]));
    Ok(())
}

fn macros(settings: Settings) -> Result<(), Failed> {
    let text = "// warplens: --chip sm_86\nstatic_assert(__CUDA_ARCH__ == 860 && SIZE == 4);\n";
    assert!(ask(text, Views::default(), &settings).has_errors());
    let report = ask(text, Views::default(), &Settings { macros: vec!["SIZE=4".into()], ..settings });
    assert_eq!(report.findings(), []);
    Ok(())
}

fn renumbered(settings: Settings) -> Result<(), Failed> {
    for directive in ["#line 100", "  # line 1 \"other.cu\"", "# 2 \"other.cu\""] {
        let [finding] = &ask(&format!("{directive}\n{STAGED}"), Views::default(), &settings).diagnostics[..] else {
            panic!("not one finding")
        };
        assert_eq!((finding.location.line, finding.location.column), (6, 5));
        let [error] = &ask(&format!("{directive}\n\nint x = y;\n"), Views::default(), &settings).diagnostics[..] else {
            panic!("not one error")
        };
        assert_eq!((error.location.line, error.location.column), (3, 9));
    }
    Ok(())
}

fn coloured(settings: Settings) -> Result<(), Failed> {
    let colour = |text: &str| text.replace("int", "\u{1b}[1;32mint\u{1b}[0m").replace("sync", "\u{1b}[31msync\u{1b}[m");
    let text = colour(STAGED);
    let [finding] = &ask(&text, Views::default(), &settings).diagnostics[..] else { panic!("not one finding") };
    assert_eq!(text[finding.location.bytes.range()], colour("__syncthreads"));

    let text = colour("__device__ int x = 1\n");
    let [error] = &ask(&text, Views::default(), &settings).diagnostics[..] else { panic!("not one error") };
    assert_eq!(error.fix.as_ref().expect("a fix").applied_to(&text), text.replace("= 1", "= 1;"));
    Ok(())
}

fn input(settings: Settings) -> Result<(), Failed> {
    for reads in ["scanf(\"%d\", &n)", "fopen(\"a\", \"r\")", "std::cin >> n", "std::ifstream file(\"a\")"] {
        let text = format!("#include <fstream>\n#include <iostream>\nint main() {{\n  int n;\n  {reads};\n}}\n");
        let [fault] = &ask(&text, running(), &settings).findings()[..] else { panic!("not one finding") };
        assert_eq!((&*fault.code, fault.location.line), ("run/unsupported", 5));
        assert!(fault.message.contains("no input and no files"), "{}", fault.message);
    }
    Ok(())
}

fn main_on_wasm(settings: Settings) -> Result<(), Failed> {
    let text = "int main(int count, char **) { printf(\"%d\", count); }\n";
    let request = Request { options: in_language(Language::Cuda), views: running(), ..Request::default() };
    let mut compiled = compile(text, &request, &settings)?;
    compiled.host = compiled.host.map(|ir| ir.replace("@main(", "@__main_argc_argv("));
    let report = analyze(text, &Request { compiled: Some(compiled), ..request });
    assert_eq!(report.run.ready().map(|run| &*run.printed), Some("1"));
    Ok(())
}
