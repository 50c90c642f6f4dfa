//! The token rules explain themselves in the terms of LLVM IR. This puts that into those of Machine IR.

use alloc::string::String;
use warplens_base::diagnostic::Diagnostic;

/// Longer phrases come first. Each has a space in it, so that it is part of no register's or block's name.
const TERMS: [(&str, &str); 11] = [
    ("Call the loop intrinsic", "Put `CONVERGENCECTRL_LOOP`"),
    ("the entry intrinsic", "`CONVERGENCECTRL_ENTRY`"),
    ("the anchor intrinsic", "`CONVERGENCECTRL_ANCHOR`"),
    ("the loop intrinsic", "`CONVERGENCECTRL_LOOP`"),
    ("Add a `convergencectrl` bundle with", "Give it"),
    ("no `convergencectrl` bundle", "no operand is a token"),
    ("the bundle", "the operand"),
    ("a phi", "a `PHI`"),
    ("convergent call", "convergent instruction"),
    ("this call", "this instruction"),
    ("the call", "the instruction"),
];

pub(crate) fn in_machine_terms(mut fault: Diagnostic) -> Diagnostic {
    let labels = fault.related.iter_mut().chain([&mut fault.primary]).map(|label| &mut label.text);
    labels.chain(&mut fault.help).chain([&mut fault.message]).for_each(reword);
    fault
}

fn reword(words: &mut String) {
    for (of_llvm, of_machine) in TERMS {
        if words.contains(of_llvm) {
            *words = words.replace(of_llvm, of_machine);
        }
    }
}
