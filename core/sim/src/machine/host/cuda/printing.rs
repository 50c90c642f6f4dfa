//! What the host prints. Standard output and standard error are one stream, as on a terminal.

use crate::bytes::Bytes;
use crate::code::Register;
use crate::footprint::Manner;
use crate::machine::counts::AccessKind;
use crate::machine::frame::Taint;
use crate::machine::locate::Location;
use crate::machine::{Machine, Outcome};
use crate::memory::Space;
use crate::printf;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use warplens_base::limits::MAX_PRINTED_BYTES;

impl Machine<'_> {
    fn append_printed(&mut self, text: &[u8]) {
        self.printed.extend(text.iter().take(MAX_PRINTED_BYTES.saturating_sub(self.printed.len())));
    }

    /// A kernel prints into a buffer, which the host empties when it waits.
    pub(super) fn hold_device_output(&mut self, launch: u32, text: &str) {
        if !text.is_empty() && self.held_output.as_ref().is_none_or(|(_, held)| held.len() < MAX_PRINTED_BYTES) {
            self.held_output.get_or_insert((launch, String::new())).1.push_str(text);
        }
    }

    pub(crate) fn flush_device_output(&mut self) {
        if let Some((_, text)) = self.held_output.take() {
            self.append_printed(text.as_bytes());
        }
    }

    /// With all the checks of the host's own accesses.
    pub(super) fn locate_on_host(&mut self, address: u64, length: u64, kind: AccessKind) -> Outcome<Location> {
        self.check_side(0, address, kind)?;
        let location = self.locate_for_runtime(address, length, kind)?;
        self.check_streams(address..address + length, Manner { writes: kind != AccessKind::Load, is_strong: false })?;
        Ok(location)
    }

    /// Checks that the host has the bytes, and that each was written.
    fn read_to_print(&mut self, address: u64, length: usize) -> Outcome<Vec<u8>> {
        if length == 0 {
            return Ok(Vec::new());
        }
        let Location { space, index, at } = self.locate_on_host(address, length as u64, AccessKind::Load)?;
        let bytes = self.bytes_in(space, index, 0);
        let text = bytes.data[at..at + length].into();
        if let Some(word) = (at..at + length).map(|at| bytes.read(at, 1)).find(|word| word.undefined != 0) {
            self.use_of_undefined(Taint { lanes: 1, origin: word.origin }, "it is printed here");
        }
        Ok(text)
    }

    pub(super) fn write_out(&mut self, address: u64, length: u64) -> Outcome {
        let text = self.read_to_print(address, usize::try_from(length).unwrap_or(usize::MAX))?;
        self.append_printed(&text);
        Ok(())
    }

    /// The registers are the format and its arguments.
    fn format_for_host(&mut self, from: &[Register]) -> Outcome<Vec<u8>> {
        let (taken, strings) = (Cell::new(0), RefCell::new(Vec::new()));
        let next = |_, _| Some(self.values(*from.get(taken.replace(taken.get() + 1))?)[0]);
        let string_at = |address: u64, most: usize| {
            let string = self.string_at(0, address, most);
            // The zero at its end is read too.
            strings.borrow_mut().push((address, most.min(string.as_ref().map_or(0, Vec::len) + 1)));
            string
        };
        let format = next(0, 0).and_then(|address| string_at(address, MAX_PRINTED_BYTES));
        let formatted = format.and_then(|format| printf::format(&String::from_utf8_lossy(&format), &next, &string_at));
        for &register in from.iter().take(taken.get()) {
            let taint = self.frame().taint(register).within(self.mask);
            if taint.lanes != 0 {
                self.use_of_undefined(taint, "it is printed here");
            }
        }
        for (address, length) in strings.into_inner() {
            self.read_to_print(address, length)?;
        }
        let Some((text, _)) = formatted else {
            return self.undefined("a `printf` whose arguments do not fit its format");
        };
        self.spend(text.len() as u64)?;
        Ok(text)
    }

    pub(super) fn print_for_host(&mut self, from: &[Register]) -> Outcome<u64> {
        let text = self.format_for_host(from)?;
        self.append_printed(&text);
        Ok(text.len() as u64)
    }

    /// `room` counts the zero at the end.
    pub(super) fn print_into(&mut self, to: u64, room: u64, from: &[Register]) -> Outcome<u64> {
        let text = self.format_for_host(from)?;
        if room > 0 {
            let kept = [&text[..(room - 1).min(text.len() as u64) as usize], &[0]].concat();
            let (length, target) = (kept.len(), self.locate_on_host(to, kept.len() as u64, AccessKind::Store)?);
            if target.space == Space::Constant {
                return self.undefined("a `sprintf` into a constant");
            }
            self.bytes_at(target, 0).copy_from(target.at, &Bytes::of(kept), 0..length);
        }
        Ok(text.len() as u64)
    }
}
