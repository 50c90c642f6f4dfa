//! MLIR in the output of `--mlir-print-ir-after-all` and its kin.
//!
//! A dump shows the op that its pass ran on: the whole module, a module inside it, or a function.

mod compare;
mod outline;

use crate::frontend::reading_of;
use crate::parse::{Parsed, parse, parse_span};
use crate::rules::{FAILED_PASS, PARTIAL_DUMP};
use crate::verify::{verify, verify_cut_out};
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use compare::Aliases;
use hashbrown::{HashMap, HashSet};
use warplens_base::diagnostic::{Diagnostic, Span, cut_short, on_one_line, shortened};
use warplens_frontend::dumps::{Definition, Dump, DumpReader, Header, Moment, Unread};
use warplens_frontend::{Reading, Source};
use warplens_protocol::request::Language;

/// Of the functions that share a name, so many are tried for one that is shown alone.
const MOST_NAMESAKES: usize = 16;

/// The reader of the MLIR in one text of dumps.
pub fn dump_reader(text: &str) -> Box<dyn DumpReader<'_> + '_> {
    Box::new(Reader { text, ..Reader::default() })
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    /// For each dump, by where its code starts, in order.
    aliases: Vec<(u32, Aliases<'a>)>,
    /// For the name of a function, the modules that have one of that name, each with its code as it was last shown.
    homes: HashMap<&'a str, Vec<(&'a str, Span)>>,
    /// The names of the modules that have been seen inside another.
    inner_modules: HashSet<&'a str>,
    /// The title of the first dump that names a symbol which it does not show.
    first_partial: Option<Span>,
}

impl<'a> Reader<'a> {
    /// `op` are the lines of the op that the dump is of.
    fn add_op(&mut self, dump: &mut Dump<'a>, op: &[&'a str]) {
        let name = outline::symbol(op).unwrap_or_default();
        if outline::is_module(op[0]) {
            let is_outermost = outline::is_builtin_module(op[0]) && !self.inner_modules.contains(name);
            outline::add_module(self.text, op, if is_outermost { "" } else { name }, dump);
        } else {
            let span = Span::of(op[0], self.text).to(Span::of(op[op.len() - 1], self.text));
            let name = if name.is_empty() { outline::op_name(op[0]) } else { name };
            dump.functions.push(Definition { module: self.home_of(name, span), name, span });
        }
        if dump.is_module() {
            self.homes = HashMap::new();
        }
        self.inner_modules.extend(dump.modules.iter().map(|module| module.name).filter(|name| !name.is_empty()));
        for function in &dump.functions {
            let homes = self.homes.entry(function.name).or_default();
            match homes.iter().position(|&(module, _)| module == function.module) {
                Some(known) => homes[known].1 = function.span,
                None if homes.len() < MOST_NAMESAKES => homes.push((function.module, function.span)),
                None => {}
            }
        }
    }

    /// A function's dump does not name its module. Where several have such a function, the most alike is taken.
    fn home_of(&self, name: &str, code: Span) -> &'a str {
        let homes = self.homes.get(name).map_or(&[][..], Vec::as_slice);
        if let [(only, _)] = homes {
            return only;
        }
        let lines = |span: Span| self.text[span.range()].lines().map(str::trim);
        let new: HashSet<&str> = lines(code).collect();
        // No more of an old one is looked at than could match, so that time stays linear.
        let difference = |old: Span| {
            let shared = lines(old).take(2 * new.len()).filter(|line| new.contains(line)).count();
            (new.len().saturating_sub(shared), old.range().len().abs_diff(code.range().len()))
        };
        homes.iter().min_by_key(|&&(_, old)| difference(old)).map_or("", |&(module, _)| module)
    }

    /// The errors of a pass are printed before the header that says that it failed.
    fn failure(&self, dump: &Dump) -> Diagnostic {
        let above = self.text[..dump.title.range().start].lines().rev().take_while(|line| Header::read(line).is_none());
        let error = above.filter(|line| !line.starts_with(' ')).filter_map(|line| line.split_once("error: ")).last();
        let pass = shortened(dump.header.pass);
        let Some((_, words)) = error else {
            return Diagnostic::new(&FAILED_PASS, dump.title, on_one_line(format!("`{pass}` failed")));
        };
        let message = on_one_line(format!("`{pass}` failed: {}", cut_short(words.trim_end())));
        Diagnostic::new(&FAILED_PASS, dump.title, message).related(Span::of(words, self.text), "as MLIR says here")
    }

    fn counting_lines(&self, code: &'a str) -> impl Iterator<Item = String> {
        code.lines().map(|line| self.normalized(line)).filter(|line| !line.is_empty())
    }

    /// Also says whether a symbol could not be looked up.
    fn checked(&self, dump: &Dump) -> (Parsed, bool) {
        let mut parsed = parse_span(self.text, dump.items.first().copied().unwrap_or_default());
        let mut lacks_symbols = false;
        for module in &parsed.parts {
            let (faults, lacks) = if dump.is_module() { (verify(module), false) } else { verify_cut_out(module) };
            parsed.diagnostics.extend(faults);
            lacks_symbols |= lacks;
        }
        (parsed, lacks_symbols)
    }
}

impl<'a> DumpReader<'a> for Reader<'a> {
    fn language(&self) -> Language {
        Language::Mlir
    }

    fn further_dumps(&self, header: &Header, lines: &[&'a str]) -> Vec<(usize, Header<'a>)> {
        let start = outline::output_start(lines).filter(|_| header.moment != Moment::Start);
        Vec::from_iter(start.map(|start| (start, Header::OUTPUT)))
    }

    fn is_one_module(&self) -> bool {
        let Parsed { parts, diagnostics, .. } = parse(self.text);
        !diagnostics.into_iter().chain(parts.iter().flat_map(verify)).any(|fault| fault.is_error())
    }

    fn read(&mut self, dump: &mut Dump<'a>, lines: &[&'a str]) {
        if dump.header.moment == Moment::Failed {
            dump.complaints.push(self.failure(dump));
        }
        let Some(extent) = outline::extent(lines) else {
            let has_text = lines.iter().any(|line| !line.trim().is_empty());
            dump.unread = (has_text && dump.header.moment != Moment::Start).then_some(Unread::Unknown);
            return;
        };
        if !extent.is_whole {
            dump.unread = Some(Unread::CutOff);
            return;
        }
        let all = &lines[extent.all];
        if all.iter().any(|line| outline::is_abridged(line)) {
            dump.unread = Some(Unread::Abridged);
            return;
        }
        let code = Span::of(all[0], self.text).to(Span::of(all[all.len() - 1], self.text));
        dump.items.push(code);
        self.aliases.push((code.start, Aliases::defined_in(all)));
        self.add_op(dump, &lines[extent.op]);
    }

    fn normalized(&self, line: &'a str) -> String {
        let at = Span::of(line, self.text).start;
        let above = &self.aliases[..self.aliases.partition_point(|&(start, _)| start <= at)];
        above.last().map_or_else(String::new, |(_, aliases)| aliases.normalized(line))
    }

    /// The same text may hold an alias that stands for something else.
    fn is_same(&self, old: &'a str, new: &'a str) -> bool {
        old == new && !old.contains(['#', '!']) || compare::is_same(self.counting_lines(old), self.counting_lines(new))
    }

    fn open(&self, _: &Source, dump: &Dump<'a>, _: &str) -> Reading {
        reading_of(self.checked(dump).0)
    }

    fn check(&mut self, _: &Source, dump: &Dump<'a>, _: &str) -> Vec<Diagnostic> {
        let (parsed, lacks_symbols) = self.checked(dump);
        self.first_partial = self.first_partial.or(lacks_symbols.then_some(dump.title));
        parsed.diagnostics
    }

    fn notes(&self) -> Vec<Diagnostic> {
        let message = "some dumps are checked only in part, since they lack the functions and globals that they name";
        let help = "With `--mlir-print-ir-module-scope --mlir-disable-threading`, each dump is the whole module.";
        let note = |title| Diagnostic::new(&PARTIAL_DUMP, title, message).label("the first of them").help(help);
        self.first_partial.map(note).into_iter().collect()
    }
}
