//! Chooses which pairs of chip and PTX version to try.
//!
//! A refusal costs a run of llc and a success almost nothing, so the search avoids the refusals that follow from
//! others: a chip has no feature that its `f` and `a` forms lack, a feature that is missing from a chip was not in
//! older ones if newer ones have it, and the versions that take a call have no gaps.

use super::Probe;
use super::builder::{Builder, Verdict};
use anyhow::Result;
use warplens_core::target::{Chip, PtxVersion, Suffix, Support, Versions};

/// At the chips whose numbers are in `fresh_starts`, nothing is inferred from the refusals of newer ones.
pub fn measure(builder: &Builder, probes: &[Probe], fresh_starts: &[u32]) -> Result<Vec<Support>> {
    let findings = probes.iter().map(|_| Findings { support: Support::NOWHERE, llc_refusals: Vec::new() }).collect();
    let mut search = Search { builder, probes, findings };
    for chip in Chip::all().rev() {
        if fresh_starts.contains(&chip.number()) {
            search.findings.iter_mut().for_each(|found| found.llc_refusals.clear());
        }
        search.try_version(chip, first_try(chip), |found| !found.rules_out(chip))?;
    }
    for chip in Chip::all() {
        search.find_versions(chip)?;
    }
    Ok(search.findings.into_iter().map(|found| found.support).collect())
}

/// The newest version, but 9.0 renamed sm_101 and took its features away.
fn first_try(chip: Chip) -> PtxVersion {
    PtxVersion::from_tenths(88).filter(|_| chip.number() == 101).unwrap_or(PtxVersion::NEWEST)
}

struct Findings {
    support: Support,
    llc_refusals: Vec<Chip>,
}

impl Findings {
    fn rules_out(&self, chip: Chip) -> bool {
        let Some(&last_refusal) = self.llc_refusals.last() else { return false };
        if last_refusal.number() == chip.number() {
            return true;
        }
        // From sm_90 on, a refusal says nothing about the number before. What was removed, sm_62 still has.
        let was_added_later = self.support.chips().any(|taker| taker > last_refusal);
        last_refusal.number() <= 90 && (was_added_later || (last_refusal.number() <= 62))
    }

    /// The version below which an older chip, whose features this one has too, was refused.
    fn lowest_on_older(&self, chip: Chip) -> Option<PtxVersion> {
        let inherited =
            |older: &Chip| *older < chip && (older.suffix() == Suffix::Plain || older.number() == chip.number());
        self.support.chips().filter(inherited).filter_map(|older| Some(self.support.on(older)?.lowest)).min()
    }
}

struct Search<'a> {
    builder: &'a Builder,
    probes: &'a [Probe],
    findings: Vec<Findings>,
}

impl Search<'_> {
    fn find_versions(&mut self, chip: Chip) -> Result<()> {
        let versions: Vec<_> = PtxVersion::all().filter(|&version| version >= chip.lowest_ptx()).collect();
        // PTX 6.4 and 6.5 removed instructions from the chips of their day, so the newest version does not show them.
        if let Some(before_removals) = PtxVersion::from_tenths(63).filter(|_| (70..=75).contains(&chip.number())) {
            self.try_version(chip, before_removals, |found| {
                found.support == Support::NOWHERE
                    || (found.support.on(chip).is_none() && found.lowest_on_older(chip).is_some())
            })?;
        }
        // Most calls build with the chip's first version. So may one that a later version removed.
        self.try_version(chip, chip.lowest_ptx(), |found| {
            match (found.support.on(chip), found.lowest_on_older(chip)) {
                (Some(_), older) => older.is_none_or(|lowest| lowest <= chip.lowest_ptx()),
                (None, older) => older.is_some(),
            }
        })?;
        for &version in &versions[1..] {
            self.try_version(chip, version, |found| {
                let is_known = found.support.on(chip).is_none_or(|known| known.lowest <= version);
                !is_known && found.lowest_on_older(chip) == Some(version)
            })?;
        }
        for pair in versions.windows(2).rev() {
            self.try_version(chip, pair[0], |found| found.support.on(chip).is_some_and(|on| on.lowest == pair[1]))?;
        }
        for pair in versions.windows(2) {
            self.try_version(chip, pair[1], |found| found.support.on(chip).is_some_and(|on| on.highest == pair[0]))?;
        }
        Ok(())
    }

    /// Builds the probes that are wanted, and widens the known versions of those that build.
    fn try_version(&mut self, chip: Chip, version: PtxVersion, wanted: impl Fn(&Findings) -> bool) -> Result<()> {
        let is_known = |found: &Findings| found.support.on(chip).is_some_and(|known| known.contains(version));
        let (probes, findings): (Vec<_>, Vec<_>) =
            self.probes.iter().zip(&mut self.findings).filter(|(_, found)| !is_known(found) && wanted(found)).unzip();
        for (verdict, found) in self.builder.judge(&probes, chip, version)?.into_iter().zip(findings) {
            match verdict {
                Verdict::Builds => {
                    let known = found.support.on(chip).unwrap_or(Versions { lowest: version, highest: version });
                    let widened = Versions { lowest: known.lowest.min(version), highest: known.highest.max(version) };
                    found.support.set(chip, Some(widened));
                }
                Verdict::LlcRefuses => found.llc_refusals.push(chip),
                Verdict::PtxasRefuses => {}
            }
        }
        Ok(())
    }
}
