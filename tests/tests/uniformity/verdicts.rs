//! The spreads of single values, their causes, and how they are shown.

use crate::{NVPTX, divergence_by_line, marks, structure};
use warplens_core::report::uniformity::{Divergence, MarkKind};
use warplens_core::request::{GraphRequest, Views};
use warplens_core::{Request, analyze};
use warplens_tests::cases::{read, root};

/// A result with no comment is uniform.
pub fn are_as_written() {
    for text in include_str!("divergences.ll").split("; -----\n") {
        let divergences = divergence_by_line(text);
        for (line, number) in text.lines().zip(1..).filter(|(line, _)| line.starts_with("  %")) {
            let expected = match line.split_once("; ").map(|(_, comment)| comment) {
                Some("thread") => Some(&Divergence::PerThread),
                Some("warp") => Some(&Divergence::PerWarp),
                _ => None,
            };
            assert_eq!(divergences.get(&number), expected, "{line}\nin\n{text}");
        }
    }
    assert_eq!(structure("define i32 @f(i32 %x) {\nret i32 %x\n}").divergent_values, None);
}

pub fn agree_with_warnings() {
    let request = Request { views: Views { uniformity: true, ..Views::default() }, ..Request::default() };
    let mut count = 0;
    for name in ["barrier", "warp-op", "fields"] {
        for text in read(&root().join(format!("tests/files/divergence/{name}.ll"))).split("; -----\n") {
            let report = analyze(text, &request);
            for warning in
                report.diagnostics.iter().filter(|it| ["barrier", "warp-op"].iter().any(|code| it.code.ends_with(code)))
            {
                let view = report.uniformity.ready().expect(text);
                let source_line = |cause: u32| {
                    let chain = std::iter::successors(Some(cause), |&at| view.causes[at as usize].from);
                    view.causes[chain.last().unwrap() as usize].line
                };
                let lines: Vec<_> = warning.related.iter().map(|place| place.location.line).collect();
                let mut branches = view.marks.iter().filter(|mark| mark.kind == MarkKind::Branch);
                assert!(
                    branches.any(|it| lines.contains(&it.location.line) && source_line(it.cause) == lines[0]),
                    "{text}"
                );
                count += 1;
            }
        }
    }
    assert!(count > 20, "only {count} warnings");
}

pub fn have_chains() {
    let text = format!(
        "{NVPTX}define internal i32 @index() {{
           %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
           ret i32 %tid
         }}
         define internal i32 @same(i32 %x) {{
           ret i32 %x
         }}
         define internal void @test(i32 %w) {{
           %first = icmp eq i32 %w, 0
           br i1 %first, label %a, label %b
         a:
           br label %b
         b:
           ret void
         }}
         define ptx_kernel void @k() {{
           %t = call i32 @index()
           %other = call i32 @same(i32 %t)
           %u = call i32 @index()
           %copy = call i32 @same(i32 %u)
           %warp = lshr i32 %copy, 5
           call void @test(i32 %warp)
           ret void
         }}"
    );
    let view = marks(&text);
    let join = view.marks.iter().find(|mark| mark.kind == MarkKind::Join).unwrap();
    assert_eq!((join.location.line, join.divergence), (14, Divergence::PerWarp));
    let links =
        std::iter::successors(Some(&view.causes[join.cause as usize]), |link| Some(&view.causes[link.from? as usize]));
    let mut chain: Vec<_> = links.map(|link| (link.line, link.text.as_str())).collect();
    chain.reverse();
    let expected = [
        (3, "`%tid` is `threadIdx.x`, which differs from thread to thread"),
        (20, "`%u` is what `@index` returns"),
        (21, "`%copy` is computed from `%u`"),
        (22, "`%warp` is computed from `%copy`, and is the same across a warp"),
        (9, "`@test` is passed `%warp` as `%w`"),
        (10, "`%first` is computed from `%w`"),
        (11, "warps may go different ways on `%first`"),
    ];
    assert_eq!(chain, expected);
}

fn warnings_of(body: &str) -> Vec<warplens_core::report::Finding> {
    let text = format!(
        "{NVPTX}define ptx_kernel void @k() convergent {{
           %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
           %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
           {body}
           ret void
         }}"
    );
    warplens_core::analyze(&text, &Default::default()).diagnostics
}

fn barrier_if(number: usize, test: &str) -> String {
    format!(
        "%c{number} = icmp {test}
         br i1 %c{number}, label %some{number}, label %all{number}
       some{number}:
         call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
         br label %all{number}
       all{number}:\n"
    )
}

pub fn outlast_many_harmless_tests() {
    let harmless: String = (1..200).map(|number| barrier_if(number, "ult i32 %tid, %size")).collect();
    assert_eq!(warnings_of(&harmless).len(), 0);
    assert_eq!(warnings_of(&(harmless + &barrier_if(0, "ult i32 %tid, 7"))).len(), 1);
}

pub fn claim_nothing_of_what_may_wrap() {
    let sums = "%low = sub i32 %tid, 4\n%high = add i32 %tid, 4\n".to_owned();
    let [warning] = &warnings_of(&(sums + &barrier_if(0, "ugt i32 %low, %high")))[..] else { panic!("one warning") };
    let chain: Vec<&str> = warning.related.iter().map(|place| place.text.as_str()).collect();
    assert_eq!(chain[2..], ["`%c0` is computed from `%low`", "threads may go different ways on `%c0`"]);
}

pub fn are_drawn() {
    let graph = Some(GraphRequest { svg: true, dot: true, ..GraphRequest::default() });
    let request = Request { views: Views { graph, ..Views::default() }, ..Request::default() };
    let view = analyze(&read(&root().join("static/examples/whole-warps.ll")), &request).graph.into_ready().unwrap();
    for picture in [view.svg.unwrap(), view.dot.unwrap()] {
        for words in ["per thread: %tid", "per warp: %first", "may split block", "rejoin"] {
            assert!(picture.contains(words), "no `{words}` in {picture}");
        }
        assert!(!picture.contains("may split warp"));
    }
}

/// Two chains with a rung between each pair of blocks: every branch has a join on each later rung.
pub fn are_coarse_in_a_tangle() {
    let rung = |at: usize| {
        let (next, before) = (at + 1, at - 1);
        format!(
            "a{at}:\nbr i1 %c, label %a{next}, label %b{at}\n\
             b{at}:\n%p{at} = phi i32 [ 1, %a{at} ], [ 2, %b{before} ]\nbr label %b{next}\n"
        )
    };
    let text = format!(
        "{NVPTX}define ptx_kernel void @f(i32 %n) {{\n%tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n\
         %c = icmp eq i32 %tid, %n\nbr i1 %c, label %a1, label %b0\nb0:\nbr label %b1\n{}\
         a2000:\nret void\nb2000:\n%twice = add i32 %n, %n\nret void\n}}",
        (1..2000).map(rung).collect::<String>()
    );
    let divergent = structure(&text).divergent_values.unwrap();
    assert_eq!(divergent.iter().filter(|name| name.starts_with('p')).count(), 1999);
    assert!(!divergent.contains(&"twice".into()));
    assert!(marks(&text).causes.iter().any(|cause| cause.text.contains("too tangled")));
}
