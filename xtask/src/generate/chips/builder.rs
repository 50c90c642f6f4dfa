//! Runs llc and then ptxas on many probes at a time, and works out which of them are refused.

use super::Probe;
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use warplens_core::target::{Chip, PtxVersion};

pub struct Builder {
    pub llc: PathBuf,
    pub ptxas: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Builds,
    LlcRefuses,
    PtxasRefuses,
}

const PRELUDE: &str = r#"target triple = "nvptx64-nvidia-cuda"
@question = private addrspace(4) constant [12 x i8] c"__CUDA_ARCH\00"
@texture = addrspace(1) global i64 0
!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @texture, !"texture", i32 1}
"#;

const SMALLEST_BATCH: usize = 4;

impl Builder {
    /// One verdict for each probe. `Builds` is said only of a batch that went through both tools whole.
    pub fn judge(&self, probes: &[&Probe], chip: Chip, version: PtxVersion) -> Result<Vec<Verdict>> {
        let folder = tempfile::tempdir()?;
        let mut verdicts = vec![Verdict::Builds; probes.len()];
        let mut pending = vec![(0..probes.len()).collect::<Vec<_>>()];
        while let Some(batch) = pending.pop() {
            if batch.is_empty() {
                continue;
            }
            let (verdict, culprits) = self.build(folder.path(), probes, &batch, chip, version)?;
            let (guilty, mut rest): (Vec<usize>, Vec<usize>) =
                batch.iter().partition(|index| batch.len() == 1 || culprits.contains(index));
            guilty.iter().for_each(|&index| verdicts[index] = verdict);
            match (verdict, guilty.first()) {
                (Verdict::Builds, _) => {}
                (_, None) => pending.extend([rest.split_off(rest.len() / 2), rest]),
                (Verdict::PtxasRefuses, _) => pending.push(rest),
                // llc stops at its first refusal, and the next few are likely to follow: keep their batches small.
                (Verdict::LlcRefuses, Some(first)) => {
                    let mut after = rest.split_off(rest.partition_point(|index| index < first));
                    let later = after.split_off(after.len().min((after.len() / 2).max(SMALLEST_BATCH)));
                    pending.extend([later, after, rest]);
                }
            }
        }
        Ok(verdicts)
    }

    /// The verdict on the whole batch, and the probes that the refusing tool names.
    fn build(
        &self,
        folder: &Path,
        probes: &[&Probe],
        batch: &[usize],
        chip: Chip,
        version: PtxVersion,
    ) -> Result<(Verdict, BTreeSet<usize>)> {
        let mut module = PRELUDE.to_owned();
        for &index in batch {
            let Probe { parameters, body, .. } = probes[index];
            module += &format!("define void @probe{index}({parameters}) {{\n  {body}\n  ret void\n}}\n");
        }
        fs::write(folder.join("batch.ll"), module)?;

        let mut llc = Command::new(&self.llc);
        llc.args([format!("-mcpu={chip}"), format!("-mattr=+ptx{}", version.tenths())]);
        llc.args(["batch.ll", "-o", "batch.ptx"]).env("LLVM_DISABLE_SYMBOLIZATION", "1");
        if let Some(errors) = errors_of(llc.current_dir(folder))? {
            return Ok((Verdict::LlcRefuses, errors.lines().filter_map(probe_named).collect()));
        }

        let mut ptxas = Command::new(&self.ptxas);
        ptxas.args(["-O0", "-c", "-arch", chip.ptxas_arch(), "batch.ptx", "-o", "batch.cubin"]);
        let Some(errors) = errors_of(ptxas.current_dir(folder))? else { return Ok((Verdict::Builds, BTreeSet::new())) };
        let ptx = fs::read_to_string(folder.join("batch.ptx"))?;
        let mut owner = None;
        let owners: Vec<_> = (ptx.lines().map(probe_named))
            .map(|named| {
                owner = named.or(owner);
                owner
            })
            .collect();
        let lines =
            errors.lines().filter(|line| line.contains("; error")).filter_map(|line| number_after(line, "line "));
        Ok((Verdict::PtxasRefuses, lines.filter_map(|line| *owners.get(line - 1)?).collect()))
    }
}

fn errors_of(command: &mut Command) -> Result<Option<String>> {
    let output = command.output().with_context(|| format!("could not run {}", command.get_program().display()))?;
    Ok((!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned()))
}

fn probe_named(line: &str) -> Option<usize> {
    number_after(line, "probe")
}

fn number_after(line: &str, marker: &str) -> Option<usize> {
    line.split_once(marker)?.1.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}
