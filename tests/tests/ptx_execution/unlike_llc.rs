//! Kernels for which llc's PTX is no measure. Ours is held to values that are worked out here, and to the simulator.

use crate::executor;
use crate::kernel::FLOATS;
use fastrand::Rng;
use libtest_mimic::{Failed, Trial};
use rustc_apfloat::Float;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use warplens_core::Options;
use warplens_core::request::Stage;
use warplens_tests::launches::{Block, Gpu};
use warplens_tests::lower;
use warplens_tests::reference::{LlcAndPtxas, trial_with_ptxas};

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for (ty, bits) in FLOATS {
        trials.push(trial_with_ptxas(format!("frem of {ty} is exact"), move |tools| remainders(tools, ty, bits)));
    }
    for (name, setup, has_test) in ADDRESSES {
        trials.push(trial_with_ptxas(format!("atomics on {name}"), move |tools| atomics(tools, setup, has_test)));
    }
    trials.push(trial_with_ptxas("math that constants make plain".into(), plain_math));
    trials
}

/// Each thread stores one word, the `i64` `%r`. Gives the PTX.
fn stores(tools: &LlcAndPtxas, rest: &str, body: &str, input: &[u64], wanted: &[u64]) -> Result<String, Failed> {
    let text = format!(
        "target triple = \"nvptx64-nvidia-cuda\"\n{rest}\ndefine ptx_kernel void @k(ptr %out, ptr %in) {{\n\
         %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n%mine = getelementptr i64, ptr %out, i32 %t\n\
         {body}\nstore i64 %r, ptr %mine\nret void\n}}"
    );
    let block = Block { threads: wanted.len() as u64, input, output_words: wanted.len() };
    let ptx = lower(&text, Stage::Ptx, Options::default())?;
    tools.assemble(&ptx, Options::USUAL_CHIP)?;
    let mut results = vec![
        ("our PTX", executor::execute(&ptx, block.threads, input, wanted.len())?),
        ("the simulator", block.simulate(&text, Options::default())?),
    ];
    if let Some(gpu) = Gpu::find() {
        results.push(("our PTX on the GPU", gpu.run(&ptx, &block)?));
    }
    for (whose, words) in results {
        for (thread, (found, wanted)) in words.iter().zip(wanted).enumerate() {
            assert_eq!(found, wanted, "of {whose}, in thread {thread} of\n{body}");
        }
    }
    Ok(ptx)
}

/// Every pair of awkward values, and seeded ones. Which NaN a result is, is left open, so all count as -1.
fn pairs_and_remainders<F: Float>() -> (Vec<u64>, Vec<u64>) {
    let read = |text| F::from_str_r(text, rustc_apfloat::Round::NearestTiesToEven).unwrap().value;
    let last_subnormal = F::from_bits(F::smallest_normalized().to_bits() - 1);
    let edges = [F::ZERO, F::SMALLEST, last_subnormal, F::smallest_normalized(), F::largest(), F::INFINITY, F::NAN];
    let awkward: Vec<F> = edges.into_iter().chain(["1", "0.1", "3"].map(read)).flat_map(|it| [it, -it]).collect();
    let mut pairs: Vec<[F; 2]> = awkward.iter().flat_map(|&x| awkward.iter().map(move |&y| [x, y])).collect();
    let mut rng = Rng::with_seed(F::BITS as u64);
    let mut any = |bits: usize| u128::from(rng.u64(..) >> (64 - bits));
    while pairs.len() < 1024 {
        // Half of them are near each other in size.
        let x = any(F::BITS);
        let y = if pairs.len().is_multiple_of(2) { any(F::BITS) } else { x ^ any(F::PRECISION + 2) };
        pairs.push([x, y].map(F::from_bits));
    }
    let remainder = |&[x, y]: &[F; 2]| match x.c_fmod(y).value {
        rest if rest.is_nan() => u64::MAX,
        rest => rest.to_bits() as u64,
    };
    (pairs.iter().flatten().map(|it| it.to_bits() as u64).collect(), pairs.iter().map(remainder).collect())
}

fn remainders(tools: &LlcAndPtxas, ty: &str, bits: u32) -> Result<(), Failed> {
    let (input, wanted) = match ty {
        "half" => pairs_and_remainders::<Half>(),
        "bfloat" => pairs_and_remainders::<BFloat>(),
        "float" => pairs_and_remainders::<Single>(),
        _ => pairs_and_remainders::<Double>(),
    };
    let widen = if bits == 64 { "bitcast" } else { "zext" };
    let result = format!(
        "%bits = bitcast {ty} %rest to i{bits}\n%word = {widen} i{bits} %bits to i64\n\
         %is_nan = fcmp uno {ty} %rest, %rest\n%r = select i1 %is_nan, i64 -1, i64 %word"
    );
    let body = format!(
        "%first = getelementptr [2 x i64], ptr %in, i32 %t\n%second = getelementptr i64, ptr %first, i32 1\n\
         %x = load {ty}, ptr %first\n%y = load {ty}, ptr %second\n%rest = frem {ty} %x, %y\n{result}"
    );
    stores(tools, "", &body, &input, &wanted)?;
    // Constants, in the lanes of a vector: -7.5 leaves -1.5.
    let lanes = format!(
        "%both = frem <2 x {ty}> <{ty} 1.0, {ty} -7.5>, <{ty} 0.0, {ty} 2.0>\n%rest = extractelement <2 x {ty}> %both, i32 1"
    );
    let minus_one_and_a_half = match ty {
        "half" => 0xbe00,
        "bfloat" => 0xbfc0,
        "float" => (-1.5f32).to_bits().into(),
        _ => (-1.5f64).to_bits(),
    };
    stores(tools, "", &format!("{lanes}\n{result}"), &[0], &[minus_one_and_a_half]).map(drop)
}

/// Each makes `%p` of the stack slots `%a` and `%b`, and says whether the PTX has to test where it points.
const ADDRESSES: [(&str, &str, bool); 6] = [
    ("a stack slot", "%p = getelementptr i8, ptr %a, i32 0", false),
    ("one of two stack slots", "%p = select i1 %is_odd, ptr %a, ptr %b", false),
    ("a slot's address in a slot", "%held = alloca ptr\nstore ptr %a, ptr %held\n%p = load ptr, ptr %held", false),
    ("the stack or a buffer", "%p = select i1 %is_odd, ptr %a, ptr %mine", true),
    ("a slot's address from a call", "%p = call ptr @same(ptr %a)", true),
    ("a slot's address as a number", "%n = ptrtoint ptr %a to i64\n%p = inttoptr i64 %n to ptr", true),
];

fn atomics(tools: &LlcAndPtxas, setup: &str, has_test: bool) -> Result<(), Failed> {
    let body = format!(
        "%a = alloca i64\n%b = alloca i64\n%is_odd = trunc i32 %t to i1\n%wide = zext i32 %t to i64\n{setup}\n\
         store atomic i64 %wide, ptr %p release, align 8\n\
         %first = atomicrmw add ptr %p, i64 100 seq_cst\n\
         %missed = cmpxchg ptr %p, i32 100, i32 7 monotonic monotonic\n\
         %byte = atomicrmw xor ptr %p, i8 64 monotonic\n\
         %last = load atomic i64, ptr %p acquire, align 8\n\
         %high = shl i64 %first, 32\n%r = or i64 %high, %last"
    );
    let wanted: Vec<u64> = (0..32).map(|t| t << 32 | (if t == 0 { 7 } else { t + 100 }) ^ 64).collect();
    let ptx = stores(tools, "define ptr @same(ptr %p) { ret ptr %p }", &body, &[0], &wanted)?;
    assert_eq!((ptx.contains("isspacep.local"), ptx.contains("atom.")), (has_test, has_test), "{ptx}");
    Ok(())
}

/// Each result is exact, for the powers of sixteen.
fn plain_math(tools: &LlcAndPtxas) -> Result<(), Failed> {
    let input = [1.0f64, 16.0, 256.0, 0.0625].map(f64::to_bits);
    let cases = [
        ("double @llvm.powi(double %x, i32 0)", [1.0f64; 4]),
        ("double @llvm.powi(double %x, i32 5)", [1.0, 1048576.0, 1099511627776.0, 1.0 / 1048576.0]),
        ("double @llvm.powi(double %x, i32 -2)", [1.0, 1.0 / 256.0, 1.0 / 65536.0, 256.0]),
        ("fast double @llvm.pow(double %x, double 0.25)", [1.0, 2.0, 4.0, 0.5]),
        ("fast double @llvm.pow(double %x, double 0.75)", [1.0, 8.0, 64.0, 0.125]),
        ("double @llvm.log2(double 8.0)", [3.0; 4]),
    ];
    for (call, wanted) in cases {
        let body = format!(
            "%at = getelementptr double, ptr %in, i32 %t\n%x = load double, ptr %at\n\
             %dead = call double @llvm.exp(double %x)\n%y = call {call}\n%r = bitcast double %y to i64"
        );
        stores(tools, "", &body, &input, &wanted.map(f64::to_bits))?;
    }
    Ok(())
}
