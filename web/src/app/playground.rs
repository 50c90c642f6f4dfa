//! The root component. It owns the draft, the editor and the workers, and hands the panes what they show.

mod analysis;
pub mod embedded;
mod lessons;
mod passes;
mod running;
mod sharing;

use crate::diagnostics::{Diagnostics, tally};
use crate::draft::{Document, Draft, Preference, Setting, Theme};
use crate::engine::{Engine, Outcome};
use crate::explanation::RulePages;
use crate::files::{load_example, read_file};
use crate::glue::{self, CodeView, Editor, json};
use crate::graph::GraphPane;
use crate::languages;
use crate::layout::{Expansion, Layout, PaneId, Spot};
use crate::output::OutputPane;
use crate::plan::Plan;
use crate::results::Results;
use crate::source::SourcePane;
use crate::storage::{self, Loaded};
use crate::toolbar::Toolbar;
use crate::widgets::{DropZone, Notice, Toast};
use crate::{browser, examples};
use embedded::Embedding;
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use std::rc::Rc;
use warplens_core::diagnostic::Location;
use warplens_core::report::Repair;
use warplens_core::request::{Language, PassRequest};
use warplens_web::Analysis;
use web_sys::{File, MediaQueryList};
use yew::prelude::*;

const SAVE_DELAY_MS: u32 = 300;

#[derive(PartialEq, Properties)]
pub struct PlaygroundProps {
    /// The address of the site's files, with its final slash.
    pub base: AttrValue,
    pub home: Home,
}

#[derive(PartialEq)]
pub enum Home {
    /// With the key that the draft is stored under.
    Page(AttrValue),
    /// With the text to start from.
    Element(Rc<str>, Box<Embedding>),
}

pub enum Message {
    Edited(String),
    CursorMoved(u32),
    /// Another pane points at a place in the text.
    Reveal(Location, PaneId),
    GoToEditor,
    Repair(Repair),
    Analyze,
    Analyzed(Box<Analysis>, Outcome),
    OpenExample(String),
    OpenFile(File),
    Open(Box<Document>),
    Restore(Rc<Document>),
    Download(PaneId),
    FollowLink,
    SetPtx(Option<String>),
    SetFunction(String),
    Set(Setting),
    Prefer(Preference),
    SetTab(PaneId),
    Expand(Option<PaneId>),
    SystemThemeChanged,
    Notify(Option<Notice>),
    Save,
    Embedded(embedded::Message),
    Lessons(lessons::Message),
    Passes(passes::Message),
    Run(crate::run::Event),
}

pub struct Playground {
    draft: Draft,
    embedding: Option<Embedding>,
    editor: Editor,
    engine: Engine,
    results: Results,
    run: running::RunState,
    /// The question whose answer is awaited. Any other answer is stale.
    awaited: Option<Analysis>,
    course: lessons::Course,
    spot: Option<Spot>,
    pass: PassRequest,
    /// The user moved the cursor while the places of the functions were out of date.
    follow_cursor: bool,
    /// What the extension of a file that was just opened says.
    expected_language: Option<Language>,
    /// Counts the documents opened, so that the graph starts afresh with each.
    generation: u32,
    tab: PaneId,
    expanded: Option<PaneId>,
    notice: Option<Notice>,
    pending_save: Option<Timeout>,
    save_failed: bool,
    is_link_in_address: bool,
    prefers_dark: Option<MediaQueryList>,
    _listeners: Vec<EventListener>,
}

impl Component for Playground {
    type Message = Message;
    type Properties = PlaygroundProps;

    fn create(context: &Context<Self>) -> Self {
        let (link, props) = (context.link(), context.props());
        let (loaded, embedding) = match &props.home {
            Home::Page(key) => (storage::load(key), None),
            Home::Element(text, embedding) => {
                let draft = Draft { document: embedding.document(text.clone()), ..Draft::default() };
                (Loaded::Draft(draft.into()), Some(Embedding::clone(embedding)))
            }
        };
        let (draft, notice) = match loaded {
            Loaded::Draft(draft) => (*draft, None),
            Loaded::Nothing => (Draft { document: examples::first(), ..Draft::default() }, None),
            Loaded::Unreadable(stored) => {
                let earlier = Document { name: "Unreadable draft".into(), text: stored.into(), ..Document::default() };
                let text = "Your saved draft is damaged or from a newer Warplens. It is kept under Examples.";
                let draft = Draft { document: examples::first(), earlier: vec![earlier.into()], ..Draft::default() };
                (draft, Some(Notice::warning(text)))
            }
        };
        let on_change = glue::function(link.callback(Message::Edited));
        let editor =
            Editor::new(&draft.document.text, &on_change, &glue::function(link.callback(Message::CursorMoved)));
        let named = draft.document.language().or(languages::split_name(&draft.document.name).1);
        editor.set_language(named.unwrap_or_default().name());

        let prefers_dark = browser::window().match_media("(prefers-color-scheme: dark)").ok().flatten();
        let listen = |target: &web_sys::EventTarget, event, message: fn() -> Message| {
            let link = link.clone();
            EventListener::new(target, event, move |_| link.send_message(message()))
        };
        let mut listeners = vec![
            listen(&browser::window(), "pagehide", || Message::Save),
            listen(&browser::document(), "visibilitychange", || Message::Save),
            listen(&browser::window(), "hashchange", || Message::FollowLink),
        ];
        listeners.extend(prefers_dark.iter().map(|query| listen(query, "change", || Message::SystemThemeChanged)));

        link.send_message(Message::FollowLink);
        link.send_message(Message::Analyze);
        let playground = Self {
            draft,
            embedding,
            editor,
            engine: Engine::new(&props.base),
            results: Results::default(),
            run: Default::default(),
            awaited: None,
            course: Default::default(),
            spot: None,
            pass: PassRequest::default(),
            follow_cursor: false,
            expected_language: None,
            generation: 0,
            tab: PaneId::Source,
            expanded: None,
            notice,
            pending_save: None,
            save_failed: false,
            is_link_in_address: false,
            prefers_dark,
            _listeners: listeners,
        };
        playground.set_up_editor();
        playground
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Edited(text) => {
                self.embedding.as_ref().inspect(|embedding| embedding.tell_text(&text));
                self.notice.take_if(|notice| !notice.is_warning);
                self.forget_pass_unless_small_edit(&text);
                self.change(context, |document| (document.text, document.pristine) = (text.into(), false));
            }
            Message::CursorMoved(line) => self.point_at(context, Spot { line, origin: PaneId::Source }),
            Message::Reveal(location, origin) => {
                self.editor.select(&json(&location));
                self.point_at(context, Spot { line: location.line, origin });
            }
            Message::GoToEditor => {
                self.expanded = None;
                if self.embedding.is_none() {
                    self.tab = PaneId::Source;
                }
                // The editor cannot take the focus until it shows.
                let editor = self.editor.clone();
                Timeout::new(0, move || editor.focus()).forget();
            }
            Message::Repair(repair) => self.editor.repair(&json(&repair)),
            Message::Analyze => self.analyze(context),
            Message::Analyzed(analysis, outcome) => self.receive(context, *analysis, outcome),
            Message::OpenExample(file) => context.link().send_future(load_example(context.props().base.clone(), file)),
            Message::OpenFile(file) => context.link().send_future(read_file(file)),
            Message::Open(document) => {
                let name = document.name.clone();
                let expected = languages::split_name(&name).1;
                self.notice = self.open(context, *document).map(|replaced| Notice {
                    undo: Some(context.link().callback(move |()| Message::Restore(replaced.clone()))),
                    ..Notice::plain(format!("Opened `{name}`. Your text is kept under Examples."))
                });
                self.expected_language = expected;
            }
            Message::Download(pane) => self.download(context, pane),
            Message::FollowLink => self.follow_link(context),
            Message::Restore(document) => {
                self.open(context, Document::clone(&document));
                self.notice = None;
            }
            Message::SetPtx(ptx) => self.change(context, |document| document.ptx = ptx),
            Message::SetFunction(name) => {
                if let Some(function) = self.results.text.functions.iter().find(|function| function.name == name) {
                    self.editor.select(&json(&function.location));
                    self.spot = Some(Spot { line: function.location.line, origin: PaneId::Graph });
                }
                self.run.leave_graph();
                self.change(context, |document| document.function = Some(name));
            }
            Message::Set(setting) => self.set(context, setting),
            Message::Prefer(preference) => {
                self.draft.prefer(preference);
                self.save_soon(context);
            }
            Message::SetTab(tab) => self.set_tab(context, tab),
            Message::Expand(pane) => self.expanded = pane,
            Message::SystemThemeChanged => {}
            Message::Notify(notice) => self.notice = notice,
            Message::Save => self.save(context),
            Message::Lessons(message) => self.update_lessons(context, message),
            Message::Passes(message) => self.update_passes(context, message),
            Message::Embedded(message) => self.update_embedded(context, message),
            Message::Run(event) => self.update_run(context, event),
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let link = context.link();
        let Self { draft, results, spot, .. } = self;
        let document = &draft.document;
        let dark = match draft.theme {
            Theme::System => self.prefers_dark.as_ref().is_some_and(MediaQueryList::matches),
            theme => theme == Theme::Dark,
        };
        let reveal_from = |origin| link.callback(move |location| Message::Reveal(location, origin));
        let (on_go, on_prefer) = (link.callback(|()| Message::GoToEditor), link.callback(Message::Prefer));
        let Plan { replaces, folds, .. } = self.plan();

        let language = results.report.as_ref().map(|_| results.text.language);
        let source = || {
            html! {
                <SourcePane editor={CodeView::clone(&self.editor)} in_force={language} chosen={document.language()}
                    name={language.map_or_else(|| document.name.clone(), |language| document.name_in(language))}
                    on_language={link.callback(|language| Message::Set(Setting::Language(language)))}
                    on_download={link.callback(|()| Message::Download(PaneId::Source))} />
            }
        };
        let embedding = self.embedding.as_ref();
        let source = embedding.map_or_else(source, |embedding| self.embedded_source(context, embedding));
        let diagnostics = html! {
            <Diagnostics report={results.report.clone()} failure={results.failure.clone()} spot={*spot}
                checking={self.awaited.is_some()} is_blank={document.text.trim().is_empty()}
                on_reveal={reveal_from(PaneId::Diagnostics)} on_go={&on_go}
                on_repair={link.callback(Message::Repair)} on_retry={link.callback(|()| Message::Analyze)} />
        };
        let passes = self.passes_pane(context);
        let graph = html! {
            <GraphPane drawing={results.drawing.clone()} gap={results.drawing_gap} generation={self.generation}
                language={results.text.language} functions={results.text.functions.clone()} spot={*spot} engine={self.engine.clone()}
                focus={self.run.focus.clone()} has_sides={replaces || folds || results.is_lowered() || results.has_kernels()}
                has_errors={results.text.has_errors && !results.is_lowered() || results.output_gap.is_some()}
                is_of_pass={passes.is_some()} actions={self.graph_actions(context)}
                on_side={link.callback(|side| Message::Set(Setting::Side(side)))}
                on_reveal={reveal_from(PaneId::Graph)} on_go={&on_go}
                on_function={link.callback(Message::SetFunction)}
                on_notice={link.callback(|notice| Message::Notify(Some(notice)))} />
        };
        let output = html! {
            <OutputPane output={results.output.clone()} gap={results.output_gap} report={results.report.clone()}
                leftovers={results.leftovers.clone()} text={results.text.clone()} document={document.clone()} spot={*spot} {replaces} {folds}
                current={results.drawing.as_ref().map(|drawing| drawing.view.function.clone())}
                generation={self.generation} shows_diff={!draft.hide_diff} on_diff={on_prefer.reform(Preference::Diff)}
                on_reveal={reveal_from(PaneId::Output)} on_set={link.callback(Message::Set)}
                on_download={link.callback(|()| Message::Download(PaneId::Output))} />
        };

        let output = passes.unwrap_or(output);

        let panes = html! {
            <RulePages engine={self.engine.clone()} editor={self.editor.clone()} on_open={link.callback(|document| Message::Open(Box::new(document)))}
                elsewhere={embedding.map(|_| context.props().base.clone())}>
                <Layout {source} {diagnostics} {graph} {output} splits={draft.splits} tab={self.tab}
                    run={self.run_pane(context)} shows_run={self.shows_run()} only={self.embedded_panes()} compares={results.compares()}
                    expansion={Expansion { pane: self.expanded, set: link.callback(Message::Expand) }}
                    badge={tally(results.report.as_deref(), results.failure.is_some())}
                    on_splits={on_prefer.reform(Preference::Splits)} on_tab={link.callback(Message::SetTab)} />
                <Toast notice={self.notice.clone()} on_dismiss={link.callback(|()| Message::Notify(None))} />
            </RulePages>
        };

        let theme = if embedding.map_or(dark, Embedding::is_dark) { "dark" } else { "light" };
        if embedding.is_some() {
            return html! { <div class="wl wl-embedded" data-theme={theme}><div class="wl-frame">{panes}</div></div> };
        }
        html! {
            <div class={classes!("wl", draft.presenting.then_some("is-presenting"))} data-theme={theme}>
                <DropZone on_file={link.callback(Message::OpenFile)}>
                    <Toolbar base={&context.props().base} earlier={draft.earlier.clone()} theme={draft.theme}
                        chip={document.chip.clone()} ptx={document.ptx.clone()} report={results.report.clone()}
                        on_example={link.callback(Message::OpenExample)} on_restore={link.callback(Message::Restore)}
                        on_file={link.callback(Message::OpenFile)} on_chip={link.callback(|chip| Message::Set(Setting::Chip(chip)))}
                        on_ptx={link.callback(Message::SetPtx)} presenting={draft.presenting} {on_prefer}
                        share={self.share_menu(context)} lessons={self.lessons_menu(context)} />
                    {self.beside_lesson(context, panes)}
                </DropZone>
            </div>
        }
    }

    fn destroy(&mut self, context: &Context<Self>) {
        self.save(context);
        self.editor.destroy();
    }
}

impl Playground {
    fn change(&mut self, context: &Context<Self>, edit: impl FnOnce(&mut Document)) {
        edit(&mut self.draft.document);
        self.analyze(context);
        self.save_soon(context);
    }

    /// Returns the document that was replaced, if that was the user's own work.
    fn open(&mut self, context: &Context<Self>, mut document: Document) -> Option<Rc<Document>> {
        self.leave_lesson(context);
        document.text = self.editor.replace(&document.text).into();
        let replaced = self.draft.open(document);
        self.start_afresh(context);
        replaced
    }

    fn start_afresh(&mut self, context: &Context<Self>) {
        // The last good views are of another text.
        (self.results, self.pass, self.run) = Default::default();
        (self.spot, self.follow_cursor, self.expected_language) = (None, false, None);
        self.generation += 1;
        self.change(context, |_| {});
    }

    fn save_soon(&mut self, context: &Context<Self>) {
        let link = context.link().clone();
        self.pending_save.get_or_insert_with(|| Timeout::new(SAVE_DELAY_MS, move || link.send_message(Message::Save)));
    }

    fn save(&mut self, context: &Context<Self>) {
        let (Some(_), Home::Page(key)) = (self.pending_save.take(), &context.props().home) else { return };
        let failed = !self.save_lesson(key).unwrap_or_else(|| storage::save(key, &self.draft));
        if failed && !self.save_failed {
            let text = "This browser's storage is blocked or full, so your changes may not survive a reload.";
            let undo = self.notice.take().and_then(|notice| notice.undo);
            self.notice = Some(Notice { undo, ..Notice::warning(text) });
        }
        self.save_failed = failed;
        if !failed {
            self.forget_link();
        }
    }
}
