//! A case for each operation among threads: in whole warps, and where that is allowed, in parts of them.

use crate::case::{Case, scrambled};

/// Each may use `%mask`, the `i32` `%x` and the `i64` `%wide`, the `i1` `%p`, and a shuffle's `%lane` and `%bounds`.
fn operations() -> Vec<(String, &'static str, &'static str)> {
    let mut all = Vec::new();
    let mut add = |pattern: &str, modes: &str, result, arguments| {
        all.extend(modes.split(' ').map(|mode| (pattern.replace('*', mode), result, arguments)));
    };
    add("shfl.sync.*.i32p", "idx up down bfly", "{i32, i1}", "i32 %mask, i32 %x, i32 %lane, i32 %bounds");
    add("shfl.sync.*.i32", "idx up down bfly", "i32", "i32 %mask, i32 %x, i32 %lane, i32 %bounds");
    add("vote.*.sync", "all any uni", "i1", "i32 %mask, i1 %p");
    add("vote.*.sync", "ballot", "i32", "i32 %mask, i1 %p");
    add("match.any.sync.*", "i32", "i32", "i32 %mask, i32 %x");
    add("match.any.sync.*", "i64", "i32", "i32 %mask, i64 %wide");
    add("match.all.sync.*", "i32p", "{i32, i1}", "i32 %mask, i32 %x");
    add("match.all.sync.*", "i64p", "{i32, i1}", "i32 %mask, i64 %wide");
    add("redux.sync.*", "add min max umin umax and or xor", "i32", "i32 %x, i32 %mask");
    add("elect.*", "sync", "{i32, i1}", "i32 %mask");
    add("barrier.cta.red.*.aligned.all", "and or", "i1", "i32 0, i1 %p");
    add("barrier.cta.red.*.aligned.all", "popc", "i32", "i32 0, i1 %p");
    add("read.ptx.sreg.*", "laneid lanemask.eq lanemask.le lanemask.lt lanemask.ge lanemask.gt", "i32", "");
    all
}

/// A case's name ends in one of these. A lane must be in its own mask.
#[derive(Clone, Copy, PartialEq)]
enum Members {
    All,
    /// The others skip the call.
    Some,
    /// All call it together, but with two masks.
    TwoGroups,
}

pub fn cases() -> impl Iterator<Item = (String, Case)> {
    let ways = [(Members::All, "whole warps"), (Members::Some, "parts of warps"), (Members::TwoGroups, "two groups")];
    operations().into_iter().flat_map(move |(name, result, arguments)| {
        let allowed =
            ways.into_iter().filter(move |&(members, _)| members == Members::All || arguments.contains("%mask"));
        allowed.map(move |(members, words)| {
            let is_shuffle = arguments.contains("%lane");
            let case = Case::new(&body(&name, result, arguments), |thread| input(thread, members, is_shuffle));
            (format!("llvm.nvvm.{name} in {words}"), case)
        })
    })
}

fn input(thread: usize, members: Members, is_shuffle: bool) -> [u64; 3] {
    let (warp, lane) = (thread / 32, thread % 32);
    let (of_warp, own) = (scrambled(5000 + warp), scrambled(thread));
    // A shuffle must not read a lane that is absent, so its parts are halves of the warp, which it stays inside.
    let part = if is_shuffle { 0xffff << (16 * (warp % 2)) } else { of_warp & 0xffff_ffff };
    let mask = match (members, part >> lane & 1 == 1) {
        (Members::All, _) => 0xffff_ffff,
        (_, true) => part,
        (Members::Some, false) => 0,
        (Members::TwoGroups, false) => part ^ 0xffff_ffff,
    };
    // All lanes alike, a few different values, or all different.
    let value = [of_warp, scrambled((own % 3) as usize), own][warp % 3];
    let segment = if members == Members::All { [0, 16, 24, 28, 30][warp % 5] } else { [16, 24, 28][warp % 3] };
    let clamp = [31, 0, (of_warp >> 40) % 32][warp / 5 % 3];
    // `bfly` may read an earlier segment.
    let source = (own >> 40) % if members == Members::All { 64 } else { 16 };
    [mask, value, (segment << 8 | clamp) << 32 | source]
}

fn body(name: &str, result: &str, arguments: &str) -> String {
    let packed = match result {
        "{i32, i1}" => {
            "%first = extractvalue {i32, i1} %value, 0\n%second = extractvalue {i32, i1} %value, 1\n\
             %low = zext i32 %first to i64\n%high = select i1 %second, i64 4294967296, i64 0\n%word = or i64 %low, %high"
                .into()
        }
        _ => format!("%word = zext {result} %value to i64"),
    };
    format!(
        "%mask = trunc i64 %in0 to i32\n%wide = add i64 %in1, 0\n%x = trunc i64 %in1 to i32\n%p = trunc i64 %in1 to i1\n\
         %lane = trunc i64 %in2 to i32\n%upper = lshr i64 %in2, 32\n%bounds = trunc i64 %upper to i32\n\
         %skips = icmp eq i32 %mask, 0\nbr i1 %skips, label %skip, label %call\n\
         call:\n%value = call {result} @llvm.nvvm.{name}({arguments})\n{packed}\nbr label %done\n\
         skip:\nbr label %done\ndone:\n%result = phi i64 [%word, %call], [-1, %skip]\n"
    )
}
