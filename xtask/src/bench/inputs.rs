//! Modules of any size, in the shapes that could make a stage slow.

const TRIPLE: &str = "target triple = \"nvptx64-nvidia-cuda\"\n";
/// A device function in the manner of Clang's `-O1` output.
const PHASE: &str = include_str!("phase.ll");
const AFTER_PHASES: &str = r#"
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
declare i32 @llvm.nvvm.shfl.sync.down.i32(i32, i32, i32, i32)
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)

attributes #0 = { convergent mustprogress nounwind "frame-pointer"="all" "target-cpu"="sm_80" }

!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2, i64 0}
!2 = !{!"Simple C++ TBAA"}
"#;

fn repeated(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

/// A kernel that calls enough functions to fill about this many lines.
pub fn kernels(lines: usize) -> String {
    let count = lines.div_ceil(PHASE.lines().count() + 1);
    let phases = repeated(count, |index| PHASE.replace("@phase", &format!("@phase{index}")));
    let calls = repeated(count, |index| format!("  %r{index} = call i32 @phase{index}(ptr %in, ptr %out, i32 %n)\n"));
    let head = "define ptx_kernel void @kernel(ptr %in, ptr %out, i32 %n) convergent {";
    format!("{TRIPLE}{phases}{head}\n{calls}  ret void\n}}\n{AFTER_PHASES}")
}

/// The same with no shuffle and no barrier, so that checking it needs no uniformity analysis.
pub fn kernels_without_waits(lines: usize) -> String {
    kernels(lines)
        .replace(
            "tail call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %total, i32 16, i32 31)",
            "lshr i32 %total, 16",
        )
        .replace("tail call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)", "store i32 %cond, ptr %out")
}

/// It starts in the block `b0` with `%t` and the token `%top`, and ends in `end`.
fn kernel(blocks: &str) -> String {
    format!(
        "{TRIPLE}define ptx_kernel void @kernel(ptr %out, i32 %n) convergent {{
entry:
  %top = call token @llvm.experimental.convergence.entry()
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %b0
{blocks}end:
  ret void
}}
declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.loop()
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
"
    )
}

/// Loops and branches in a row, with five lines to a block.
pub fn long_function(blocks: usize) -> String {
    let pair = |i: usize| {
        format!(
            "b{i}:
  %i{i} = phi i32 [ 0, %{} ], [ %next{i}, %b{i} ]
  %round{i} = call token @llvm.experimental.convergence.loop() [ \"convergencectrl\"(token %top) ]
  %next{i} = add i32 %i{i}, 1
  %more{i} = icmp ult i32 %next{i}, 2
  br i1 %more{i}, label %b{i}, label %e{i}
e{i}:
  store i32 %next{i}, ptr %out
  %leaves{i} = icmp eq i32 %t, {}
  br i1 %leaves{i}, label %end, label %b{}
",
            i.checked_sub(1).map_or("entry".into(), |before| format!("e{before}")),
            i + 31,
            i + 1
        )
    };
    kernel(&(repeated(blocks / 2, pair) + &format!("b{}:\n  br label %end\n", blocks / 2)))
}

/// Each loop goes round once.
pub fn loop_nest(depth: usize) -> String {
    let level = |i: usize| {
        let outer = i.checked_sub(1);
        let (token, exit) = outer.map_or(("top".into(), "end".into()), |it| (format!("round{it}"), format!("e{it}")));
        format!(
            "b{i}:
  %round{i} = call token @llvm.experimental.convergence.loop() [ \"convergencectrl\"(token %{token}) ]
  store i32 {i}, ptr %out
  br label %b{}
e{i}:
  %again{i} = icmp ugt i32 %t, {}
  br i1 %again{i}, label %b{i}, label %{exit}
",
            i + 1,
            i + 64
        )
    };
    kernel(&(repeated(depth, level) + &format!("b{depth}:\n  br label %e{}\n", depth - 1)))
}

pub fn wide_switch(cases: usize) -> String {
    let targets = repeated(cases, |i| format!("    i32 {i}, label %case{i}\n"));
    let blocks = repeated(cases, |i| format!("case{i}:\n  %v{i} = mul i32 %n, {i}\n  br label %join\n"));
    let values = repeated(cases, |i| format!(", [ %v{i}, %case{i} ]"));
    let join = format!("join:\n  %v = phi i32 [ 0, %b0 ]{values}\n  store i32 %v, ptr %out\n  br label %end\n");
    kernel(&format!("b0:\n  switch i32 %t, label %join [\n{targets}  ]\n{blocks}{join}"))
}
