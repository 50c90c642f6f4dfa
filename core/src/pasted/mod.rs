//! Text that was damaged on its way here, by a terminal, a web page or a word processor.
//!
//! Only text that cannot be read is searched. Each kind of damage has a recognizer, which gives the edits that undo it.
//! The mended text is analysed in place of the damaged one, and one finding names the causes and offers the edits.

mod cause;
mod characters;
mod demangled;
mod diff;
mod draft;
#[cfg(feature = "cuda")]
mod for_clang;
mod margin;
mod mask;
mod modules;
mod places;
mod sheet;
mod terminal;

use crate::language_of;
use alloc::string::String;
use alloc::vec::Vec;
use cause::Cause;
use draft::{Draft, Edit};
#[cfg(feature = "cuda")]
pub use for_clang::text_for_clang;
use sheet::{Damage, Line, Sheet};
use warplens_base::diagnostic::{Family, LineIndex, Span};
use warplens_base::input;
use warplens_frontend::dumps::has_header;
use warplens_protocol::report::{Finding, Place, Refusal};
use warplens_protocol::request::Language;
use warplens_protocol::{Report, Request, rules};

type Recognizer = fn(&Sheet) -> Option<Damage>;

/// From the outside in. A terminal's lines and a margin may each lie round a diff or inside one, so they are looked for
/// twice. Dumps need none of these: whatever stands between them is skipped, and their reader has its own word for a diff.
const OF_LINES: [Recognizer; 11] = [
    // Web pages put these into empty lines and before margins.
    characters::invisible,
    diff::quotation,
    terminal::prompts,
    terminal::messages,
    diff::quotation,
    margin::line_numbers,
    diff::prefixes,
    margin::line_numbers,
    terminal::prompts,
    terminal::messages,
    terminal::output_above_module,
];

/// Quotes come first, since they say where the strings are.
const OF_WORDS: [Recognizer; 4] =
    [characters::typographic_quotes, characters::invisible, characters::typographic_marks, demangled::names];

/// `analyze_exactly` takes a text as it is.
pub(super) fn analyze(text: &str, request: &Request, analyze_exactly: &dyn Fn(&str) -> Report) -> Report {
    let mut draft = uncoloured(text, request);
    let mut report = analyze_exactly(draft.text());
    let is_unreadable = may_be_misread(&report, draft.text());
    places::restore(&mut report, &draft);
    if !is_unreadable {
        return report;
    }
    let causes = mend(&mut draft, request, &report.diagnostics);
    let Some(diagnostic) = cause::diagnostic(&causes, &draft) else { return report };

    let mut report = analyze_exactly(draft.text());
    places::restore(&mut report, &draft);
    let finding = Finding::new(diagnostic, &LineIndex::new(text));
    hold_back_results(&mut report, &finding);
    // It comes first, since the other findings are about the text as its fix leaves it.
    report.diagnostics.insert(0, finding);
    report
}

/// For a text that a shell has compiled, and that so cannot be mended any further.
#[cfg(feature = "cuda")]
pub(super) fn analyze_compiled(text: &str, request: &Request, analyze_exactly: &dyn Fn(&str) -> Report) -> Report {
    let draft = uncoloured(text, request);
    let mut report = analyze_exactly(draft.text());
    places::restore(&mut report, &draft);
    report
}

fn uncoloured<'a>(text: &'a str, request: &Request) -> Draft<'a> {
    let mut draft = Draft::new(text);
    if is_coloured(text, request) {
        draft.apply(input::colour_codes(text).into_iter().map(Edit::delete).collect());
    }
    draft
}

/// Colour codes that all lie in strings and comments are the program's own data.
fn is_coloured(text: &str, request: &Request) -> bool {
    text.contains(input::ESCAPE) && mask::code_of(text, language_of(text, request)).contains("\u{1b}[")
}

fn may_be_misread(report: &Report, text: &str) -> bool {
    if report.missing.is_some() {
        return false;
    }
    report.diagnostics.iter().any(|finding| match finding.family() {
        _ if finding.is(&rules::LANGUAGE) => true,
        Family::Syntax => finding.is_error() && !finding.is(&input::rules::OTHER_FORMAT),
        // Modules that clash give errors in the IR. In dumps, those are what the user is after.
        Family::Ir => finding.is_error() && report.passes.is_none(),
        // The name of a file at the start of a message reads as an unknown op, and so does a user's in a prompt.
        Family::Unchecked if finding.location.column == 1 && report.passes.is_none() => {
            let line = text[finding.location.bytes.range().start..].lines().next().unwrap_or_default();
            terminal::is_message(line) || terminal::is_prompt(line, true)
        }
        _ => false,
    })
}

/// Gives each cause once, with its first place in the original text. `findings` are those of the draft as it is.
fn mend(draft: &mut Draft, request: &Request, findings: &[Finding]) -> Vec<(Cause, Span)> {
    draft.apply(input::fences(draft.text()).into_iter().flatten().map(Edit::drop_line).collect());
    let language = language_of(draft.text(), request);
    let code = mask::code_of(draft.text(), language);
    let mut mender = Mender { draft, request, language, code, causes: Vec::new() };
    mender.try_on_any_text(&margin::indented_dumps);
    for recognizer in OF_LINES {
        mender.try_unless_dumps(&recognizer);
    }
    for recognizer in OF_WORDS {
        mender.try_on_any_text(&recognizer);
    }
    let findings = mender.causes.is_empty().then_some(findings);
    mender.try_unless_dumps(&|sheet| modules::several(sheet, findings));
    mender.causes
}

struct Mender<'a, 'text> {
    draft: &'a mut Draft<'text>,
    request: &'a Request,
    /// These two follow the draft.
    language: Language,
    code: String,
    causes: Vec<(Cause, Span)>,
}

impl Mender<'_, '_> {
    fn try_unless_dumps(&mut self, recognize: &dyn Fn(&Sheet) -> Option<Damage>) {
        if !has_header(self.draft.text()) {
            self.try_on_any_text(recognize);
        }
    }

    fn try_on_any_text(&mut self, recognize: &dyn Fn(&Sheet) -> Option<Damage>) {
        let sheet = Sheet { text: self.draft.text(), code: &self.code, language: self.language };
        let Some(damage) = recognize(&sheet) else { return };
        if self.causes.iter().all(|&(known, _)| known != damage.cause) {
            self.causes.push((damage.cause, self.draft.original_span(damage.place)));
        }
        self.draft.apply(damage.edits);
        // Damage may mislead the guess, so it is made anew.
        self.language = language_of(self.draft.text(), self.request);
        self.code = mask::code_of(self.draft.text(), self.language);
    }
}

/// Findings, graphs and runs explain the text. Listings and edits would pass for files that were made of it.
fn hold_back_results(report: &mut Report, damage: &Finding) {
    if report.passes.is_none() {
        report.withhold_listings();
    }
    let Some(inference) = report.inference.ready_mut() else { return };
    inference.repair = None;
    for function in inference.functions.drain(..) {
        let reason = Place { location: damage.location, text: "the text has to be mended first".into(), source: None };
        inference.refusals.push(Refusal { function, reason });
    }
}
