//! Pairs the kernels of two modules, compares each pair, and sums up.

use super::scope;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_base::diagnostic::{Diagnostic, Family, Rule, Span, shortened};
use warplens_debug_info::demangled;
use warplens_llvm::ir::{FunctionId, Module};
use warplens_protocol::report::Place;
use warplens_protocol::report::comparison::{Change, Comparison, Side, Verdict};
use warplens_protocol::request::Launch;
use warplens_sim::compare::rules::{NOT_COMPARED, UNDEFINED_BEFORE};
use warplens_sim::compare::{Baseline, Compared, Gap, Half, kernels};
use warplens_sim::{Input, rules};

/// For the earlier version's runs of one kernel, where the launch is open.
const STEPS_OF_ONE_KERNEL: u64 = 6_000_000;
/// Each may take megabytes.
const MAX_TRACED_CHANGES: usize = 6;

/// A comparison whose changes do not have their places yet.
#[derive(Default)]
pub(in crate::middle) struct Outcome {
    pub comparison: Comparison,
    /// Each list has a diagnostic under `changed/` for each change, in their order. The earlier one only marks a place.
    pub in_earlier: Vec<Diagnostic>,
    pub in_later: Vec<Diagnostic>,
}

/// The kernel that the launch names. Without one it is the first if there are arguments, and otherwise all.
pub(in crate::middle) fn launched_kernels(module: &Module, launch: &Launch) -> Vec<String> {
    if let Some(name) = launch.kernel.as_deref().map(str::trim).filter(|name| !name.is_empty()) {
        let name = name.trim_start_matches('@');
        return Vec::from([counterpart(module, name).unwrap_or_else(|| name.into())]);
    }
    // An optimizer that knows all the callers of a function may change what it does for other arguments.
    let (marked, mut all) = (module.kernels(), kernels(module));
    let is_visible = |&id: &FunctionId| {
        let global = module.functions[id].global;
        marked.contains(&global) || !module.globals[global].linkage().is_local()
    };
    if all.iter().any(is_visible) {
        all.retain(is_visible);
    }
    if launch.args.iter().any(|argument| !argument.trim().is_empty()) {
        all.truncate(1);
    }
    all.into_iter().map(|id| module.function_name(&module.functions[id]).into()).collect()
}

/// The function of this name, or else the only one that the source calls the same.
fn counterpart(module: &Module, name: &str) -> Option<String> {
    let names = || module.definitions().map(|(_, function)| module.function_name(function));
    let in_source = |name: &str| demangled(name).unwrap_or_else(|| name.into());
    if names().any(|own| own == name) {
        return Some(name.into());
    }
    let wanted = in_source(name);
    let mut alike = names().filter(|own| in_source(own) == wanted);
    alike.next().filter(|_| alike.next().is_none()).map(String::from)
}

fn name_span(input: &Input, kernel: &str) -> Span {
    let mut functions = input.module.definitions().map(|(_, function)| function);
    let found = functions.find(|function| input.module.function_name(function) == kernel);
    found.map_or(input.fallback, |function| input.module.globals[function.global].name_span)
}

/// The launch is that of `before`, and so is the chip unless only `after` names one.
pub(in crate::middle) fn compare_all(
    before: Input,
    after: Input,
    is_wanted: &dyn Fn(&str) -> bool,
    traces: bool,
) -> Outcome {
    let Input { chip, is_chip_named, .. } = if before.is_chip_named { before } else { after };
    let (before, after) = (Input { chip, is_chip_named, ..before }, Input { chip, is_chip_named, ..after });
    let mut outcome = Outcome::new();
    let names = launched_kernels(before.module, before.launch);
    if names.is_empty() {
        outcome.in_earlier.push(Diagnostic::new(&rules::BAD_LAUNCH, before.fallback, "no function has a body here"));
    }
    let of_after = launched_kernels(after.module, after.launch);
    let only_one = if let ([_], [only]) = (&names[..], &of_after[..]) { Some(only) } else { None };
    let paired = |name: &String| counterpart(after.module, name).unwrap_or_else(|| only_one.unwrap_or(name).clone());
    let later_names: Vec<String> = names.iter().map(paired).collect();
    for (name, later_name) in names.iter().zip(&later_names).filter(|(name, _)| is_wanted(name)) {
        let launch = Launch { kernel: Some(name.clone()), ..before.launch.clone() };
        let later_launch = Launch { kernel: Some(later_name.clone()), ..launch.clone() };
        let (before, after) = (Input { launch: &launch, ..before }, Input { launch: &later_launch, ..after });
        let traces = traces && outcome.comparison.changes.len() < MAX_TRACED_CHANGES;
        let compared = Baseline::new(&before, STEPS_OF_ONE_KERNEL).compare(&after, traces);
        outcome.add(&before, compared);
    }
    if !outcome.comparison.tried.is_empty() {
        let is_new = |name: &&String| !later_names.contains(name) && counterpart(before.module, name).is_none();
        let new = of_after.iter().filter(is_new).filter(|name| is_wanted(name));
        outcome.comparison.tried.extend(new.map(|name| scope::of_new_kernel(&after, name)));
    }
    outcome.finish()
}

impl Outcome {
    pub(in crate::middle) fn new() -> Self {
        Self { comparison: Comparison { verdict: Verdict::Same, ..Comparison::default() }, ..Self::default() }
    }

    /// For one kernel.
    pub(in crate::middle) fn of(before: &Input, compared: Compared) -> Self {
        let mut outcome = Self::new();
        outcome.add(before, compared);
        outcome
    }

    /// The launch of `before` names the kernel.
    fn add(&mut self, before: &Input, compared: Compared) {
        let name = before.launch.kernel.as_deref().unwrap_or_default();
        let verdict =
            if compared.changes.is_empty() { self.add_gaps(before, name, &compared) } else { Verdict::Changed };
        let comparison = &mut self.comparison;
        comparison.verdict = comparison.verdict.max(verdict);
        comparison.tried.push(scope::of_kernel(before, name, &compared));
        if compared.lacks_tokens && !comparison.tried.iter().any(|sentence| sentence == scope::WITHOUT_TOKENS) {
            comparison.tried.push(scope::WITHOUT_TOKENS.into());
        }
        comparison.launches.extend(compared.launches);
        for witness in compared.changes {
            let (code, launch, lane) = (witness.after.diagnostic.rule.code.into(), witness.launch, witness.lane);
            let (before, after) = (side(witness.before, &mut self.in_earlier), side(witness.after, &mut self.in_later));
            comparison.changes.push(Change { code, message: String::new(), launch, lane, before, after });
        }
    }

    /// Tells the gaps that leave a kernel without a verdict, and gives the verdict.
    fn add_gaps(&mut self, before: &Input, name: &str, compared: &Compared) -> Verdict {
        let kernel = format!("`{}`", shortened(&format!("@{name}")));
        let reworded = |rule: &'static Rule, fault: &Diagnostic, lead: String| Diagnostic {
            rule,
            message: format!("{kernel} is not compared{lead}: {}", fault.message),
            ..fault.clone()
        };
        let is_empty = compared.launches.is_empty();
        // What the simulator cannot do is worse news than what the kernel leaves open.
        let rank = |gap: &&Gap| match gap {
            Gap::AfterNotRun(_) => 0,
            Gap::BeforeNotRun(_) => 1,
            Gap::Undefined(_) | Gap::Open(_) => 2,
        };
        match compared.gaps.iter().min_by_key(rank) {
            Some(Gap::AfterNotRun(fault)) => {
                let lead = if is_empty { "" } else { " on every launch" };
                self.in_later.push(reworded(
                    &NOT_COMPARED,
                    fault,
                    format!("{lead}, since the later version cannot be run"),
                ));
                Verdict::Unknown
            }
            _ if !is_empty => Verdict::Same,
            Some(Gap::BeforeNotRun(fault)) => {
                let is_given = [&rules::BAD_LAUNCH, &rules::BAD_ARGUMENT].contains(&fault.rule)
                    && !Launch { kernel: None, ..before.launch.clone() }.is_open();
                let lead = ", since the earlier version cannot be run".into();
                self.in_earlier.push(if is_given { (**fault).clone() } else { reworded(&NOT_COMPARED, fault, lead) });
                Verdict::Unknown
            }
            Some(Gap::Undefined(fault)) => {
                let note = reworded(&UNDEFINED_BEFORE, fault, ", since the earlier version has a fault".into());
                let is_guessed = !compared.guessed.is_empty();
                self.in_earlier.push(if is_guessed {
                    note.help("The guessed launch may be at fault: give one.")
                } else {
                    note
                });
                Verdict::Unconstrained
            }
            Some(Gap::Open(why)) => {
                let message = format!("{kernel} is not compared, since {why}");
                self.in_earlier.push(Diagnostic::new(&UNDEFINED_BEFORE, name_span(before, name), message));
                Verdict::Unconstrained
            }
            None => Verdict::Unknown,
        }
    }

    fn finish(mut self) -> Self {
        let comparison = &mut self.comparison;
        comparison.tried.sort_by_key(|sentence| sentence == scope::WITHOUT_TOKENS);
        if comparison.tried.is_empty() {
            comparison.tried.push("There is no kernel to compare.".into());
            comparison.verdict = Verdict::Unknown;
        } else if !comparison.launches.is_empty() {
            comparison.tried.push(scope::COMPARED.into());
        }
        self
    }

    /// For versions whose places lie in the same text. The earlier place of a change becomes its first related one.
    pub(in crate::middle) fn in_one_text(mut self) -> Self {
        let is_change = |diagnostic: &Diagnostic| diagnostic.rule.family() == Family::Changed;
        let (marks, others): (Vec<_>, Vec<_>) = self.in_earlier.drain(..).partition(is_change);
        for (finding, mark) in self.in_later.iter_mut().filter(|finding| is_change(finding)).zip(marks) {
            finding.related.insert(0, mark.primary);
            finding.call_stacks.extend(mark.call_stacks);
        }
        self.in_later.extend(others);
        self
    }
}

fn side(Half { diagnostic, value, step, trace }: Half, diagnostics: &mut Vec<Diagnostic>) -> Side {
    diagnostics.push(diagnostic);
    Side { place: Place { location: Default::default(), text: String::new(), source: None }, value, step, trace }
}
