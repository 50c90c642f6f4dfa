//! The module as it stood after each dump, pieced together from its last whole dump and the functions shown since.

use super::super::features;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use hashbrown::{HashMap, HashSet};
use warplens_base::diagnostic::{Span, Work, shortened};
use warplens_frontend::dumps::{Definition, Dumps, Moment, Piece};
use warplens_llvm::ir::{Attribute, Function, FunctionId, Module};
use warplens_llvm::parse::{Fragment, Part, parse_fragment, token_texts};
use warplens_protocol::report::passes::Effect;
use warplens_protocol::request::Language;

/// The error says why the dumps do not give it.
pub(super) type Pieced = Result<Rc<State>, String>;

pub(super) struct State {
    pub module: Module,
    /// The same with its inline PTX lifted, if it has any.
    lifted: Option<Module>,
    /// Of its text.
    pub bytes: u64,
}

impl State {
    pub(super) fn runnable(&self) -> &Module {
        self.lifted.as_ref().unwrap_or(&self.module)
    }

    /// The function of this name and those that it may call. Empty if there is none.
    pub(super) fn reached_from(&self, name: &str) -> Vec<&Function> {
        let module = &self.module;
        let first = module.definitions().map(|(_, function)| function).find(|it| module.function_name(it) == name);
        let mut reached = Vec::from_iter(first);
        let (mut seen, mut next): (HashSet<_>, _) = (reached.iter().map(|function| function.global).collect(), 0);
        while let Some(function) = reached.get(next) {
            let callees = function.body.walk().filter_map(|(.., inst)| module.function(module.callee(inst)?));
            let new: Vec<_> = callees.filter(|callee| callee.is_definition() && seen.insert(callee.global)).collect();
            reached.extend(new);
            next += 1;
        }
        reached
    }

    /// A pass that changes what a function takes changes its callers too, and may not show them.
    pub(super) fn has_stale_call(&self, kernel: &str) -> bool {
        let module = &self.module;
        let mut instructions = self.reached_from(kernel).into_iter().flat_map(|function| function.body.walk());
        instructions.any(|(.., inst)| {
            let callee =
                module.callee(inst).filter(|&callee| module.function(callee).is_some_and(Function::is_definition));
            callee.zip(inst.call()).is_some_and(|(callee, call)| module.globals[callee].value_type != call.signature)
        })
    }
}

/// A state goes by the index of the dump after which it held.
pub(super) struct States<'a, 'text> {
    pub dumps: &'a Dumps<'text>,
    text: &'a str,
    /// Those that differ from the one before, in order.
    pub all: Vec<usize>,
    made: RefCell<HashMap<usize, Pieced>>,
    /// How many have been parsed.
    pub bytes_read: Cell<u64>,
}

/// Whether it shows a new form of a whole function of LLVM IR, or of the rest of a module.
pub(super) fn is_news(dumps: &Dumps, piece: &Piece) -> bool {
    is_whole(dumps, piece) && piece.effect != Effect::Unchanged
}

fn is_whole(dumps: &Dumps, piece: &Piece) -> bool {
    let dump = &dumps.dumps[piece.dump];
    dump.language == Language::Llvm && dump.blocks.is_empty() && dump.unread.is_none()
}

impl<'a, 'text> States<'a, 'text> {
    pub(super) fn new(dumps: &'a Dumps<'text>, text: &'a str) -> Self {
        let mut all: Vec<usize> = dumps.pieces.iter().filter(|it| is_news(dumps, it)).map(|it| it.dump).collect();
        all.dedup();
        Self { dumps, text, all, made: RefCell::default(), bytes_read: Cell::new(0) }
    }

    /// The states of each run of a tool. A log may hold several, as for two chips, which need not agree.
    pub(super) fn runs(&self) -> impl Iterator<Item = &[usize]> {
        self.all.chunk_by(|_, &next| {
            let header = self.dumps.dumps[next].header;
            header.moment != Moment::Start || !header.pass.is_empty()
        })
    }

    /// Those of one dump that are news.
    pub(super) fn news(&self, dump: usize) -> impl Iterator<Item = &'a Piece<'text>> {
        let (dumps, first) = (self.dumps, self.dumps.pieces.partition_point(|piece| piece.dump < dump));
        dumps.pieces[first..].iter().take_while(move |piece| piece.dump == dump).filter(move |it| is_news(dumps, it))
    }

    pub(super) fn get(&self, dump: usize) -> Pieced {
        self.made.borrow_mut().entry(dump).or_insert_with(|| self.piece_together(dump)).clone()
    }

    fn piece_together(&self, dump: usize) -> Pieced {
        let Dumps { dumps, pieces, errors, .. } = self.dumps;
        let is_base = |&index: &usize| dumps[index].language == Language::Llvm && dumps[index].is_module();
        let base = (0..=dump).rev().find(is_base);
        let since =
            pieces.partition_point(|it| it.dump < base.unwrap_or(0))..pieces.partition_point(|it| it.dump <= dump);
        let mut latest: HashMap<Option<&str>, usize> = HashMap::new();
        latest.extend(since.filter(|&at| is_whole(self.dumps, &pieces[at])).map(|at| (pieces[at].function, at)));
        if latest.values().any(|&piece| errors[piece].all > 0) {
            return Err("it has errors".into());
        } else if base.is_some_and(|base| dumps[base].unread.is_some()) {
            return Err("the dump of its module is cut off".into());
        }

        let newer = latest.values().map(|&at| &pieces[at]).filter(|piece| Some(piece.dump) != base);
        let mut newer: HashMap<&str, Span> = newer.filter_map(|it| Some((it.function?, *it.spans.first()?))).collect();
        let (mut spans, mut replaced) = (Vec::new(), Vec::new());
        let mut functions = base.into_iter().flat_map(|base| &dumps[base].functions).peekable();
        for mut item in base.into_iter().flat_map(|base| dumps[base].items.iter().copied()) {
            while let Some(old) = functions.next_if(|old| old.span.end <= item.end) {
                if let Some(new) = newer.remove(old.name) {
                    spans.extend([Span::new(item.start, old.span.start), new]);
                    item.start = old.span.end;
                    replaced.push((old, new));
                }
            }
            spans.push(item);
        }
        let first_added = spans.len();
        spans.extend(newer.into_values());
        spans[first_added..].sort_unstable();

        let bytes = spans.iter().map(|span| span.range().len() as u64).sum();
        self.bytes_read.set(self.bytes_read.get() + bytes);
        let parts: Vec<Part> = spans.into_iter().map(Part::Items).collect();
        let Fragment { mut module, diagnostics, gaps } = parse_fragment(self.text, &parts);
        if let Some(name) = gaps.names.iter().find(|name| name.starts_with('%')) {
            return Err(format!("no dump defines the type `{}`", shortened(name)));
        } else if diagnostics.iter().any(|fault| fault.blocks(Work::Running)) {
            return Err("its functions do not fit the last dump of their module".into());
        }
        self.keep_attributes(&mut module, &replaced);
        Ok(Rc::new(State { lifted: features::lift_assembly(&module), module, bytes }))
    }

    /// Groups are numbered anew in each dump. So a function keeps the one that it had in the dump which defines them.
    fn keep_attributes(&self, module: &mut Module, replaced: &[(&Definition, Span)]) {
        let place = |(id, function): (FunctionId, &Function)| (module.globals[function.global].span.end, id);
        let by_end: HashMap<u32, FunctionId> = module.definitions().map(place).collect();
        for (old, new) in replaced {
            let Some(&id) = by_end.get(&new.end) else { continue };
            let header = self.text[old.span.range()].lines().find(|line| line.starts_with("define "));
            let group = token_texts(header.unwrap_or_default()).find_map(|token| token.strip_prefix('#')?.parse().ok());
            let own = module.attribute_lists[module.functions[id].attrs].iter();
            let kept = own
                .filter(|it| !matches!(it, Attribute::Group(_)))
                .cloned()
                .chain(group.map(Attribute::Group))
                .collect();
            module.functions[id].attrs = module.attribute_lists.intern(kept);
        }
    }
}
