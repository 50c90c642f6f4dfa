//! Seeded control-flow graphs, whose phis and branches mix the thread's index with uniform values.

use crate::{NVPTX, structure};
use fastrand::Rng;
use libtest_mimic::Failed;
use std::collections::{BTreeSet, HashMap};
use warplens_tests::reference::Tool;

#[derive(Clone, Copy)]
enum Term {
    N,
    Tid,
    Number(i32),
    Sum(usize),
}

/// Each block has `%p = phi …`, `%v = add %p, addend`, and branches on `%v & 7` against `bound`.
struct Block {
    successors: Vec<usize>,
    incoming: Vec<(usize, Term)>,
    addend: Term,
    bound: Term,
}

struct Program(Vec<Block>);

fn dominators(edges: &[Vec<usize>]) -> Vec<BTreeSet<usize>> {
    let mut all = vec![(0..edges.len()).collect::<BTreeSet<_>>(); edges.len()];
    all[0] = [0].into();
    for block in (0..edges.len()).flat_map(|_| 1..edges.len()) {
        let sources: Vec<_> = (0..edges.len()).filter(|&from| edges[from].contains(&block)).collect();
        let is_common = |above: &usize| *above == block || sources.iter().all(|&from| all[from].contains(above));
        all[block] = (0..edges.len()).filter(is_common).collect();
    }
    all
}

impl Program {
    fn random(rng: &mut Rng, may_be_irreducible: bool) -> Self {
        let size = rng.usize(3..14);
        let mut edges: Vec<Vec<usize>> = vec![Vec::new(); size];
        for block in 1..size {
            let from = if rng.bool() { block - 1 } else { rng.usize(..block) };
            let from = if edges[from].len() < 2 { from } else { block - 1 };
            edges[from].push(block);
        }
        for (block, out) in edges.iter_mut().enumerate().take(size - 1) {
            let to = rng.usize(block + 1..size);
            out.extend((out.is_empty() || out.len() == 1 && out[0] != to && rng.u8(..3) == 0).then_some(to));
        }
        let above = dominators(&edges);
        for block in (1..size - 1).filter(|&block| edges[block].len() == 1).collect::<Vec<_>>() {
            let targets = (1..=block).filter(|target| may_be_irreducible || above[block].contains(target));
            edges[block].extend(rng.choice(targets.collect::<Vec<_>>()).filter(|_| rng.u8(..5) < 3));
        }
        edges.iter_mut().for_each(|out| rng.shuffle(out));
        let above = dominators(&edges);
        let term = |rng: &mut Rng, block: usize, unless: usize| {
            let sums = above[block].iter().filter(|&&it| it != unless).map(|&it| Term::Sum(it));
            let choices: Vec<_> = [Term::N, Term::Number(1), Term::Number(6)].into_iter().chain(sums).collect();
            rng.choice(choices).unwrap()
        };
        let block = |at: usize| Block {
            successors: edges[at].clone(),
            incoming: (0..size).filter(|&from| edges[from].contains(&at)).map(|it| (it, term(rng, it, size))).collect(),
            addend: term(rng, at, at),
            bound: if rng.u8(..5) == 0 { Term::Tid } else { Term::N },
        };
        Self((0..size).map(block).collect())
    }

    fn text(&self) -> String {
        let term = |term: Term| match term {
            Term::N => "%n".into(),
            Term::Tid => "%tid".into(),
            Term::Number(number) => number.to_string(),
            Term::Sum(block) => format!("%v{block}"),
        };
        let mut text = format!("{NVPTX}define ptx_kernel void @f(i32 %n) {{\n");
        for (at, block) in self.0.iter().enumerate() {
            let incoming: Vec<_> =
                block.incoming.iter().map(|&(from, it)| format!("[ {}, %b{from} ]", term(it))).collect();
            text += &match at {
                0 => "b0:\n%tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n%p0 = freeze i32 %n\n".into(),
                _ => format!("b{at}:\n%p{at} = phi i32 {}\n", incoming.join(", ")),
            };
            text += &format!("%v{at} = add i32 %p{at}, {}\n%m{at} = and i32 %v{at}, 7\n", term(block.addend));
            text += &format!("%c{at} = icmp slt i32 %m{at}, {}\n", term(block.bound));
            text += &match block.successors[..] {
                [yes, no] => format!("br i1 %c{at}, label %b{yes}, label %b{no}\n"),
                [next] => format!("br label %b{next}\n"),
                _ => "ret void\n".into(),
            };
        }
        text + "}\n"
    }

    /// The first blocks that one thread runs, each with its `%p`, `%v` and `%c`.
    fn run(&self, n: i32, tid: i32) -> Vec<(usize, [i32; 3])> {
        let (mut sums, mut trace, mut next) = (vec![0i32; self.0.len()], Vec::new(), Some((0, 0)));
        while let Some((from, at)) = next.filter(|_| trace.len() < 60) {
            let block = &self.0[at];
            let value = |term: Term| match term {
                Term::N => n,
                Term::Tid => tid,
                Term::Number(number) => number,
                Term::Sum(block) => sums[block],
            };
            let phi = block.incoming.iter().find(|entry| entry.0 == from).map_or(n, |entry| value(entry.1));
            let sum = phi.wrapping_add(value(block.addend));
            let holds = sum & 7 < value(block.bound);
            sums[at] = sum;
            trace.push((at, [phi, sum, holds.into()]));
            next = (if holds { block.successors.first() } else { block.successors.last() }).map(|&to| (at, to));
        }
        trace
    }
}

/// Threads run a block together if they have passed the header of each cycle round it equally often since entering.
pub fn agree_with_lanes() {
    let (mut irreducible, mut compared) = (0, 0);
    for seed in 0..3000 {
        let program = Program::random(&mut Rng::with_seed(seed), seed % 2 == 0);
        let function = structure(&program.text());
        let divergent = function.divergent_values.unwrap();
        irreducible += usize::from(function.cycles.iter().any(|cycle| !cycle.reducible));
        for n in [1, 3, 4, 6] {
            let mut seen = HashMap::new();
            for tid in 0..9 {
                let mut rounds = vec![None; function.cycles.len()];
                for (block, values) in program.run(n, tid) {
                    let name = format!("b{block}");
                    for (round, cycle) in rounds.iter_mut().zip(&function.cycles) {
                        *round =
                            cycle.blocks.contains(&name).then(|| round.unwrap_or(0) + u8::from(cycle.header == name));
                    }
                    let first = *seen.entry((block, rounds.clone())).or_insert(values);
                    for (letter, _) in "pvc".chars().zip(0..).filter(|&(_, at)| first[at] != values[at]) {
                        let name = format!("{letter}{block}");
                        assert!(divergent.contains(&name), "%{name} differs for n = {n} in\n{}", program.text());
                        compared += 1;
                    }
                }
            }
        }
    }
    assert!(irreducible > 300 && compared > 10_000, "{irreducible} irreducible graphs, {compared} differences");
}

/// `opt` misses a divergent value now and then, so a sound answer cannot always be the same.
pub fn agree_with_opt(opt: Tool) -> Result<(), Failed> {
    const COUNT: u64 = 1000;
    let texts: Vec<_> = (0..COUNT).map(|seed| Program::random(&mut Rng::with_seed(seed), false).text()).collect();
    let renamed = texts.iter().zip(0..).map(|(text, at)| text[NVPTX.len()..].replace("@f(", &format!("@f{at}(")));
    let module = NVPTX.to_owned() + &renamed.collect::<String>();
    let printed = String::from_utf8(opt.run(&["-passes=print<uniformity>", "-disable-output"], &module).stderr)?;
    let mut same = 0;
    for (text, answer) in texts.iter().zip(printed.split("UniformityInfo for function").skip(1)) {
        let marked = answer.lines().filter_map(|line| line.split_once("DIVERGENT:")?.1.trim().strip_prefix('%'));
        let theirs: BTreeSet<String> = marked.filter_map(|line| Some(line.split_once(" =")?.0.into())).collect();
        let ours: BTreeSet<String> = structure(text).divergent_values.unwrap().into_iter().collect();
        assert!(ours.is_superset(&theirs), "only opt finds {:?} in\n{text}", &theirs - &ours);
        same += u64::from(ours == theirs);
    }
    if same * 100 >= COUNT * 99 { Ok(()) } else { Err(format!("only {same} of {COUNT} are the same").into()) }
}
