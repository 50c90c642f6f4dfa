//! Kernels, and what each must store.

use crate::program::{END, Program, TOKENS};

fn storing(value: &str) -> String {
    format!("let m1 = mem.store (m1, mem.lea (out, item), {value});\n{END}")
}

pub fn all() -> Vec<(&'static str, Program, Vec<u32>)> {
    let wide = "let n = core.conv.u i32 item;\n";
    let kernel = |items, declarations: &str, body: &str| Program::new(items, declarations, &format!("{wide}{body}"));
    let reversal = |place: &str| {
        format!(
            "{place}
            let m3 = mem.store (m3, mem.lea (tile, item), n * n);
            let (m1, m3) = gpu.sync_work_items (m1, m3);
            let (m3, other) = mem.load (m3, mem.lea (tile, 3_4 - item));
            {}",
            storing("other")
        )
    };
    vec![
        ("a narrow index is unsigned", kernel(4, "", &storing("n + 10I32")), vec![10, 11, 12, 13]),
        (
            "an index wraps at its size",
            kernel(6, "", &format!("let m1 = mem.store (m1, mem.lea (out, item + 4_6), n);\n{END}")),
            vec![2, 3, 4, 5, 0, 1],
        ),
        ("static shared memory", kernel(4, "", &reversal("ret (m3, tile) = mem.slot («4; I32», 3) $ m3;")), vec![9, 4, 1, 0]),
        ("dynamic shared memory", kernel(4, "", &reversal("let tile = dynamic;")), vec![9, 4, 1, 0]),
        (
            "a loop with a nested body",
            kernel(
                5,
                "",
                &format!(
                    "head (0I32, 0I32) where
                        con head (i sum: I32) = (done, again)#(i < n) () where
                            con again () = head (i + 1I32, sum + i);
                            con done () = {};
                        end;
                    end",
                    storing("sum")
                ),
            ),
            vec![0, 0, 1, 3, 6],
        ),
        (
            "a loop that stores",
            kernel(
                3,
                "",
                &format!(
                    "count (m1, 0I32) where
                        con count (m1: gpu.GlobalM, i: I32) =
                            let (m1, old) = mem.load (m1, mem.lea (out, item));
                            let m1 = mem.store (m1, mem.lea (out, item), old + 2I32);
                            (cn () = {END}, cn () = count (m1, i + 1I32))#(i < n) ();
                    end"
                ),
            ),
            vec![2, 4, 6],
        ),
        (
            "a `fun` with a loop, called twice",
            kernel(
                4,
                "fun power (base exponent product: I32): I32 =
                    (cn () = return product, cn () = power ((base, exponent - 1I32, product * base), return))#(exponent > 0I32) ();",
                &format!("ret a = power $ (2I32, n, 1I32); ret b = power $ (3I32, n, a);\n{}", storing("b")),
            ),
            vec![1, 6, 36, 216],
        ),
        (
            "a choice among three continuations",
            kernel(
                3,
                "",
                &format!(
                    "(one, two, one)#item n where con one (x: I32) = put (x + 10I32); con two (x: I32) = put (x + 20I32);
                     con put (x: I32) = {}; end",
                    storing("x")
                ),
            ),
            vec![10, 21, 12],
        ),
        (
            "a choice of a `lam` runs only that one",
            kernel(
                4,
                "",
                &format!(
                    "let (m1, bonus) = (skip, put)#(item > 1_4) m1 where
                        lam skip (m1: gpu.GlobalM) = (m1, 1I32);
                        lam put (m1: gpu.GlobalM) = (mem.store (m1, mem.lea (out, item), 50I32), n);
                    end;
                    let (m1, old) = mem.load (m1, mem.lea (out, item));
                    {}",
                    storing("old + bonus")
                ),
            ),
            vec![1, 1, 52, 53],
        ),
        (
            "a choice among tuples",
            kernel(3, "", &format!("let (a, b) = ((1I32, n), (5I32, 6I32), (7I32, n))#item;\n{}", storing("a * 10I32 + b"))),
            vec![10, 56, 72],
        ),
        (
            "modules, aliases, currying and implicit parameters",
            kernel(
                2,
                "mod util { let step = 3I32 + 4I32; lam scale {s: Nat} (k: Idx s) (x: Idx s) = k * x; }
                 use core.wrap as w; use util;",
                &storing("w.add core.mode.nuw (util.scale step n, step)"),
            ),
            vec![7, 14],
        ),
        (
            "a tuple in local and in allocated memory",
            kernel(
                2,
                "let Row = [I8, I64, I32];",
                &format!(
                    "ret (m5, near) = mem.slot (Row, gpu.addr_space_local) $ m5;
                    let m5 = mem.store (m5, near, (1I8, 2I64, n + 3I32));
                    let (m5, row) = mem.load (m5, near);
                    let (m1, far) = mem.alloc (Row, 1) m1;
                    let m1 = mem.store (m1, far, row);
                    let (m1, last) = mem.load (m1, mem.lea (far, 2_3));
                    let m1 = mem.free (m1, far);
                    {}",
                    storing("last")
                ),
            ),
            vec![3, 4],
        ),
        (
            "a branch to `return`",
            kernel(4, "", &format!("(return, put)#(item == 2_4) (m1, m3, m4, m5) where lam put ({TOKENS}) = {}; end", storing("9I32"))),
            vec![0, 0, 9, 0],
        ),
    ]
}
