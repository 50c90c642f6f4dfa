//! Each kind of change is found, with a witness that holds.

use crate::{Plain, ask, assert_same, codes, compare, kernel, line_of, report};
use warplens_core::Options;
use warplens_core::report::Blocked;
use warplens_core::report::comparison::Verdict;
use warplens_core::request::{Before, Stage};
use warplens_tests::{lower, numbers_in, simulate};

pub const ALL: &[Plain] = &[
    ("a result has both values, both stores, and a launch that repeats it", result),
    ("lanes have both masks, and traces that part at the marked steps", lanes),
    ("a copied shuffle is a change only where lanes cannot wait for each other", copied_shuffle),
    ("only a new fault counts", fault),
    ("variables, returned values and printing are results", other_results),
    ("other inputs than the first are tried", other_inputs),
    ("negative integers and the constants that the code tests for are tried", constants),
    ("an output that the later version lacks is never the same", lost_outputs),
    ("a lost barrier is a race, even if the load then finds nothing written", lost_barrier),
    ("all kernels are compared, and one that is gone is told", several_kernels),
    ("a version that cannot be run is never the same", not_run),
    ("PTX gets the same arguments as LLVM IR", two_languages),
    ("folding is compared with the stage before it", folding),
];

fn result() {
    let before = kernel("%v = mul i32 %t, 3\nstore i32 %v, ptr %slot");
    let after = format!("\n\n{}", kernel("%low = and i32 %t, 31\n%v = mul i32 %low, 3\nstore i32 %v, ptr %slot"));
    let comparison = compare(&before, &after);
    let [change] = &comparison.changes[..] else { panic!("{comparison:?}") };
    assert_eq!(change.message, "`@k` leaves 0 in `%out[32]`, where it left 96");
    for (text, side) in [(&before, &change.before), (&after, &change.after)] {
        let step = side.step.as_ref().unwrap();
        assert_eq!((side.place.location.line, step.warp, change.lane), (line_of(text, "store"), 1, Some(0)));
        let run = simulate(text, Options { run: change.launch.clone(), ..Options::default() }).run.take().unwrap();
        assert_eq!((numbers_in(&run.args[0])[32].to_string(), run.guessed.len()), (side.value.clone(), 0));
    }
}

const SPLIT: &str = "%odd = trunc i32 %t to i1\nbr i1 %odd, label %then, label %else";

fn lanes() {
    let mask = "%mask = call i32 @llvm.nvvm.activemask()";
    let before = kernel(&format!("{mask}\n{SPLIT}\nthen:\nbr label %else\nelse:"));
    let after = kernel(&format!("{SPLIT}\nthen:\n{mask}\nbr label %else\nelse:"));
    let comparison = compare(&before, &after);
    let [change] = &comparison.changes[..] else { panic!("{comparison:?}") };
    assert_eq!((&*change.code, change.lane), ("changed/lanes", Some(1)));
    for (text, side, lanes) in [(&before, &change.before, 0xffff_ffff), (&after, &change.after, 0xaaaa_aaaa)] {
        let (marked, trace) = (side.step.as_ref().unwrap(), side.trace.as_ref().unwrap());
        let step = trace.steps[marked.step as usize];
        assert_eq!((marked.lanes, step.active, &side.value), (lanes, lanes, &format!("{lanes:#x}")));
        assert_eq!([trace.sites[step.site as usize].line, side.place.location.line], [line_of(text, mask); 2]);
    }
    let help = report(&before, &after).view_findings[0].help.clone().unwrap();
    assert!(help.contains("no promise of LLVM's"), "{help}");
}

fn copied_shuffle() {
    let shuffle = |name: &str| {
        format!(
            "%{name} = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %t, i32 2, i32 31)\nstore i32 %{name}, ptr %slot"
        )
    };
    let before = kernel(&shuffle("v"));
    let after = kernel(&format!("{SPLIT}\nthen:\n{}\nret void\nelse:\n{}", shuffle("a"), shuffle("b")));
    assert_same(&before, &format!("; warplens: --chip sm_80\n{after}"));
    assert_eq!(
        codes(&compare(&before, &format!("; warplens: --chip sm_60\n{after}"))),
        ["changed/lanes", "changed/fault"]
    );
}

fn fault() {
    let (safe, racy) = (kernel("atomicrmw add ptr %out, i32 0 monotonic"), kernel("store i32 %t, ptr %out"));
    let comparison = compare(&safe, &racy);
    assert_eq!((codes(&comparison)[0], &*comparison.changes[0].after.value), ("changed/fault", "run/race"));
    let hangs = compare(&safe, &kernel("br label %spin\nspin:\nbr label %spin\nnever:"));
    assert_eq!(hangs.changes[0].after.value, "run/endless-loop");
    let poisoned = compare(&kernel("store i32 0, ptr %slot"), &kernel("store i32 poison, ptr %slot"));
    assert_eq!(codes(&poisoned), ["changed/fault", "changed/result"]);
}

fn other_results() {
    let with_flag = |linkage: &str, body: &str| format!("@flag = {linkage} global i32 0\n{}", kernel(body));
    let raise = "store i32 1, ptr @flag";
    assert_eq!(
        compare(&with_flag("", raise), &with_flag("", "")).changes[0].message,
        "`@k` leaves 0 in `@flag[0]`, where it left 1"
    );
    assert_eq!(codes(&compare(&with_flag("", ""), &with_flag("", raise))), ["changed/result"]);
    assert_same(&with_flag("internal", raise), &with_flag("internal", ""));

    let returning = |op: &str| format!("define i32 @f(i32 %x) {{\n%y = {op} i32 %x, 2\nret i32 %y\n}}");
    assert_eq!(
        compare(&returning("mul"), &returning("shl")).changes[0].message,
        "`@f` returns 256, where it returned 128"
    );

    let printing = |word: &str| {
        let call = kernel("call i32 @vprintf(ptr @text, ptr null)");
        format!("@text = private constant [4 x i8] c\"{word}\\0A\\00\"\ndeclare i32 @vprintf(ptr, ptr)\n{call}")
    };
    assert_eq!(
        compare(&printing("hi"), &printing("ho")).changes[0].message,
        r#"`@k` prints "ho", where it printed "hi""#
    );
}

fn other_inputs() {
    let of_input = |op: &str| kernel(&format!("%x = load i32, ptr %source\n%v = {op}\nstore i32 %v, ptr %slot"));
    assert_eq!(codes(&compare(&of_input("ashr i32 %x, 1"), &of_input("lshr i32 %x, 1"))), ["changed/result"]);
    assert_eq!(codes(&compare(&of_input("add i32 %x, 0"), &of_input("add i32 %t, 0"))), ["changed/result"]);
    assert_eq!(codes(&compare(&kernel("store i32 0, ptr %slot"), &kernel(""))), ["changed/result"]);
    let guarded = |condition: &str| {
        kernel(&format!("%go = {condition}\nbr i1 %go, label %then, label %else\nthen:\nstore i32 9, ptr %slot\nbr label %else\nelse:"))
            .replace("ptr %in)", "ptr %in, i32 %n)")
    };
    assert_eq!(codes(&compare(&guarded("icmp ult i32 %t, %n"), &guarded("icmp ule i32 %t, %n"))), ["changed/result"]);

    // What is given stays as it is.
    let given = format!("; warplens: run --block 4 --arg i32[0;4] --arg i32[1,2,3,4]\n{}", of_input("ashr i32 %x, 1"));
    let comparison = assert_same(&given, &of_input("lshr i32 %x, 1"));
    assert!(
        comparison.tried[0].starts_with("`@k`: tried 1 launch on sm_75, with grid 1 and block 4."),
        "{:?}",
        comparison.tried
    );
}

fn constants() {
    let of_inputs = |code: &str| {
        kernel(&format!("%x = load i32, ptr %source\n{code}\nstore i32 %v, ptr %slot"))
            .replace("%in)", "%in, i32 %n, i8 %narrow)")
    };
    let witness = |code: &str, right: &str, wrong: &str| {
        let before = of_inputs(code);
        assert_same(&before, &before);
        compare(&before, &before.replace(right, wrong)).changes.remove(0).launch.args
    };
    assert_eq!(witness("%v = sdiv i32 %n, 3", "sdiv", "udiv")[2], "-7");
    assert_eq!(witness("%c = icmp eq i32 %n, 1000\n%v = select i1 %c, i32 77, i32 %x", "77", "78")[2], "1000");
    let rare =
        "switch i32 %x, label %b [ i32 12345, label %a ]\na:\nbr label %b\nb:\n%v = phi i32 [ 77, %a ], [ %x, %entry ]";
    assert!(witness(rare, "77", "78")[1].starts_with("i32[12345;"));
}

fn lost_outputs() {
    let with_flag = |body: &str| format!("@flag = global i32 0\n{}", kernel(body));
    let (raising, reading) = (with_flag("store i32 1, ptr @flag"), with_flag("%dead = load i32, ptr @flag"));
    let lost = report(&raising, &kernel(""));
    assert_eq!(lost.comparison.ready().unwrap().verdict, Verdict::Unknown);
    assert!(lost.view_findings[0].message.contains("it has no `@flag`"));
    assert_same(&reading, &kernel(""));
    let hidden = raising.replace("= global", "= internal global");
    assert_same(&raising, &hidden);
    assert_eq!(codes(&compare(&raising, &hidden.replace("store i32 1", "store i32 2"))), ["changed/result"]);
    assert_eq!(compare("define i32 @f() {\nret i32 1\n}", "define void @f() {\nret void\n}").verdict, Verdict::Unknown);
}

fn lost_barrier() {
    let barrier = "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)";
    let before = kernel(&format!(
        "%own = getelementptr i32, ptr addrspace(3) @tile, i32 %t
store i32 %t, ptr addrspace(3) %own
{barrier}
%partner = xor i32 %t, 32
%other = getelementptr i32, ptr addrspace(3) @tile, i32 %partner
%v = load i32, ptr addrspace(3) %other
store i32 %v, ptr %slot"
    )) + "@tile = internal addrspace(3) global [64 x i32] undef";
    let comparison = compare(&before, &before.replace(barrier, ""));
    assert!(comparison.changes[0].after.value.ends_with("race"), "{}", comparison.changes[0].message);
    assert!(!comparison.tried[0].contains("not used"), "{:?}", comparison.tried);
}

fn several_kernels() {
    let storing = |name: &str, value: u32| kernel(&format!("store i32 {value}, ptr %slot")).replace("@k", name);
    let before = storing("@a", 1) + &storing("@b", 2);
    let comparison = compare(&before, &(storing("@b", 3) + &storing("@a", 1)));
    assert_eq!(Vec::from_iter(comparison.changes.iter().map(|it| it.launch.kernel.as_deref())), [Some("b")]);
    let report = report(&before, &storing("@a", 1));
    assert_eq!(
        (report.comparison.ready().unwrap().verdict, &*report.view_findings[0].code),
        (Verdict::Unknown, "unchecked/comparison")
    );
    assert_same(&storing("@_Z1aPiS_", 1), &storing("@renamed", 1));
    assert_eq!(assert_same(&storing("@a", 1), &before).tried[1], "`@b`: not run, since only the later version has it.");
}

fn not_run() {
    let (plain, calling) = (kernel(""), kernel("call void @elsewhere()") + "declare void @elsewhere()");
    let broken = kernel("store i32 %missing, ptr %slot");
    assert_eq!(compare(&plain, &calling).verdict, Verdict::Unknown);
    assert_eq!(compare(&plain, &plain.replace("ptr %in)", "ptr %in, i32 %n)")).verdict, Verdict::Unknown);
    assert_eq!(report(&plain, &broken).comparison.blocked(), Some(Blocked::Errors));
    for (before, code) in
        [(calling, "unchecked/comparison"), (broken, "ir/undefined-name"), (String::new(), "run/bad-launch")]
    {
        let comparison = compare(&before, &plain);
        assert_eq!((comparison.verdict, &*comparison.before_findings[0].code), (Verdict::Unknown, code));
    }
}

const SCALE: &str = "target triple = \"nvptx64-nvidia-cuda\"
define ptx_kernel void @scale(ptr %data, float %factor, i1 %negates) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr float, ptr %data, i32 %t
  %x = load float, ptr %at
  %y = fmul float %x, %factor
  %minus = fneg float %y
  %z = select i1 %negates, float %minus, float %y
  store float %z, ptr %at
  ret void
}";

fn two_languages() {
    let ptx = lower(SCALE, Stage::Ptx, Options::default()).unwrap();
    assert_same(&format!("; warplens: run --arg f32[0..64] --arg 3 --arg true\n{SCALE}"), &ptx);
    assert_same(&ptx, SCALE);
    let slipped = ptx.replace("mul.rn.f32", "add.rn.f32");
    let change = compare(SCALE, &slipped).changes.remove(0);
    assert_eq!(
        [change.before.place.location.line, change.after.place.location.line],
        [line_of(SCALE, "store"), line_of(&slipped, "st.")]
    );
}

fn folding() {
    let text = format!("; warplens: --specialize scale:factor=2.5 --block 16\n{SCALE}");
    let comparison = ask(&text, Before::Folding).comparison.take().unwrap();
    assert_eq!((comparison.verdict, comparison.launches[0].block().unwrap().as_str()), (Verdict::Same, "16"));
    assert_eq!(ask(&text.replace("2.5", "much"), Before::Folding).comparison.blocked(), Some(Blocked::BadValue));
    assert_eq!(ask(SCALE, Before::Pass).comparison.blocked(), Some(Blocked::NotApplicable));
}
