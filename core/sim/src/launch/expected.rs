//! Holds the buffers of a run to what the user expects of them.

use super::arguments::{Argument, Contents};
use super::{Faults, Launcher, Run};
use crate::bits::{self, bytes_of, name_of};
use crate::bytes::Word;
use crate::machine::Fault;
use crate::rules;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_base::diagnostic::{Diagnostic, counted, shortened};
use warplens_protocol::options::{Expectation, Tolerance};

#[derive(Default)]
pub(super) struct Expected {
    /// Each with the position of its parameter, as it was written.
    pub buffers: Vec<(usize, Contents)>,
    /// As in NumPy's `allclose`, a float may be off by the first, plus the second times what is expected.
    pub absolute: f64,
    pub relative: f64,
}

fn tolerances(Tolerance(text): &Tolerance) -> Option<(f64, f64)> {
    let (absolute, relative) = text.split_once(',').unwrap_or((text, text));
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| *number >= 0.0);
    Some((number(absolute)?, number(relative)?))
}

impl Launcher<'_> {
    pub(super) fn read_expected(&self, faults: &mut Faults) -> Expected {
        let (launch, mut expected) = (self.input.launch, Expected::default());
        if let Some(tolerance) = launch.tolerance.as_ref().filter(|tolerance| !tolerance.0.trim().is_empty()) {
            match tolerances(tolerance) {
                Some(both) => (expected.absolute, expected.relative) = both,
                None => faults.push(self.refusal(format!(
                    "the tolerance cannot be `{}`: write an absolute and a relative error, such as `1e-6,1e-3`",
                    shortened(&tolerance.0)
                ))),
            }
        }
        for Expectation { parameter, value } in &launch.expect {
            let is_named = |&position: &usize| {
                parameter.parse() == Ok(position)
                    || self.parameter_name(position)[1..] == *parameter.trim_start_matches('%')
                    || self.shown_parameter_name(position) == *parameter
            };
            let Some(position) = (0..self.parameters.len()).find(is_named) else {
                faults.push(self.refusal(format!("the kernel has no parameter `{}`", shortened(parameter))));
                continue;
            };
            match Contents::read(value.trim(), self.input.arrays) {
                Ok(contents) => expected.buffers.push((position, contents)),
                Err(reason) => {
                    faults.push(self.refusal(format!("`{}` cannot be expected: {reason}", shortened(value))))
                }
            }
        }
        expected
    }

    pub(super) fn check_results(&self, run: &mut Run) {
        for (position, wanted) in &self.expected.buffers {
            let name = self.shown_parameter_name(*position);
            if let Some(message) = self.difference(run, *position, wanted, &shortened(&name)) {
                let span = self.function().parameters[self.parameters[*position].0].span;
                let mut diagnostic = Diagnostic::new(&rules::WRONG_RESULT, span, message);
                if self.has_telling_guesses() {
                    let guessed = self.guessed().join(", ");
                    diagnostic = diagnostic.help(format!("The cause may be in what was guessed: {guessed}."));
                }
                let (steps, sites) = (Vec::new(), Vec::new());
                run.finished.faults.push(Fault {
                    diagnostic,
                    steps,
                    sites,
                    allocation: None,
                    needed_bytes: None,
                    is_omission: false,
                });
            }
        }
    }

    fn difference(&self, run: &Run, position: usize, wanted: &Contents, name: &str) -> Option<String> {
        let Argument::Buffer { allocation, .. } = run.arguments.each[position] else {
            return Some(format!("`{name}` is no buffer, so it has no result"));
        };
        let (found, element) = (&run.finished.memory.allocations[allocation], wanted.element);
        let (size, length) = (bytes_of(element), wanted.length());
        if (found.element, found.length) != (element, length * size) {
            let has = counted(found.length / bytes_of(found.element), &format!("`{}` element", name_of(found.element)));
            return Some(format!("`{name}` has {has}, and {length} of `{}` are expected", name_of(element)));
        }
        let pair = |index: usize| (found.bytes.read(index * size, size), wanted.bytes.read(index * size, size).bits);
        let is_close = |got: f64, wanted: f64| {
            let is_near = wanted.is_finite()
                && (got - wanted).abs() <= self.expected.absolute + self.expected.relative * wanted.abs();
            is_near || got == wanted || got.is_nan() && wanted.is_nan()
        };
        let mut wrong = (0..length).filter(|&index| match pair(index) {
            (Word { undefined: 1.., .. }, _) => true,
            (got, wanted) if element.is_float() => !is_close(element.to_double(got.bits), element.to_double(wanted)),
            (got, wanted) => got.bits != wanted,
        });
        let (first, more) = (wrong.next()?, wrong.count());
        let (got, wanted) = pair(first);
        let got = if got.undefined == 0 { bits::show(element, got.bits) } else { "undefined".into() };
        let others = if more == 0 { String::new() } else { format!(", and {more} more of {length} are wrong") };
        Some(format!("`{name}[{first}]` is {got} where {} is expected{others}", bits::show(element, wanted)))
    }
}
