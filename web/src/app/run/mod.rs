//! The Run pane. It asks for a run whenever it is open and the question has changed, and for a replay to each step
//! whose values are looked at.

mod counts;
mod details;
mod files;
mod form;
mod host;
mod inspect;
pub mod lanes;
mod marks;
mod picture;
mod program;
mod timeline;
mod track;
mod verdict;
mod view;

use crate::browser::download;
use crate::checker::{Analysis, Failure};
use crate::engine::{Engine, Outcome, Purpose};
use crate::results::Shared;
use crate::typed::TypedLaunch;

pub use counts::line_link;
use details::Detail;
pub use files::is_array;
pub use form::Form;
use marks::Sought;
use std::ops::Range;
use std::rc::Rc;
pub use timeline::Timeline;
pub use track::Track;
use track::warp_count;
use warplens_draw::text::clipped;
use warplens_protocol::Options;
use warplens_protocol::report::run::{Ending, Progress, RunView, Snapshot, Trace};
use warplens_protocol::report::{Finding, FunctionOutline};
use warplens_protocol::request::{Array, Language, Launch, RunRequest};
use warplens_state::notice::Notice;
use warplens_state::playground::{Focus, RunEvent, is_of_run};
use web_sys::File;
use yew::prelude::*;

/// A worker can be stopped only by ending it. So much of a stopped run is then run again, to have something to show.
const STEPS_KEPT_AT_STOP: u64 = 50_000;

#[derive(PartialEq, Properties)]
pub struct RunPaneProps {
    pub engine: Engine,
    /// Without its views.
    pub analysis: Analysis,
    pub generation: u32,
    pub is_open: bool,
    /// The checker has answered for this text. Until then `analysis` may still change.
    pub is_checked: bool,
    pub is_expanded: bool,
    /// The text has a `main`, which can be run in place of a kernel.
    pub is_program: bool,
    pub functions: Shared<Vec<FunctionOutline>>,
    pub typed: TypedLaunch,
    /// The `.npy` files that have been dropped on the page.
    pub dropped: Vec<File>,
    pub on_event: Callback<RunEvent>,
}

pub enum Message {
    /// These three name the question that they are about by its number.
    Progressed(u32, Progress),
    Ran(u32, Outcome),
    Replayed(u32, Outcome),
    Stop,
    Retry,
    Go(usize),
    SetLaunch(u32),
    SetBlock(u32),
    SetWarp(Option<u32>),
    SetDetail(Detail),
    Export(Range<usize>),
    Seek(Sought),
    ReadFile(File),
    /// The error is a sentence.
    FileRead(Result<Array, String>),
    /// With the position of its parameter.
    SaveBuffer(usize),
}

/// The last run that started.
struct Ran {
    /// Without its trace and its snapshot.
    view: RunView,
    trace: Option<Rc<Trace>>,
    end: Option<Shared<Snapshot>>,
}

impl Ran {
    /// The last run may stay while there is no new one, but not under the name of another kernel or chip.
    fn is_of_what_is_picked(&self, props: &RunPaneProps) -> bool {
        let Options { chip, run, .. } = &props.analysis.request.options;
        (run.kernel.is_none() || run.kernel == self.view.launch.kernel)
            && chip.as_ref().is_none_or(|chip| chip.as_str() == self.view.chip || !self.view.chip.starts_with("sm_"))
    }
}

/// Why there is no run of the present text.
enum Obstacle {
    Errors,
    NothingToRun(Language),
    /// The text is a log of passes.
    Dumps,
    /// A size or an argument does not fit. The faults say which.
    Launch,
    Failed(Failure),
}

/// The threads whose steps are recorded.
#[derive(Clone, Copy, Default, PartialEq)]
struct Traced {
    /// Among those of a whole program.
    launch: u32,
    block: u32,
}

#[derive(Default)]
pub struct RunPane {
    /// The last question.
    asked: Option<(Analysis, Traced)>,
    serial: u32,
    is_running: bool,
    progress: Option<Progress>,
    /// As the last answer filled it in, which may be of a run that did not start.
    filled: Launch,
    ran: Option<Ran>,
    obstacle: Option<Obstacle>,
    faults: Vec<Finding>,
    /// The step of a fault that was last clicked, and whether its block is still being traced.
    sought: Option<Sought>,
    is_seeking: bool,
    arrays: Vec<Array>,
    /// Those that were read while there was no launch to put them in.
    unused_arrays: Vec<Array>,
    traced: Traced,
    warp: u32,
    shows_all_warps: bool,
    track: Option<Shared<Track>>,
    position: usize,
    detail: Detail,
    snapshot: Option<Shared<Snapshot>>,
    /// The step that `snapshot` is of, or will be once the replay ends.
    replayed: Option<u32>,
    /// What the other panes were last told.
    told: Option<Focus>,
}

impl Component for RunPane {
    type Message = Message;
    type Properties = RunPaneProps;

    fn create(context: &Context<Self>) -> Self {
        let mut pane = Self::default();
        pane.catch_up(context);
        pane
    }

    fn changed(&mut self, context: &Context<Self>, old: &RunPaneProps) -> bool {
        if context.props().generation != old.generation {
            context.props().engine.withdraw_runs();
            let unused_arrays = std::mem::take(&mut self.unused_arrays);
            *self = Self { serial: self.serial + 1, unused_arrays, ..Self::default() };
        }
        for file in context.props().dropped.iter().skip(old.dropped.len()) {
            self.read_file(context, file.clone());
        }
        self.catch_up(context);
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let props = context.props();
        match message {
            Message::Progressed(serial, _) | Message::Ran(serial, _) | Message::Replayed(serial, _)
                if serial != self.serial =>
            {
                return false;
            }
            Message::Progressed(_, progress) => self.progress = Some(progress),
            Message::Ran(_, outcome) => self.receive(props, outcome),
            Message::Replayed(_, Ok(report)) => {
                self.snapshot = report.run.into_ready().and_then(|run| run.snapshot).map(Shared::new)
            }
            Message::Replayed(_, Err(failure)) => self.obstacle = Some(Obstacle::Failed(failure)),
            Message::Stop => self.ask(context, Some(self.progress.map_or(0, |it| it.steps).min(STEPS_KEPT_AT_STOP))),
            Message::Retry => self.asked = None,
            Message::Go(position) => {
                self.place(position);
                self.tell_step(props);
            }
            Message::SetLaunch(launch) => {
                (self.traced, self.sought, self.position) = (Traced { launch, block: 0 }, None, 0);
                self.detail = self.detail.with_timeline();
            }
            Message::SetBlock(block) => (self.traced.block, self.sought) = (block, None),
            Message::SetWarp(warp) => {
                let index = self.track.as_ref().map_or(0, |track| track.entries[self.position].index);
                (self.warp, self.shows_all_warps) = (warp.unwrap_or(self.warp), warp.is_none());
                self.sought = None;
                self.lay_track();
                self.position = self.track.as_ref().map_or(0, |track| track.position_of(index));
            }
            Message::SetDetail(detail) => self.detail = detail,
            Message::Export(steps) => self.export(props, steps),
            Message::Seek(sought) => {
                (self.sought, self.is_seeking, self.detail) = (Some(sought), true, self.detail.with_timeline());
            }
            Message::ReadFile(file) => self.read_file(context, file),
            Message::FileRead(Ok(array)) => self.unused_arrays.push(array),
            Message::FileRead(Err(words)) => files::warn(props, words),
            Message::SaveBuffer(position) => self.save_buffer(props, position),
        }
        if self.is_seeking && !self.is_running && self.go_to_sought() {
            self.is_seeking = false;
            self.tell_step(props);
        }
        // One at a time, so that each sees the launch that the one before has left.
        if self.filled.kernel.is_some() && !self.is_running && !self.unused_arrays.is_empty() {
            let array = self.unused_arrays.remove(0);
            self.use_array(props, array);
        }
        self.catch_up(context);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        self.pane(context)
    }

    fn destroy(&mut self, context: &Context<Self>) {
        context.props().engine.withdraw_runs();
    }
}

impl RunPane {
    /// Whether what is shown is the answer to the present question.
    fn is_current(&self, props: &RunPaneProps) -> bool {
        self.has_asked(props) && !self.is_running && self.obstacle.is_none()
    }

    fn has_asked(&self, props: &RunPaneProps) -> bool {
        self.asked.as_ref().is_some_and(|(analysis, traced)| *analysis == props.analysis && *traced == self.traced)
    }

    fn focus(&self, props: &RunPaneProps) -> Option<Focus> {
        if !props.is_open || !self.is_current(props) || self.shows_program() {
            return None;
        }
        Some(self.track.as_ref()?.focus(self.position))
    }

    fn tell_step(&mut self, props: &RunPaneProps) {
        if let Some(focus) = self.focus(props) {
            self.told = Some(focus.clone());
            props.on_event.emit(RunEvent::Stepped(focus));
        }
    }

    /// Asks for what is missing, and tells the other panes what has changed.
    fn catch_up(&mut self, context: &Context<Self>) {
        let props = context.props();
        if !props.is_open && self.is_running {
            props.engine.withdraw_runs();
            (self.asked, self.is_running, self.serial) = (None, false, self.serial + 1);
        }
        if props.is_open && props.is_checked && !self.has_asked(props) {
            self.ask(context, None);
        }
        let focus = self.focus(props);
        let wanted = self.track.as_ref().map(|track| track.entries[self.position].index);
        if let Some(index) = wanted
            && focus.is_some()
            && self.detail.needs_snapshot()
            && self.replayed != wanted
        {
            self.replayed = wanted;
            let serial = self.serial;
            let reply = context.link().callback(move |outcome| Message::Replayed(serial, outcome));
            props.engine.simulate(Purpose::Replay, self.replay(props, self.pausing_after(index)), reply);
        }
        if focus != self.told {
            self.told = focus.clone();
            props.on_event.emit(RunEvent::Placed(focus));
        }
    }

    fn pausing_after(&self, step: u32) -> RunRequest {
        let Traced { launch, block } = self.traced;
        RunRequest {
            traced_launch: Some(launch),
            traced_block: Some(block),
            pause_after: Some(step),
            ..RunRequest::default()
        }
    }

    fn question(&self, props: &RunPaneProps, request: RunRequest) -> Analysis {
        let mut analysis = props.analysis.clone();
        (analysis.request.views.run, analysis.request.arrays) = (Some(request), self.arrays.clone());
        analysis
    }

    /// It names the whole launch, which saves trying out again what was left open.
    fn replay(&self, props: &RunPaneProps, request: RunRequest) -> Analysis {
        let mut analysis = self.question(props, request);
        analysis.request.options.run = self.filled.clone();
        analysis
    }

    fn ask(&mut self, context: &Context<Self>, stop_after: Option<u64>) {
        let (props, link) = (context.props(), context.link());
        self.serial += 1;
        if self.asked.as_ref().is_none_or(|(analysis, _)| *analysis != props.analysis) {
            self.sought = None;
        }
        (self.asked, self.is_running, self.progress) = (Some((props.analysis.clone(), self.traced)), true, None);
        let serial = self.serial;
        let on_progress = link.callback(move |progress| Message::Progressed(serial, progress));
        let reply = link.callback(move |outcome| Message::Ran(serial, outcome));
        // A pause that never comes gives a snapshot of the end.
        props.engine.run(self.question(props, self.pausing_after(u32::MAX)), stop_after, on_progress, reply);
    }

    fn receive(&mut self, props: &RunPaneProps, outcome: Outcome) {
        (self.is_running, self.progress, self.replayed) = (false, None, None);
        self.faults.clear();
        self.obstacle = match outcome {
            Err(failure) => Some(Obstacle::Failed(failure)),
            Ok(mut report) => {
                self.faults.extend(report.view_findings.extract_if(.., |finding| is_of_run(finding)));
                match report.run.take() {
                    Some(view) if !props.functions.is_empty() || view.program.is_some() => self.accept(view),
                    Some(_) | None if report.has_errors() && report.passes.is_none() => Some(Obstacle::Errors),
                    Some(_) | None => {
                        (self.ran, self.track, self.filled, self.faults) = Default::default();
                        let nothing = Obstacle::NothingToRun(report.options.language.unwrap_or_default());
                        Some(if report.passes.is_some() { Obstacle::Dumps } else { nothing })
                    }
                }
            }
        };
        if self.obstacle.is_some() && self.ran.as_ref().is_some_and(|ran| !ran.is_of_what_is_picked(props)) {
            (self.ran, self.track) = (None, None);
        }
        if let Some((analysis, _)) = &self.asked {
            let finished =
                self.ran.as_ref().filter(|ran| self.obstacle.is_none() && ran.view.ending == Ending::Finished);
            let scope = finished.map(|ran| ran.view.scope().join(" "));
            props.on_event.emit(RunEvent::Ran(analysis.clone().into(), self.faults.clone(), scope));
        }
    }

    fn accept(&mut self, mut view: RunView) -> Option<Obstacle> {
        if view.launch.kernel != self.filled.kernel {
            self.position = 0;
            self.detail = self.detail.first_for(&view);
        }
        self.filled = view.launch.clone();
        if view.ending == Ending::NotStarted {
            return Some(Obstacle::Launch);
        }
        // An edit may have taken the traced launch or block away. That changes the question, so it is asked again.
        if self.traced.launch >= view.program.as_ref().map_or(0, |program| program.launch_count).max(1) {
            self.traced = Traced::default();
        }
        if self.traced.block >= block_count(&view) {
            self.traced.block = 0;
        }
        let (trace, end) = (view.trace.take().map(Rc::new), view.snapshot.take().map(Shared::new));
        if trace.as_ref().is_some_and(|trace| self.warp >= warp_count(trace)) {
            self.warp = 0;
        }
        self.ran = Some(Ran { view, trace, end });
        self.lay_track();
        self.place(self.position);
        None
    }

    fn place(&mut self, position: usize) {
        self.position = position.min(self.track.as_ref().map_or(0, |track| track.len() - 1));
    }

    fn lay_track(&mut self) {
        let warp = (!self.shows_all_warps).then_some(self.warp);
        let track = self.ran.as_ref().and_then(|Ran { view, trace, .. }| {
            let launch = view.program.as_ref().and_then(|program| program.traced_launch);
            Track::new(trace.clone()?, warp, view.faults.iter().filter(|mark| mark.launch == launch))
        });
        self.track = track.map(Shared::new);
    }

    fn export(&self, props: &RunPaneProps, steps: Range<usize>) {
        let (Some(track), Some(Ran { view, .. })) = (&self.track, &self.ran) else { return };
        let exact = view.launch.kernel.as_deref().unwrap_or_default();
        let exact = program::traced(view).map_or(exact, |launch| &launch.kernel);
        let kernel = clipped(&FunctionOutline::shown_name_among(&props.functions, exact), 48);
        let warps = track.warp.map_or("all warps".into(), |warp| format!("warp {warp}"));
        let title = format!("{kernel} on {}: thread block {}, {warps}", view.chip, track.trace.block);
        if let Err(notice) = export_timeline(track, steps, kernel.trim_start_matches('@'), &title) {
            props.on_event.emit(RunEvent::Warned(notice));
        }
    }
}

pub fn export_timeline(track: &Track, steps: Range<usize>, name: &str, title: &str) -> Result<(), Notice> {
    let picture = picture::for_slides(track, steps, title);
    download(&format!("{}.timeline.svg", file_stem(name)), "image/svg+xml", &picture)
        .map_err(|_| Notice::warning("The timeline could not be exported."))
}

fn file_stem(name: &str) -> String {
    name.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect()
}

fn block_count(view: &RunView) -> u32 {
    view.grid.iter().fold(1, |count, &size| count.saturating_mul(size))
}

/// As in `12,345`.
fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

fn counted(number: u64, thing: &str) -> String {
    format!("{} {thing}{}", grouped(number), if number == 1 { "" } else { "s" })
}
