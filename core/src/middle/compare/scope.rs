//! What a verdict rests on, in words.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_base::diagnostic::{cut_short, listed, on_one_line};
use warplens_protocol::options::Dimensions;
use warplens_sim::Input;
use warplens_sim::compare::{Compared, Gap};

pub(in crate::middle) const COMPARED: &str = "Compared: the buffers, the variables that others can see, what is returned and \
    printed, the lanes that meet, and faults. Other inputs may show what these do not.";
pub(in crate::middle) const WITHOUT_TOKENS: &str =
    "Without tokens, lanes are expected to meet where their paths join, which is usual but no promise of LLVM's.";
pub(super) const WITHOUT_MAIN: &str = "Only the kernels were compared: `main` was not run.";

fn heading(input: &Input, kernel: &str) -> String {
    let name = input.debug_info.name_in_message(kernel).unwrap_or_else(|| format!("@{kernel}"));
    format!("`{}`: ", cut_short(&name))
}

pub(super) fn of_new_kernel(input: &Input, kernel: &str) -> String {
    on_one_line(heading(input, kernel) + "not run, since only the later version has it.")
}

pub(super) fn of_kernel(input: &Input, kernel: &str, compared: &Compared) -> String {
    let mut words = heading(input, kernel);
    match compared.launches.first() {
        None => words += "no launch was compared.",
        Some(launch) => {
            let [grid, block] = [launch.grid(), launch.block()].map(|sizes| sizes.map_or("", Dimensions::as_str));
            let (count, chip) = (launches(compared.launches.len()), compared.chip);
            words += &format!("tried {count} on {chip}, with grid {grid} and block {block}.");
        }
    }
    if !compared.guessed.is_empty() {
        words += &format!(" Guessed: {}.", compared.guessed.join(", "));
    }
    if !compared.allowed.is_empty() {
        words += &format!(" Not held to be the same: {}.", listed(&compared.allowed));
    }
    let mut reasons: Vec<String> = compared.gaps.iter().map(reason).collect();
    reasons.sort();
    for same in reasons.chunk_by(|a, b| a == b) {
        words += &format!(" Left out {}, where {}.", launches(same.len()), same[0]);
    }
    on_one_line(words)
}

fn launches(count: usize) -> String {
    format!("{count} launch{}", if count == 1 { "" } else { "es" })
}

fn reason(gap: &Gap) -> String {
    match gap {
        Gap::Undefined(fault) | Gap::BeforeNotRun(fault) => format!("the earlier version has `{}`", fault.rule.code),
        Gap::AfterNotRun(fault) => format!("the later version has `{}`", fault.rule.code),
        Gap::Open(why) => (*why).into(),
    }
}
