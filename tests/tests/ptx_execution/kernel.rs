//! Random kernels `k(out, in)`. Each step does one thing to awkward values, and stores the result in a slot of its own.

use fastrand::Rng;
use std::fmt::{self, Display};

pub const THREADS: u64 = 64;
pub const INPUT_WORDS: usize = 64;
pub const STEPS: usize = 24;
pub const SLOT_WORDS: usize = 4;
pub const FLOATS: [(&str, u32); 4] = [("half", 16), ("bfloat", 16), ("float", 32), ("double", 64)];

#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    pub float: Option<&'static str>,
    pub bits: u32,
    /// 1 is no vector.
    pub lanes: u32,
}

pub const fn int(bits: u32) -> Type {
    Type { float: None, bits, lanes: 1 }
}

impl Type {
    pub fn with_bits(self, bits: u32) -> Self {
        Self { float: None, bits, ..self }
    }

    pub fn lane(self) -> Self {
        Self { lanes: 1, ..self }
    }

    /// The constant in each lane.
    pub fn all(self, value: impl Display) -> String {
        if self.lanes == 1 { value.to_string() } else { format!("splat ({} {value})", self.lane()) }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.lanes, self.float) {
            (1, Some(name)) => f.write_str(name),
            (1, None) => write!(f, "i{}", self.bits),
            (lanes, _) => write!(f, "<{lanes} x {}>", self.lane()),
        }
    }
}

pub struct Kernel {
    pub rng: Rng,
    pub chip: u32,
    /// The simulator has no integers of more than 64 bits.
    pub has_wide_integers: bool,
    pub input: Vec<u64>,
    /// The text of each step, for a message.
    pub steps: Vec<String>,
    pub top_level: String,
    pub slots: String,
    code: String,
    results: Vec<(Type, String)>,
    count: usize,
}

impl Kernel {
    pub fn random(seed: u64, chip: u32, has_wide_integers: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let awkward = |_| {
            let (any, small, shift) = (rng.u64(..), rng.u64(..9), [7, 15, 31, 63][rng.usize(..4)]);
            [small, small.wrapping_neg(), 1 << shift, (1 << shift) - 1, any, any, any][rng.usize(..7)]
        };
        let input = (0..INPUT_WORDS).map(awkward).collect();
        let (steps, top_level, slots, code, results) = Default::default();
        let mut kernel = Self { rng, chip, has_wide_integers, input, steps, top_level, slots, code, results, count: 0 };
        for step in 0..STEPS {
            let start = kernel.code.len();
            let (ty, value) = if kernel.rng.u8(..3) > 0 { kernel.arithmetic() } else { kernel.plumbing() };
            kernel.steps.push(kernel.code[start..].into());
            kernel.record(step, ty, value);
        }
        kernel
    }

    pub fn text(&self) -> String {
        let Self { top_level, slots, code, .. } = self;
        format!(
            "target triple = \"nvptx64-nvidia-cuda\"\n{top_level}\
             define ptx_kernel void @k(ptr %out, ptr addrspace(1) %in) convergent {{\n{slots}\
             %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n\
             %mine = getelementptr [{STEPS} x [{SLOT_WORDS} x i64]], ptr %out, i32 %t\n{code}ret void\n}}\n"
        )
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    /// Some are names of PTX's own.
    pub fn name(&mut self, sigil: char) -> String {
        self.count += 1;
        format!("{sigil}{}{}", self.pick(&["v", "r", "p", "rd", "clock", "a.b"]), self.count)
    }

    pub fn line(&mut self, text: String) {
        self.code += &(text + "\n");
    }

    pub fn define(&mut self, text: String) -> String {
        let name = self.name('%');
        self.line(format!("{name} = {text}"));
        name
    }

    pub fn integer_type(&mut self) -> Type {
        let bits: u32 = self.pick(&[1, 7, 8, 8, 16, 16, 24, 32, 32, 48, 64, 64]);
        if self.has_wide_integers && self.rng.bool() {
            return int(self.pick(&[65, 96, 128, 128, 192]));
        }
        Type { lanes: if bits.is_power_of_two() { self.pick(&[1, 1, 1, 2, 3, 4]) } else { 1 }, ..int(bits) }
    }

    pub fn float_type(&mut self) -> Type {
        let (name, bits) = self.pick(&FLOATS);
        Type { float: Some(name), bits, lanes: self.pick(&[1, 1, 1, 2, 4]) }
    }

    /// An earlier result, a constant, or something made of the input.
    pub fn value(&mut self, ty: Type) -> String {
        let earlier = self.results.iter().rfind(|(its_type, _)| *its_type == ty).map(|(_, name)| name.clone());
        match (self.rng.u8(..8), earlier) {
            (0, Some(earlier)) => earlier,
            (1, _) if ty.float.is_some() => ty.all(self.pick(&["0.0", "-0.0", "1.0", "-2.5", "0.5"])),
            (1, _) => ty.all(self.pick(&[0, 1, -1, 3, -60]) % (1 << (ty.bits.min(8) - 1)).max(2)),
            _ if ty.lanes == 1 => self.read(ty),
            _ => (0..ty.lanes).fold("poison".into(), |vector, lane| {
                let value = self.read(ty.lane());
                self.define(format!("insertelement {ty} {vector}, {} {value}, i32 {lane}", ty.lane()))
            }),
        }
    }

    fn read(&mut self, ty: Type) -> String {
        if ty.float.is_some() && self.rng.bool() {
            let whole = self.read(int(8));
            let whole = self.define(format!("sitofp i8 {whole} to {ty}"));
            return self.define(format!("fmul {ty} {whole}, 0.25"));
        }
        let (words, (factor, offset)) = (ty.bits.div_ceil(64), (self.rng.u32(1..9), self.rng.u32(..64)));
        let scaled = self.define(format!("mul i32 %t, {factor}"));
        let moved = self.define(format!("add i32 {scaled}, {offset}"));
        let index = self.define(format!("urem i32 {moved}, {}", INPUT_WORDS as u32 + 1 - words));
        let address = self.define(format!("getelementptr i64, ptr addrspace(1) %in, i32 {index}"));
        if ty.float.is_some() || ty.bits.is_multiple_of(8) {
            return self.define(format!("load {ty}, ptr addrspace(1) {address}, align 8"));
        }
        let whole = self.define(format!("load i{}, ptr addrspace(1) {address}, align 8", 64 * words));
        self.define(format!("trunc i{} {whole} to {ty}", 64 * words))
    }

    /// Which NaN a result is, and what lies in the padding of an integer, are left open. Neither is stored.
    fn record(&mut self, step: usize, ty: Type, mut value: String) {
        if ty.float.is_some() {
            let is_nan = self.define(format!("fcmp uno {ty} {value}, {value}"));
            value = self.define(format!("select {} {is_nan}, {ty} {}, {ty} {value}", ty.with_bits(1), ty.all("1.5")));
        }
        self.results.push((ty, value.clone()));
        let stored = if ty.bits.is_multiple_of(8) { ty } else { ty.with_bits(ty.bits.next_multiple_of(64)) };
        if stored != ty {
            value = self.define(format!("zext {ty} {value} to {stored}"));
        }
        let slot = self.define(format!("getelementptr [{SLOT_WORDS} x i64], ptr %mine, i32 {step}"));
        let align = self.pick(&[1, 8, 32]);
        self.line(format!("store {stored} {value}, ptr {slot}, align {align}"));
    }
}
