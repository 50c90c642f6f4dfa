//! The simulator, with all its checks, beside LLVM's interpreter. Both call one function for each thread, and must agree.

use super::timing::side_by_side;
use crate::shell::command;
use crate::tools::llvm;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::Path;

const BLOCKS: u32 = 4;
const THREADS_IN_BLOCK: u32 = 256;
const LAPS: u32 = 2000;

/// Each makes `%next` from the loop's `%x`, and ends in the block `step`.
const WORK: [(&str, &str); 3] = [
    (
        "arithmetic",
        "br label %step
step:
  %a = mul i32 %x, 1664525
  %b = add i32 %a, %i
  %c = lshr i32 %b, 13
  %d = uitofp i32 %c to float
  %e = fmul float %d, 1.5
  %f = fptoui float %e to i32
  %next = xor i32 %b, %f",
    ),
    (
        "memory",
        "br label %step
step:
  %a = and i32 %x, 7
  %b = getelementptr i32, ptr %own, i32 %a
  %c = load i32, ptr %b
  %d = add i32 %c, %x
  store i32 %d, ptr %b
  %e = lshr i32 %d, 3
  %next = add i32 %e, %i",
    ),
    (
        "divergent",
        "%a = mul i32 %x, 1664525
  %b = icmp slt i32 %a, 0
  br i1 %b, label %left, label %right
left:
  %c = lshr i32 %a, 7
  %d = xor i32 %c, %x
  br label %step
right:
  %e = add i32 %a, %i
  br label %step
step:
  %next = phi i32 [ %d, %left ], [ %e, %right ]",
    ),
];

pub fn run(warplens: &Path) -> Result<()> {
    let (lli, folder) = (llvm::bin()?.join("lli"), tempfile::tempdir()?);
    println!("{:12}{:>20}{:>14}{:>10}{:>8}", "work", "lane-instructions", "warplens M/s", "lli M/s", "ratio");
    for (name, work) in WORK {
        let [device, host] = ["device.ll", "host.ll"].map(|file| folder.path().join(file));
        fs::write(&device, function(work) + &kernel())?;
        fs::write(&host, function(work) + &main())?;
        let launch = format!("run --json --kernel kernel --grid {BLOCKS} --block {THREADS_IN_BLOCK} --arg i32[0]");
        let mut commands =
            [command(warplens, &launch.split(' ').collect::<Vec<_>>()), command(&lli, &["-force-interpreter"])];
        commands[0].arg(device);
        commands[1].arg(host);
        let [ours, theirs] = side_by_side(commands)?;
        let answer: serde_json::Value = serde_json::from_str(&ours.printed)?;
        ensure!(answer["args"][0][0] == theirs.printed.trim().parse::<i64>()?, "{name}: the results differ");
        let count = answer["totals"]["lane_steps"].as_f64().context("the run has no totals")?;
        let [our_rate, their_rate] = [ours, theirs].map(|timing| count / timing.seconds / 1e6);
        println!("{name:12}{count:>20}{our_rate:>14.0}{their_rate:>10.1}{:>8.1}", our_rate / their_rate);
    }
    Ok(())
}

/// Each thread has eight words of its own in global memory.
fn function(work: &str) -> String {
    format!(
        "@words = global [{} x [8 x i32]] zeroinitializer
define i32 @work(i32 %id) {{
entry:
  %own = getelementptr [8 x i32], ptr @words, i32 %id
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %step ]
  %x = phi i32 [ %id, %entry ], [ %next, %step ]
  {work}
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, {LAPS}
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}}
",
        BLOCKS * THREADS_IN_BLOCK
    )
}

fn kernel() -> String {
    format!(
        "define ptx_kernel void @kernel(ptr %sum) {{
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %block, {THREADS_IN_BLOCK}
  %id = add i32 %first, %thread
  %result = call i32 @work(i32 %id)
  atomicrmw add ptr %sum, i32 %result monotonic
  ret void
}}"
    )
}

fn main() -> String {
    format!(
        r#"@format = constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
define i32 @main() {{
entry:
  br label %loop
loop:
  %id = phi i32 [ 0, %entry ], [ %next, %loop ]
  %before = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %result = call i32 @work(i32 %id)
  %sum = add i32 %before, %result
  %next = add i32 %id, 1
  %more = icmp ult i32 %next, {}
  br i1 %more, label %loop, label %done
done:
  call i32 (ptr, ...) @printf(ptr @format, i32 %sum)
  ret i32 0
}}"#,
        BLOCKS * THREADS_IN_BLOCK
    )
}
