//! The one middle: it has a language read its text, checks the LLVM IR that comes of it, and makes the views.
//!
//! What is found on the way goes into one of two lists. `diagnostics` depend on the text and the options alone. What
//! only making a view can find goes into `view_diagnostics`, and blocks nothing but that view.

mod checks;
#[cfg(feature = "sim")]
pub(crate) mod compare;
#[cfg(feature = "cuda")]
pub(crate) mod cuda;
mod dump_checks;
mod dumps;
mod features;
mod findings;
mod graph;
mod in_source;
mod infer;
mod listing;
mod outline;
#[cfg(feature = "emit")]
mod ptx;
#[cfg(feature = "sim")]
mod run;
#[cfg(feature = "sim")]
mod search;
mod stages;
mod targets;

use crate::{catalog, languages};
use alloc::vec::Vec;
use checks::Picked;
use core::mem::take;
use warplens_base::diagnostic::{Basis, Diagnostic, Work};
use warplens_base::input::{self, Foreign};
use warplens_debug_info::DebugInfo;
use warplens_frontend::dumps::language_of_headers;
use warplens_frontend::{Demand, Program, Reading, Source};
use warplens_protocol::options::parse_comments;
use warplens_protocol::report::run::Progress;
use warplens_protocol::report::{Blocked, View};
use warplens_protocol::request::{Language, Stage, Views};
use warplens_protocol::{Feature, Report, Request, rules};

/// Who has asked for an analysis.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "sim"), expect(dead_code))]
pub(crate) struct Caller<'a> {
    /// Told now and then how far the simulator is. It answers whether to go on.
    pub watcher: &'a dyn Fn(Progress) -> bool,
    /// The analysis of a later version, which wants this text only to compare itself with.
    #[cfg(feature = "sim")]
    pub later: Option<&'a compare::Later<'a>>,
}

/// One analysis on its way to a report.
struct Analysis<'a> {
    source: &'a Source<'a>,
    request: &'a Request,
    diagnostics: Vec<Diagnostic>,
    /// They are among the diagnostics too in the end. Each has its index in `Options::specialize`, if it is about one.
    specialization_faults: Vec<(Option<usize>, Diagnostic)>,
    view_diagnostics: Vec<Diagnostic>,
    /// The notes of what the picked module lacks are among the `view_diagnostics`.
    has_told_gaps: bool,
    /// A view has picked another module than the options specialize.
    is_picked_by_view: bool,
    /// Why the text was not lowered at all. What a lowering finds is no reason to hide the stages before it.
    unlowered: Option<Blocked>,
    report: Report,
}

pub(crate) fn analyze(text: &str, request: &Request, caller: Caller) -> Report {
    let text = &*input::unfenced(text);
    analyze_if_built(text, request, caller).unwrap_or_else(|feature| features::report_missing(text, request, feature))
}

/// The error names what this build lacks.
fn analyze_if_built(text: &str, request: &Request, caller: Caller) -> Result<Report, Feature> {
    let (mut source, faults, names_unknown_code) = read_options(text, request);
    features::require_for_request(&request.views, names_unknown_code)?;
    features::require_for_options(&source.options)?;
    if source.language == Language::Cuda {
        features::require(Feature::Language(Language::Cuda))?;
    }
    // A tool's messages, which can look like anything, may come before its first dump.
    if let Some(language) = language_of_headers(text) {
        // A file of llc's dumps may be named for the machine code in it.
        if source.language == language || (source.language, language) == (Language::Mir, Language::Llvm) {
            features::require_for_dumps(&request.views)?;
            if let Some(report) = dumps::analyze(text, language, request, caller)? {
                return Ok(report);
            }
        }
    } else if let Some((format, span)) = Foreign::of(text) {
        return Ok(give_up(text, request, format.diagnostic(span)));
    }
    let frontend = languages::frontend(source.language).ok_or(Feature::Language(source.language))?;
    features::require_for_text(text)?;
    let mut reading = match frontend.read(&source) {
        Ok(reading) => reading,
        Err(other_language) => return Ok(give_up(text, request, *other_language)),
    };
    let renamed = complete_source(&mut source, faults, request, &mut reading);
    analyze_reading(&source, renamed.as_ref().unwrap_or(request), reading, caller)
}

/// Gives the source its debug info, and the reading the faults of the options. Gives the request anew, if it names a
/// function as the source does.
fn complete_source(
    source: &mut Source,
    mut faults: Vec<Diagnostic>,
    request: &Request,
    reading: &mut Reading,
) -> Option<Request> {
    let Reading { program, diagnostics, .. } = reading;
    faults.append(diagnostics);
    *diagnostics = faults;
    if !features::has(Feature::DebugInfo) {
        return None;
    }
    let of_language = program.debug_info();
    source.debug_info = of_language.or_else(|| program.module().map(DebugInfo::of_module)).unwrap_or_default();
    in_source::resolve_names(source, request, &**program, diagnostics)
}

fn analyze_reading<'a>(
    source: &'a Source<'a>,
    request: &'a Request,
    Reading { mut program, diagnostics, incomplete }: Reading,
    caller: Caller,
) -> Result<Report, Feature> {
    let mut analysis = Analysis::new(source, request, diagnostics);
    analysis.report.incomplete = incomplete;
    let picked = analysis.check(&mut *program)?;
    analysis.make_views(&*program, picked, caller);
    Ok(analysis.finish())
}

/// The report of a text that is not even looked at.
pub(crate) fn refuse(request: &Request, reason: Diagnostic) -> Report {
    give_up("", request, reason)
}

fn give_up(text: &str, request: &Request, reason: Diagnostic) -> Report {
    let (source, faults, _) = read_options(text, request);
    let mut analysis = Analysis::new(&source, request, faults);
    analysis.give_up(reason);
    analysis.finish()
}

/// With the faults of the comment, and whether a code that is denied is not in the catalog.
fn read_options<'a>(text: &'a str, request: &Request) -> (Source<'a>, Vec<Diagnostic>, bool) {
    let is_known = |code: &str| catalog::code_or_family(code).is_ok();
    let mut comment = parse_comments(text);
    let names_unknown_code = request.options.deny.iter().chain(&comment.options.deny).any(|code| !is_known(code));
    comment.check_denied(catalog::code_or_family);
    let mut options = request.options.clone().over(take(&mut comment.options));
    // The report tells the caller which of its codes exist.
    options.deny.retain(|code| is_known(code));
    let faults = take(&mut comment.faults);
    (Source::new(text, options, comment, languages::guess), faults, names_unknown_code)
}

impl<'a> Analysis<'a> {
    fn new(source: &'a Source<'a>, request: &'a Request, diagnostics: Vec<Diagnostic>) -> Self {
        let report = Report { options: source.options.clone(), ..Report::default() };
        Self {
            source,
            request,
            diagnostics,
            specialization_faults: Vec::new(),
            view_diagnostics: Vec::new(),
            has_told_gaps: false,
            is_picked_by_view: false,
            unlowered: None,
            report,
        }
    }

    fn make_views(&mut self, program: &dyn Program, picked: Result<Picked, Blocked>, caller: Caller) {
        let (views, picked_ref) = (&self.request.views, picked.as_ref().map_err(|&reason| reason));
        if views.outline {
            let module = picked_ref.ok().map(|picked| &picked.module);
            self.report.functions = outline::of(self.source, program, module).unwrap_or_default().into();
        }
        #[cfg(feature = "sim")]
        {
            if let Some(later) = caller.later {
                return self.compare_as_earlier(program, picked_ref, later);
            }
            self.report.run = views.run.map(|it| self.run(program, picked_ref, it, caller).into()).unwrap_or_default();
            let compared = views.compare.as_ref().map(|it| self.compare(program, picked_ref, it, caller).into());
            self.report.comparison = compared.unwrap_or_default();
        }
        #[cfg(not(feature = "sim"))]
        let _ = caller;
        self.draw_input(program, picked_ref.ok());
        if let Some(wanted) = &views.infer_tokens {
            self.report.inference = self.infer_tokens(picked_ref.ok(), wanted).into();
        }
        self.go_through_stages(program, picked);
    }

    /// What the options and the views need of a lowering.
    fn demand(&self) -> Demand<'a> {
        let (options, views) = (&self.source.options, &self.request.views);
        let own_stages = self.source.language.profile().own_stages();
        // A listing comes with the counts of all the stages, so it needs the later ones too.
        let own_stage = match self.drawn_stage() {
            _ if views.lowered.is_some() => own_stages.last().copied(),
            Some(drawn) if own_stages.contains(&drawn) => Some(drawn),
            Some(_) => own_stages.last().copied(),
            None => None,
        };
        let with_values = options.specialize.iter().filter(|it| it.has_value()).map(|it| it.function.as_str());
        let of_options: Vec<&str> = with_values.chain(options.kernel.as_deref()).collect();
        let mut functions: Vec<&str> = Vec::new();
        if views.simulates() {
            functions.extend(options.run.kernel.as_deref());
        }
        functions.extend(&of_options);
        Demand {
            is_broken: self.unlowered.is_some(),
            own_stage,
            picks_module: self.options_pick_module() || self.shows_llvm() || views.simulates(),
            functions,
            drawn_function: views.graph.as_ref().and_then(|graph| graph.function.as_deref()),
            specialized_functions: options.specializes().then_some(of_options),
            marks_divergence: views.uniformity || views.graph.is_some(),
            lists_resources: views.resources,
        }
    }

    fn options_pick_module(&self) -> bool {
        self.source.options.specializes() || self.source.options.module_name().is_some()
    }

    fn drawn_stage(&self) -> Option<Stage> {
        self.request.views.graph.as_ref().map(|request| request.stage.unwrap_or_default())
    }

    /// The stages that are listed or drawn.
    fn shown_stages(&self) -> impl Iterator<Item = Stage> {
        self.request.views.lowered.into_iter().chain(self.drawn_stage())
    }

    fn is_own(&self, stage: Stage) -> bool {
        self.source.language.profile().is_own(stage)
    }

    fn shows_llvm(&self) -> bool {
        self.shown_stages().any(|stage| !self.is_own(stage))
    }

    /// The error says why the work cannot be done, going by what has been found so far.
    fn require(&self, work: Work) -> Result<(), Blocked> {
        let of_values = self.specialization_faults.iter().map(|(_, fault)| fault);
        if !self.diagnostics.iter().chain(of_values.clone()).any(|each| each.blocks(work)) {
            Ok(())
        } else if self.report.incomplete {
            Err(Blocked::Unreadable)
        } else if of_values.clone().any(|fault| rules::BAD_VALUES.contains(&fault.rule)) {
            Err(Blocked::BadValue)
        } else {
            Err(Blocked::Errors)
        }
    }

    fn give_up(&mut self, reason: Diagnostic) {
        self.diagnostics.push(reason);
        self.report.incomplete = true;
        self.block_all_views(Blocked::Unreadable);
    }

    fn block_all_views(&mut self, reason: Blocked) {
        fn blocked<T>(is_asked: bool, reason: Blocked) -> View<T> {
            if is_asked { View::Blocked(reason) } else { View::NotAsked }
        }
        let Views { graph, chips, infer_tokens, uniformity, run, compare, .. } = &self.request.views;
        self.block_listing(reason);
        self.report.graph = blocked(graph.is_some(), reason);
        self.report.chips = blocked(*chips, reason);
        self.report.inference = blocked(infer_tokens.is_some(), reason);
        self.report.uniformity = blocked(*uniformity, reason);
        self.report.run = blocked(run.is_some(), reason);
        self.report.comparison = blocked(compare.is_some(), reason);
    }

    /// The listing or the emission, whichever was asked for.
    fn block_listing(&mut self, reason: Blocked) {
        match self.request.views.lowered {
            Some(Stage::Ptx) if self.request.views.emission => self.report.emission = View::Blocked(reason),
            Some(_) => self.report.lowered = View::Blocked(reason),
            None => {}
        }
    }

    fn finish(mut self) -> Report {
        if self.diagnostics.iter().any(|each| each.basis == Basis::MissingContext) {
            self.report.withhold_listings();
        }
        if features::has(Feature::DebugInfo) {
            self.diagnostics = in_source::merge(&self.source.debug_info, self.diagnostics);
            self.view_diagnostics = in_source::merge(&self.source.debug_info, self.view_diagnostics);
        }
        let mut all: Vec<_> = self.diagnostics.into_iter().map(|diagnostic| (None, diagnostic)).collect();
        all.append(&mut self.specialization_faults);
        self.report.diagnostics = findings::of_indexed(self.source, all);
        self.report.view_findings = findings::of(self.source, self.view_diagnostics);
        if features::has(Feature::DebugInfo) {
            in_source::name_in_views(&self.source.debug_info, &mut self.report);
        }
        self.report
    }
}
