//! Graphs of LLVM IR.

use roxmltree::{Document, Node};
use warplens_core::Request;
use warplens_core::analyze;
use warplens_core::catalog::page;
use warplens_core::report::GraphView;
use warplens_core::request::{GraphRequest, Views};
use warplens_flow::convergence::rules;

fn view(text: &str, function: Option<&str>) -> Option<GraphView> {
    let graph =
        Some(GraphRequest { function: function.map(String::from), stage: None, svg: true, dot: true, structure: true });
    analyze(text, &Request { views: Views { graph, ..Views::default() }, ..Request::default() }).graph.into_ready()
}

/// The lines and the visible words of each element of a class.
fn shown(text: &str, class: &str) -> Vec<String> {
    let svg = view(text, None).unwrap().svg.unwrap();
    let describe = |group: Node| {
        let is_visible = |node: &Node| node.is_text() && !node.parent().unwrap().has_tag_name("title");
        let words = group.descendants().filter(is_visible).filter_map(|node| node.text()).map(str::trim);
        let lines = ["data-line", "data-end-line"].into_iter().filter_map(|name| group.attribute(name));
        lines.chain(words).collect::<Vec<_>>().join(" ")
    };
    let document = Document::parse(&svg).unwrap();
    document.descendants().filter(|node| node.attribute("class") == Some(class)).map(describe).collect()
}

#[test]
fn blocks_show_what_matters_and_count_the_rest() {
    let text = r#"define void @f(i32 %n) convergent {
top:
  %t = call token @llvm.experimental.convergence.entry()
  %a = add i32 %n, 1
  %b = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
    [ "convergencectrl"(token %t) ]
  switch i32 %a, label %end [ i32 -7, label %side ]
side:
  br label %end
end:
  ret void
}"#;
    assert_eq!(
        shown(text, "row"),
        ["3 3 %t = entry", "6 7 bar.warp.sync %t", "8 8 switch %a may split warp", "12 12 ret"]
    );
    assert_eq!(shown(text, "label"), ["default", "-7"]);
    assert!(shown(text, "block")[0].starts_with("2 8 top +2 "));
    assert_eq!(shown(text, "block")[1], "9 10 side");
}

#[test]
fn every_token_fault_is_drawn_with_its_code() {
    for rule in rules::ALL {
        let drawn = view(page(rule).failing_example().unwrap(), None).unwrap();
        assert!(drawn.svg.unwrap().contains(&format!(r#"class="fault" data-code="{}""#, rule.code)), "{}", rule.code);
        assert!(drawn.dot.unwrap().contains(rule.code), "{}", rule.code);
        assert!(shown(page(rule).passing_example().unwrap(), "fault").is_empty(), "{}", rule.code);
    }
}

#[test]
fn a_use_in_a_cycle_is_marked_at_its_row_and_at_the_cycles_border() {
    let text = page(&rules::USE_IN_CYCLE).failing_example().unwrap();
    assert_eq!(shown(text, "fault"), ["8", "8 use in cycle"]);
    assert_eq!(shown(text, "cycle is-broken"), ["cycle"]);
}

#[test]
fn an_ordinary_error_brings_its_instruction_into_the_block() {
    let text = "define void @f() {\n  %a = add i32 1, 2\n  %b = add  i32 %c, 2\n  ret void\n}";
    assert_eq!(shown(text, "row"), ["3 3 %b = add i32 %c, 2 undefined name", "4 4 ret"]);
}

#[test]
fn the_function_drawn_is_the_one_asked_for_or_else_the_most_interesting() {
    let mut text = String::from("define void @small() { ret void }\n");
    for (name, definition) in [
        ("branchy", "define void @branchy() {\n br label %a\na: ret void }"),
        ("tokens", "define void @tokens() {\n %t = call token @llvm.experimental.convergence.anchor()\n ret void }"),
        ("kernel", "define ptx_kernel void @kernel() { ret void }"),
        ("wrong", "define void @wrong() { ret i8 0 }"),
    ] {
        text = format!("{text}{definition}\n");
        assert_eq!(view(&text, None).unwrap().function, name);
        assert_eq!(view(&text, Some("gone")).unwrap().function, name);
        assert_eq!(view(&text, Some("small")).unwrap().function, "small");
    }
    assert_eq!(view("declare void @f()", None), None);
}

#[test]
fn the_structure_lists_cycles_with_their_entries() {
    let text = "define void @f(i1 %c) {\n br i1 %c, label %a, label %b\na: br label %b\nb: br label %a\n}";
    let cycle = &view(text, None).unwrap().structure[0].cycles[0];
    assert_eq!((cycle.header.as_str(), cycle.reducible), ("b", false));
    assert_eq!((cycle.blocks.join(" "), cycle.entries.join(" ")), ("a b".into(), "b a".into()));
}

#[test]
fn half_typed_text_still_gives_a_well_formed_picture() {
    let text = page(&rules::HEART_NOT_HEADER).failing_example().unwrap();
    let mut pictures = 0;
    for (at, gap) in (0..text.len()).step_by(4).flat_map(|at| [1, 9, text.len()].map(|gap| (at, gap))) {
        let typed = format!("{}{}", &text[..at], text.get(at + gap..).unwrap_or_default());
        if let Some(svg) = view(&typed, None).and_then(|view| view.svg) {
            assert!(Document::parse(&svg).is_ok(), "{typed}");
            pictures += 1;
        }
    }
    assert!(pictures > text.len() / 2);
}
