//! What the editor's help says of a place. In each text `‸` is the cursor.

use warplens_core::editor_help;
use warplens_core::help::{Card, Guide, Kind};
use warplens_core::request::Language::{self, Llvm, Mim, Mir, Mlir, Ptx};
use warplens_tests::cases;

fn guide(language: Language, marked: &str) -> (Guide, u32) {
    (Guide::new(marked.replace('‸', ""), editor_help(language).unwrap()), marked.find('‸').unwrap() as u32)
}

fn card(language: Language, marked: &str) -> Card {
    let (guide, offset) = guide(language, marked);
    guide.describe(offset).unwrap_or_else(|| panic!("nothing is known in {marked}"))
}

fn proposals(language: Language, marked: &str) -> Vec<String> {
    let (guide, offset) = guide(language, marked);
    guide.complete(offset).into_iter().flat_map(|found| found.proposals).map(|proposal| proposal.text).collect()
}

/// `⁼` stands before the definition and `°` before each use. All of them must find the same.
#[track_caller]
fn assert_links(language: Language, marked: &str) {
    let (mut text, mut places, mut definition) = (String::new(), Vec::new(), None);
    for letter in marked.chars() {
        match letter {
            '⁼' | '°' => places.push(text.len() as u32),
            _ => text.push(letter),
        }
        definition = definition.or((letter == '⁼').then_some(text.len() as u32));
    }
    let guide = Guide::new(text, editor_help(language).unwrap());
    for &place in &places {
        let card = guide.describe(place).unwrap_or_else(|| panic!("nothing is known at {place}"));
        assert_eq!(card.mentions.iter().map(|each| each.bytes.start).collect::<Vec<_>>(), places, "from {place}");
        assert!(definition.is_none() || card.definition.map(|each| each.bytes.start) == definition);
    }
}

#[test]
fn llvm_names_are_found_in_their_scopes() {
    for marked in [
        "define i32 @f(i32 ⁼%x) {\n ret i32 °%\"x\"\n}\ndefine i32 @g(i32 %x) {\n ret i32 %x\n}",
        "define void @f() {\n br label °%next\n⁼next:\n br label °%next\n}\n!0 = !DILocation(next: 1)",
        "⁼@g = global i32 0\ndefine void @f() {\n store i32 1, ptr °@g ; @g\n ret void\n}",
        "⁼%T = type { i32 }\ndefine void @f(ptr byval(°%T) %p) {\n %T = alloca °%T\n store i8 0, ptr %T\n ret void\n}",
        "%T = type { i32 }\ndefine void @f() {\n ⁼%T = alloca %T\n store i8 0, ptr °%T\n ret void\n}",
        "declare void @f() °#0\ndeclare void @g() #1\nattributes ⁼#0 = { convergent }",
        "!list = !{°!1, !10}\n⁼!1 = !{°!1}\n!10 = !{}",
        "define i32 @f(i32) {\n %2 = add i32 °%0, °%0\n ret i32 %2\n}",
        "@a = global ptr blockaddress(@f, °%b)\ndefine void @f() {\n br label °%b\n⁼b:\n ret void\n}",
        "; *** IR Dump After A on f ***\ndeclare void @f() #0\nattributes #0 = {}\n; *** IR Dump After B on f ***\ndeclare void @f() °#0\nattributes ⁼#0 = {}",
        "; *** IR Dump After A on [module] ***\n⁼@g = global i8 0\n; *** IR Dump After B on f ***\ndefine ptr @f() {\n ret ptr °@g\n}",
        // Broken text.
        "define void @f() {\n ⁼%a = frob 1\n %b = add i32 °%a,\n oops °%a\ndefine void @g() {\n call void @h(i32 %a)",
        "define void @f(i32 ⁼%n, ??) {\n %b = add i32 °%n, 1\n",
    ] {
        assert_links(Llvm, marked);
    }
}

#[test]
fn mlir_names_are_found_in_their_scopes() {
    for marked in [
        "func.func @f(⁼%x: i32) -> i32 {\n return °%x : i32\n}\nfunc.func @g(%x: i32) -> i32 {\n return %x : i32\n}",
        "func.func @f(%c: i1) {\n scf.if %c {\n ⁼%a = arith.constant 1 : i32\n %b = arith.addi °%a, °%a : i32\n } else {\n %a = arith.constant 1 : i32\n }\n return\n}",
        "func.func @f(%n: index) {\n scf.for ⁼%i = %n to %n step %n {\n %a = arith.addi °%i, %n : index\n }\n return\n}",
        "func.func @f() {\n cf.br °^a\n⁼^a:\n return\n}\nfunc.func @g() {\n cf.br ^a\n^a:\n return\n}",
        "func.func @f(%a: i32) -> i32 {\n ⁼%p:2 = arith.mului_extended %a, %a : i32\n return °%p#1 : i32\n}",
        "⁼!t = i32\nfunc.func private @f(°!t)\n// -----\n!t = f32\nfunc.func private @f(!t)",
        "func.func private @k()\ngpu.module @m {\n gpu.func ⁼@k() kernel {\n gpu.return\n }\n}\nfunc.func @f(%n: index) {\n gpu.launch_func @m::°@k blocks in (%n, %n, %n) threads in (%n, %n, %n)\n func.call @k() : () -> ()\n return\n}",
        // Broken text.
        "func.func @f(⁼%x: i32) {\n %a = arith.addi °%x, : i32\n other.op °%x\n %b = arith.muli °%x",
    ] {
        assert_links(Mlir, marked);
    }
}

#[test]
fn registers_and_blocks_of_machine_ir_are_found_in_their_function() {
    let other = "---\nname: g\nbody: |\n  bb.1:\n    %0:_(s32) = G_IMPLICIT_DEF\n";
    assert_links(
        Mir,
        &format!("name: f\nbody: |\n  bb.0:\n    ⁼%0:sreg_64 = COPY $exec\n    S_NOP 0, implicit °%0.sub0\n{other}"),
    );
    assert_links(Mir, &format!("name: f\nbody: |\n  bb.0:\n    G_BR %°bb.1\n  ⁼bb.1.exit:\n{other}"));
    assert!(card(Mir, "bb.0:\n  ‸S_BARRIER").sentence.unwrap().contains("convergent"));
    assert_eq!(proposals(Mir, "bb.0:\n  %all = CONVERGENCECTRL_ENTRY\n  S_BARRIER implicit %al‸"), ["%all"]);
    assert_eq!(proposals(Mir, "bb.0:\n  %1 = CONVERGENCECTRL_L‸"), ["CONVERGENCECTRL_LOOP"]);
}

#[test]
fn mim_names_are_found_in_their_scopes() {
    for marked in [
        "let ⁼a = 1;\nlet a = (°a, °a);\nlet b = a;",
        "let x = 1;\nlam f (⁼x: Nat): Nat = °x;\nlet y = f x;",
        "mod m { pub let ⁼a = 1; }\nlet a = m.°a;\nlam f (): Nat = use m; °a;",
        "let r = °g 1 where lam ⁼g (x: Nat): Nat = °g x; end;",
        "plugin mem;\nfun extern main (⁼m: %mem.M 0): %mem.M 0 = return °m;",
        // Broken text.
        "let ⁼a = 1 +;\nlet b = °a;\nlet c = (;\nlet d = °a;",
    ] {
        assert_links(Mim, marked);
    }
}

#[test]
fn a_card_has_the_sentence_the_type_and_the_chips() {
    let call = card(Llvm, "define void @f() {\n %r = call i32 @llvm.nvvm.‸redux.sync.add(i32 1, i32 -1)\n ret void\n}");
    assert_eq!((call.kind, call.type_name.unwrap().as_str()), (Kind::Intrinsic, "i32 (i32, i32)"));
    assert_eq!((call.chips.unwrap().as_str(), call.subject.unwrap().column), ("sm_80 and newer", 2));

    let op = card(Mlir, "func.func @f(%a: i32) {\n %r = nvvm.‸redux.sync add %a, %a : i32 -> i32\n return\n}");
    assert_eq!(op.type_name.unwrap(), "(i32, i32) -> i32");
    assert_eq!((op.chips.unwrap().as_str(), op.sentence), ("sm_80 and newer", call.sentence));

    let axiom = card(Mim, "plugin gpu as g;\nlet s = g.‸sync_work_items;");
    assert_eq!((axiom.title.as_str(), axiom.cuda.unwrap().as_str()), ("gpu.sync_work_items", "__syncthreads()"));
    let pointer = card(Mim, "plugin mem;\nfun f (m: mem.M 0) = let (m, ‸p) = mem.alloc (I32, 0) m; return m;");
    assert_eq!(pointer.type_name.unwrap(), "mem.Ptr (I32, 0)");
}

#[test]
fn a_word_is_read_where_it_stands() {
    let cuda = |language, marked| card(language, marked).cuda.unwrap_or_default();
    let body = |line: &str| format!("define void @f(ptr %p) {{\n {line}\n ret void\n}}");
    let [atomic, unsigned, unordered] =
        ["%a = atomicrmw ‸add ptr %p, i32 1 monotonic", "%c = icmp ‸ult i32 1, 2", "%c = fcmp ‸ult float 1.0, 2.0"]
            .map(body);
    assert_eq!(cuda(Llvm, &atomic), "atomicAdd(p, x)");
    assert_eq!(cuda(Llvm, &unsigned), "(unsigned)a < b");
    assert_eq!(cuda(Llvm, &unordered), "!(a >= b)");
    assert_eq!(cuda(Llvm, "@s = addrspace(‸3) global i32 poison"), "__shared__");
    assert_eq!(cuda(Llvm, "target triple = \"x86_64-linux\"\n@s = addrspace(‸3) global i32 poison"), "");
    assert_eq!(cuda(Mlir, "func.func private @f(memref<4x4xf32, ‸3>)"), "__shared__");
    assert_eq!(cuda(Mlir, "func.func private @f(memref<4x4x‸index>)"), "size_t");
}

#[test]
fn of_the_unknown_only_the_facts_are_given() {
    let other = card(Llvm, "declare i32 @llvm.‸aarch64.cls(i32)");
    assert_eq!((other.sentence, other.type_name.unwrap().as_str()), (None, "i32 (i32)"));
    assert!(other.chips.unwrap().starts_with("none of NVIDIA's"));
    assert_eq!(
        card(Llvm, "declare i8 @llvm.‸ctlz.i8(i8, i1)").type_name.unwrap(),
        "T0 (T0, i1 immarg); T0 is an integer type"
    );
    for (language, marked) in [(Llvm, "; ‸add"), (Mlir, "linalg.‸frob"), (Mim, "plugin x;\nlet a = x.‸load;")] {
        let (guide, offset) = guide(language, marked);
        assert_eq!(guide.describe(offset), None, "{marked}");
    }
}

#[test]
fn completion_offers_what_is_in_scope() {
    let llvm = |line: &str| {
        proposals(
            Llvm,
            &format!(
                "define void @g(i8 %far) {{\n ret void\n}}\ndefine void @f(i32 %n) {{\nentry:\n %near = add i32 1, 1\n {line}\n}}"
            ),
        )
    };
    assert_eq!(llvm("%x = add i32 %‸"), ["%near", "%n", "%entry"]);
    assert_eq!(llvm("br label %‸"), ["%entry"]);
    assert_eq!(llvm("%x = getel‸"), ["getelementptr"]);
    assert_eq!(llvm("%x = call i32 @tid.x‸")[0], "@llvm.nvvm.read.ptx.sreg.tid.x");
    assert_eq!(llvm("; ad‸"), [""; 0]);

    let region = "func.func @f(%c: i1) {\n scf.if %c {\n %inner = arith.constant 1 : i32\n }\n %x = arith.addi %‸\n}";
    assert!(proposals(Mlir, region).contains(&"%c".into()) && !proposals(Mlir, region).contains(&"%inner".into()));
    assert_eq!(proposals(Mlir, "func.func @f() {\n %t = gpu.thr‸\n}"), ["gpu.thread_id"]);

    let mim =
        "lam g (zebra: Nat): Nat = zebra;\nmod zoo { pub let zed = 1; }\nlam f (zero: Nat): Nat =\n let zest = 1;\n ";
    assert_eq!(proposals(Mim, &format!("{mim}ze‸\nlet zenith = 2;")), ["zest", "zero"]);
    assert_eq!(proposals(Mim, &format!("{mim}zoo.‸")), ["zoo.zed"]);
    assert_eq!(proposals(Mim, "plugin gpu;\nlet a = gpu.sync_‸"), ["gpu.sync_work_items"]);
    assert_eq!(proposals(Mim, ".plugin mem;\nlet a = %mem.le‸"), ["%mem.lea"]);
}

#[test]
fn every_case_cut_anywhere_gets_an_answer() {
    for case in cases::all() {
        let cuts: Vec<_> = case.text.char_indices().map(|(at, _)| at).collect();
        let cut = cuts.get(case.name.len() * 31 % cuts.len().max(1)).copied().unwrap_or(0);
        let guide = Guide::new(case.text[..cut].into(), editor_help(case.language).unwrap());
        for offset in [cut / 2, cut].map(|offset| offset as u32) {
            let is_there = |card: Card| card.location.bytes.start <= offset && offset <= card.location.bytes.end;
            assert!(guide.describe(offset).is_none_or(is_there), "{}", case.name);
        }
        assert!(
            guide.complete(cut as u32).is_none_or(|found| case.text[..cut].ends_with(&found.typed)),
            "{}",
            case.name
        );
    }
}

#[test]
fn a_name_with_very_many_uses_lists_those_nearest() {
    let lines = |line: fn(usize) -> String| (0..10_000).map(line).collect::<String>();
    let texts = [
        (Llvm, "define void @f(i32 %n) {\n", lines(|i| format!(" %v{i} = add i32 %n, 1\n")), " ret i32 %‸n\n}"),
        (
            Mlir,
            "func.func @f(%n: f32) {\n",
            lines(|i| format!(" %v{i} = arith.negf %n : f32\n")),
            " return %‸n : f32\n}",
        ),
        (Mim, "lam f (n: Nat): Nat =\n", lines(|i| format!(" let v{i} = n;\n")), " ‸n;"),
    ];
    for (language, start, body, end) in texts {
        let marked = format!("{start}{body}{end}");
        let card = card(language, &marked);
        assert_eq!((card.use_count, card.definition.unwrap().line), (10_001, 1));
        assert!(card.mentions.len() <= 1000 && card.mentions.last() == Some(&card.location));
        assert_eq!(proposals(language, &marked)[0].trim_start_matches('%'), "v9999");
    }
}

#[test]
fn ptx_names_are_found_in_their_scopes() {
    for marked in [
        ".entry f() { .reg .b32 %r<3>; mov.u32 ⁼%r1, 1; add.u32 %r2, °%r1, 1; }\n.entry g() { .reg .b32 %r<3>; not.b32 %r1, 0; }",
        ".entry f() { .reg .b32 ⁼t; { .reg .b32 t; mov.u32 t, 1; } mov.u32 °t, 2; }",
        ".entry f(.param .u32 ⁼n) { @p bra end; ld.param.u32 r, [°n+0]; end: ret; }",
        ".entry f() { bra °$L1; ⁼$L1: bra °$L1; }",
        ".shared .u32 ⁼tile[4];\n.func f() { ld.shared.u32 r, [°tile]; } // tile",
    ] {
        assert_links(Ptx, marked);
    }
}

#[test]
fn ptx_has_sentences_types_chips_and_proposals() {
    let body = |code: &str| format!(".entry f() {{\n.reg .f32 %sum;\n{code}\n}}");
    let reduce = card(Ptx, &body("@p red‸ux.sync.add.s32 a, b, -1;"));
    assert_eq!(
        (reduce.cuda.unwrap(), reduce.chips.unwrap()),
        ("__reduce_add_sync(mask, a)".into(), "sm_80 and newer".into())
    );
    assert_eq!(card(Ptx, &body("mov.u32 a, %t‸id.y;")).cuda.unwrap(), "threadIdx.y");
    assert_eq!(card(Ptx, &body("neg.f32 %s‸um, %sum;")).type_name.unwrap(), ".f32");
    assert_eq!(proposals(Ptx, &body("@%p shf‸")), ["shf", "shfl"]);
    assert_eq!(proposals(Ptx, &body("neg.f32 %su‸")), ["%sum"]);
}
