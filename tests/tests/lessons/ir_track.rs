//! Other answers to the lessons on IR than their solutions.

use crate::{grade, lesson, passes};

pub const TESTS: &[(&str, fn())] = &[
    ("deleting what is blamed solves nothing", deleting),
    ("the launch is the lesson's unless it is free", launch),
    ("another answer with the same outcome passes", other_answer),
    ("a missed call says what was found", missed_call),
    ("a log that is cut down must still blame the guilty pass", cut_log),
];

fn deleting() {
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

fn launch() {
    let lockstep = lesson("lockstep");
    assert!(!passes(&lockstep, &lockstep.start.replace("sm_60", "sm_70")));
    let chips = lesson("chips");
    assert!(!passes(&chips, &chips.start.replace("sm_100", "sm_100a")));
    assert!(passes(&chips, &chips.start.replace("sm_100", "sm_100f")));
}

fn other_answer() {
    let branches = lesson("branches");
    let selected = "%minus = sub i32 0, %x\n%r = select i1 %is_negative, i32 %minus, i32 %x\nstore i32 %r";
    assert!(passes(&branches, &branches.start.replace("store i32 %flipped", selected)));
}

fn missed_call() {
    let lesson = lesson("host-data");
    assert_eq!(grade(&lesson, &lesson.start)[1].why, "Argument 3 is the host address `%y`.");
}

fn cut_log() {
    let lesson = lesson("passes");
    let dumps: Vec<String> = lesson.start.split("; ***").skip(1).map(|dump| format!("; ***{dump}")).collect();
    let log = |kept: &[usize]| kept.iter().map(|&index| &*dumps[index]).collect::<String>();
    let why = |kept, goal: usize| grade(&lesson, &log(kept)).swap_remove(goal).why;
    assert!(passes(&lesson, &log(&[2, 3])) && passes(&lesson, &log(&[0, 3])));
    assert_eq!(why(&[2, 4], 0), "The log blames `MergeShiftsPass`, which is innocent.");
    assert_eq!(why(&[3, 4], 0), "There is no `changed/result`.");
    assert_eq!(why(&[0, 1, 2, 3, 4, 5], 1), "Dumps: 6; the goal is at most 2.");
}
