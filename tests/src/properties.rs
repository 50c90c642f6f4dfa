//! What must hold of any bytes at all. The fuzzer looks for input on which one of these panics.

use crate::{check_as, describe, in_language};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use warplens_core::diagnostic::Severity;
use warplens_core::help::Guide;
use warplens_core::input::decode;
use warplens_core::report::Finding;
use warplens_core::request::{GraphRequest, InferFor, Language, Launch, RunRequest, Stage, Views};
use warplens_core::{Options, Report, Request, analyze, editor_help};
use warplens_stored::link;

/// Enough to get into a loop, and few enough for many runs a second.
const STEPS: u64 = 2000;

pub fn llvm(bytes: &[u8]) {
    round_trip(Language::Llvm, &decode(bytes.into()));
}

pub fn mlir(bytes: &[u8]) {
    round_trip(Language::Mlir, &decode(bytes.into()));
}

pub fn mim(bytes: &[u8]) {
    round_trip(Language::Mim, &decode(bytes.into()));
}

pub fn ptx(bytes: &[u8]) {
    round_trip(Language::Ptx, &decode(bytes.into()));
}

pub fn mir(bytes: &[u8]) {
    round_trip(Language::Mir, &decode(bytes.into()));
}

/// What is printed is valid, and is printed the same again.
fn round_trip(language: Language, text: &str) {
    let print = |text| {
        let views = Views { lowered: Some(Stage::Input), ..Views::default() };
        located(text, &Request { options: in_language(language), views, ..Request::default() })
    };
    let first = print(text);
    let Some(printed) = first.lowered.ready().cloned().filter(|_| first.passes.is_none()) else { return };
    let second = print(&printed.text);
    assert_well_formed(&second, &printed.text);
    if let Some(again) = second.lowered.into_ready() {
        assert_eq!(again.text, printed.text, "printing does not settle");
    }
}

/// Every view can be had, each stage is valid, and so is the text with inferred tokens.
pub fn pipeline(bytes: &[u8]) {
    let text = &decode(bytes.into());
    let report = located(text, &page_request(Options::default(), Stage::Llvm));
    let language = report.options.language.unwrap_or_default();
    let guide = Guide::new(text.clone(), editor_help(language).expect("every language is built"));
    for offset in (1..8).map(|eighths| text.len() * eighths / 8).filter(|&offset| text.is_char_boundary(offset)) {
        std::hint::black_box((guide.describe(offset as u32), guide.complete(offset as u32)));
    }
    if report.passes.is_some() || report.findings().iter().any(is_ill_formed) {
        return;
    }
    if let Some(repair) = report.inference.ready().and_then(|inference| inference.repair.as_ref()) {
        let inferred = repair.applied_to(text);
        assert_well_formed(&check_as(language, &inferred), &inferred);
    }
    let folding = Options { fold: Some(true), ..Options::default() };
    let ran = located(text, &page_request(folding.clone(), Stage::Ptx)).stages;
    for stage in ran.iter().map(|summary| summary.stage).filter(|&stage| !matches!(stage, Stage::Input | Stage::Ptx)) {
        let views = Views { lowered: Some(stage), ..Views::default() };
        let Some(listing) =
            located(text, &Request { options: folding.clone(), views, ..Request::default() }).lowered.into_ready()
        else {
            continue;
        };
        let language = if stage.is_mlir_step() { Language::Mlir } else { Language::Llvm };
        assert_well_formed(&check_as(language, &listing.text), &listing.text);
    }
    let options = Options { run: Launch { max_steps: Some(STEPS), ..Launch::default() }, ..Options::default() };
    let run = Some(RunRequest { traced_block: Some(0), pause_after: None, ..RunRequest::default() });
    located(text, &Request { options, views: Views { run, ..Views::default() }, ..Request::default() });
}

/// As a fragment, and as the JSON in one, since no mutation of a fragment would get past its checksum.
pub fn link(bytes: &[u8]) {
    let packed = format!("v1={}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, 1)));
    for fragment in [String::from_utf8_lossy(bytes).into_owned(), packed] {
        if let Some(Ok(document)) = link::read(&fragment) {
            assert_eq!(link::read(&link::fragment(&document)), Some(Ok(document)));
        }
    }
}

/// All that the page asks at a keystroke.
pub fn page_request(options: Options, stage: Stage) -> Request {
    let graph = GraphRequest { stage: Some(stage), svg: true, dot: true, structure: true, function: None };
    let views = Views {
        outline: true,
        lowered: Some(stage),
        emission: true,
        graph: Some(graph),
        chips: true,
        infer_tokens: Some(InferFor::All),
        uniformity: true,
        ..Views::default()
    };
    Request { options, views, ..Request::default() }
}

/// An analysis whose findings are each one line of words, at a place in the text.
fn located(text: &str, request: &Request) -> Report {
    let report = analyze(text, request);
    assert!(report.has_errors() || !report.incomplete, "text was skipped without an error");
    let lines = text.split('\n').count() as u32;
    for finding in &report.findings() {
        assert!((1..=lines).contains(&finding.location.line) && !finding.message.contains('\n'), "{finding:?}");
    }
    if request.views.outline {
        let checked = analyze(text, &Request { options: request.options.clone(), ..Request::default() });
        assert_eq!(report.diagnostics, checked.diagnostics, "the diagnostics depend on the views");
    }
    report
}

fn is_ill_formed(finding: &Finding) -> bool {
    finding.severity == Severity::Error && ["syntax/", "ir/"].iter().any(|family| finding.code.starts_with(family))
}

fn assert_well_formed(report: &Report, text: &str) {
    let faults: Vec<Finding> = report.findings().iter().filter(|finding| is_ill_formed(finding)).cloned().collect();
    assert!(faults.is_empty(), "found {}\nin its own\n{text}", describe(&faults));
}
