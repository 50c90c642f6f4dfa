//! Hands each pane and menu its part of the state.

use super::{Input, Playground};
use crate::compare::ComparePane;
use crate::diagnostics::{Diagnostics, tally};
use crate::explanation::RulePages;
use crate::glue::CodeView;
use crate::graph::{GraphPane, infer_button, pass_sides};
use crate::layout::{Expansion, Layout};
use crate::lessons::{LessonPane, LessonsMenu};
use crate::output::{OutputPane, PassesPane};
use crate::run::{RunPane, is_array};
use crate::share::ShareMenu;
use crate::source::{EmbeddedSource, SourcePane};
use crate::toolbar::Toolbar;
use crate::toolbar::texts::TextsMenu;
use crate::widgets::{DropZone, Icon, Toast};
use warplens_base::diagnostic::Location;
use warplens_state::host::GraphFormat;
use warplens_state::panes::PaneId;
use warplens_state::plan::Plan;
use warplens_state::playground::{CompareEvent, Download, ElementEvent, Embedding, Message, OpenLesson, PassEvent};
use warplens_state::results::chips_in_force;
use warplens_stored::document::{Document, Setting};
use warplens_stored::preferences::{Preference, Theme};
use web_sys::File;
use web_sys::MediaQueryList;
use yew::prelude::*;

fn theme_name(is_dark: bool) -> &'static str {
    if is_dark { "dark" } else { "light" }
}

impl Playground {
    pub(super) fn element(&self, embedding: &Embedding) -> Html {
        html! {
            <div class="wl wl-embedded" data-theme={theme_name(embedding.is_dark())}>
                <div class="wl-frame">{self.panes(self.embedded_source(embedding))}</div>
            </div>
        }
    }

    pub(super) fn page(&self) -> Html {
        let preferences = &self.state.preferences;
        let is_dark = match preferences.theme {
            Theme::System => self.prefers_dark.as_ref().is_some_and(MediaQueryList::matches),
            Theme::Light => false,
            Theme::Dark => true,
        };
        // The wrappers are always there, so that the panes are not made anew when a lesson opens.
        html! {
            <div class={classes!("wl", preferences.presenting.then_some("is-presenting"))} data-theme={theme_name(is_dark)}>
                <DropZone on_files={self.host.link.batch_callback(opened)}>
                    {self.toolbar()}
                    {self.unsaved_banner()}
                    <div class="wl-course">
                        <>{for self.state.open_lesson().map(|open| self.lesson_pane(open))}</>
                        <main class="wl-bench">{self.panes(self.source())}</main>
                    </div>
                </DropZone>
            </div>
        }
    }

    fn toolbar(&self) -> Html {
        let (state, link) = (&self.state, &self.host.link);
        let share = html! {
            <ShareMenu subject={state.subject()} on_download={link.callback(Message::Download)}
                has_graph={state.can_download(Download::Graph(GraphFormat::Svg))}
                has_output={state.can_download(Download::Output)} />
        };
        let lessons = html! {
            <LessonsMenu index={self.lesson_index.clone()} progress={self.progress.clone()}
                current={state.open_lesson().map(|open| open.lesson.id.clone())}
                on_open={link.callback(|()| Input::LessonsMenuOpened)} on_event={link.callback(Message::Lesson)}
                on_file={link.callback(Input::OpenLessonFile)} />
        };
        let texts = html! {
            <TextsMenu list={self.texts.clone()} deleted={state.deleted_texts()} current={state.record_id().map(String::from)}
                on_event={link.callback(Message::Texts)}
                on_file={link.batch_callback(|file| vec![Input::OpenFile(file), Message::GoToEditor.into()])} />
        };
        html! {
            <Toolbar base={&self.host.base} theme={state.preferences.theme} presenting={state.preferences.presenting}
                chip={state.document.chip.clone()} ptx={state.document.ptx.clone()} report={state.results.report.clone()}
                on_example={link.callback(Input::OpenExample)} on_file={link.callback(Input::OpenFile)}
                on_chip={link.callback(|chip| Message::Set(Setting::Chip(chip)))} on_ptx={link.callback(Message::SetPtx)}
                on_matrix={link.callback(|()| Message::ListResources)}
                on_prefer={link.callback(Message::Prefer)} {share} {lessons} {texts} />
        }
    }

    /// It cannot be dismissed, and goes once everything is saved.
    fn unsaved_banner(&self) -> Html {
        let Some(failure) = self.state.save_failure() else { return Html::default() };
        html! {
            <p class="wl-unsaved" role="alert" aria-label="Not saved">
                {Icon::Warning.html()}
                <span>
                    <b>{"Not saved. "}</b>{failure}
                    {" Your latest work will be lost when this tab is closed, so download what you need."}
                </span>
            </p>
        }
    }

    fn lesson_pane(&self, open: &OpenLesson) -> Html {
        let OpenLesson { lesson, hints, is_explained, key } = open;
        html! {
            <LessonPane key={*key} lesson={lesson.clone()} index={self.lesson_index.clone()} engine={self.host.engine.clone()}
                text={self.state.document.text.clone()} chosen={self.state.current_report().map(|report| report.options.clone())}
                hints={*hints} is_explained={*is_explained} offers_solution={open.offers_solution()}
                shows_solution={self.state.shows_solution()} on_event={self.host.link.callback(Message::Lesson)} />
        }
    }

    fn panes(&self, source: Html) -> Html {
        let (state, link) = (&self.state, &self.host.link);
        let (results, plan) = (&state.results, state.plan());
        let output = self.passes().unwrap_or_else(|| self.output(&plan));
        html! {
            <RulePages engine={self.host.engine.clone()} editor={self.host.editor.clone()}
                on_open={link.callback(|example: Document| Message::Open(Box::new(example.into())))}
                elsewhere={state.embedding.is_some().then(|| self.host.base.clone())}>
                <Layout {source} diagnostics={self.diagnostics()} graph={self.graph(&plan)} {output} run={self.run()}
                    comparison={self.comparison()}
                    splits={state.preferences.splits} tab={state.tab} shows_run={state.shows_run()}
                    only={state.embedded_panes()} compares={results.compares()}
                    expansion={Expansion { pane: state.expanded, set: link.callback(Message::Expand) }}
                    badge={tally(results.report.as_deref(), results.failure.is_some())}
                    on_splits={link.callback(|splits| Message::Prefer(Preference::Splits(splits)))}
                    on_tab={link.callback(Message::SetTab)} />
                <Toast notice={state.notice.clone()} fetched={state.fetched} on_undo={link.callback(|()| Message::Undo)}
                    on_dismiss={link.callback(|()| Message::Notify(None))} />
            </RulePages>
        }
    }

    fn source(&self) -> Html {
        let (document, results, link) = (&self.state.document, &self.state.results, &self.host.link);
        let language = results.report.is_some().then_some(results.text.language);
        html! {
            <SourcePane editor={CodeView::clone(&self.host.editor)} in_force={language} chosen={document.language()}
                name={language.map_or_else(|| document.name.clone(), |language| document.name_in(language))}
                on_language={link.callback(|language| Message::Set(Setting::Language(language)))}
                is_compared={document.shows_comparison} on_compare={self.on_compare().unwrap_or_default()}
                on_download={link.callback(|()| Message::Download(Download::Source))} />
        }
    }

    fn embedded_source(&self, embedding: &Embedding) -> Html {
        let (document, results) = (&self.state.document, &self.state.results);
        let report = results.report.as_deref();
        let language = if report.is_some() { Some(results.text.language) } else { document.language() };
        // Without that pane, nothing else would say how the check went.
        let status = match (embedding.has_pane(PaneId::Diagnostics), &results.failure) {
            (true, _) => Html::default(),
            (false, None) => tally(report, false),
            (false, Some(failure)) => html!(<span class="wl-detail wl-warning" role="alert">{failure.title()}</span>),
        };
        html! {
            <EmbeddedSource editor={CodeView::clone(&self.host.editor)} {language} base={&self.host.base} {status}
                chips={report.map(chips_in_force).unwrap_or_default().join(", ")} readonly={embedding.is_read_only()}
                is_changed={embedding.is_changed(document)}
                document={embedding.exported(document, language.unwrap_or_default())}
                on_reset={self.host.link.callback(|()| Message::Element(ElementEvent::Reset))} />
        }
    }

    fn diagnostics(&self) -> Html {
        let (state, link) = (&self.state, &self.host.link);
        html! {
            <Diagnostics report={state.results.report.clone()} failure={state.results.failure.clone()} spot={state.spot}
                checking={state.is_checking()} is_blank={state.document.is_blank()}
                run_scope={state.run_scope().map(String::from)}
                on_reveal={self.reveal_from(PaneId::Diagnostics)} on_go={link.callback(|()| Message::GoToEditor)}
                on_repair={link.callback(Input::Repair)} on_retry={link.callback(|()| Message::Analyze)} />
        }
    }

    fn graph(&self, plan: &Plan) -> Html {
        let (state, results, link) = (&self.state, &self.state.results, &self.host.link);
        let actions = if let Some(list) = state.pass_list() {
            pass_sides(list, &link.callback(|before| Message::Pass(PassEvent::ShowBefore(before))))
        } else if let Some(inference) = state.offered_inference() {
            let on_refusal = link.callback(|refusal| Message::Pass(PassEvent::Refused(refusal)));
            infer_button(inference, &link.callback(Input::Repair), &on_refusal)
        } else {
            Html::default()
        };
        html! {
            <GraphPane drawing={results.drawing.clone()} gap={results.drawing_gap} generation={state.generation}
                language={results.text.language} functions={results.text.functions.clone()} spot={state.spot}
                focus={state.run_focus().cloned()}
                has_sides={plan.replaces || plan.folds || results.is_lowered() || results.has_kernels()}
                has_errors={results.text.has_errors && !results.is_lowered() || results.output_gap.is_some()}
                is_of_pass={state.pass_list().is_some()} {actions}
                on_side={link.callback(|side| Message::Set(Setting::Side(side)))}
                on_reveal={self.reveal_from(PaneId::Graph)} on_go={link.callback(|()| Message::GoToEditor)}
                on_function={link.callback(Message::SetFunction)}
                on_download={link.callback(|format| Message::Download(Download::Graph(format)))} />
        }
    }

    fn output(&self, plan: &Plan) -> Html {
        let (state, results, link) = (&self.state, &self.state.results, &self.host.link);
        let can_edit = state.can_edit_output() && !state.embedding.as_ref().is_some_and(Embedding::is_read_only);
        html! {
            <OutputPane output={results.output.clone()} gap={results.output_gap} report={results.report.clone()}
                leftovers={results.leftovers.clone()} text={results.text.clone()} document={state.document.clone()}
                spot={state.spot} replaces={plan.replaces} folds={plan.folds}
                current={results.drawing.as_ref().map(|drawing| drawing.view.function.clone())}
                generation={state.generation} shows_diff={!state.preferences.hide_diff} on_diff={self.on_diff()}
                on_reveal={self.reveal_from(PaneId::Output)} on_set={link.callback(Message::Set)}
                on_edit={can_edit.then(|| link.callback(|()| Message::EditOutput))}
                on_download={link.callback(|()| Message::Download(Download::Output))} />
        }
    }

    /// For a text of dumps, this takes the place of the output.
    fn passes(&self) -> Option<Html> {
        let (state, results) = (&self.state, &self.state.results);
        state.pass_list()?;
        Some(html! {
            <PassesPane report={results.report.clone()?} picked={state.awaited_pass()} output={results.output.clone()}
                gap={results.output_gap} shows_diff={!state.preferences.hide_diff} spot={state.spot}
                on_pick={self.host.link.callback(|index| Message::Pass(PassEvent::Pick(index)))} on_diff={self.on_diff()}
                search={state.search()} on_compare={self.on_compare()} on_reveal={self.reveal_from(PaneId::Output)} />
        })
    }

    fn run(&self) -> Html {
        let (state, functions) = (&self.state, &self.state.results.text.functions);
        html! {
            <RunPane engine={self.host.engine.clone()} analysis={state.run_analysis()} generation={state.generation}
                is_open={state.shows_run() && !state.document.shows_comparison} is_checked={state.current_report().is_some()}
                is_expanded={state.expanded.is_some_and(|pane| PaneId::OUTPUT_OR_RUN.contains(&pane))}
                is_program={state.results.text.is_program()}
                functions={functions.clone()} typed={state.document.run.for_text(functions)} dropped={self.dropped.clone()}
                on_event={self.host.link.callback(Message::Run)} />
        }
    }

    fn comparison(&self) -> Option<Html> {
        let (state, link, functions) = (&self.state, &self.host.link, &self.state.results.text.functions);
        let (answer, is_current) = state.comparison().unzip();
        let pass = state.pass_list().and_then(|list| list.passes.get(list.chosen?));
        Some(html! {
            <ComparePane key={state.generation} earlier={state.compared_with()?} {answer} is_current={is_current == Some(true)}
                is_program={state.results.text.is_program()} pass={pass.map(|pass| pass.name.clone())} functions={functions.clone()}
                typed={state.document.run.for_text(functions)} on_event={link.callback(Message::Compare)}
                on_run_event={link.callback(Message::Run)} on_reveal={self.reveal_from(PaneId::Compare)} />
        })
    }

    /// An element has no room for Compare.
    fn on_compare(&self) -> Option<Callback<()>> {
        let shows = !self.state.document.shows_comparison;
        let toggle = self.host.link.callback(move |()| Message::Compare(CompareEvent::Show(shows)));
        self.state.embedding.is_none().then_some(toggle)
    }

    fn reveal_from(&self, origin: PaneId) -> Callback<Location> {
        self.host.link.callback(move |location| Message::Reveal(location, origin))
    }

    fn on_diff(&self) -> Callback<bool> {
        self.host.link.callback(|is_shown| Message::Prefer(Preference::Diff(is_shown)))
    }
}

/// Of files that are dropped together, the first text is opened, and then all the arrays.
fn opened(files: Vec<File>) -> Vec<Input> {
    let (arrays, texts): (Vec<File>, Vec<File>) = files.into_iter().partition(is_array);
    texts.into_iter().take(1).chain(arrays).map(Input::OpenFile).collect()
}
