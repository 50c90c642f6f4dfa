//! The lessons that come with the page, and the format of a lesson's file.

use std::convert::Infallible;
use warplens_core::analyze;
use warplens_lessons::{Lesson, Verdict};
use warplens_tests::{cases, check_as, describe};

const DOUBLE: &str = include_str!("../browser/lesson-v1.md");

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

fn grade(lesson: &Lesson, text: &str) -> Vec<Verdict> {
    lesson.grade(text, |trial| Ok::<_, Infallible>(analyze(&trial.text, &trial.request))).unwrap()
}

fn passes(lesson: &Lesson, text: &str) -> bool {
    grade(lesson, text).iter().all(|verdict| verdict.is_met)
}

fn lesson(name: &str) -> Lesson {
    built_in().into_iter().find(|(own, _)| own == name).unwrap().1
}

#[test]
fn each_start_fails_and_each_solution_passes_with_nothing_to_report() {
    for (name, lesson) in built_in() {
        assert!(!passes(&lesson, &lesson.start), "{name}");
        assert!(passes(&lesson, &lesson.solution), "{name}: {:?}", grade(&lesson, &lesson.solution));
        assert_eq!(describe(&check_as(lesson.language, &lesson.solution).findings()), "nothing", "{name}");
        assert!(lesson.hints.len() >= 2 && lesson.text.contains("```c"), "{name} lacks hints or its C");
    }
}

#[test]
fn deleting_the_kernel_or_its_body_solves_nothing() {
    for (name, lesson) in built_in() {
        assert!(!passes(&lesson, ""), "{name}");
        if let Some((head, _)) = lesson.solution.split_once("entry:") {
            assert!(!passes(&lesson, &format!("{head}ret void\n}}")), "{name}");
        }
    }
}

#[test]
fn deleting_what_is_blamed_solves_nothing() {
    let blamed = [
        ("barriers", "@llvm.nvvm.barrier"),
        ("chips", "call void"),
        ("host-data", "cublasSdot"),
        ("mim-boundary", "mem.store"),
        ("lockstep", "atomicrmw"),
    ];
    for (name, word) in blamed {
        let lesson = lesson(name);
        let kept: String = lesson.solution.split_inclusive('\n').filter(|line| !line.contains(word)).collect();
        assert!(!passes(&lesson, &kept), "{name}");
    }
}

#[test]
fn the_launch_is_the_lessons_unless_it_is_free() {
    let lockstep = lesson("lockstep");
    assert!(!passes(&lockstep, &lockstep.start.replace("sm_60", "sm_70")));
    let chips = lesson("chips");
    assert!(!passes(&chips, &chips.start.replace("sm_100", "sm_100a")));
    assert!(passes(&chips, &chips.start.replace("sm_100", "sm_100f")));
}

#[test]
fn another_answer_with_the_same_outcome_passes() {
    let branches = lesson("branches");
    let selected = "%minus = sub i32 0, %x\n%r = select i1 %is_negative, i32 %minus, i32 %x\nstore i32 %r";
    assert!(passes(&branches, &branches.start.replace("store i32 %flipped", selected)));
}

#[test]
fn a_missed_goal_says_what_was_found() {
    let why = |lesson: &Lesson, goal: usize| grade(lesson, &lesson.start).swap_remove(goal).why;
    assert_eq!(why(&Lesson::read(DOUBLE).unwrap(), 0), "Element 0 of `%x` is 4, and should be 6.");
    assert_eq!(why(&lesson("host-data"), 1), "Argument 3 is the host address `%y`.");
}

#[test]
fn a_lesson_of_the_first_format_opens_however_it_is_saved() {
    for source in [DOUBLE.to_owned(), format!("\u{feff}{}", DOUBLE.replace('\n', "\r\n"))] {
        let lesson = Lesson::read(&source).unwrap();
        assert_eq!((&*lesson.title, lesson.goals.len(), lesson.hints.len()), ("Doubling", 2, 2));
        assert!(passes(&lesson, &lesson.solution) && !passes(&lesson, &lesson.start));
    }
}

#[test]
fn a_fault_in_a_lesson_is_named_at_its_line() {
    let slips = [
        ("warplens-lesson: 1", "warplens-lesson: 2", "needs a newer Warplens"),
        ("  no errors", "  no ir/dominence", "did you mean `ir/dominance`"),
        ("  result 0 = 6", "  result 0 = six", "`six` is not a number"),
        ("  steps <= 9", "  steps < 9", "write it as `steps <= 10`"),
        ("  steps <= 9", "  call @f = %x", "write it as `call @f 0"),
        ("-  %new = add i32 %old, 1", "-  %new = sub i32 %old, 1", "does not have the lines"),
    ];
    for (right, wrong, words) in slips {
        let fault = Lesson::read(&DOUBLE.replace(right, wrong)).unwrap_err();
        assert!(fault.message.contains(words), "{fault}");
        assert_eq!(DOUBLE.lines().nth(fault.line - 1), Some(right), "{fault}");
    }
}

#[test]
fn a_lesson_that_is_cut_short_anywhere_is_refused() {
    let last_fence = DOUBLE.rfind("```").unwrap();
    for end in (0..last_fence).filter(|&end| DOUBLE.is_char_boundary(end)) {
        assert!(Lesson::read(&DOUBLE[..end]).is_err(), "{}", &DOUBLE[..end]);
    }
}
