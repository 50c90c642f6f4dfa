//! Other answers to the lessons on IR than their solutions.

use crate::{grade, lesson, passes};

pub const TESTS: &[(&str, fn())] = &[
    ("deleting what is blamed solves nothing", deleting),
    ("the launch is the lesson's unless it is free", launch),
    ("another answer with the same outcome passes", other_answer),
    ("a missed call says what was found", missed_call),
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
