//! How a lesson's file is read.

use crate::{grade, passes};
use warplens_lessons::Lesson;

const DOUBLE: &str = include_str!("../../browser/lesson-v1.md");

pub const TESTS: &[(&str, fn())] = &[
    ("a lesson of the first format opens however it is saved", first_format),
    ("a missed result says what was found", missed_result),
    ("a fault in a lesson is named at its line", faults),
    ("a lesson that is cut short anywhere is refused", cut_short),
    ("prose under Start and Goals is shown", stray_prose),
    ("hints may have any mark, and a heading that is nearly right", hints),
    ("a block of another language is not the solution", foreign_block),
];

#[track_caller]
fn with(old: &str, new: &str) -> Lesson {
    assert!(DOUBLE.contains(old));
    Lesson::read(&DOUBLE.replace(old, new)).unwrap()
}

fn remarks(lesson: &Lesson) -> Vec<String> {
    lesson.remarks.iter().map(ToString::to_string).collect()
}

fn first_format() {
    for source in [DOUBLE.to_owned(), format!("\u{feff}{}", DOUBLE.replace('\n', "\r\n"))] {
        let lesson = Lesson::read(&source).unwrap();
        assert_eq!((&*lesson.title, lesson.goals.len(), lesson.hints.len()), ("Doubling", 2, 2));
        assert!(passes(&lesson, &lesson.solution) && !passes(&lesson, &lesson.start));
    }
}

fn missed_result() {
    let lesson = Lesson::read(DOUBLE).unwrap();
    assert_eq!(grade(&lesson, &lesson.start)[0].why, "Element 0 of `%x` is 4, and should be 6.");
}

fn faults() {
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

fn cut_short() {
    let last_fence = DOUBLE.rfind("```").unwrap();
    for end in (0..last_fence).filter(|&end| DOUBLE.is_char_boundary(end)) {
        assert!(Lesson::read(&DOUBLE[..end]).is_err(), "{}", &DOUBLE[..end]);
    }
}

fn stray_prose() {
    let lesson = with("## Start\n", "## Start\nOne thread runs it.\n");
    assert!(lesson.text.contains("\n\nOne thread runs it.") && !lesson.text.contains("ptx_kernel"));
    let lesson = with("## Hints\n", "Take your time.\n\n```\nIt is fast\n  steps <= 1\n```\n## Hints\n");
    assert!(lesson.task.contains("Take your time.") && lesson.goals.len() == 2);
    assert_eq!(remarks(&lesson), ["line 39: only the first block of `## Goals` counts, so this one is just shown"]);
}

fn hints() {
    let hints = |lesson: &Lesson| lesson.hints.iter().map(|hint| hint.trim().to_owned()).collect::<Vec<_>>();
    let listed = "1. Only one line has to change.\n2. `mul` multiplies.";
    for list in ["* One\n* Two", "+ One\n+ Two", "1) One\n2) Two", "- One\n- Two"] {
        assert_eq!(hints(&with(listed, list)), ["One", "Two"]);
    }
    assert_eq!(hints(&with(listed, "1. One\n* of\n* them")), ["One\n* of\n* them"]);

    let singular = with("## Hints", "## Hint");
    assert_eq!((singular.hints.len(), singular.task.trim()), (2, "Make it double the number."));
    assert_eq!(remarks(&singular), ["line 37: `## Hint` is not `## Hints`"]);
    assert_eq!(hints(&with(&format!("## Hints\n\n{listed}"), "### hint 1\nOne\n### hint 2\nTwo")), ["One", "Two"]);
}

fn foreign_block() {
    let illustrated = "## Solution\n```cuda\n*x *= 2;\n```\n";
    let lesson = with("## Solution\n", illustrated);
    assert!(
        lesson.solution.contains("mul i32") && lesson.explanation.contains("*x *= 2;") && lesson.remarks.is_empty()
    );

    let taken = "line 43: this block of `cuda` is taken as the solution, though the start is `llvm`";
    let (head, _) = DOUBLE.split_once("## Solution").unwrap();
    assert_eq!(remarks(&Lesson::read(&format!("{head}{illustrated}")).unwrap()), [taken]);
    let unfit = Lesson::read(&format!("{head}{illustrated}```diff\n-none\n```")).unwrap();
    assert_eq!(remarks(&unfit), [taken, "line 47: the start does not have the lines that this change is to"]);
}
