//! Each integer operation on every pair of a small `Idx`, at run time and on constants.

use crate::program::{END, Program};
use libtest_mimic::Failed;
use warplens_tests::reference::Tool;

type Bitwise = fn(i64, i64) -> i64;
type Reference = Box<dyn Fn(i64, i64) -> i64>;

/// Expressions in `a`, `b` and `m1`, with what they must give.
fn operations(size: i64) -> Vec<(String, Reference)> {
    let signed = move |x: i64| if x <= (size - 1) / 2 { x } else { x - size };
    let wrapped = move |x: i64| x.rem_euclid(size);
    let mut all: Vec<(String, Reference)> = Vec::new();
    let mut add = |text: &str, reference: Reference| all.push((text.into(), reference));
    let (nats, one) = ("(core.idx2nat a, core.idx2nat b)", format!("1_{size}"));
    let divisor = format!("core.extrema.umax (b, {one})");
    add("a + b", Box::new(move |a, b| wrapped(a + b)));
    add("a - b", Box::new(move |a, b| wrapped(a - b)));
    add("a * b", Box::new(move |a, b| wrapped(a * b)));
    add(&format!("a << {one}"), Box::new(move |a, _| wrapped(a * 2)));
    add(&format!("a >> {one}"), Box::new(|a, _| a / 2));
    add("core.minus 0 a", Box::new(move |a, _| wrapped(-a)));
    add(&format!("(core.div.udiv (m1, (a, {divisor})))#1_2"), Box::new(|a, b| a / b.max(1)));
    add(&format!("(core.div.urem (m1, (a, {divisor})))#1_2"), Box::new(|a, b| a % b.max(1)));
    add("core.extrema.umin (a, b)", Box::new(i64::min));
    add("a < b", Box::new(|a, b| (a < b).into()));
    add("a >= b", Box::new(|a, b| (a >= b).into()));
    add("a != b", Box::new(|a, b| (a != b).into()));
    add("core.conv.u 3 a", Box::new(|a, _| a % 3));
    add("core.bitcast Bool a", Box::new(|a, _| a % 2));
    add("core.select (a > b, a, b)", Box::new(i64::max));
    add(&format!("core.nat.sub {nats}"), Box::new(|a, b| (a - b).max(0)));
    add(&format!("core.nat.div {nats}"), Box::new(|a, b| a.checked_div(b).unwrap_or(0)));
    add(&format!("core.nat.rem {nats}"), Box::new(|a, b| a.checked_rem(b).unwrap_or(a)));
    add(&format!("core.ncmp.GlE {nats}"), Box::new(|a, b| (a >= b).into()));
    if size.count_ones() > 1 {
        return all;
    }
    add(&format!("core.shr.a (a, {one})"), Box::new(move |a, _| wrapped(signed(a) >> 1)));
    add("core.conv.s i8 a", Box::new(move |a, _| signed(a).rem_euclid(256)));
    add("core.extrema.smax (a, b)", Box::new(move |a, b| wrapped(signed(a).max(signed(b)))));
    add("core.bit1.neg 0 a", Box::new(move |a, _| wrapped(!a)));
    add("core.icmp.sle (a, b)", Box::new(move |a, b| (signed(a) <= signed(b)).into()));
    add("core.icmp.xYgle (a, b)", Box::new(move |a, b| (signed(a) < 0 && signed(b) >= 0).into()));
    add("core.icmp.xyGLE (a, b)", Box::new(move |a, b| ((signed(a) < 0) == (signed(b) < 0)).into()));
    add("(core.div.sdiv (m1, (core.conv.s i8 a, 2I8)))#1_2", Box::new(move |a, _| (signed(a) / 2).rem_euclid(256)));
    add("(core.div.srem (m1, (core.conv.s i8 a, 2I8)))#1_2", Box::new(move |a, _| (signed(a) % 2).rem_euclid(256)));
    let bitwise: [(&str, Bitwise); 10] = [
        ("and_", |a, b| a & b),
        ("or_", |a, b| a | b),
        ("xor_", |a, b| a ^ b),
        ("nand", |a, b| !(a & b)),
        ("nor", |a, b| !(a | b)),
        ("nxor", |a, b| !(a ^ b)),
        ("iff", |a, b| !a | b),
        ("ciff", |a, b| a | !b),
        ("nsnd", |_, b| !b),
        ("t", |_, _| -1),
    ];
    for (name, reference) in bitwise {
        add(&format!("core.bit2.{name} 0 (a, b)"), Box::new(move |a, b| wrapped(reference(a, b))));
    }
    all
}

pub fn is_right(lli: &Tool, size: u32, is_constant: bool) -> Result<(), Failed> {
    let operations = operations(size.into());
    let pairs: Vec<(u32, u32)> = (0..size).flat_map(|a| (0..size).map(move |b| (a, b))).collect();
    let output = format!("«{size}; «{size}; «{}; I32»»»", operations.len());
    let results: Vec<_> = operations.iter().map(|(text, _)| format!("core.bitcast I32 ({text})")).collect();
    let declarations = format!(
        "lam fill (m1: gpu.GlobalM, out: gpu.GlobalPtr {output}, a b: Idx {size}) =
            mem.store (m1, mem.lea (mem.lea (out, a), b), ({}));",
        results.join(",\n")
    );
    let calls: String = match is_constant {
        true => pairs.iter().map(|(a, b)| format!("let m1 = fill (m1, out, {a}_{size}, {b}_{size});\n")).collect(),
        false => "let m1 = fill (m1, out, group, item);\n".into(),
    };
    let program = Program { groups: size, items: size, output, declarations, body: calls + END };
    let stored = program.run(lli, pairs.len() * operations.len())?;
    assert_eq!(stored.len(), pairs.len() * operations.len());
    for (&(a, b), row) in pairs.iter().zip(stored.chunks(operations.len())) {
        for ((text, reference), &found) in operations.iter().zip(row) {
            assert_eq!(i64::from(found), reference(a.into(), b.into()), "{text} of {a} and {b}");
        }
    }
    Ok(())
}
