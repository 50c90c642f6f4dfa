//! What each command does. An `Err` means that it could not run at all.

use crate::arguments::{self, Check, Chips, Format, Graph, Lower};
use crate::source::Source;
use crate::{COULD_NOT_RUN, chip_table, docs, output, passes, render};
use serde::Serialize;
use std::io;
use std::process::ExitCode;
use warplens_core::diagnostic::Family;
use warplens_core::options::ChipOption;
use warplens_core::report::{Blocked, ChipMatrix, Finding, FunctionOutline, ResourceTable};
use warplens_core::request::{GraphRequest, Launch, Stage, Views};
use warplens_core::{Options, Report, Request, catalog};

pub fn status(has_errors: bool) -> ExitCode {
    if has_errors { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

pub fn print_json(key: &str, value: impl Serialize) -> io::Result<()> {
    output::json(&std::collections::BTreeMap::from([(key, value)]))
}

/// For a command that has nothing more to say of a text past the limit.
pub fn refuse_as_too_long(source: &Source) -> io::Result<ExitCode> {
    render::findings(source, &source.analyze(&Request::default()).diagnostics)?;
    Ok(ExitCode::FAILURE)
}

#[derive(Serialize)]
pub struct FindingInFile {
    #[serde(flatten)]
    finding: Finding,
    file: String,
}

#[derive(Serialize)]
struct CheckAnswer<'a> {
    diagnostics: &'a [FindingInFile],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    dumps: &'a [passes::Verdict],
}

/// An unreadable file does not stop the others from being checked.
pub fn check(arguments: &Check) -> io::Result<ExitCode> {
    let (mut all, mut has_errors, mut files_read, mut examples) = (Vec::new(), false, 0, None);
    let mut verdicts = Vec::new();
    for path in &arguments.files {
        let Ok(source) = Source::read_with(path, &arguments.common).inspect_err(render::failure) else { continue };
        let (block, kernel) = (arguments.block.clone(), arguments.kernel.clone());
        let run = Launch { kernel: kernel.clone(), ..Launch::default() };
        let options = Options { block, kernel, run, ..source.options(&arguments.common) };
        let findings = match docs::Markup::of(path) {
            Some(markup) if !source.is_too_long => {
                let outcome = docs::check(&source, markup, &options)?;
                *examples.get_or_insert(0) += outcome.examples;
                outcome.findings
            }
            Some(_) | None => {
                let report = source.analyze(&source.compile(Request {
                    options,
                    views: passes::searching(),
                    ..Request::default()
                })?);
                let findings = report.findings();
                let has_errors = report.has_errors();
                verdicts.extend(report.passes.map(|list| passes::Verdict::new(&source, list, has_errors)));
                findings
            }
        };
        if !arguments.json {
            render::findings(&source, &findings)?;
        }
        has_errors |= findings.iter().any(Finding::is_error);
        files_read += 1;
        all.extend(findings.into_iter().map(|finding| FindingInFile { finding, file: source.name.clone() }));
    }
    if arguments.json {
        output::json(&CheckAnswer { diagnostics: &all, dumps: &verdicts })?;
    } else if files_read > 0 {
        verdicts.iter().try_for_each(|verdict| output::remark(&verdict.to_string()))?;
        render::summary(all.iter().map(|each| &each.finding), files_read, examples)?;
    }
    Ok(if files_read < arguments.files.len() { ExitCode::from(COULD_NOT_RUN) } else { status(has_errors) })
}

/// What a command that makes a view prints. `chip/` findings count only where the view is for a chip.
pub struct Findings(pub Vec<Finding>);

impl Findings {
    pub fn of(report: &Report, is_for_a_chip: bool) -> Self {
        let counts = |finding: &Finding| is_for_a_chip || finding.family() != Family::Chip;
        Self(report.findings().into_iter().filter(counts).collect())
    }

    pub fn has_errors(&self) -> bool {
        self.0.iter().any(Finding::is_error)
    }

    pub fn in_file(self, source: &Source) -> Vec<FindingInFile> {
        self.0.into_iter().map(|finding| FindingInFile { finding, file: source.name.clone() }).collect()
    }
}

/// Prints the findings, and tells whether any is an error. `stage` is the one that the user named.
fn analyze_stage(source: &Source, request: Request, stage: Option<Stage>) -> io::Result<(Report, bool)> {
    let request = source.compile(request)?;
    let report = source.analyze(&request);
    if report.passes.is_some() && request.views.lowered.is_some() {
        return Err(passes::not_a_module(source));
    }
    let language = report.options.language.unwrap_or_default();
    let stages = arguments::stages_of(language);
    // For a language that is not lowered, a note says more.
    if let Some(stage) = stage.filter(|stage| !stages.contains(stage) && language.profile().is_lowered()) {
        let (language, names) = (language.title(), stages.iter().map(|stage| stage.name()).collect::<Vec<_>>());
        let problem = format!("{} is {language}, which has no stage `{}`", source.name, stage.name());
        return Err(io::Error::other(format!("{problem}: its stages are {}", names.join(", "))));
    }
    let findings = Findings::of(&report, request.views.lowered == Some(Stage::Ptx));
    render::findings(source, &findings.0)?;
    Ok((report, findings.has_errors()))
}

/// Of the one function that an option means. The report has the outline.
pub fn exact_name<'a>(source: &Source, report: &'a Report, typed: &str) -> io::Result<&'a str> {
    match FunctionOutline::all_named(&report.functions, typed)[..] {
        [only] => Ok(&only.name),
        [] => Err(io::Error::other(format!("{} defines no function `@{typed}`", source.name))),
        _ => Err(io::Error::other(format!("{} defines several functions `{typed}`", source.name))),
    }
}

/// Whether LLVM IR was asked for, and only a stage before it was reached. Notes say why.
fn is_untranslated(report: &Report, asked: Stage, reached: Stage) -> bool {
    let profile = report.options.language.unwrap_or_default().profile();
    !profile.is_own(asked) && profile.is_own(reached)
}

pub fn lower(arguments: &Lower) -> io::Result<ExitCode> {
    let source = Source::read_with(&arguments.file, &arguments.common)?;
    let (stage, options) = (arguments.to, arguments.specializing.options(source.options(&arguments.common)));
    let views = Views { lowered: Some(stage), outline: options.specializes(), ..Views::default() };
    let request = Request { options, views, ..Request::default() };
    let (report, has_errors) = analyze_stage(&source, request, Some(stage))?;
    let Some(listing) = report.lowered.ready() else {
        if report.lowered.blocked() == Some(Blocked::NotLowered) && !report.view_findings.is_empty() {
            render::failure(&format_args!(
                "{} does not reach the stage `{}`, as noted above",
                source.name,
                stage.name()
            ));
        } else if report.findings().is_empty() {
            render::failure(&format_args!("{} has nothing to print at the stage `{}`", source.name, stage.name()));
        }
        return Ok(ExitCode::FAILURE);
    };
    if has_errors {
        return Ok(ExitCode::FAILURE);
    }
    if !matches!(listing.stage, Stage::Input | Stage::Kernels | Stage::Lifted) {
        render::trace(&report, listing.stage)?;
    }
    output::listing(&listing.text)?;
    Ok(ExitCode::SUCCESS)
}

/// The graph of broken IR is printed too, with its faults drawn in.
pub fn graph(arguments: &Graph) -> io::Result<ExitCode> {
    let (source, format) = (Source::read_with(&arguments.file, &arguments.common)?, arguments.format);
    let wanted = arguments.function.as_deref().map(|name| name.strip_prefix('@').unwrap_or(name));
    let (svg, dot, structure) = (format == Format::Svg, format == Format::Dot, format == Format::Json);
    let unspecialized = source.options(&arguments.common);
    let options = arguments.specializing.options(unspecialized.clone());
    let stage = arguments.of.or((options != unspecialized).then_some(Stage::Llvm));
    let graph = Some(GraphRequest { function: wanted.map(String::from), stage, svg, dot, structure });
    let views = Views { graph, outline: wanted.is_some(), ..Views::default() };
    let request = Request { options, views, ..Request::default() };
    let (mut report, has_errors) = analyze_stage(&source, request, arguments.of)?;
    let mut view = report.graph.take().unwrap_or_default();
    if !has_errors && stage.is_some_and(|stage| is_untranslated(&report, stage, view.stage)) {
        return Ok(ExitCode::FAILURE);
    }
    if let Some(name) = wanted {
        if name != view.function && exact_name(&source, &report, name)? != view.function {
            return Err(io::Error::other(format!("{} has no graph of `{name}` at this stage", source.name)));
        }
        view.structure.retain(|function| function.name == view.function);
    }
    match view.svg.or(view.dot) {
        Some(drawing) => output::listing(&format!("{}\n", drawing.trim_end()))?,
        None if structure => print_json("functions", &view.structure)?,
        None if has_errors => {}
        None => return Err(io::Error::other(format!("{} has no function to draw", source.name))),
    }
    Ok(status(has_errors))
}

#[derive(Serialize)]
struct ChipsAnswer {
    #[serde(flatten)]
    matrix: Option<ChipMatrix>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resources: Option<Vec<ResourceTable>>,
    diagnostics: Vec<FindingInFile>,
}

/// The matrix is for all chips, so none is picked. There is none for text with errors, which may hide an operation.
pub fn chips(arguments: &Chips) -> io::Result<ExitCode> {
    let source = Source::read_with(&arguments.file, &arguments.common)?;
    let options = Options { chip: Some(ChipOption::Off), ..source.options(&arguments.common) };
    let views = Views { chips: true, resources: true, ..Views::default() };
    let report = source.analyze(&source.compile(Request { options, views, ..Request::default() })?);
    if report.passes.is_some() {
        return Err(passes::not_a_module(&source));
    }
    let findings = Findings::of(&report, true);
    if report.chips.blocked() == Some(Blocked::OtherTarget) && !findings.has_errors() {
        render::failure(&format_args!("{} is not for NVPTX, so it has no chip matrix", source.name));
    }
    let matrix = if findings.has_errors() { None } else { report.chips.into_ready() };
    let outcome = status(matrix.is_none());
    if arguments.json {
        let resources = matrix.is_some().then_some(report.resources);
        output::json(&ChipsAnswer { matrix, resources, diagnostics: findings.in_file(&source) })?;
    } else {
        render::findings(&source, &findings.0)?;
        output::text(&matrix.as_ref().map(|matrix| chip_table::render(matrix, &report.resources)).unwrap_or_default())?;
    }
    Ok(outcome)
}

pub fn explain(selector: Option<&str>) -> io::Result<ExitCode> {
    if let Some(rule) = selector.and_then(catalog::find) {
        output::text(&format!("{}[{}]\n\n{}", rule.severity.name(), rule.code, catalog::page(rule).0))?;
        return Ok(ExitCode::SUCCESS);
    }
    let family = selector.map(catalog::code_or_family).transpose().map_err(io::Error::other)?;
    let mut rules: Vec<_> =
        catalog::rules().filter(|rule| family.as_ref().is_none_or(|family| rule.is_selected_by(family))).collect();
    rules.sort_by_key(|rule| rule.code);
    let width = rules.iter().map(|rule| rule.code.len()).max().unwrap_or(0);
    for rule in rules {
        output::text(&format!("{:width$}  {:7}  {}\n", rule.code, rule.severity.name(), catalog::page(rule).title()))?;
    }
    Ok(ExitCode::SUCCESS)
}
