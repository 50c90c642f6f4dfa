//! The texts that the Share menu makes of a document.

use crate::checker::Failure;
use crate::panes::PaneId;
use crate::plan::{Plan, TextFacts, listed_stage};
use crate::results::Shared;
use warplens_protocol::options::{self, PrintedOptions, Word};
use warplens_protocol::report::Finding;
use warplens_protocol::request::{Language, Stage};
use warplens_protocol::{Options, Report};
use warplens_stored::document::Document;
use warplens_stored::link;

/// What is shared: a document, and what the page shows of it.
#[derive(Clone, PartialEq)]
pub struct Subject {
    pub(crate) document: Document,
    pub(crate) facts: TextFacts,
    pub(crate) shows_run: bool,
    /// Absent while the text is being checked.
    pub(crate) report: Option<Shared<Report>>,
    pub(crate) failure: Option<Failure>,
}

impl Subject {
    /// Gives nothing if the document is too large.
    pub fn link(&self, page: &str) -> Option<String> {
        Some(format!("{page}#{}", link::checked_fragment(&self.document)?))
    }

    /// HTML that embeds the document, given the address of the element's script.
    pub fn snippet(&self, script: &str) -> String {
        let Document { chip, ptx, text, .. } = &self.document;
        let options = Some(self.flags().to_string()).filter(|options| !options.is_empty());
        let language = Some(self.language().name().to_owned());
        let checked = [("language", language), ("chip", chip.clone()), ("ptx", ptx.clone()), ("options", options)];
        let attributes: String = (checked.into_iter().chain(self.shown()))
            .filter_map(|(name, value)| Some(format!(" {name}=\"{}\"", quoted(&value?))))
            .collect();
        // CommonMark leaves a `<pre>` alone only after a blank line, and Python-Markdown an unknown tag only in a
        // `<div>`. HTML drops the line break that follows `<pre>`.
        format!(
            "<script type=\"module\" src=\"{}\"></script>\n\
             <div><warplens-playground{attributes}>\n\n<pre>\n{}</pre></warplens-playground></div>\n",
            quoted(script),
            escaped(text),
        )
    }

    /// Whether the snippet, and the options of the bug report, have every choice that affects the result.
    pub fn has_whole_options(&self) -> bool {
        self.flags().is_complete
    }

    /// Markdown for an issue, given the address of the playground.
    pub fn bug_report(&self, page: &str) -> String {
        let target = Options { language: Some(self.language()), ..self.document.target() };
        let options = format!("{:#} {}", options::print(&target), self.flags());
        let link = self.link(page).map(|link| format!("[Open in the playground](<{link}>)"));
        let shown: String =
            self.shown().into_iter().filter_map(|(name, value)| Some(format!("{name}: {}\n", value?))).collect();
        let shown = if shown.is_empty() { shown } else { format!("### Shown\n\n{}\n", fenced("text", &shown)) };
        format!(
            "### Source\n\n{}\n### Options\n\n{}\n{shown}### Diagnostics\n\n{}\nWarplens {}. {}\n",
            fenced(self.language().name(), &self.document.text),
            fenced("text", options.trim_end()),
            fenced("text", &self.diagnostics()),
            env!("CARGO_PKG_VERSION"),
            link.as_deref().unwrap_or("The text is too large for a link."),
        )
    }

    pub(crate) fn diagnostics(&self) -> String {
        match (&self.failure, &self.report) {
            (Some(Failure::Crashed(words)), _) => format!("The checker crashed: {words}\n"),
            (Some(Failure::Hung | Failure::ClangHung), _) => "The checker gave no answer.\n".into(),
            (Some(Failure::NotStarted | Failure::NoClang), _) | (None, None) => {
                "The text has not been checked yet.\n".into()
            }
            (None, Some(report)) if report.diagnostics.is_empty() => "No problems found.\n".into(),
            (None, Some(report)) => report.diagnostics.iter().map(lines).collect(),
        }
    }

    fn language(&self) -> Language {
        self.document.language().unwrap_or(self.facts.language)
    }

    /// The element's attributes for the views that the text and its options would not open on by themselves.
    fn shown(&self) -> [(&'static str, Option<String>); 3] {
        let (document, functions) = (&self.document, &self.facts.functions);
        let is_choice = |name: &String| functions.len() > 1 && functions.iter().any(|function| function.name == *name);
        let has_launch = self.facts.has_launch() || !document.run.is_untouched();
        let open = if self.shows_run { Some(PaneId::Run) } else { has_launch.then_some(PaneId::Output) };
        [
            ("function", document.function.clone().filter(is_choice)),
            ("side", document.side.map(|side| side.name().into())),
            ("open", open.map(|pane| pane.key().into())),
        ]
    }

    /// The user's choices as flags, but for the language, the chip and the PTX version.
    fn flags(&self) -> PrintedOptions {
        let Plan { request, folds, .. } = Plan::new(&self.document, &self.facts);
        // A stage may have been picked for an earlier text, in another language.
        let is_offered =
            |stage| stage == Stage::Llvm || self.language().profile().steps.iter().any(|step| step.stage == stage);
        let usual = listed_stage(&Document::default(), &self.facts);
        let options = Options {
            language: None,
            chip: None,
            ptx: None,
            fold: Some(folds),
            to: self.document.stage().filter(|&stage| stage != usual && is_offered(stage)),
            run: self.document.run.for_text(&self.facts.functions).launch(),
            ..request.options
        };
        let mut flags = options::print(&options);
        if self.shows_run && options.run.is_open() {
            flags.words.push(Word::RUN);
        }
        let turns_folding_off = !folds && self.facts.layers.preset.fold == Some(true);
        // What was typed cannot be spelled until the checker has told what the text has.
        let is_typed = self.document.overrides_text() || !self.document.run.is_untouched();
        if turns_folding_off || is_typed && self.facts.functions.is_empty() {
            flags.is_complete = false;
        }
        flags
    }
}

fn lines(Finding { severity, code, message, location, label, related, help, .. }: &Finding) -> String {
    let mut lines = format!("{}:{}: {}[{code}]: {message}\n", location.line, location.column, severity.name());
    if !label.is_empty() {
        lines += &format!("  {label}\n");
    }
    lines.extend(related.iter().map(|at| format!("  {}:{}: {}\n", at.location.line, at.location.column, at.text)));
    lines.extend(help.iter().map(|help| format!("  help: {help}\n")));
    lines
}

/// In ASCII, which means the same in a page of any encoding, or of none that is declared.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            _ if c.is_ascii() => escaped.push(c),
            _ => escaped += &format!("&#{};", u32::from(c)),
        }
    }
    escaped
}

fn quoted(value: &str) -> String {
    escaped(value).replace('"', "&quot;")
}

/// The fence is longer than any run of backticks in the text, so that none can close it.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", text.strip_suffix('\n').unwrap_or(text))
}
