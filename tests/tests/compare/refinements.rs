//! What the earlier version leaves open is no change, and the same difference is one where it is not left open.

use crate::{Plain, assert_same, codes, compare, kernel};
use warplens_core::report::comparison::Verdict;

pub const ALL: &[Plain] = &[
    ("poison and frozen values may become anything", undefined_values),
    ("undefined or racy behaviour promises nothing", undefined_behaviour),
    ("contraction and fast-math may round otherwise, and no more", floats),
    ("any NaN stands for any other", nans),
    ("atomics may come in another order", atomics),
    ("a dead convergent call may go", dead_calls),
    ("an anchor leaves open who meets", anchors),
    ("a pointer is the same wherever its buffer lies", pointers),
    ("a load that is speculated may race", speculated_load),
];

fn undefined_values() {
    let storing = |code: &str| kernel(&format!("{code}\nstore i32 %v, ptr %slot"));
    let seven = storing("%v = add i32 7, 0");
    assert_same(&storing("%v = shl i32 1, 32"), &seven);
    assert_same(&storing("%v = freeze i32 poison"), &seven);
    let branching = |widened: &str| {
        let test = format!("%c = icmp ugt i32 undef, 3\n%w = {widened}\n%far = icmp eq i32 %w, 128");
        storing(&format!("{test}\nbr i1 %far, label %a, label %b\na:\nbr label %b\nb:\n%v = add i32 %t, 1"))
    };
    assert_same(&branching("zext i1 %c to i32"), &branching("select i1 %c, i32 1, i32 0"));
    // Only the lanes from 32 on overflow.
    let partly = storing("%v = add nsw i32 %t, 2147483616");
    assert_same(&partly, &storing("%low = and i32 %t, 31\n%v = add i32 %low, 2147483616"));
    assert_eq!(codes(&compare(&partly, &seven)), ["changed/result"]);
}

fn undefined_behaviour() {
    for body in ["store i32 %t, ptr %out", "%v = udiv i32 1, %t\nstore i32 %v, ptr %slot"] {
        let comparison = compare(&kernel(body), &kernel("store i32 7, ptr %slot"));
        assert_eq!(
            (comparison.verdict, &*comparison.before_findings[0].code),
            (Verdict::Unconstrained, "run/undefined-before")
        );
    }
}

fn on_floats(code: &str) -> String {
    kernel(&format!("%x = load float, ptr %source\n{code}\nstore float %v, ptr %slot"))
}

fn floats() {
    let apart =
        |flags: &str| on_floats(&format!("%square = fmul {flags} float %x, %x\n%v = fsub {flags} float %square, 2.0"));
    let fused = |addend: &str| on_floats(&format!("%v = call float @llvm.fma.f32(float %x, float %x, float {addend})"));
    assert!(assert_same(&apart("contract"), &fused("-2.0")).tried[0].contains("open rounding"));
    assert_eq!(codes(&compare(&apart(""), &fused("-2.0"))), ["changed/result"]);
    assert_eq!(codes(&compare(&apart("contract"), &fused("-2.0009765625"))), ["changed/result"]);

    // The product is too small for a float, so only the fused form keeps its sign.
    let tiny = "; warplens: run --block 1 --arg f32[1] --arg f32[1e-30]\n%minus = fneg float %x";
    let apart = on_floats(&format!("{tiny}\n%p = fmul contract float %x, %minus\n%v = fadd contract float %p, 0.0"));
    assert_same(
        &apart,
        &on_floats(&format!("{tiny}\n%v = call float @llvm.fma.f32(float %x, float %minus, float 0.0)")),
    );

    let round_trip =
        |flags: &str| on_floats(&format!("%far = fadd {flags} float %x, 4096.0\n%v = fsub {flags} float %far, 4096.0"));
    let kept = on_floats("%v = freeze float %x");
    assert_same(&round_trip("reassoc nsz"), &kept);
    assert_eq!(codes(&compare(&round_trip(""), &kept)), ["changed/result"]);
    assert_same(&format!("; warplens: run --tolerance 0.001\n{}", round_trip("")), &kept);
    assert_same(&on_floats("%v = fdiv arcp float %x, 3.0"), &on_floats("%v = fmul float %x, 0x3FD5555560000000"));

    let times_zero = |flags: &str| on_floats(&format!("%v = fmul {flags} float %x, 0.0"));
    let zero = on_floats("%v = fadd float 0.0, 0.0");
    assert_same(&times_zero("nsz"), &zero);
    assert_eq!(codes(&compare(&times_zero(""), &zero)), ["changed/result"]);
}

fn nans() {
    let made = "%v = fdiv float 0.0, 0.0";
    assert_same(&on_floats(made), &on_floats("%v = bitcast i32 2143289351 to float"));
    let as_bits = format!("; warplens: run --arg i32[0;64]\n{}", on_floats(made));
    assert_same(&as_bits, &on_floats("%v = bitcast i32 2143289351 to float"));
}

fn atomics() {
    let ticket = "%v = atomicrmw add ptr %in, i32 1 monotonic\nstore i32 %v, ptr %slot";
    let odd_first = format!(
        "%odd = trunc i32 %t to i1\nbr i1 %odd, label %a, label %b\na:\n{ticket}\nret void\nb:\n{}",
        ticket.replace("%v", "%w")
    );
    assert!(assert_same(&kernel(ticket), &kernel(&odd_first)).tried[0].contains("order of threads"));
    let comparison = compare(&kernel(ticket), &kernel(&ticket.replace("i32 1", "i32 2")));
    assert_eq!(comparison.changes[0].message, "`@k` leaves 128 in `%in[0]`, where it left 64");
}

fn dead_calls() {
    let dead = "%odd = trunc i32 %t to i1\nbr i1 %odd, label %a, label %b\na:\n%dead = call i32 @llvm.nvvm.activemask()\nbr label %b\nb:";
    let live = "%v = call i32 @llvm.nvvm.activemask()\nstore i32 %v, ptr %slot";
    assert_same(&kernel(&format!("{dead}\n{live}")), &kernel(live));
}

fn anchors() {
    let version = |token: &str, is_sunk: bool| {
        let call = "call i32 @llvm.nvvm.activemask() [ \"convergencectrl\"(token %token) ]";
        let (early, late) = if is_sunk { ("", call) } else { (call, "") };
        let definition = format!("%token = call token @llvm.experimental.convergence.{token}()");
        kernel(&format!(
            "{definition}\n{early}\n%odd = trunc i32 %t to i1\nbr i1 %odd, label %a, label %b\na:\n{late}\nbr label %b\nb:"
        ))
    };
    assert_eq!(compare(&version("anchor", false), &version("anchor", true)).verdict, Verdict::Unconstrained);
    assert_eq!(codes(&compare(&version("entry", false), &version("entry", true))), ["changed/lanes"]);
}

fn pointers() {
    let linking =
        |target: &str| kernel(&format!("%link = getelementptr ptr, ptr %out, i32 %t\nstore ptr {target}, ptr %link"));
    let with_table = format!(
        "@table = internal global i32 0\n{}",
        linking("%source").replace("ret void", "load i32, ptr @table\nret void")
    );
    assert_same(&with_table, &linking("%source"));
    assert_eq!(codes(&compare(&with_table, &linking("%in"))), ["changed/result"]);
}

/// Thread 0 alone writes the word and reads it. In LLVM, a load that races gives `undef`, and is no fault until it is used.
fn speculated_load() {
    let version = |code: &str| {
        let start =
            "%first = icmp eq i32 %t, 0\nbr i1 %first, label %a, label %b\na:\nstore i32 5, ptr addrspace(3) @word";
        format!(
            "@word = internal addrspace(3) global i32 undef\n{}",
            kernel(&format!("{start}\n{code}\nstore i32 %v, ptr %slot"))
        )
    };
    let load = "%x = load i32, ptr addrspace(3) @word";
    let before = version(&format!("{load}\nbr label %b\nb:\n%v = phi i32 [ %x, %a ], [ 5, %entry ]"));
    assert_same(&before, &version(&format!("br label %b\nb:\n{load}\n%v = select i1 %first, i32 %x, i32 5")));
    assert_eq!(
        codes(&compare(&before, &version(&format!("br label %b\nb:\n{load}\n%v = add i32 %x, 0"))))[0],
        "changed/fault"
    );
}
