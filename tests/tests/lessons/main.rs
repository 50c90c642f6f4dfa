//! The lessons that come with the page, and the format of a lesson's file. Those in CUDA go through the real Clang.

mod cuda_track;
mod format;
mod ir_track;

use libtest_mimic::Trial;
use std::process::ExitCode;
use warplens_clang::{Settings, compile};
use warplens_core::request::Language;
use warplens_core::{Report, Request, analyze};
use warplens_lessons::{Lesson, Verdict};
use warplens_tests::reference::{Tool, trial_with};
use warplens_tests::{cases, describe, in_language};

fn main() -> ExitCode {
    let mut trials = Vec::new();
    let mut add = |name: String, needs_clang: bool, test: Box<dyn FnOnce() + Send>| {
        let test = move || {
            test();
            Ok(())
        };
        trials.push(if needs_clang { trial_with("clang", name, |_| test()) } else { Trial::test(name, test) });
    };
    for (name, lesson) in built_in() {
        let is_cuda = lesson.language == Language::Cuda;
        add(format!("{name}: only the solution passes"), is_cuda, Box::new(move || only_the_solution_passes(&lesson)));
    }
    for answer in cuda_track::ANSWERS {
        add(format!("{}: {}", answer.lesson, answer.what), true, Box::new(|| answer.is_judged_rightly()));
    }
    for (tests, needs_clang) in [(cuda_track::TESTS, true), (ir_track::TESTS, false), (format::TESTS, false)] {
        for &(name, test) in tests {
            add(name.into(), needs_clang, Box::new(test));
        }
    }
    warplens_tests::run(trials)
}

fn built_in() -> Vec<(String, Lesson)> {
    let folder = cases::root().join("static/lessons");
    let index: Vec<serde_json::Value> = serde_json::from_str(&cases::read(&folder.join("index.json"))).unwrap();
    assert_eq!(index.len() + 1, cases::entries(&folder).len(), "a lesson is not in the index");
    let read = |entry: &serde_json::Value| {
        let name = entry["name"].as_str().unwrap();
        let lesson = Lesson::read(&cases::read(&folder.join(format!("{name}.md"))));
        let lesson = lesson.unwrap_or_else(|fault| panic!("{name}: {fault}"));
        assert_eq!(entry["title"], lesson.title);
        (name.to_owned(), lesson)
    };
    index.iter().map(read).collect()
}

fn lesson(name: &str) -> Lesson {
    built_in().into_iter().find(|(own, _)| own == name).unwrap().1
}

fn report(text: &str, mut request: Request) -> Report {
    if request.options.language == Some(Language::Cuda) {
        let settings = Settings { clang: Some(Tool::find("clang").unwrap().path().into()), ..Settings::default() };
        request.compiled = Some(compile(text, &request, &settings).expect("Clang to run"));
    }
    analyze(text, &request)
}

fn grade(lesson: &Lesson, text: &str) -> Vec<Verdict> {
    lesson.grade(text, |trial| Ok::<_, ()>(report(&trial.text, trial.request))).unwrap()
}

fn passes(lesson: &Lesson, text: &str) -> bool {
    grade(lesson, text).iter().all(|verdict| verdict.is_met)
}

fn only_the_solution_passes(lesson: &Lesson) {
    assert!(!passes(lesson, &lesson.start));
    assert!(passes(lesson, &lesson.solution), "{:?}", grade(lesson, &lesson.solution));
    let request = Request { options: in_language(lesson.language), ..Request::default() };
    assert_eq!(describe(&report(&lesson.solution, request).findings()), "nothing");
    assert!(lesson.hints.len() >= 2 && lesson.text.contains("```c"), "it lacks hints or its C");
    assert_eq!(lesson.remarks, []);

    assert!(!passes(lesson, ""));
    if let Some((head, _)) = lesson.solution.split_once("entry:") {
        assert!(!passes(lesson, &format!("{head}ret void\n}}")));
    }
    if let Some((head, _)) = lesson.solution.split_once(") {\n").filter(|_| lesson.language == Language::Cuda) {
        assert!(!passes(lesson, &format!("{head}) {{}}")));
    }
}
