//! The instructions on integers, bits and predicates, as the PTX ISA describes them.

use super::parse::width;

pub fn low(bits: u64, width: u32) -> u64 {
    bits & (u64::MAX >> (64 - width))
}

/// As the type reads these bits.
pub fn value(bits: u64, ty: &str) -> i128 {
    let gap = 64 - width(ty);
    if ty.starts_with('s') { ((bits << gap) as i64 >> gap).into() } else { (bits << gap >> gap).into() }
}

/// `words` are those between the name and the type.
pub fn compute(name: &str, words: &[&str], ty: &str, sources: [u64; 4], carry: &mut bool) -> Option<u64> {
    let (bits, has) = (width(ty), |word| words.contains(&word));
    let [a, b, c, _] = sources.map(|source| value(source, ty));
    let amount = |source: u64| (source as u32).min(bits);
    let result = match name {
        "add" | "sub" | "addc" | "subc" => {
            let term = b + i128::from(name.ends_with('c') && *carry);
            let is_sum = name.starts_with("add");
            let unsigned = |it: i128| i128::from(low(it as u64, bits));
            let whole =
                if is_sum { unsigned(a) + unsigned(b) + (term - b) } else { unsigned(a) - unsigned(b) - (term - b) };
            *carry = if has("cc") { whole >> bits != 0 } else { *carry };
            whole
        }
        "mul" | "mad" => {
            let product = if has("hi") && !ty.starts_with('s') {
                ((a as u128 * b as u128) >> bits) as i128
            } else {
                a.wrapping_mul(b) >> if has("hi") { bits } else { 0 }
            };
            product.wrapping_add(if name == "mad" { sources[2].into() } else { 0 })
        }
        "div" => a.checked_div(b).unwrap_or(-1),
        "rem" => a.checked_rem(b).unwrap_or(-1),
        "min" => a.min(b).max(if has("relu") { 0 } else { i128::MIN }),
        "max" => a.max(b).max(if has("relu") { 0 } else { i128::MIN }),
        "abs" => a.abs(),
        "neg" => -a,
        "and" => a & b,
        "or" => a | b,
        "xor" => a ^ b,
        "not" => !a,
        "shl" => a << amount(sources[1]),
        "shr" => a >> amount(sources[1]),
        "shf" => {
            let (joined, amount) = (b << 32 | a, if has("wrap") { c as u32 % 32 } else { amount(sources[2]) });
            if has("l") { joined << amount >> 32 } else { joined >> amount }
        }
        "popc" => a.count_ones().into(),
        "clz" => (a.leading_zeros() - (128 - bits)).into(),
        "brev" => ((a as u64).reverse_bits() >> (64 - bits)).into(),
        "bfe" => {
            let gap = 128 - (sources[2] as u8 as u32).clamp(1, 127);
            let field = (a >> (sources[1] as u8).min(127)) << gap;
            if ty.starts_with('s') { field >> gap } else { (field as u128 >> gap) as i128 }
        }
        "bfi" => {
            let mask = ((1 << (sources[3] as u8).min(64)) - 1) << (c as u8).min(63);
            b & !mask | (a << (c as u8).min(63)) & mask
        }
        "prmt" if words.is_empty() => {
            let byte = |digit: i128| {
                let picked = ((b << 32 | a) >> (8 * (digit & 7))) as i8;
                (if digit & 8 == 0 { picked } else { picked >> 7 }) as u8
            };
            u32::from_le_bytes([0, 4, 8, 12].map(|shift| byte(c >> shift))).into()
        }
        "setp" => (match *words.first().filter(|_| words.len() == 1)? {
            "eq" => a == b,
            "ne" => a != b,
            "lt" | "lo" => a < b,
            "le" | "ls" => a <= b,
            "gt" | "hi" => a > b,
            "ge" | "hs" => a >= b,
            _ => return None,
        })
        .into(),
        "exch" => b,
        "cas" => {
            if a == b {
                c
            } else {
                a
            }
        }
        "inc" => {
            if a >= b {
                0
            } else {
                a + 1
            }
        }
        "dec" => {
            if a == 0 || a > b {
                b
            } else {
                a - 1
            }
        }
        _ => return None,
    };
    Some(result as u64)
}
