use super::Scalar::{BFloat, Double, Float, Half, Int};
use super::*;

const I32: Scalar = Int(32);

fn call(name: &str, result: Scalar, arguments: &[(Scalar, u64)]) -> Option<u64> {
    let types: std::vec::Vec<_> = arguments.iter().map(|&(ty, _)| ty).collect();
    let bits = core::array::from_fn(|index| arguments.get(index).map_or(0, |&(ty, bits)| ty.truncated(bits)));
    Some(Pure::find(name, result, &types)?.apply(bits))
}

fn int(name: &str, width: u32, arguments: &[i64]) -> i64 {
    let arguments: std::vec::Vec<_> = arguments.iter().map(|&each| (Int(width), each as u64)).collect();
    warplens_base::integer::signed(call(name, Int(width), &arguments).expect(name), width)
}

fn float(name: &str, arguments: &[f32]) -> f32 {
    let arguments: std::vec::Vec<_> = arguments.iter().map(|&each| single(each)).collect();
    f32::from_bits(call(name, Float, &arguments).expect(name) as u32)
}

fn single(value: f32) -> (Scalar, u64) {
    (Float, value.to_bits().into())
}

#[test]
fn integer_functions_keep_to_their_width() {
    assert_eq!(int("llvm.ctlz.i8", 8, &[0, 0]), 8);
    assert_eq!(int("llvm.ctlz.i16", 16, &[1, 0]), 15);
    assert_eq!(int("llvm.sadd.sat.i8", 8, &[100, 100]), 127);
    assert_eq!(int("llvm.ssub.sat.i64", 64, &[i64::MIN, 1]), i64::MIN);
    assert_eq!(int("llvm.uadd.sat.i8", 8, &[200, 100]), -1);
    assert_eq!(int("llvm.fshl.i8", 8, &[0x12, 0x34, 12]), 0x23);
    assert_eq!(int("llvm.fshr.i64", 64, &[1, 0, 1]), i64::MIN);
    assert_eq!(int("llvm.bswap.i16", 16, &[0x1234]), 0x3412);
    assert_eq!(int("llvm.scmp.i8.i8", 8, &[-1, 1]), -1);
    assert_eq!(int("llvm.abs.i32", 32, &[i32::MIN.into(), 0]), i32::MIN.into());
}

#[test]
fn the_name_says_whether_integers_are_signed() {
    assert_eq!([int("llvm.nvvm.mulhi.i", 32, &[-1, 2]), int("llvm.nvvm.mulhi.ui", 32, &[-1, 2])], [-1, 1]);
    assert_eq!([int("__nv_min", 32, &[-1, 2]), int("__nv_umin", 32, &[-1, 2])], [-1, 2]);
    assert_eq!([int("__nv_hadd", 32, &[-1, -2]), int("__nv_urhadd", 32, &[1, 2])], [-2, 2]);
    assert_eq!(int("llvm.nvvm.idp4a.s.u", 32, &[0x01ff, 0x02ff, 1]), 2 - 255 + 1);
    assert_eq!(int("llvm.nvvm.prmt", 32, &[0x80, 0x11, 0x1480]), 0x0011_ff80);
    assert_eq!(int("__nv_byte_perm", 32, &[0x80, 0x11, 0x1480]), 0x0011_8080);
}

#[test]
fn each_rounding_mode_goes_its_way() {
    let (tiny, above_one) = (1e-10, 1.0 + f32::EPSILON);
    assert_eq!(float("llvm.nvvm.add.rp.f", &[1.0, tiny]), above_one);
    assert_eq!(float("__nv_fadd_rd", &[-1.0, -tiny]), -above_one);
    assert_eq!(float("__nv_fmaf_rz", &[1.0, 1.0, tiny]), 1.0);
    let [down, up] = ["__nv_fsqrt_rd", "llvm.nvvm.sqrt.rp.f"].map(|name| float(name, &[2.0]));
    assert!(f64::from(down) < 2f64.sqrt() && 2f64.sqrt() < f64::from(up) && up.to_bits() - down.to_bits() == 1);
    assert_eq!([float("llvm.nvvm.sqrt.rp.f", &[9.0]), float("__nv_frcp_rn", &[4.0])], [3.0, 0.25]);
    assert_eq!([float("llvm.round.f32", &[2.5]), float("llvm.nvvm.round.f", &[2.5])], [3.0, 2.0]);
}

#[test]
fn a_fused_product_is_rounded_once() {
    let x = 1.0 + f32::EPSILON;
    assert_eq!(float("llvm.fma.f32", &[x, x, -(x * x)]), f32::EPSILON * f32::EPSILON);
}

#[test]
fn conversions_round_and_saturate() {
    assert_eq!(call("llvm.nvvm.f2i.rm", I32, &[single(-1.5)]), Some(-2i32 as u32 as u64));
    assert_eq!(call("__nv_float2uint_rn", I32, &[single(-7.0)]), Some(0));
    assert_eq!(call("llvm.fptosi.sat.i8.f32", Int(8), &[single(f32::INFINITY)]), Some(127));
    assert_eq!(call("llvm.fptosi.sat.i8.f32", Int(8), &[single(f32::NAN)]), Some(0));
    assert_eq!(call("llvm.nvvm.ui2f.rz", Float, &[(I32, u64::MAX)]), Some(single(4_294_967_040.0).1));
    assert_eq!(call("llvm.nvvm.f2h.rn", Int(16), &[single(1.0)]), Some(0x3c00));
    assert_eq!(call("__nv_half2float", Float, &[(Int(16), 0x3c00)]), Some(single(1.0).1));
    assert_eq!(call("llvm.nvvm.f2bf16.rz", BFloat, &[single(1.007)]), Some(0x3f80));
    assert_eq!(call("__nv_float_as_int", I32, &[single(1.0)]), Some(0x3f80_0000));
    assert_eq!(call("__nv_double2hiint", I32, &[(Double, 1f64.to_bits())]), Some(0x3ff0_0000));
    assert_eq!(call("__nv_llroundf", Int(64), &[single(2.5)]), Some(3));
}

#[test]
fn modes_flush_and_clamp() {
    assert_eq!(float("llvm.nvvm.add.rn.ftz.f", &[1e-40, 1e-40]), 0.0);
    assert_eq!(float("llvm.nvvm.add.rn.f", &[1e-40, 0.0]), 1e-40);
    assert_eq!([float("llvm.nvvm.add.rn.sat.f", &[1.0, 1.0]), float("__nv_saturatef", &[f32::NAN])], [1.0, 0.0]);
    assert_eq!(float("llvm.nvvm.fmin.f", &[f32::NAN, 1.0]), 1.0);
    assert!(float("llvm.nvvm.fmin.nan.f", &[f32::NAN, 1.0]).is_nan());
}

#[test]
fn the_three_spellings_agree() {
    for name in ["llvm.exp2.f32", "llvm.nvvm.ex2.approx.ftz.f", "__nv_exp2f"] {
        assert_eq!(float(name, &[3.0]), 8.0, "{name}");
    }
    assert_eq!(
        [float("__nv_erff", &[0.0]), float("__nv_sinpif", &[3.0]), float("__nv_cospif", &[1.0])],
        [0.0, 0.0, -1.0]
    );
    assert_eq!(call("llvm.powi.f32.i32", Float, &[single(2.0), (I32, -2i64 as u64)]), Some(single(0.25).1));
    assert_eq!(call("llvm.sqrt.f16", Half, &[(Half, 0x4400)]), Some(0x4000));
}

#[test]
fn each_float_is_of_one_class() {
    let signalling = f32::from_bits(0x7f80_0001);
    let values = [signalling, f32::NAN, f32::NEG_INFINITY, -1.0, -1e-40, -0.0, 0.0, 1e-40, 1.0, f32::INFINITY];
    for (own, value) in values.into_iter().enumerate() {
        for class in 0..10 {
            let found = call("llvm.is.fpclass.f32", Int(1), &[single(value), (I32, 1 << class)]);
            assert_eq!(found, Some((class == own).into()), "{value} in class {class}");
        }
    }
}

#[test]
fn what_is_not_modelled_is_not_guessed() {
    assert_eq!(call("llvm.nvvm.fmax.xorsign.abs.f", Float, &[single(1.0), single(2.0)]), None);
    assert_eq!(call("llvm.nvvm.f2bf16.rn.relu", BFloat, &[single(-1.0)]), None);
    assert_eq!(call("__nv_sinf", I32, &[(I32, 1)]), None);
    assert_eq!(call("sinf", Float, &[single(1.0)]), None);
}

#[test]
fn the_inverses_of_the_error_function_undo_it() {
    let double = |name, x: f64| f64::from_bits(call(name, Double, &[(Double, x.to_bits())]).expect(name));
    let is_near = |found: f64, wanted: f64| (found - wanted).abs() <= 1e-14 * wanted.abs();
    for x in [1e-300, 1e-9, 0.3, 0.48, -0.9, 1.5] {
        assert!(is_near(double("__nv_erfinv", libm::erf(x)), x), "{x}");
    }
    for x in [-1.0, 0.1, 0.5, 3.0, 9.99, 10.01, 26.0] {
        assert!(is_near(double("__nv_erfcinv", libm::erfc(x)), x), "{x}");
    }
    assert!(is_near(double("__nv_normcdfinv", 0.975), 1.959_963_984_540_054));
    assert!(is_near(double("__nv_erfcx", 12.0), libm::exp(144.0) * libm::erfc(12.0)));
    assert_eq!([double("__nv_erfinv", -1.0), double("__nv_normcdfinv", 1.0)], [f64::NEG_INFINITY, f64::INFINITY]);
    assert!([1.5, -1.5, f64::NAN].iter().all(|&y| double("__nv_erfinv", y).is_nan()));
    assert!([2.5, -0.5].iter().all(|&y| double("__nv_erfcinv", y).is_nan()));
}

#[test]
fn the_next_float_is_of_the_same_type() {
    assert_eq!(float("__nv_nextafterf", &[1.0, 2.0]), 1.0 + f32::EPSILON);
    assert_eq!(float("__nv_nextafterf", &[0.0, -1.0]).to_bits(), 0x8000_0001);
    assert_eq!([0.3, 0.0, -8.0].map(|x| float("__nv_logbf", &[x])), [-2.0, f32::NEG_INFINITY, 3.0]);
}
