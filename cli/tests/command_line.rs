//! The command line as programs and people use it.

use serde_json::{Value, json};
use std::fs::File;
use std::process::Command;

const KERNEL: &str = "\
define i32 @count(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ] ; a comment
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}
";

struct Outcome {
    status: i32,
    out: String,
    errors: String,
}

impl Outcome {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

/// The input is both `k.ll` and standard input.
fn warplens(arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("k.ll");
    std::fs::write(&file, input).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_warplens"));
    let output =
        command.args(arguments.split(' ')).current_dir(&folder).stdin(File::open(file).unwrap()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: output.status.code().unwrap(), out: text(output.stdout), errors: text(output.stderr) }
}

#[test]
fn a_clean_file_exits_with_0() {
    let outcome = warplens("check k.ll", KERNEL);
    assert_eq!((outcome.status, &*outcome.out, &*outcome.errors), (0, "", "0 errors and 0 warnings in 1 file\n"));
}

#[test]
fn compare_gives_its_verdict_and_the_place_in_each_file() {
    let folder = tempfile::tempdir().unwrap();
    let earlier = folder.path().join("earlier.ll");
    std::fs::write(&earlier, format!("\n{KERNEL}")).unwrap();
    let compare = |flags: &str, later: &str| warplens(&format!("compare {} k.ll{flags}", earlier.display()), later);
    let same = compare("", &KERNEL.replace("%i, 1", "1, %i"));
    assert!(same.status == 0 && same.out.starts_with("same") && same.out.contains("`@count`: tried "), "{}", same.out);

    let slipped = KERNEL.replace("slt", "sle");
    let changed = compare(" --arg 5", &slipped);
    let places = ["returns 6, where it returned 5", "k.ll:10:3", "earlier.ll:11:3"];
    assert!(changed.status == 1 && places.iter().all(|it| changed.errors.contains(it)), "{}", changed.errors);
    let json = compare(" --arg 5 --json", &slipped).json();
    assert_eq!([&json["verdict"], &json["diagnostics"][0]["code"]], ["changed", "changed/result"]);
    assert_eq!(json["changes"][0]["before"]["place"]["line"], 11);

    assert_eq!(compare("", &KERNEL.replace("i32 %n)", "i32 %n, ptr %p)")).status, 1);
    assert_eq!(warplens("compare k.ll --fold --specialize count:n=3", KERNEL).status, 0);
    assert_eq!(warplens("compare k.ll", KERNEL).status, 2);
}

#[test]
fn a_very_long_line_is_not_quoted() {
    let outcome = warplens("check k.ll", format!("{}@a = global ptr @b", " ".repeat(5000)));
    assert!(outcome.errors.contains("--> k.ll:1:5017") && !outcome.errors.contains("global ptr"), "{}", outcome.errors);
}

#[test]
fn an_error_is_rendered_with_its_code_places_and_help() {
    let outcome = warplens("check k.ll", KERNEL.replace("add i32 %i, 1", "add i32 %i, %more"));
    assert_eq!((outcome.status, &*outcome.out), (1, ""));
    let expected = "\
error[ir/type-mismatch]: `%more` has type `i1`, but is used as `i32`
 --> k.ll:6:23
  |
6 |   %next = add i32 %i, %more
  |                       ^^^^^ used as `i32`
7 |   %more = icmp slt i32 %next, %n
  |   ----- defined as `i1`
  |
  = help: Change one of the types, or convert with `zext i1 %more to i32`.
";
    assert!(outcome.errors.starts_with(expected), "{}", outcome.errors);
}

#[test]
fn json_has_the_promised_fields_with_columns_in_characters() {
    let outcome = warplens("check - --json", "@\"é😀\" = global i8 null");
    let finding = &outcome.json()["diagnostics"][0];
    let fields = ["severity", "code", "file", "line", "column"].map(|field| finding[field].clone());
    assert_eq!(json!(fields), json!(["error", "ir/invalid-constant", "<stdin>", 1, 19]));
    assert_eq!((outcome.status, &*outcome.errors), (1, ""));
}

#[test]
fn dumps_that_are_all_cut_off_do_not_pass() {
    let outcome = warplens("check -", "; *** IR Dump After Sink on f ***\ndefine void @f() {\n");
    assert_eq!(outcome.status, 1);
    assert!(outcome.errors.contains("no pass is blamed"), "{}", outcome.errors);
}

#[test]
fn deny_turns_a_warning_into_an_error() {
    let text = "define void @f() {\n  call void @f(i32 1)\n  ret void\n}";
    let statuses = ["check k.ll", "check k.ll --deny ir/call-mismatch", "check k.ll --deny ir/"]
        .map(|line| warplens(line, text).status);
    assert_eq!(statuses, [0, 1, 1]);
}

#[test]
fn check_judges_divergence_for_the_given_block() {
    let text = "define ptx_kernel void @k() {
      %row = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
      %first = icmp eq i32 %row, 0
      br i1 %first, label %some, label %all
    some:
      %v = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 1, i32 1, i32 31)
      br label %all
    all:
      ret void
    }
    define ptx_kernel void @other() {
      ret void
    }";
    let warns = |options: &str| warplens(&format!("check k.ll{options}"), text).errors.contains("divergence/warp-op");
    assert_eq!(["", " --block 32,4", " --block 16,4"].map(warns), [false, false, true]);
    assert_eq!([" --block 16,4 --kernel k", " --block 16,4 --kernel other"].map(warns), [true, false]);
    assert_eq!(warplens("check k.ll --block 64,64", text).status, 1);
}

#[test]
fn wrong_usage_and_unreadable_files_exit_with_2() {
    let wrong = [
        "check missing.ll k.ll",
        "check k.ll --chip sm_91",
        "check k.ll --ptx 8",
        "check k.ll --deny nothing",
        "lower k.ll --to llvm --specialize count",
        "graph k.ll --format svg --function other",
        "explain ir/nothing",
    ];
    for line in wrong {
        let outcome = warplens(line, KERNEL);
        assert_eq!((outcome.status, outcome.errors.starts_with("error")), (2, true), "{line}");
    }
}

#[test]
fn chip_errors_stop_only_check_and_the_flag_overrides_the_file() {
    let text = "; warplens: --chip sm_80\ndefine void @f() {\n  call void @llvm.nvvm.wgmma.fence.sync.aligned()\n  ret void\n}";
    let lines = ["check k.ll", "check k.ll --chip sm_90a", "lower k.ll --to llvm", "graph k.ll --format dot"];
    assert_eq!(lines.map(|line| warplens(line, text).status), [1, 0, 0, 0]);
}

#[test]
fn chip_none_sets_the_files_own_chip_aside() {
    let text =
        "define void @f() \"target-cpu\"=\"sm_80\" {\n  call void @llvm.nvvm.griddepcontrol.wait()\n  ret void\n}";
    assert_eq!(["check k.ll", "check k.ll --chip none"].map(|line| warplens(line, text).status), [1, 0]);
}

#[test]
fn lower_prints_the_ir_with_the_value_in_place() {
    let outcome = warplens("lower k.ll --to llvm --specialize count:n=0x10", KERNEL);
    assert!(outcome.out.contains("icmp slt i32 %next, 16\n") && !outcome.out.contains("comment"), "{}", outcome.out);
    let refused = warplens("lower k.ll --to llvm --specialize count:0=1.5", KERNEL);
    assert_eq!((refused.status, &*refused.out, refused.errors.contains("specialize/bad-value")), (1, "", true));
}

#[test]
fn folding_prints_a_trace_and_counts_and_changes_the_graph() {
    let outcome = warplens("lower k.ll --to llvm --specialize count:0=3 --fold", KERNEL);
    assert_eq!(outcome.out, "define i32 @count(i32 %n) {\nentry:\n  ret i32 3\n}\n");
    let trace = "specialized @count: argument 0, %n = i32 3\ninstructions 6 -> 1, branches 1 -> 0, blocks 3 -> 1\n";
    assert_eq!(outcome.errors, trace);
    let cycles = |stage: &str| {
        let graph = warplens(&format!("graph k.ll --format json --specialize count:0=3 --fold{stage}"), KERNEL).json();
        graph["functions"][0]["cycles"].as_array().unwrap().len()
    };
    assert_eq!([cycles(""), cycles(" --of input")], [0, 1]);
}

#[test]
fn utf_16_and_stray_bytes_are_read() {
    let utf_16: Vec<u8> = format!("\u{feff}{KERNEL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(warplens("lower k.ll --to input", utf_16).out, warplens("lower k.ll --to input", KERNEL).out);
    assert_eq!(
        warplens("lower k.ll --to input", b"@s = global [1 x i8] c\"\xe9\"").out,
        "@s = global [1 x i8] c\"\\E9\"\n"
    );
}

#[test]
fn a_carriage_return_ends_a_line_and_a_comment() {
    for (text, line) in [("; note\r@g = global i8 null\r", 2), ("; note\r@g = global i8 null\n", 1)] {
        assert_eq!(warplens("check k.ll --json", text).json()["diagnostics"][0]["line"], line);
    }
}

fn calling(intrinsics: &[&str]) -> String {
    let calls: String = intrinsics.iter().map(|call| format!("  call {call}\n")).collect();
    format!("; warplens: --chip sm_52\ndefine void @f() {{\n{calls}  ret void\n}}")
}

const REDUX: &str = "i32 @llvm.nvvm.redux.sync.add(i32 1, i32 -1)";
const WGMMA: &str = "void @llvm.nvvm.wgmma.fence.sync.aligned()";

#[test]
fn chips_lists_each_bound_operation_once_with_the_lowest_chip() {
    let text = calling(&[REDUX, "i32 @llvm.nvvm.read.ptx.sreg.tid.x()", REDUX, WGMMA]);
    let matrix = warplens("chips k.ll --json", &text).json();
    let rows =
        matrix["operations"].as_array().unwrap().iter().map(|row| json!([row["lines"], row["support"]["summary"]]));
    assert_eq!(rows.collect::<Value>(), json!([[[3, 5], "sm_80 and newer"], [[6], "only sm_90a"]]));
    assert_eq!(json!([matrix["lowest_chip"], matrix["lowest_ptx"]]), json!(["sm_90a", "8.0"]));

    let outcome = warplens("chips k.ll", &text);
    let row = |chip| {
        outcome
            .out
            .lines()
            .map(|line| line.split_whitespace().collect::<Vec<_>>())
            .find(|row| row.first() == Some(&chip))
    };
    assert_eq!(
        [row("sm_80").unwrap(), row("sm_90a").unwrap()],
        [["sm_80", "7.0+", "-", "-"], ["sm_90a", "8.0+", "8.0+", "8.0+"]]
    );
    assert_eq!(outcome.status, 0);
}

#[test]
fn chips_shows_what_each_kernel_takes() {
    let text = "@tile = internal addrspace(3) global [65536 x i8] undef\n\
                define ptx_kernel void @_Z4fillc(i8 %x) {\n  store i8 %x, ptr addrspace(3) @tile\n  ret void\n}\n";
    let matrix = warplens("chips k.ll --json", text).json();
    let shared = &matrix["resources"][0];
    assert_eq!(shared["resource"], "shared");
    assert_eq!(
        shared["uses"],
        json!([{"kernel": "_Z4fillc", "source_name": "fill", "line": 2, "used": 65536, "only_on": []}])
    );
    assert_eq!(shared["limits"][0], json!({"chip": "sm_20", "most": 49152}));
    assert_eq!(matrix["lowest_chip"], "sm_90a");
    let out = warplens("chips k.ll", text).out;
    assert!(
        out.contains("65536  sm_20 to sm_90, ") && out.contains("The limit is 101376 on sm_120a and sm_121a."),
        "{out}"
    );
}

#[test]
fn chips_follows_reflection_for_each_chip() {
    let text = r#"@arch = private constant [12 x i8] c"__CUDA_ARCH\00"
        @tile = internal addrspace(3) global [100 x i32] undef
        declare i32 @__nvvm_reflect(ptr)
        define ptx_kernel void @k() {
          %chip = call i32 @__nvvm_reflect(ptr @arch)
          %is.new = icmp uge i32 %chip, 1210
          br i1 %is.new, label %new, label %old
        new:
          %sum = call i32 @llvm.nvvm.redux.sync.add(i32 1, i32 -1)
          store i32 %sum, ptr addrspace(3) @tile
          ret void
        old:
          ret void
        }"#;
    let matrix = warplens("chips k.ll --json", text).json();
    assert_eq!(matrix["lowest_chip"], "sm_20");
    let text = text.replace("1210", "700");
    let row = &warplens("chips k.ll --json", &text).json()["operations"][0];
    assert_eq!(row["name"], "llvm.nvvm.redux.sync.add, if reached");
    assert_eq!(matrix["resources"][0]["uses"][0]["only_on"], json!(["sm_121", "sm_121f", "sm_121a"]));
}

#[test]
fn chips_never_passes_over_what_it_cannot_judge() {
    let out = |calls: &[&str]| warplens("chips k.ll", calling(calls)).out;
    assert!(out(&[WGMMA, "void @llvm.nvvm.tcgen05.wait.ld()"]).ends_with("No chip takes the whole file.\n"));
    assert!(
        out(&[REDUX, "void asm \"frobnicate;\", \"\"()"])
            .ends_with("leaving out 1 operation that could not be judged.\n")
    );
    for text in [calling(&["i32 @llvm.amdgcn.workitem.id.x()"]), calling(&["void @missing("])] {
        let outcome = warplens("chips k.ll", text);
        assert_eq!((outcome.status, &*outcome.out, outcome.errors.is_empty()), (1, "", false));
    }
}

#[test]
fn graph_gives_cycles_and_drawings() {
    let cycle = &warplens("graph k.ll --format json", KERNEL).json()["functions"][0]["cycles"][0];
    assert_eq!(json!([cycle["header"], cycle["blocks"], cycle["reducible"]]), json!(["loop", ["loop"], true]));
    assert!(warplens("graph k.ll --format svg --function count", KERNEL).out.starts_with("<svg"));
    assert!(warplens("graph k.ll --format dot", KERNEL).out.starts_with("digraph"));
}

#[test]
fn explain_gives_one_page_or_a_list() {
    assert!(warplens("explain ir/phi", "").out.contains("## Fails"));
    assert_eq!(warplens("explain limit/", "").out.lines().count(), 3);
    assert!(warplens("explain two-hearts", "").errors.contains("`convergence/two-hearts`"));
}

const HOST_DATA: &str = "\
func.func @run(%host: !llvm.ptr, %c: i1) {
  scf.if %c {
    %device = acc.use_device varPtr(%host : !llvm.ptr) varType(f32) -> !llvm.ptr
    acc.host_data dataOperands(%device : !llvm.ptr) {
      acc.terminator
    }
  }
  return
}
";

#[test]
fn each_stage_of_mlir_lowers_one_more_dialect() {
    for (lowered, stage) in ["input", "control-flow", "host-data", "llvm-dialect"].into_iter().enumerate() {
        let outcome = warplens(&format!("lower - --to {stage}"), HOST_DATA);
        let left = ["scf.if", "acc.host_data", "func.func"].map(|op| outcome.out.contains(op));
        assert_eq!((outcome.status, left), (0, [0, 1, 2].map(|position| position >= lowered)), "{stage}");
    }
}

#[test]
fn the_look_up_has_the_chosen_name_and_the_name_of_the_file() {
    let out = warplens("lower k.ll --language mlir --to host-data --acc-lookup find", HOST_DATA).out;
    assert!(out.contains("llvm.call @find(") && out.contains(";k.ll;run;3;15;;"), "{out}");
}

#[test]
fn a_stage_of_another_language_is_wrong_usage() {
    let of_mlir = warplens("lower - --to kernels", HOST_DATA);
    assert_eq!((of_mlir.status, &*of_mlir.out), (2, ""));
    assert!(
        of_mlir.errors.contains("is MLIR, which has no stage `kernels`: its stages are input, outlined, control-flow")
    );
    for command in ["lower k.ll --to llvm-dialect", "graph k.ll --format dot --of host-data"] {
        let of_llvm = warplens(command, KERNEL);
        assert_eq!((of_llvm.status, &*of_llvm.out), (2, ""));
        assert!(of_llvm.errors.contains("its stages are input, llvm"));
    }
}

#[test]
fn what_cannot_be_lowered_fails_only_the_lowering() {
    let clash = format!("llvm.func @__tgt_acc_get_deviceptr()\n{HOST_DATA}");
    let status = |command| warplens(command, &clash).status;
    assert_eq!(["check -", "lower - --to input", "lower - --to host-data"].map(status), [0, 0, 1]);
}

#[test]
fn mlir_is_drawn_after_lowering_too() {
    let graph = warplens("graph - --format json --of host-data", HOST_DATA).json();
    assert_eq!(graph["functions"][0]["blocks"].as_array().unwrap().len(), 5);
}

#[test]
fn mlir_is_specialized_once_it_is_llvm_ir() {
    let outcome = warplens("lower - --to llvm --specialize run:c=false --fold", HOST_DATA);
    assert_eq!(outcome.status, 0);
    assert!(outcome.errors.contains("specialized @run") && !outcome.out.contains("call ptr @__tgt"), "{}", outcome.out);
}

const DUMPS: &str = include_str!("../../static/examples/broken-by-a-pass.ll");

#[test]
fn check_names_the_first_broken_pass() {
    assert!(warplens("check k.ll", DUMPS).errors.contains("k.ll:94: first broken pass: UnifyLoopExitsPass on @poll\n"));
    let answer = warplens("check k.ll --json", DUMPS);
    assert_eq!((answer.status, &answer.json()["dumps"][0]["first_broken"]["name"]), (1, &json!("UnifyLoopExitsPass")));
    assert_eq!(warplens("check k.ll --json", KERNEL).json().get("dumps"), None);
}

#[test]
fn passes_are_listed_and_diffed() {
    let count = |arguments| warplens(arguments, DUMPS).out.lines().count();
    assert_eq!((count("passes -"), count("passes - --all")), (3, 5));
    assert_eq!(warplens("passes - --json", DUMPS).json()["passes"][2]["effect"], "unchanged");
    assert!(warplens("passes - --diff 94", DUMPS).out.contains("\n+loop.exit.guard:"));
    assert_eq!((warplens("passes -", KERNEL).status, warplens("lower - --to llvm", DUMPS).status), (2, 2));
}

#[test]
fn inferring_tokens_prints_the_whole_text() {
    assert_eq!(warplens("infer-tokens -", KERNEL).out, KERNEL);
    let with_barrier = KERNEL.replace("  %next = add", "  call void @llvm.nvvm.bar.warp.sync(i32 -1)\n  %next = add");
    let edited = warplens("infer-tokens - --function @count", &with_barrier);
    assert!(edited.status == 0 && edited.out.contains("; a comment\n  %token.loop = call token"), "{}", edited.out);
    let broken = with_barrier.replace("ret i32", "ret i8");
    let refused = warplens("infer-tokens -", &broken);
    assert!(refused.status == 1 && refused.out == broken && refused.errors.contains("`@count` gets no tokens"));
    assert_eq!(warplens("infer-tokens - --function other", KERNEL).status, 2);
}

const DIVIDE: &str = "\
define ptx_kernel void @divide(ptr %values, i32 %by) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr i32, ptr %values, i32 %tid
  %value = load i32, ptr %own
  %part = sdiv i32 %value, %by
  store i32 %part, ptr %own
  ret void
}
";

#[test]
fn run_gives_the_arguments_as_they_are_afterwards() {
    let outcome = warplens("run k.ll --block 3 --arg i32[4,6,8] --arg -2 --json", DIVIDE);
    assert_eq!((outcome.status, &outcome.json()["args"]), (0, &json!([[-2, -3, -4], -2])));
    let summary = "@divide on sm_75, grid 1, block 3: finished\n  %values = i32[0..3] -> [0, 0, 1]\n  %by = 2\n\
        Looked for bad accesses, undefined values, unfinished copies, races in global and shared memory, \
        misused barriers and masks, hangs. Guessed: grid, %values.\n\
        6 steps, 9% of lanes active, 0 of 0 branches divergent\n";
    assert_eq!(warplens("run k.ll --block 3 --arg  --arg 2", DIVIDE).out, summary);
}

#[test]
fn buffers_go_to_files_and_come_from_them() {
    let folder = tempfile::tempdir().unwrap();
    let [halves, quarters] = ["halves.npy", "quarters.npy"].map(|name| folder.path().join(name).display().to_string());
    let run = |arguments: String| warplens(&format!("run k.ll --block 3 {arguments}"), DIVIDE);
    assert_eq!(run(format!("--arg i32[4,8,12] --arg 2 --save values={halves}")).status, 0);
    assert_eq!(run(format!("--arg @{halves} --arg 2 --save 0={quarters} --expect 0=i32[1,2,3]")).status, 0);
    assert_eq!(run(format!("--arg i32[4,8,12] --arg 4 --expect values=@{quarters}")).status, 0);
    let wrong = run(format!("--arg i32[4,8,16] --arg 4 --expect values=@{quarters}"));
    assert!(wrong.status == 1 && wrong.errors.contains("`%values[2]` is 4 where 3 is expected"), "{}", wrong.errors);

    let before = std::fs::read(&halves).unwrap();
    assert_eq!(run(format!("--arg i32[4,8,12] --arg 0 --save 0={halves}")).status, 1);
    assert_eq!(std::fs::read(&halves).unwrap(), before);
    assert!(run("--arg @k.ll".into()).errors.contains("cannot read k.ll: it is no `.npy` file"));
    let prying = warplens("run k.ll", format!("; warplens: run --arg @{halves}\n{DIVIDE}"));
    assert!(prying.status == 2 && prying.errors.contains("outside its folder"), "{}", prying.errors);
}

#[test]
fn a_fault_of_a_run_exits_with_1() {
    let outcome = warplens("run k.ll --block 4 --arg i32[4,6,8] --json", DIVIDE);
    let answer = outcome.json();
    assert_eq!((outcome.status, &answer["ending"]), (1, &json!("faulted")));
    assert_eq!(answer["diagnostics"][0]["message"], "thread 3 read past the end of `%values`, which has 12 bytes");
}
