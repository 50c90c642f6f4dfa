//! Makes whole launches out of what was given and what is guessed.

use super::arguments::Contents;
use super::{Launcher, Run, guess};
use crate::bits::bytes_of;
use crate::code::{Leaf, Register};
use crate::library::Scalar;
use crate::machine::grid::count;
use crate::machine::observe::Watch;
use crate::shape;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use warplens_analysis::specialize::memref::split_sizes;
use warplens_base::limits::{DEFAULT_STEPS, DEFAULT_STEPS_PER_WARP, MAX_DEFAULT_STEPS};
use warplens_llvm::ir::{Attr, AttrValue, TypeId, Value, spelled_sizes};
use warplens_protocol::options::{Order, PRESENT};
use warplens_protocol::request::Launch;

pub(super) const MAX_GUESSED_LENGTH: u64 = 1 << 20;
/// What stands for the number of threads in the guesses for a host function.
const HOST_SIZE: u64 = 8;
/// And for a kernel that one thread runs alone.
const LONE_THREAD_SIZE: u64 = 64;
/// A smaller integer is as likely a factor or a mode.
const LEAST_GIVEN_SIZE: u64 = 64;
const MAX_SIZE_FROM_DATA: u64 = 1 << 26;
/// For the integers, where the number of threads does not suit.
const SMALL_SIZES: [u64; 2] = [4, 1];
/// A warp that loads 16 bytes of halves in each lane covers a row of so many.
const VECTOR_ROW: u64 = 256;
/// A buffer of this length that is overrun once more grows in larger strides, since each growth costs a run.
const LONG_BUFFER: u64 = 1 << 10;
/// A buffer that is overrun only after so many gets room for a square matrix at once.
const COSTLY_STEPS: u64 = 20_000;
/// A longer argument, which only a user writes, is not repeated in a note.
const MAX_REPEATED_BYTES: usize = 200;

/// A launch with nothing left open.
#[derive(Clone)]
pub(super) struct Plan {
    pub grid: [u32; 3],
    pub cluster: [u32; 3],
    pub block: [u32; 3],
    pub args: Vec<String>,
    pub shared_bytes: u32,
    pub max_steps: u64,
    pub order: Order,
    /// As in [`crate::machine::Setup`].
    pub relaxes_atomics: bool,
    /// Only for a comparison.
    pub watch: Option<Watch>,
}

/// What guessed buffers and floats hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Data {
    /// What is read counts up, so that no two threads see the same.
    Counting,
    /// What is read is all ones.
    Repeated,
    /// Random, and small enough for an index or a logarithm. What is only written starts so too.
    Small,
    /// The same, but of both signs and far apart.
    Wide,
}

/// What the open parts of a plan are made from.
#[derive(Clone, PartialEq)]
pub(super) struct Guess {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// For integers.
    pub size: u64,
    /// For the last integer, if that differs.
    pub last_size: Option<u64>,
    /// One of those is less than there are threads or data for.
    pub is_small: bool,
    /// For each parameter, the elements of its buffers.
    pub lengths: Vec<u64>,
    /// For each, how many a run was found to need, if it had too few.
    pub needed: Vec<u64>,
    pub data: Data,
    /// All integers that have room for it hold this instead, in buffers too.
    pub constant: Option<i64>,
    /// Flags and locks hold ones, and not zeros.
    pub raises_flags: bool,
    pub shared_bytes: u32,
}

impl Guess {
    /// Absent for a float, and for an integer that is too narrow.
    pub(super) fn constant_for(&self, scalar: Scalar) -> Option<i64> {
        let Scalar::Int(width @ 8..=64) = scalar else { return None };
        self.constant.filter(|constant| matches!(constant >> (width - 1), 0 | -1))
    }
}

impl Launcher<'_> {
    /// A kernel that looks into other blocks needs a neighbour.
    fn cluster(&self) -> [u32; 3] {
        let has_pairs = self.program.reaches_other_blocks() && self.given.grid.is_none_or(|[x, ..]| x % 2 == 0);
        self.given.cluster.unwrap_or([1 + u32::from(has_pairs), 1, 1])
    }

    fn grid(&self) -> [u32; 3] {
        self.given.grid.unwrap_or_else(|| guess::grid(&self.program, self.cluster()))
    }

    pub(super) fn open_parameters(&self) -> impl Iterator<Item = usize> {
        (0..self.parameters.len()).filter(|&position| self.given_argument(position).is_none())
    }

    pub(super) fn is_shared_size_open(&self) -> bool {
        self.memory.dynamic_shared.is_some() && self.given.shared_bytes.is_none()
    }

    /// The names of what was left open.
    pub(super) fn guessed(&self) -> Vec<String> {
        let is_kernel = !self.program.is_host;
        let sizes = [
            ("grid", is_kernel && self.given.grid.is_none()),
            ("cluster", self.given.cluster.is_none() && self.program.reaches_other_blocks()),
            ("block", is_kernel && self.given.block.is_none()),
            ("shared memory", self.is_shared_size_open()),
        ];
        let sizes = sizes.into_iter().filter(|&(_, is_open)| is_open).map(|(name, _)| name.into());
        let name =
            if self.input.debug_info.is_source_shown { Self::shown_parameter_name } else { Self::parameter_name };
        sizes.chain(self.open_parameters().map(|position| name(self, position))).collect()
    }

    /// Whether there may be more threads than the user meant. A grid of one cluster is the least that there is.
    pub(super) fn guesses_threads(&self) -> bool {
        self.given.grid.is_none() && self.grid() != self.given.cluster.unwrap_or([1; 3])
            || self.given.block.is_none() && !self.program.is_host
    }

    /// Whether a guess could be behind a fault.
    pub(super) fn has_telling_guesses(&self) -> bool {
        self.guesses_threads() || self.is_shared_size_open() || self.open_parameters().next().is_some()
    }

    /// What a parameter holds, or points to if it is passed by value.
    pub(super) fn type_of(&self, position: usize) -> TypeId {
        let parameter = &self.function().parameters[self.parameters[position].0];
        match self.input.module.attribute(parameter.attrs, Attr::ByVal) {
            Some(AttrValue::Type(pointee)) => pointee,
            _ => parameter.ty,
        }
    }

    fn leaves_of(&self, position: usize) -> Option<Vec<Leaf>> {
        shape::leaves(self.input.module, &self.sizes, self.type_of(position))
    }

    /// How many integers stand for [`Guess::size`].
    pub(super) fn guessed_integers(&self) -> usize {
        self.open_parameters().map(|position| self.integers_in(position)).sum()
    }

    fn integers_in(&self, position: usize) -> usize {
        let leaves = self.leaves_of(position).unwrap_or_default();
        leaves.iter().filter(|leaf| !leaf.is_pointer && matches!(leaf.scalar, Scalar::Int(16..))).count()
    }

    /// The kernel's registers that hold a guessed number. Absent if no argument is guessed, and so no data either.
    pub(super) fn guessed_registers(&self) -> Option<Vec<Register>> {
        self.open_parameters().next()?;
        let (module, mut registers) = (self.input.module, Vec::new());
        for position in self.open_parameters() {
            let next = self.parameters.get(position + 1).map_or(self.function().parameters.len(), |&(own, _)| own);
            for own in self.parameters[position].0..next {
                let first = self.program.functions[0].first_registers.get(&Value::Parameter(own as u32));
                let leaves = shape::leaves(module, &self.sizes, self.function().parameters[own].ty).unwrap_or_default();
                let numbers = (0..).zip(leaves).filter(|(_, leaf)| !leaf.is_pointer);
                registers.extend(numbers.filter_map(|(offset, _)| Some(first? + offset)));
            }
        }
        Some(registers)
    }

    /// The likeliest first. There is at least one.
    pub(super) fn guesses(&self) -> Vec<Guess> {
        let (likely, others) = match self.given.block {
            Some(block) => (vec![block], Vec::new()),
            None => guess::blocks(self.input.module, &self.limits, &self.program, &self.memory),
        };
        let mut guesses = Vec::new();
        if let Some(length) = self.given_length() {
            guesses.extend(likely.iter().filter_map(|&block| self.guess_for_data(length, block)));
        }
        for blocks in [&likely, &others] {
            for small_size in [None].into_iter().chain(SMALL_SIZES.map(Some)) {
                guesses.extend(blocks.iter().map(|&block| self.guess_for(self.grid(), block, small_size)));
            }
            if self.guessed_integers() > 1 {
                guesses.extend(blocks.iter().take(1).flat_map(|&block| self.guesses_of_unequal_integers(block)));
            }
        }
        guesses
    }

    /// The last integer is often the length of a row, while the others count rows. Or it is a radius or a mode.
    fn guesses_of_unequal_integers(&self, block: [u32; 3]) -> [Guess; 4] {
        // With a row for each warp, all of them come to the barriers in the loop over rows.
        let warps =
            count(block).saturating_mul(count(self.grid())).min(MAX_GUESSED_LENGTH) / self.program.warp_size as u64;
        let factor = 1 << warps.next_power_of_two().ilog2().div_ceil(self.guessed_integers() as u32 - 1);
        [(Some(1), block[0].into()), (None, 1), (Some(1), VECTOR_ROW), (Some(factor), VECTOR_ROW)].map(
            |(size, last_size)| Guess {
                last_size: Some(last_size),
                is_small: true,
                ..self.guess_for(self.grid(), block, size)
            },
        )
    }

    /// How much data there is, going by the longest buffer that is given or expected, or else by a lone integer.
    pub(super) fn given_length(&self) -> Option<u64> {
        let given = || (0..self.parameters.len()).filter_map(|position| self.given_argument(position));
        let lists = given().filter_map(|text| Contents::length_of(split_sizes(text).1, self.input.arrays));
        let longest = lists.chain(self.expected.buffers.iter().map(|(_, wanted)| wanted.length() as u64)).max();
        let integers: Vec<u64> = given().filter_map(|text| text.parse().ok()).collect();
        let lone = if let ([count @ (LEAST_GIVEN_SIZE..)], 0) = (&integers[..], self.guessed_integers()) {
            Some(*count)
        } else {
            None
        };
        let axes = self.grid().iter().filter(|&&blocks| blocks > 1).count().max(1) as u32;
        let length = longest.filter(|&length| length > 1).or(lone.and_then(|side| side.checked_pow(axes)))?;
        (length > 1 && !self.program.is_host).then_some(length)
    }

    /// With a thread for each element, in a row or in a square.
    fn guess_for_data(&self, length: u64, block: [u32; 3]) -> Option<Guess> {
        let (usual, cluster) = (self.grid(), self.cluster());
        let is_square = block[1] > 1 || self.given.grid.is_none() && usual[1] > cluster[1];
        let size = if is_square { length.isqrt() } else { length };
        if size > MAX_SIZE_FROM_DATA || is_square && size * size != length {
            return None;
        }
        let covering = |axis: usize| (size as u32).div_ceil(block[axis]).next_multiple_of(cluster[axis]);
        let is_open =
            |axis: usize| self.given.grid.is_none() && usual[axis] > cluster[axis] && axis <= is_square.into();
        let grid = [0, 1, 2].map(|axis| if is_open(axis) { covering(axis) } else { usual[axis] });
        let mut guess = Guess { size, ..self.guess_for(grid, block, None) };
        guess.lengths.fill(length.min(MAX_GUESSED_LENGTH));
        self.fit_to_expected(&mut guess);
        Some(guess)
    }

    fn fit_to_expected(&self, guess: &mut Guess) {
        for (position, wanted) in &self.expected.buffers {
            guess.lengths[*position] = wanted.length() as u64;
        }
    }

    pub(super) fn guess_for(&self, grid: [u32; 3], block: [u32; 3], small_size: Option<u64>) -> Guess {
        let mut extents = [0, 1, 2].map(|axis| u64::from(grid[axis]) * u64::from(block[axis]));
        if self.program.is_host {
            extents = [HOST_SIZE, 1, 1];
        } else if extents == [1; 3] && self.given.block.is_none() {
            extents = [LONE_THREAD_SIZE, 1, 1];
        }
        let threads = extents.into_iter().fold(1, u64::saturating_mul).min(MAX_GUESSED_LENGTH);
        let element =
            self.memory.dynamic_shared.map_or(0, |index| bytes_of(self.memory.allocations[index].element).max(4));
        let room = self.shared_room().saturating_sub(self.memory.shared_bytes());
        let mut guess = Guess {
            grid,
            block,
            size: small_size.unwrap_or(extents[0].min(MAX_GUESSED_LENGTH)),
            last_size: None,
            is_small: small_size.is_some(),
            lengths: vec![threads; self.parameters.len()],
            needed: vec![0; self.parameters.len()],
            data: Data::Counting,
            constant: None,
            raises_flags: false,
            shared_bytes: (count(block) * element as u64).min(room) as u32,
        };
        self.fit_to_expected(&mut guess);
        guess
    }

    /// Says whether the run went past the end of something whose size was a guess, and that could be made large enough.
    pub(super) fn grow(&self, guess: &mut Guess, run: &Run) -> bool {
        let overrun = run.finished.faults.last().and_then(|fault| fault.allocation.zip(fault.needed_bytes));
        let Some((index, needed)) = overrun else { return false };
        if Some(index) == self.memory.dynamic_shared {
            let room = self.shared_room().saturating_sub(self.memory.shared_bytes());
            let may_grow = self.is_shared_size_open() && needed <= room;
            if may_grow {
                guess.shared_bytes = needed.next_power_of_two().min(room) as u32;
            }
            return may_grow;
        }
        let can_grow = |&position: &usize| {
            run.arguments.each[position].buffers().contains(&index)
                && self.parameters[position].1.is_none_or(|memref| memref.dynamic_sizes() > 0)
        };
        let Some(position) = self.open_parameters().find(can_grow) else { return false };
        let length = needed.div_ceil(bytes_of(self.usages[position].element()) as u64).max(guess.lengths[position] + 1);
        if length <= MAX_GUESSED_LENGTH {
            let is_insatiable = guess.needed[position] > 0 && guess.lengths[position] >= LONG_BUFFER;
            let mut least = if is_insatiable { 4 * guess.lengths[position] } else { 0 };
            if run.finished.view.totals.steps > COSTLY_STEPS {
                least = least.max(guess.size.saturating_mul(guess.size));
            }
            least = least.min(MAX_GUESSED_LENGTH);
            (guess.lengths[position], guess.needed[position]) = (length.max(least).next_power_of_two(), length);
        }
        length <= MAX_GUESSED_LENGTH
    }

    fn argument(&self, position: usize, guess: &Guess) -> String {
        let (module, (own, memref), usage) = (self.input.module, self.parameters[position], self.usages[position]);
        if let Some(text) = self.given_argument(position) {
            return text.into();
        } else if let Some((sizes, length)) = memref.map(|memref| memref.suggestion(guess.lengths[position])) {
            return sizes + &usage.buffer(position, length, guess);
        }
        let (ty, buffer) = (self.type_of(position), || usage.buffer(position, guess.lengths[position], guess));
        let Some(leaves) = self.leaves_of(position) else { return buffer() };
        let is_last = || self.open_parameters().filter(|&it| self.integers_in(it) > 0).last() == Some(position);
        let size = guess.last_size.filter(|_| is_last()).unwrap_or(guess.size);
        let scalar = |leaf: &Leaf| match guess.constant_for(leaf.scalar) {
            _ if leaf.is_pointer => buffer(),
            Some(constant) => format!("{constant}"),
            None => guess::scalar(leaf.scalar, size, guess.data, position),
        };
        let scalars: Vec<String> = leaves.iter().map(scalar).collect();
        match scalars.first() {
            Some(first) if ty == self.function().parameters[own].ty && module.types.member_count(ty).is_none() => {
                first.clone()
            }
            _ => format!("{{{}}}", scalars.join(",")),
        }
    }

    pub(super) fn plan(&self, guess: &Guess) -> Plan {
        let (launch, grid) = (self.input.launch, guess.grid);
        let warps = count(grid).saturating_mul(count(guess.block).div_ceil(self.program.warp_size as u64));
        let usual_steps = warps.saturating_mul(DEFAULT_STEPS_PER_WARP).saturating_add(DEFAULT_STEPS);
        let marked = |position| {
            let mark = if self.is_present(position) { PRESENT } else { "" };
            format!("{mark}{}", self.argument(position, guess))
        };
        Plan {
            grid,
            cluster: self.cluster(),
            block: guess.block,
            args: (0..self.parameters.len()).map(marked).collect(),
            shared_bytes: self.given.shared_bytes.unwrap_or(guess.shared_bytes),
            max_steps: launch.max_steps.unwrap_or(usual_steps.min(MAX_DEFAULT_STEPS)),
            order: launch.order.unwrap_or_default(),
            relaxes_atomics: false,
            watch: None,
        }
    }

    /// As the command line takes it.
    pub(super) fn flags(&self, plan: &Plan) -> String {
        let mut words = format!("--grid {} --block {}", spelled_sizes(plan.grid), spelled_sizes(plan.block));
        if plan.cluster != [1; 3] {
            words += &format!(" --cluster {}", spelled_sizes(plan.cluster));
        }
        if self.memory.dynamic_shared.is_some() {
            words += &format!(" --shared-bytes {}", plan.shared_bytes);
        }
        for argument in &plan.args {
            let argument = if argument.len() > MAX_REPEATED_BYTES { "AS_BEFORE" } else { argument };
            let quote = if argument.contains(['[', '{']) { "'" } else { "" };
            words += &format!(" --arg {quote}{argument}{quote}");
        }
        words
    }

    /// The launch that repeats it.
    pub(super) fn describe(&self, plan: &Plan) -> Launch {
        let (spelled, asked) = (|sizes| Some(spelled_sizes(sizes).as_str().into()), self.input.launch);
        let has_cluster = plan.cluster != [1; 3] || self.program.reaches_other_blocks();
        Launch {
            kernel: Some(self.input.module.function_name(self.function()).into()),
            grid: spelled(plan.grid),
            block: spelled(plan.block),
            args: plan.args.clone(),
            shared_bytes: Some(plan.shared_bytes),
            max_steps: Some(plan.max_steps),
            cluster: if has_cluster { spelled(plan.cluster) } else { None },
            order: asked.order.or((plan.order != Order::Forward).then_some(plan.order)),
            expect: asked.expect.clone(),
            tolerance: asked.tolerance.clone(),
        }
    }
}
