//! Every piece of IR in the repository that says what Warplens must find in it.
//!
//! A file under `tests/files/` is one or more modules between `; -----` lines. A comment such as
//! `; error: ir/phi` on a line expects that diagnostic to start there, and no others may be reported.

use std::fs;
use std::path::{Path, PathBuf};
use warplens_core::catalog;
use warplens_core::report::Finding;

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub text: String,
    pub expected: Expected,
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

pub fn all() -> Vec<Case> {
    [file_tests(), rule_pages(), examples()].concat()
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
        let mut first_line = 1;
        for part in read(&path).split("; -----\n") {
            let name = format!("{}:{first_line}", path.strip_prefix(&folder).unwrap_or(&path).display());
            cases.push(Case { name, text: part.into(), expected: Expected::AtLines(annotations(part)) });
            first_line += part.lines().count() + 1;
        }
    }
    cases
}

fn annotations(text: &str) -> Vec<(u32, String)> {
    let comments = text
        .lines()
        .zip(1..)
        .flat_map(|(line, number)| line.split(';').skip(1).map(move |comment| (number, comment.trim())));
    let is_annotation =
        |comment: &str| ["error: ", "warning: ", "note: "].iter().any(|severity| comment.starts_with(severity));
    comments.filter(|(_, comment)| is_annotation(comment)).map(|(number, comment)| (number, comment.into())).collect()
}

fn rule_pages() -> Vec<Case> {
    let examples = catalog::rules().flat_map(|rule| {
        [
            ("fails", rule.failing_example(), Expected::Among(rule.code)),
            ("passes", rule.passing_example(), Expected::Codes(vec![])),
        ]
        .map(|(which, text, expected)| {
            Some(Case { name: format!("rule {} {which}", rule.code), text: text?.into(), expected })
        })
    });
    examples.flatten().collect()
}

fn examples() -> Vec<Case> {
    let folder = root().join("static/examples");
    let groups: Vec<serde_json::Value> =
        serde_json::from_str(&read(&folder.join("index.json"))).expect("a list of groups");
    let examples = groups.iter().flat_map(|group| group["examples"].as_array().expect("a list of examples"));
    let case = |example: &serde_json::Value| {
        let file = example["file"].as_str().expect("a file name");
        let codes = serde_json::from_value(example["expect"].clone()).expect("a list of codes");
        Case { name: format!("example {file}"), text: read(&folder.join(file)), expected: Expected::Codes(codes) }
    };
    examples.map(case).collect()
}
