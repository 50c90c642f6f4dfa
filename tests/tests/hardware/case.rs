//! A kernel in which each thread reads a few words and stores one.

pub const THREADS: usize = 1024;
/// Words of input for each thread.
pub const SLOTS: usize = 3;

pub struct Case {
    pub text: String,
    pub input: Vec<u64>,
}

impl Case {
    /// `body` has the thread's number in `%t` and its words in `%in0` to `%in2`, and defines the `i64` `%result`.
    pub fn new(body: &str, input: impl FnMut(usize) -> [u64; SLOTS]) -> Self {
        let load = |slot| {
            format!(
                "%at{slot} = getelementptr [{SLOTS} x i64], ptr %in, i32 %t, i32 {slot}\n\
                 %in{slot} = load i64, ptr %at{slot}\n"
            )
        };
        let loads: String = (0..SLOTS).map(load).collect();
        let text = format!(
            "target triple = \"nvptx64-nvidia-cuda\"\n\
             define ptx_kernel void @k(ptr %out, ptr %in) convergent {{\n\
             %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n{loads}{body}\
             %mine = getelementptr i64, ptr %out, i32 %t\nstore i64 %result, ptr %mine\nret void\n}}\n"
        );
        Self { text, input: (0..THREADS).flat_map(input).collect() }
    }
}

/// SplitMix64's output function. The record depends on it, so it cannot be a library's, which may change.
pub fn scrambled(number: usize) -> u64 {
    let mix = |bits: u64, shift: u32, factor: u64| (bits ^ bits >> shift).wrapping_mul(factor);
    let start = (number as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mix(mix(mix(start, 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb), 31, 1)
}
