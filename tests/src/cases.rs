//! Every piece of IR in the repository that says what Warplens must find in it.
//!
//! A file under `tests/files/` is one or more modules between `; -----` lines. A comment such as
//! `; error: ir/phi` on a line expects that diagnostic to start there, and no others may be reported.
//! In the other languages, `//` stands for `;`.

use std::fs;
use std::path::{Path, PathBuf};
use warplens_core::diagnostic::expectations;
use warplens_core::report::Finding;
use warplens_core::request::Language;
use warplens_core::{Options, catalog};

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub language: Language,
    pub text: String,
    pub expected: Expected,
}

impl Case {
    /// The language is that of the extension or the fence, unless the text's own comment names one.
    fn new(name: String, language: Language, text: &str, expected: Expected) -> Self {
        let named = text.split_once("--language ").and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
        Self { name, language: named.unwrap_or(language), text: text.into(), expected }
    }

    pub fn options(&self) -> Options {
        crate::in_language(self.language)
    }
}

#[derive(Clone)]
pub enum Expected {
    /// Each line with its `severity: code`.
    AtLines(Vec<(u32, String)>),
    /// These codes, anywhere and any number of times.
    Codes(Vec<String>),
    /// This code. Some rules cannot be broken alone.
    Among(&'static str),
}

impl Expected {
    pub fn is_met_by(&self, findings: &[Finding]) -> bool {
        match self {
            Self::AtLines(wanted) => {
                let found = findings
                    .iter()
                    .map(|each| (each.location.line, format!("{}: {}", each.severity.name(), each.code)));
                sorted(found) == sorted(wanted.iter().cloned())
            }
            Self::Among(code) => findings.iter().any(|each| each.code == *code),
            Self::Codes(wanted) => {
                findings.iter().all(|each| wanted.contains(&each.code))
                    && wanted.iter().all(|code| findings.iter().any(|each| each.code == *code))
            }
        }
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort();
    items
}

/// All that need no Clang.
pub fn all() -> Vec<Case> {
    let mut all = [file_tests(), rule_pages(), examples()].concat();
    all.retain(|case| case.language != Language::Cuda);
    all
}

/// Each file of `tests/cuda/` is one case, beside the rule pages and the examples that are in CUDA.
pub fn of_cuda() -> Vec<Case> {
    let of_file = |path: &PathBuf| {
        let (name, text) = (format!("cuda/{}", path.file_name().unwrap_or_default().display()), read(path));
        Case::new(name, Language::Cuda, &text, Expected::AtLines(annotations(&text)))
    };
    let pages = [rule_pages(), examples()].concat().into_iter().filter(|case| case.language == Language::Cuda);
    entries(&root().join("tests/cuda"))
        .iter()
        .filter(|path| path.extension().is_some_and(|it| it == "cu"))
        .map(of_file)
        .chain(pages)
        .collect()
}

/// Without the dumps of passes, which no outside tool reads.
pub fn of(language: Language) -> Vec<Case> {
    all().into_iter().filter(|case| case.language == language && !case.text.contains(" IR Dump ")).collect()
}

fn language_of(path: &Path) -> Language {
    let language = path.extension().and_then(|extension| Language::of_extension(extension.to_str()?));
    language.unwrap_or_else(|| panic!("{} is in no known language", path.display()))
}

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

pub fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())).replace("\r\n", "\n")
}

pub fn entries(folder: &Path) -> Vec<PathBuf> {
    sorted(fs::read_dir(folder).expect("the folder to exist").map(|entry| entry.expect("a readable entry").path()))
}

fn file_tests() -> Vec<Case> {
    let folder = root().join("tests/files");
    let mut cases = Vec::new();
    for path in entries(&folder).iter().flat_map(|family| entries(family)) {
        let (language, mut first_line) = (language_of(&path), 1);
        for part in read(&path).split(&format!("{} -----\n", language.comment())) {
            let name = format!("{}:{first_line}", path.strip_prefix(&folder).unwrap_or(&path).display());
            cases.push(Case::new(name, language, part, Expected::AtLines(annotations(part))));
            first_line += part.lines().count() + 1;
        }
    }
    cases
}

fn annotations(text: &str) -> Vec<(u32, String)> {
    let of_line = |(line, number)| expectations(line).map(move |expected| (number, expected.comment.into()));
    text.lines().zip(1..).flat_map(of_line).collect()
}

fn rule_pages() -> Vec<Case> {
    // The examples of this one are Markdown, and the command line's tests run them.
    let examples = catalog::rules().filter(|&rule| *rule != warplens_core::rules::STALE_EXAMPLE).flat_map(|rule| {
        [
            ("fails", catalog::page(rule).failing_example(), Expected::Among(rule.code)),
            ("passes", catalog::page(rule).passing_example(), Expected::Codes(vec![])),
        ]
        .map(|(which, text, expected)| {
            let text = text?;
            let before = &catalog::page(rule).0[..text.as_ptr().addr() - catalog::page(rule).0.as_ptr().addr()];
            let language = before.rsplit("```").next().and_then(|fence| fence.trim().parse().ok());
            let language = language.unwrap_or_else(|| panic!("an example of {} names no language", rule.code));
            Some(Case::new(format!("rule {} {which}", rule.code), language, text, expected))
        })
    });
    examples.flatten().collect()
}

/// Those of the playground's menu.
pub fn examples() -> Vec<Case> {
    let folder = root().join("static/examples");
    let groups: Vec<serde_json::Value> =
        serde_json::from_str(&read(&folder.join("index.json"))).expect("a list of groups");
    let examples = groups.iter().flat_map(|group| group["examples"].as_array().expect("a list of examples"));
    let case = |example: &serde_json::Value| {
        let file = example["file"].as_str().expect("a file name");
        let codes = serde_json::from_value(example["expect"].clone()).expect("a list of codes");
        let path = folder.join(file);
        Case::new(format!("example {file}"), language_of(&path), &read(&path), Expected::Codes(codes))
    };
    examples.map(case).collect()
}
