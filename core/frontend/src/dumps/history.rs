//! Follows each function from dump to dump, and tells what each pass did to it.

use super::Readers;
use super::header::Moment;
use super::reader::{Dump, DumpReader};
use alloc::vec;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};
use warplens_base::diagnostic::Span;
use warplens_base::sorting::Sorting;
use warplens_protocol::report::passes::Effect;
use warplens_protocol::request::Language;

/// What one dump shows of one function, or of the rest of its module.
pub struct Piece<'a> {
    /// That of its dump.
    pub language: Language,
    /// The name of the inner module that it is of, or nothing.
    pub module: &'a str,
    /// As written, without its sigil. Absent for the rest of the module.
    pub function: Option<&'a str>,
    /// Counted from 0, in the order of the text.
    pub dump: usize,
    /// Empty if the function is gone.
    pub spans: Vec<Span>,
    /// The same code, as it was last shown.
    pub old_spans: Vec<Span>,
    /// The dump that showed it.
    pub old_dump: Option<usize>,
    /// How it differs from what was last shown.
    pub effect: Effect,
    /// Since the function was last shown whole, a pass has changed a loop of it.
    pub follows_loop_changes: bool,
    /// The pass whose result this is.
    pub pass: Option<usize>,
}

/// What is followed from dump to dump: a language, a module, and a function of it or else its rest.
type Subject<'a> = (Language, &'a str, Option<&'a str>);

impl<'a> Piece<'a> {
    fn subject(&self) -> Subject<'a> {
        (self.language, self.module, self.function)
    }
}

/// One run of a pass.
pub struct Pass {
    /// The dump whose header names it.
    pub dump: usize,
    /// This is no pass, only the IR that the named one is given.
    pub is_input: bool,
    /// Its result, as indices into [`Dumps::pieces`](super::Dumps::pieces).
    pub pieces: Vec<usize>,
    /// A `Before` header has named it, and no `After` header.
    is_open: bool,
}

#[derive(Default)]
pub(super) struct History<'a> {
    pub pieces: Vec<Piece<'a>>,
    pub passes: Vec<Pass>,
}

#[derive(Clone, Copy)]
struct KnownBlock {
    span: Span,
    dump: usize,
    /// The value of `Trail::loop_changes` once it was shown.
    age: usize,
}

/// What is known of one function.
#[derive(Default)]
struct Trail<'a> {
    /// Pieces.
    whole: Option<usize>,
    last_loop: Option<usize>,
    /// By label. It is filled when the first loop needs it.
    blocks: Option<HashMap<&'a str, KnownBlock>>,
    /// Since `whole`. Each may have renumbered the blocks that it did not show.
    loop_changes: usize,
    /// The last pass that it was shown before.
    given_to: Option<usize>,
}

struct Follower<'a, 'b> {
    text: &'a str,
    dumps: &'b [Dump<'a>],
    readers: &'b Readers<'a>,
    history: History<'a>,
    trails: HashMap<Subject<'a>, Trail<'a>>,
    last_function: &'a str,
    /// For each module that has been shown whole, the functions that it had when it last was.
    members: HashMap<&'a str, Vec<Subject<'a>>>,
    /// A pass that did not show the module may have changed it since then.
    is_module_stale: bool,
}

pub(super) fn follow<'a>(text: &'a str, dumps: &[Dump<'a>], readers: &Readers<'a>) -> History<'a> {
    let (history, trails, members) = (History::default(), HashMap::new(), HashMap::new());
    let mut follower =
        Follower { text, dumps, readers, history, trails, last_function: "function", members, is_module_stale: false };
    (0..dumps.len()).for_each(|dump| follower.step(dump));
    follower.history
}

/// The header of a failure has the name of the pass without its flag.
fn is_same_pass(before: &Dump, after: &Dump) -> bool {
    let (old, new) = (before.header.pass, after.header.pass);
    old == new || after.header.moment == Moment::Failed && old.starts_with(new)
}

impl<'a> Follower<'a, '_> {
    fn step(&mut self, index: usize) {
        let dump = &self.dumps[index];
        let first = self.history.pieces.len();
        self.add_pieces(index);
        let pieces = first..self.history.pieces.len();
        match dump.header.moment {
            Moment::Ignored => {}
            Moment::Before => {
                let mut input = None;
                for piece in pieces.clone() {
                    // Without an `After`, this is the first sight of what the pass before did.
                    let (subject, effect) = (self.history.pieces[piece].subject(), self.history.pieces[piece].effect);
                    let cause = self.trail(subject).given_to.filter(|&pass| self.history.passes[pass].is_open);
                    let is_news = cause.is_none() && effect != Effect::Unchanged;
                    let pass =
                        cause.or_else(|| is_news.then(|| *input.get_or_insert_with(|| self.add_pass(index, true))));
                    pass.into_iter().for_each(|pass| self.credit(piece, pass));
                }
                let pass = self.add_pass(index, false);
                self.history.passes[pass].is_open = true;
                pieces.for_each(|piece| self.trail(self.history.pieces[piece].subject()).given_to = Some(pass));
            }
            moment => {
                let passes = &mut self.history.passes;
                passes.pop_if(|last| last.is_open && is_same_pass(&self.dumps[last.dump], dump));
                let pass = self.add_pass(index, moment == Moment::Start);
                pieces.for_each(|piece| self.credit(piece, pass));
                if moment == Moment::Deleted && !dump.has_code() && !dump.header.unit.starts_with('(') {
                    let function = dump.header.function_of_loop().unwrap_or(self.last_function);
                    self.trail((dump.language, "", Some(function))).loop_changes += 1;
                }
            }
        }
    }

    fn add_pass(&mut self, dump: usize, is_input: bool) -> usize {
        self.history.passes.push(Pass { dump, is_input, pieces: Vec::new(), is_open: false });
        self.history.passes.len() - 1
    }

    fn credit(&mut self, piece: usize, pass: usize) {
        self.history.passes[pass].pieces.push(piece);
        self.history.pieces[piece].pass = Some(pass);
        self.trail(self.history.pieces[piece].subject()).given_to = None;
    }

    fn trail(&mut self, subject: Subject<'a>) -> &mut Trail<'a> {
        self.trails.entry(subject).or_default()
    }

    fn add_pieces(&mut self, index: usize) {
        let (dump, first) = (&self.dumps[index], self.history.pieces.len());
        for function in &dump.functions {
            self.last_function = function.name;
            self.add_whole(index, (dump.language, function.module, Some(function.name)), vec![function.span], false);
        }
        if !dump.blocks.is_empty() {
            self.last_function = dump.header.function_of_loop().unwrap_or(self.last_function);
            self.add_loop(index, self.last_function);
        }
        if dump.modules.is_empty() || dump.unread.is_some() {
            let has_changed = self.history.pieces[first..].iter().any(|piece| piece.effect != Effect::Unchanged);
            self.is_module_stale |= has_changed && dump.may_change_module;
            return;
        }
        for gone in self.note_members(dump) {
            self.add_whole(index, gone, Vec::new(), self.is_module_stale);
        }
        for module in &dump.modules {
            self.add_whole(index, (dump.language, module.name, None), module.rest.clone(), self.is_module_stale);
        }
        self.is_module_stale = false;
    }

    /// Gives the functions that the dump's modules have lost.
    fn note_members(&mut self, dump: &Dump<'a>) -> Vec<Subject<'a>> {
        let mut earlier: Vec<_> = match dump.is_module() {
            true => core::mem::take(&mut self.members).into_iter().collect(),
            false => dump.modules.iter().filter_map(|module| self.members.remove_entry(module.name)).collect(),
        };
        earlier.order_by_key(|(module, _)| module.as_ptr());
        self.members.extend(dump.modules.iter().map(|module| (module.name, Vec::new())));
        let mut kept = HashSet::new();
        for function in &dump.functions {
            let subject = (dump.language, function.module, Some(function.name));
            self.members.entry(function.module).or_default().push(subject);
            kept.insert(subject);
        }
        earlier.into_iter().flat_map(|(_, functions)| functions).filter(|subject| !kept.contains(subject)).collect()
    }

    /// With `is_stale`, passes that did not show it may have changed it.
    fn add_whole(&mut self, dump: usize, subject: Subject<'a>, spans: Vec<Span>, is_stale: bool) {
        let (language, module, function) = subject;
        let (text, pieces, reader) = (self.text, &mut self.history.pieces, self.readers.of(language));
        // Instruction selection makes a machine function of the one that was last shown as LLVM IR.
        let origin = self.trails.get(&(self.readers.main.language(), module, function)).and_then(|trail| trail.whole);
        let origin = origin.filter(|_| self.dumps[dump].header.moment != Moment::Before);
        let trail = self.trails.entry(subject).or_default();
        let old = trail.whole.replace(pieces.len()).or(origin).map(|old| &pieces[old]);
        let follows_loop_changes = trail.loop_changes > 0;
        let is_equal = |old: &Piece| {
            let mut pairs = old.spans.iter().zip(&spans);
            old.spans.len() == spans.len()
                && pairs.all(|(old, new)| reader.is_same(&text[old.range()], &text[new.range()]))
        };
        let effect = match old {
            Some(old) if old.language != language => Effect::Changed,
            Some(old) if is_equal(old) => Effect::Unchanged,
            Some(_) if !is_stale && !follows_loop_changes => Effect::Changed,
            Some(_) => Effect::Unknown,
            None if language != self.readers.main.language() => Effect::First,
            // The last dump of the module lacks it.
            None if (self.members.contains_key("") || self.members.contains_key(module))
                && function.is_some()
                && !is_stale =>
            {
                Effect::Changed
            }
            None => Effect::First,
        };
        let (old_spans, old_dump) = (old.map(|old| old.spans.clone()).unwrap_or_default(), old.map(|old| old.dump));
        (trail.last_loop, trail.blocks, trail.loop_changes) = (None, None, 0);
        pieces.push(Piece {
            language,
            module,
            function,
            dump,
            spans,
            old_spans,
            old_dump,
            effect,
            follows_loop_changes,
            pass: None,
        });
    }

    fn add_loop(&mut self, dump: usize, function: &'a str) {
        let (text, pieces, blocks) = (self.text, &mut self.history.pieces, &self.dumps[dump].blocks);
        let (language, module) = (self.dumps[dump].language, "");
        let reader = self.readers.of(language);
        let trail = self.trails.entry((language, module, Some(function))).or_default();
        let whole = trail.whole.map(|whole| &pieces[whole]);
        let known = trail.blocks.get_or_insert_with(|| whole.map(|whole| blocks_of(reader, whole)).unwrap_or_default());
        let old: Vec<Option<KnownBlock>> = blocks.iter().map(|block| known.get(block.label).copied()).collect();
        let is_fresh = |old: &KnownBlock| old.age == trail.loop_changes;
        let pairs = || old.iter().zip(blocks).filter_map(|(old, new)| Some(((*old)?, new)));
        let mut differing =
            pairs().filter(|(old, new)| !reader.is_same(&text[old.span.range()], &text[new.span.range()])).peekable();
        let effect = match differing.peek().is_some() {
            _ if known.is_empty() => Effect::First,
            false if old.iter().all(Option::is_some) => Effect::Unchanged,
            _ if differing.any(|(old, _)| is_fresh(&old)) => Effect::Changed,
            _ => Effect::Unknown,
        };

        // A block that the pass took out of the loop is part of the difference too.
        let labels: HashMap<&str, bool> = blocks.iter().map(|block| (block.label, block.is_in_loop)).collect();
        let last = trail.last_loop.replace(pieces.len()).map_or(&[][..], |last| &self.dumps[pieces[last].dump].blocks);
        let is_same_loop = last.iter().any(|block| block.is_in_loop && labels.get(block.label) == Some(&true));
        let dropped = last
            .iter()
            .filter(|block| is_same_loop && effect != Effect::Unchanged && !labels.contains_key(block.label));
        let mut old_spans: Vec<Span> =
            pairs().map(|(old, _)| old.span).chain(dropped.map(|block| block.span)).collect();
        if is_same_loop {
            old_spans.order();
        }
        let old_dump = pairs().filter(|(_, new)| new.is_in_loop).map(|(old, _)| old.dump).min();

        let follows_loop_changes = trail.loop_changes > 0;
        trail.loop_changes += usize::from(effect != Effect::Unchanged);
        let age = trail.loop_changes;
        known.extend(blocks.iter().map(|block| (block.label, KnownBlock { span: block.span, dump, age })));
        let (function, spans) = (Some(function), blocks.iter().map(|block| block.span).collect());
        let old_dump = old_dump.or(whole.map(|whole| whole.dump));
        pieces.push(Piece {
            language,
            module,
            function,
            dump,
            spans,
            old_spans,
            old_dump,
            effect,
            follows_loop_changes,
            pass: None,
        });
    }
}

fn blocks_of<'a>(reader: &dyn DumpReader<'a>, whole: &Piece) -> HashMap<&'a str, KnownBlock> {
    let blocks = whole.spans.iter().flat_map(|&span| reader.blocks_in(span));
    blocks.map(|block| (block.label, KnownBlock { span: block.span, dump: whole.dump, age: 0 })).collect()
}
