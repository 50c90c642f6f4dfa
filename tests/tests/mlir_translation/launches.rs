//! The kernels of `gpu.launch`, against `--gpu-kernel-outlining` and in the simulator.

use super::kernels::Test;
use super::{mlir, parts, run, translated};
use libtest_mimic::Failed;
use warplens_core::request::{Launch, Stage, Views};
use warplens_core::{Options, Request, analyze};
use warplens_tests::reference::Tool;
use warplens_tests::{check, describe, lower, numbers_in, simulate, with_values};

pub const ALL: &[Test] = &[
    ("an outlined kernel runs with the host's sizes", runs),
    ("two launches of one function", two_launches),
    ("a launch into a module of the text", given_module),
    ("a launch has the dynamic shared memory that it asks for", dynamic_shared_memory),
    ("a grid that outgrows guessed buffers is guessed too", large_grid),
    ("captured results of one op keep their numbers", captured_pack),
    ("a run takes the constants that the host passes", constant_arguments),
    ("an outlined kernel is shown as its launch", shown_names),
];

pub fn agrees(opt: &Tool, text: &str) -> Result<(), Failed> {
    // MLIR reads every id, and repeats an op of the host for each use of it.
    let theirs = opt.output(&["--gpu-launch-sink-index-computations", "--gpu-kernel-outlining", "--cse"], text)?;
    assert_eq!(opt.output(&["--cse"], &lower(text, Stage::Outlined, mlir())?)?, theirs);
    translated(text).map(drop)
}

fn runs() -> Result<(), Failed> {
    let texts: Vec<&str> = parts(include_str!("launches.mlir")).map(|(_, text)| text).collect();
    let launch = Launch { args: ["i32[0..8]", "3"].map(Into::into).into(), ..Launch::default() };
    let scaled = simulate(texts[0], Options { run: launch, ..mlir() }).run.into_ready().unwrap();
    assert_eq!((scaled.grid, scaled.block, &scaled.guessed[..]), ([2, 1, 1], [4, 1, 1], &[][..]));
    assert_eq!(numbers_in(&scaled.args[0]), [0, 3, 6, 9, 12, 15, 18, 21]);
    let folded = lower(texts[0], Stage::Llvm, with_values(&["scale_kernel:factor=5"], true))?;
    assert!(folded.contains("mul i32 %x, 5"), "{folded}");
    assert_eq!(run(texts[1], "2", &["i32[0;2]"])?[0], [20.0, 10.0]);

    let clusters = "// warplens: --chip sm_90\nfunc.func @f(%out: memref<6xindex>) {
        %c1 = arith.constant 1 : index\n%c2 = arith.constant 2 : index\n%c6 = arith.constant 6 : index
        gpu.launch clusters(%cx, %cy, %cz) in (%ux = %c2, %uy = %c1, %uz = %c1) blocks(%bx, %by, %bz) in (%gx = %c6, %gy = %c1, %gz = %c1)
            threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
          %first = arith.muli %cx, %ux : index
          memref.store %first, %out[%bx] : memref<6xindex>
          gpu.terminator
        }\nreturn\n}";
    assert_eq!(numbers_in(&simulate(clusters, mlir()).run.into_ready().unwrap().args[0]), [0, 0, 2, 2, 4, 4]);
    Ok(())
}

fn launch(names: &str, body: &str) -> String {
    format!(
        "gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) \
         threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {names} {{ {body}\ngpu.terminator }}"
    )
}

fn two_launches() -> Result<(), Failed> {
    let call = "%low = arith.cmpi ult, %tx, %n : index\nfunc.call @meet(%low) : (i1) -> ()";
    let text = format!(
        "func.func @meet(%low: i1) {{\nscf.if %low {{ gpu.barrier }}\nreturn }}\nfunc.func @f(%n: index) {{\n{0}\n{0}\nreturn }}",
        launch("", call)
    );
    let findings = check(&text).findings();
    assert!(
        matches!(&findings[..], [it] if it.code == "divergence/barrier" && it.location.line == 2),
        "{}",
        describe(&findings)
    );
    let second = lower(&text, Stage::Llvm, Options { module: Some("f_kernel_0".into()), ..mlir() })?;
    assert!(second.contains("@f_kernel_0(") && second.contains("define void @meet("), "{second}");
    let of_host = lower(&text, Stage::Llvm, Options { module: Some("host".into()), ..mlir() }).unwrap_err();
    assert!(of_host.contains("line 5: lower/not-translated: `gpu.launch` has no lowering"), "{of_host}");
    let tensors = "func.func @f(%t: tensor<4xf32>) {\n  %u = arith.addf %t, %t : tensor<4xf32>\n  return\n}";
    let obstacles = lower(tensors, Stage::Llvm, mlir()).unwrap_err();
    assert!(
        obstacles.contains("for a type of its arguments or results") && obstacles.contains("`arith.addf`"),
        "{obstacles}"
    );
    Ok(())
}

fn given_module() -> Result<(), Failed> {
    let text = format!(
        "gpu.module @mine [#nvvm.target<chip = \"sm_86\">] {{ }}\nfunc.func @f(%n: index) {{\n{}\nreturn }}",
        launch("module(@mine) function(@work)", "")
    );
    let ptx = lower(&text, Stage::Ptx, mlir())?;
    assert!(ptx.contains(".target sm_86") && ptx.contains(".entry work("), "{ptx}");
    Ok(())
}

fn dynamic_shared_memory() -> Result<(), Failed> {
    let body = "%bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
        %at = arith.constant 8 : index\n%zero = arith.constant 0 : i8
        memref.store %zero, %bytes[%at] : memref<?xi8, #gpu.address_space<workgroup>>";
    let faults = |clause: &str, shared_bytes| {
        let text = format!(
            "func.func @f(%open: i32) {{\n%n = arith.constant 1 : index
            %eight = arith.constant 8 : i32\n%nine = arith.constant 9 : i32\n{}\nreturn }}",
            launch(clause, body)
        );
        let report = simulate(&text, Options { run: Launch { shared_bytes, ..Launch::default() }, ..mlir() });
        Vec::from_iter(report.findings().into_iter().map(|it| it.code.to_string()))
    };
    assert_eq!(faults("dynamic_shared_memory_size %eight", None), ["run/out-of-bounds"]);
    assert_eq!(faults("", None), ["run/out-of-bounds"]);
    assert_eq!(faults("dynamic_shared_memory_size %nine", None), [""; 0]);
    assert_eq!(faults("dynamic_shared_memory_size %open", None), [""; 0]);
    assert_eq!(faults("dynamic_shared_memory_size %eight", Some(9)), [""; 0]);
    Ok(())
}

fn large_grid() -> Result<(), Failed> {
    let text = "func.func @f(%out: memref<?xindex>) {
        %c1 = arith.constant 1 : index\n%threads = arith.constant 256 : index\n%blocks = arith.constant 65536 : index
        gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
            threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
          %i = gpu.global_id x
          memref.store %i, %out[%i] : memref<?xindex>
          gpu.terminator
        }\nreturn\n}";
    let report = simulate(text, mlir());
    assert_eq!(describe(&report.findings()), "nothing");
    let run = report.run.into_ready().unwrap();
    assert_eq!(run.block, [256, 1, 1]);
    assert_eq!(run.guessed, ["grid", "%out"]);
    Ok(())
}

fn captured_pack() -> Result<(), Failed> {
    let body = "%both = arith.subi %0#1, %0#0 : i32\nmemref.store %both, %out[] : memref<i32>";
    let text = format!(
        "func.func @f(%x: i32, %out: memref<i32>) {{\n%n = arith.constant 1 : index
        %0:2 = arith.mului_extended %x, %x : i32\n{}\nreturn }}",
        launch("", body)
    );
    assert_eq!(simulate(&text, mlir()).run.into_ready().unwrap().guessed, ["%0#1", "%0#0", "%out"]);
    let folded = lower(&text, Stage::Llvm, with_values(&["f_kernel:0#1=7", "f_kernel:0#0=2"], true))?;
    assert!(folded.contains("store i32 5"), "{folded}");
    assert_eq!(describe(&check(&lower(&text, Stage::Outlined, mlir())?).findings()), "nothing");
    Ok(())
}

fn constant_arguments() -> Result<(), Failed> {
    let text = "module attributes {gpu.container_module} {
        gpu.module @m { gpu.func @k(%out: memref<i32>, %n: i32, %scale: f32, %flip: i1, %open: i32) kernel {
          %whole = arith.fptosi %scale : f32 to i32\n%product = arith.muli %n, %whole : i32
          %chosen = arith.select %flip, %product, %open : i32
          memref.store %chosen, %out[] : memref<i32>\ngpu.return\n} }
        func.func @f(%out: memref<i32>, %open: i32) {
          %one = arith.constant 1 : index\n%n = arith.constant -7 : i32
          %scale = arith.constant 3.1 : f32\n%flip = arith.constant true
          gpu.launch_func @m::@k blocks in (%one, %one, %one) threads in (%one, %one, %one)
            args(%out : memref<i32>, %n : i32, %scale : f32, %flip : i1, %open : i32)
          return\n} }";
    let run = |args: &[&str]| {
        let run = Launch { args: args.iter().map(|&it| it.into()).collect(), ..Launch::default() };
        simulate(text, Options { run, ..mlir() }).run.into_ready().unwrap()
    };
    let as_written = run(&[]);
    assert_eq!(numbers_in(&as_written.args[0]), [-21]);
    assert_eq!(as_written.guessed, ["%out", "%open"]);
    assert_eq!(numbers_in(&run(&["", "2"]).args[0]), [6]);
    Ok(())
}

fn shown_names() -> Result<(), Failed> {
    let (plain, named) = (launch("", ""), launch("function(@work)", ""));
    let text = format!(
        "func.func @f(%n: index) {{\n{plain}\nreturn }}\nfunc.func @g(%n: index) {{\n{plain}\n{named}\nreturn }}"
    );
    let views = Views { outline: true, ..Views::default() };
    let report = analyze(&text, &Request { options: mlir(), views, ..Request::default() });
    let kernels =
        report.functions.iter().filter(|it| it.is_kernel).map(|it| format!("{}: {}", it.name, it.shown_name()));
    assert_eq!(
        Vec::from_iter(kernels),
        ["f_kernel: gpu.launch in @f", "g_kernel: gpu.launch in @g, line 6", "work: @work"]
    );
    Ok(())
}
