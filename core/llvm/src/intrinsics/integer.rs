//! What the intrinsics on integers compute, at any width. Their names are without `llvm.`.

use crate::ir::BinaryOp;
use warplens_base::integer::{Bits, Integer, IntegerOp};

/// Of those that give one integer.
pub fn integer_result<B: Bits>(name: &str, argument: &dyn Fn(usize) -> Option<Integer<B>>) -> Option<Integer<B>> {
    let first = argument(0)?;
    let count = |count: u32| Integer::new(count.into(), first.width());
    Some(match name {
        "abs" => first.abs(),
        "ctpop" => count(first.count_ones()),
        "ctlz" => count(first.leading_zeros()),
        "cttz" => count(first.trailing_zeros()),
        "bitreverse" => first.reverse_bits(),
        "bswap" => first.swap_bytes(),
        "smin" | "umin" => first.min(argument(1)?, name == "smin"),
        "smax" | "umax" => first.max(argument(1)?, name == "smax"),
        "fshl" => first.funnel_shift_left(&argument(1)?, &argument(2)?),
        "fshr" => first.funnel_shift_right(&argument(1)?, &argument(2)?),
        _ => {
            let (op, is_signed) = operation(name.strip_suffix(".sat")?)?;
            first.saturating(op, &argument(1)?, is_signed)
        }
    })
}

/// Of `umul.with.overflow` and its kin: the wrapped value, and whether it overflowed.
pub fn result_with_overflow<B: Bits>(name: &str, left: &Integer<B>, right: &Integer<B>) -> Option<(Integer<B>, bool)> {
    let (op, is_signed) = operation(name.strip_suffix(".with.overflow")?)?;
    Some((left.binary(op, right).ok()?, left.overflows(op, right, is_signed)))
}

/// Of a word such as `sadd`, with whether it is signed.
fn operation(word: &str) -> Option<(IntegerOp, bool)> {
    let (sign @ ("s" | "u"), opcode) = word.split_at_checked(1)? else { return None };
    let op = BinaryOp::from_keyword(opcode)?.on_integers()?;
    matches!(op, IntegerOp::Add | IntegerOp::Sub | IntegerOp::Mul).then_some((op, sign == "s"))
}
