//! Address spaces. An address in one is no generic address, except in global memory, so a missing `cvta` shows.

use super::parse::Variable;

const SPACES: [&str; 4] = ["global", "const", "shared", "local"];

/// What `cvta` adds. A thread's parameters are in its local memory.
pub fn window(space: &str) -> u64 {
    let index = SPACES.iter().position(|&each| each == space.replace("param", "local"));
    (index.unwrap_or_else(|| panic!("there is no space {space}")) as u64) << 40
}

/// In the order of `SPACES`. Each thread puts its own local memory here while it runs.
#[derive(Default)]
pub struct Memory(pub [Vec<u8>; 4]);

impl Memory {
    pub fn of(&mut self, space: &str) -> &mut Vec<u8> {
        &mut self.0[(window(space) >> 40) as usize]
    }

    /// Gives its address in its space, which is aligned no more than it asks.
    pub fn allocate(&mut self, variable: &Variable) -> u64 {
        let bytes = self.of(&variable.space);
        let start = bytes.len().next_multiple_of(2 * variable.align) + variable.align;
        let is_zeroed = matches!(variable.space.as_str(), "global" | "const");
        bytes.resize(start + variable.bytes, if is_zeroed { 0 } else { 0xa5 });
        start as u64
    }

    pub fn bytes(&mut self, generic: u64, length: usize) -> Result<&mut [u8], String> {
        let start = (generic % (1 << 40)) as usize;
        let bytes = self.0.get_mut((generic >> 40) as usize).and_then(|space| space.get_mut(start..start + length));
        bytes.ok_or(format!("{generic:#x} is out of bounds"))
    }

    pub fn read(&mut self, generic: u64, length: usize) -> Result<u64, String> {
        Ok(self.bytes(generic, length)?.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte)))
    }

    pub fn write(&mut self, generic: u64, length: usize, value: u64) -> Result<(), String> {
        self.bytes(generic, length).map(|bytes| bytes.copy_from_slice(&value.to_le_bytes()[..length]))
    }
}
