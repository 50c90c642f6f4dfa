//! The words of LLVM IR. Names are found by their tokens, so a line that cannot be read still defines and uses them.
//! The parsed module adds their types.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};
use warplens_analysis::chips;
use warplens_base::diagnostic::{LineIndex, Span, shortened};
use warplens_base::sorting::Sorting;
use warplens_debug_info::DebugInfo;
use warplens_frontend::dumps::Header;
use warplens_frontend::help::{
    Entry, Index, Kind, Name, NameId, Resolver, Statement, StatementId, without_needless_quotes,
};
use warplens_llvm as llvm;
use warplens_llvm::intrinsics::Intrinsic;
use warplens_llvm::ir::{FloatPredicate, Function, GlobalKind, Instruction, IntPredicate, Module, Op, RmwOp, TypeId};
use warplens_llvm::parse::is_opcode;
use warplens_llvm::parse::lexer::{Kind as Lexical, Token, tokens_in};

struct Reader<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    module: Module,
    index: Index,
    /// Each from its `define` or `declare` to its end.
    functions: Vec<Span>,
    /// The start of the text, and of each dump of a pass in it.
    sections: Vec<u32>,
    /// By the start of the scope, whether that is a function's, and the spelling.
    defined: HashMap<(u32, bool, String), NameId>,
    /// With the span of each instruction, in the order of the text.
    statements: Vec<(Span, StatementId)>,
    /// The starts of the operands, which settle whether `%a` is the value or the type of that name.
    operands: HashSet<u32>,
}

pub(super) fn index(text: &str) -> Index {
    let module = llvm::parse(text).module;
    let chips = chips::matrix(&module, text).map(|matrix| matrix.finish(&LineIndex::new(text)));
    let mut reader = Reader {
        text,
        tokens: tokens(text),
        module,
        index: Index { chips, ..Index::default() },
        functions: Vec::new(),
        sections: sections(text),
        defined: HashMap::new(),
        statements: Vec::new(),
        operands: HashSet::new(),
    };
    reader.find_functions();
    reader.find_definitions();
    reader.add_types();
    reader.index.entries = reader.entries();
    reader.index
}

fn sections(text: &str) -> Vec<u32> {
    let (mut starts, mut offset) = (alloc::vec![0], 0);
    for line in text.split_inclusive('\n') {
        starts.extend(Header::read(line.trim_end()).map(|_| offset));
        offset += line.len() as u32;
    }
    starts
}

/// `!7` is made one token.
fn tokens(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    for token in tokens_in(text, Span::new(0, text.len() as u32)) {
        match tokens.last_mut() {
            Some(last) if (last.kind, token.kind) == (Lexical::Mark(b'!'), Lexical::Integer) => {
                (last.kind, last.span) = (Lexical::MetadataName, last.span.to(token.span));
            }
            _ => tokens.push(token),
        }
    }
    tokens
}

impl Reader<'_> {
    fn word(&self, position: usize) -> &str {
        self.tokens.get(position).map_or("", |token| &self.text[token.span.range()])
    }

    fn before(&self, position: usize, steps: usize) -> &str {
        self.word(position.wrapping_sub(steps))
    }

    /// A function ends with its brace or, if that is missing, where the next thing starts.
    fn find_functions(&mut self) {
        let (mut open, mut depth, mut functions) = (None, 0u32, Vec::new());
        for (position, token) in self.tokens.iter().enumerate() {
            let word = self.word(position);
            let is_global =
                matches!(token.kind, Lexical::Global | Lexical::MetadataName) && self.word(position + 1) == "=";
            if matches!(word, "define" | "declare" | "attributes") || is_global || self.word(position + 2) == "type" {
                functions.extend(open.take().map(|start| Span::new(start, token.span.start)));
                (open, depth) = (matches!(word, "define" | "declare").then_some(token.span.start), 0);
            }
            depth = if word == "{" { depth + 1 } else { depth.saturating_sub(u32::from(word == "}")) };
            if word == "}" && depth == 0 && token.starts_line {
                functions.extend(open.take().map(|start| Span::new(start, token.span.end)));
            }
        }
        functions.extend(open.map(|start| Span::new(start, u32::MAX)));
        self.functions = functions;
    }

    fn function_at(&self, offset: u32) -> Option<Span> {
        let begun = self.functions.partition_point(|function| function.start <= offset);
        self.functions[..begun].last().copied().filter(|function| offset < function.end)
    }

    fn section_at(&self, offset: u32) -> Span {
        let next = self.sections.partition_point(|&start| start <= offset);
        Span::new(self.sections[next - 1], self.sections.get(next).copied().unwrap_or(u32::MAX))
    }

    fn top_level(&self, spelling: String, offset: u32) -> Option<NameId> {
        self.defined.get(&(self.section_at(offset).start, false, spelling)).copied()
    }

    fn spelling(&self, position: usize) -> String {
        let word = self.word(position);
        match word.strip_suffix(':') {
            Some(label) => without_needless_quotes(&format!("%{label}")),
            None => without_needless_quotes(word),
        }
    }

    fn define(&mut self, spelling: String, kind: Kind, definition: Span, function: Option<Span>) -> NameId {
        let mut scope = function.unwrap_or(self.section_at(definition.start));
        // A later dump may borrow these. Attribute groups and metadata are numbered anew in each.
        if matches!(kind, Kind::Type | Kind::Global | Kind::Function) {
            scope.end = u32::MAX;
        }
        let name = Name::new(&spelling, kind, definition, scope);
        let key = (scope.start, function.is_some(), spelling);
        *self.defined.entry(key).or_insert_with(|| self.index.names.push(name))
    }

    fn find_definitions(&mut self) {
        // Whether the function's name has been seen, and how many parentheses of its header are open.
        let (mut is_named, mut depth) = (true, None::<u32>);
        for position in 0..self.tokens.len() {
            let (token, word, next) = (self.tokens[position], self.word(position), self.word(position + 1));
            match word {
                "define" | "declare" => (is_named, depth) = (false, None),
                "(" => depth = depth.map(|depth| depth + 1),
                ")" => depth = depth.filter(|&depth| depth > 1).map(|depth| depth - 1),
                _ => {}
            }
            let function = self.function_at(token.span.start);
            let is_after_type = !matches!(self.before(position, 1), "(" | ",");
            let (kind, scope) = match token.kind {
                Lexical::Local if next == "=" && self.word(position + 2) == "type" => (Kind::Type, None),
                Lexical::Local if next == "=" => (Kind::Value, function),
                Lexical::Local if depth == Some(1) && is_after_type && matches!(next, "," | ")") => {
                    (Kind::Parameter, function)
                }
                Lexical::Label if is_after_type => (Kind::Block, function),
                Lexical::Global if next == "=" => (Kind::Global, None),
                Lexical::Global if !is_named => {
                    (is_named, depth) = (true, Some(0));
                    (Kind::Function, None)
                }
                Lexical::AttributeGroup if next == "=" => (Kind::AttributeGroup, None),
                Lexical::MetadataName if next == "=" => (Kind::Metadata, None),
                Lexical::Comdat if next == "=" => (Kind::Comdat, None),
                _ => continue,
            };
            self.define(self.spelling(position), kind, name_span(token), scope);
        }
    }

    fn add_types(&mut self) {
        let module = core::mem::take(&mut self.module);
        let kernels = module.kernels();
        for (id, global) in module.globals.iter() {
            let spelling = without_needless_quotes(&module.with_sigil('@', global.name));
            if let Some(name) = self.top_level(spelling, global.name_span.start) {
                let name = &mut self.index.names[name];
                name.ty = shown(&module, global.value_type);
                name.kind = if kernels.contains(&id) { Kind::Kernel } else { name.kind };
            }
            if let (GlobalKind::Function(id), Some(scope)) = (&global.kind, self.function_at(global.name_span.start)) {
                self.add_locals(&module, &module.functions[*id], scope);
            }
        }
        let variables = DebugInfo::of_module(&module).variables;
        for name in self.index.names.values_mut().filter(|name| matches!(name.kind, Kind::Value | Kind::Parameter)) {
            name.source_name = variables.local(name.definition, &name.text).map(String::from);
        }
        self.statements.order_by_key(|&(span, _)| span);
        self.module = module;
    }

    fn add_locals(&mut self, module: &Module, function: &Function, scope: Span) {
        let local = |reader: &mut Self, name, kind, span: Span| {
            let spelling = without_needless_quotes(&module.local(name));
            reader.define(spelling, kind, Span::empty_at(span.start), Some(scope))
        };
        for parameter in &function.parameters {
            let name = local(self, parameter.name, Kind::Parameter, parameter.span);
            self.index.names[name].ty = shown(module, parameter.ty);
        }
        for block in function.body.blocks.values() {
            local(self, block.name, Kind::Block, block.span);
        }
        for (.., inst) in function.body.walk() {
            let spans = inst.operands.iter().map(|operand| operand.span);
            self.operands.extend(spans.chain(inst.blocks.iter().map(|block| block.span)).map(|span| span.start));
            let mut subject = (matches!(inst.op, Op::Br | Op::Switch) && inst.blocks.len() > 1).then_some(inst.span);
            if let Some(name) = inst.name {
                let name = local(self, name, Kind::Value, inst.span);
                let maker = self.maker(module, inst);
                let name = &mut self.index.names[name];
                (name.ty, name.maker, subject) = (shown(module, inst.ty), maker, Some(name.definition));
            }
            let ty = if inst.name.is_some() { shown(module, inst.ty) } else { None };
            self.statements.push((inst.span, self.index.statements.push(Statement { ty, subject })));
        }
    }

    fn maker(&self, module: &Module, inst: &Instruction) -> Option<String> {
        if let Some(callee) = module.callee(inst) {
            return Some(module.with_sigil('@', module.globals[callee].name));
        }
        let mut words = tokens_in(self.text, inst.span).take(3).map(|token| &self.text[token.span.range()]);
        words.find(|word| is_opcode(word)).map(String::from)
    }

    fn entries(&self) -> Vec<Entry> {
        let mut resolver = Resolver::new(&self.index.names);
        // The instruction of this line.
        let mut opcode = "";
        let mut entries = Vec::new();
        for (position, &token) in self.tokens.iter().enumerate() {
            let (word, span) = (self.word(position), name_span(token));
            opcode = if token.starts_line { "" } else { opcode };
            let mut entry = match token.kind {
                Lexical::Word if matches!(opcode, "" | "tail" | "musttail" | "notail") && is_opcode(word) => {
                    opcode = word;
                    Entry::term(span, Kind::Instruction, word)
                }
                Lexical::Word | Lexical::Integer => self.keyword(position, opcode),
                Lexical::String | Lexical::HashWord => Entry::term(span, Kind::Attribute, word),
                Lexical::Mark(_) | Lexical::Float | Lexical::Stray | Lexical::Ellipsis => continue,
                _ => self.named(position, &mut resolver),
            };
            if matches!(entry.kind, Kind::Instruction | Kind::Intrinsic) {
                let begun = self.statements.partition_point(|(statement, _)| statement.start <= span.start);
                let statement = self.statements[..begun].last().filter(|(statement, _)| statement.contains(span));
                entry.statement = statement.map(|&(_, id)| id);
            }
            entries.push(entry);
        }
        entries
    }

    fn keyword(&self, position: usize, opcode: &str) -> Entry {
        let (word, span) = (self.word(position), self.tokens[position].span);
        let space = match word {
            "addrspace" => Some(self.word(position + 2)),
            _ => (self.before(position, 2) == "addrspace" && self.before(position, 1) == "(").then_some(word),
        };
        if let Some(space) = space {
            // The numbers mean what the target says.
            let term = if self.index.chips.is_some() { format!("addrspace.{space}") } else { "addrspace".into() };
            let title = Some(format!("addrspace({})", shortened(space)));
            return Entry { title, ..Entry::term(span, Kind::AddressSpace, term) };
        }
        let is_own = match opcode {
            "icmp" => IntPredicate::from_keyword(word).is_some(),
            "fcmp" => FloatPredicate::from_keyword(word).is_some(),
            _ => opcode == "atomicrmw" && RmwOp::from_keyword(word).is_some(),
        };
        Entry::term(span, Kind::Keyword, if is_own { format!("{opcode}.{word}") } else { word.into() })
    }

    fn named(&self, position: usize, resolver: &mut Resolver) -> Entry {
        let (token, spelling) = (self.tokens[position], self.spelling(position));
        let span = name_span(token);
        let mut name = resolver.resolve(&spelling, span.start);
        if token.kind == Lexical::Local {
            let is_value =
                |name: NameId| self.index.names[name].definition == span || self.operands.contains(&span.start);
            let ty = self.top_level(spelling.clone(), span.start);
            name = name.filter(|&name| is_value(name)).or(ty).or(name);
            // That block is of the function before it.
            if self.before(position, 4) == "blockaddress" {
                let function = self.top_level(self.spelling(position - 2), span.start);
                let scope = function.and_then(|name| self.function_at(self.index.names[name].definition.start));
                name = scope.and_then(|scope| self.defined.get(&(scope.start, true, spelling.clone())).copied());
            }
        }
        // Such as the `line:` of debug info.
        name = name.filter(|&name| token.kind != Lexical::Label || self.index.names[name].definition == span);
        let entry = name.map_or(Entry { span, ..Entry::default() }, |name| self.index.mention(span, name));
        match token.kind {
            Lexical::Global if spelling.strip_prefix("@llvm.").and_then(Intrinsic::named).is_some() => {
                Entry { kind: Kind::Intrinsic, term: Some(spelling), ..entry }
            }
            Lexical::Global if name.is_none() => Entry::term(span, Kind::Global, spelling),
            Lexical::Global => Entry { term: Some(spelling), ..entry },
            Lexical::MetadataName => Entry { kind: Kind::Metadata, term: Some(spelling), ..entry },
            _ => entry,
        }
    }
}

/// A label's is without its colon.
fn name_span(token: Token) -> Span {
    Span::new(token.span.start, token.span.end - u32::from(token.kind == Lexical::Label))
}

fn shown(module: &Module, ty: TypeId) -> Option<String> {
    (ty != TypeId::UNKNOWN).then(|| module.show(ty))
}
