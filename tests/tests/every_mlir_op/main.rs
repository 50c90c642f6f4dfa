//! Holds the table, and both interpreters of its formats, to `mlir-opt` on seeded uses of each op that can stand alone.

mod samples;

use libtest_mimic::Failed;
use samples::Sampler;
use std::process::ExitCode;
use warplens_core::mlir::table::OpDef;
use warplens_core::mlir::{parse, print, verify};
use warplens_tests::reference::{Tool, trial_with};

const MARKER: &str = "// -----\n";
const TRIES: usize = 150;
/// Of those that Warplens takes, and of those that it refuses.
const KEPT: usize = 8;

fn main() -> ExitCode {
    let stands_alone = |def: &OpDef| {
        let has_place = ["terminator", "symbol"].iter().any(|name| def.traits.contains(name));
        def.regions.is_empty() && def.parents.is_empty() && !has_place
    };
    let names = OpDef::names().filter(|name| OpDef::find(name).is_some_and(|def| stands_alone(&def)));
    warplens_tests::run(names.map(|name| trial_with("mlir-opt", name.into(), move |opt| agrees(&opt, name))).collect())
}

/// The first error, if there is one.
fn refusal(text: &str) -> Option<String> {
    let parsed = parse(text);
    let faults = parsed.diagnostics.into_iter().chain(parsed.parts.iter().flat_map(verify));
    faults.into_iter().find(|fault| fault.is_error()).map(|fault| fault.message)
}

/// What `mlir-opt` prints for each text, which is nothing if it refuses it or crashes on it.
fn printed_by(opt: &Tool, texts: &[String], is_generic: bool) -> Vec<String> {
    let flags =
        ["--split-input-file", "--mlir-print-local-scope", "--mlir-disable-threading", "--mlir-print-op-generic"];
    let output = opt.run(&flags[..3 + usize::from(is_generic)], &texts.join(MARKER));
    let parts: Vec<_> =
        String::from_utf8_lossy(&output.stdout).split(MARKER).map(|part| part.trim().to_owned()).collect();
    match output.status.code() {
        Some(0 | 1) if parts.len() == texts.len() => parts,
        _ if texts.len() <= 1 => vec![String::new(); texts.len()],
        _ => texts.chunks(texts.len().div_ceil(2)).flat_map(|half| printed_by(opt, half, is_generic)).collect(),
    }
}

fn agrees(opt: &Tool, name: &str) -> Result<(), Failed> {
    let seed = std::env::var("SEED").map_or(0, |seed| seed.parse().expect("a number"));
    let (def, mut sampler) = (OpDef::find(name).expect("a definition"), Sampler::new(seed));
    let (mut taken, mut refused) = (Vec::new(), Vec::new());
    for _ in 0..TRIES {
        let text = sampler.sample(&def, "f");
        let kept = if refusal(&text).is_none() { &mut taken } else { &mut refused };
        if kept.len() < KEPT && !kept.contains(&text) {
            kept.push(text);
        }
    }
    let all = [&taken[..], &refused].concat();
    let mut generic = printed_by(opt, &all, true);
    for (text, theirs) in all.iter().zip(&generic) {
        match (refusal(text), theirs.is_empty()) {
            (Some(message), false) => {
                return Err(format!("mlir-opt accepts it, but Warplens says {message}\n{text}").into());
            }
            (None, true) => {
                return Err(format!(
                    "Warplens accepts it, but mlir-opt says {}\n{text}",
                    opt.output(&[], text).unwrap_or_else(|complaint| complaint)
                )
                .into());
            }
            _ => {}
        }
    }
    generic.truncate(taken.len());
    round_trips(opt, &taken, &generic)
}

/// Our custom form must mean what the generic one does, and MLIR's must mean the same to us as to MLIR.
fn round_trips(opt: &Tool, taken: &[String], generic: &[String]) -> Result<(), Failed> {
    let custom = printed_by(opt, taken, false);
    let ours = [taken, &custom].concat().into_iter().map(|text| print(&parse(&text).parts).text).collect::<Vec<_>>();
    let read = printed_by(opt, &[&custom[..], &ours].concat(), true);
    for (index, wanted) in generic.iter().enumerate() {
        let [of_custom, of_ours, of_reprinted] = [0, 1, 2].map(|round| &read[round * taken.len() + index]);
        // Some of MLIR's own custom forms lose a part of the op, or do not read back.
        if of_custom == wanted && of_ours != wanted {
            return Err(
                format!("printed as\n{}\nwhich mlir-opt takes for\n{of_ours}\nand not\n{wanted}", ours[index]).into()
            );
        }
        let fault = refusal(&custom[index]);
        if !of_custom.is_empty() && (of_reprinted != of_custom || fault.is_some()) {
            return Err(
                format!("{fault:?}: read\n{}\nand printed\n{}", custom[index], ours[taken.len() + index]).into()
            );
        }
    }
    Ok(())
}
