//! Reads as much of PTX as llc and Warplens write for the generated kernels.

use std::collections::HashMap;

#[derive(Clone, Debug)]
pub enum Operand {
    /// Its number, and its width in bits.
    Register(usize, u32),
    Number(u64),
    /// A variable, a label, a function or a special register.
    Name(String),
    Address(Box<Operand>, u64),
    /// In braces, in parentheses, or round a `|`.
    List(Vec<Operand>),
}

#[derive(Debug)]
pub struct Instruction {
    /// With whether the predicate must hold or fail.
    pub guard: Option<(Operand, bool)>,
    pub words: Vec<String>,
    pub operands: Vec<Operand>,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub space: String,
    pub bytes: usize,
    pub align: usize,
    pub element_bytes: usize,
    pub initial: Vec<String>,
}

pub enum Statement {
    Declare(Variable),
    Do(Instruction),
}

#[derive(Default)]
pub struct Function {
    pub results: Vec<Variable>,
    pub parameters: Vec<Variable>,
    pub statements: Vec<Statement>,
    pub labels: HashMap<String, usize>,
    pub registers: HashMap<String, (usize, u32)>,
}

#[derive(Default)]
pub struct Program {
    pub variables: Vec<Variable>,
    pub functions: Vec<(String, Function)>,
}

pub fn number(word: &str) -> Option<u64> {
    let digits = word.trim_end_matches('U');
    let hexadecimal = ["0x", "0f", "0d"].iter().find_map(|prefix| digits.strip_prefix(prefix));
    hexadecimal.map_or(digits.parse::<i128>().ok().map(|value| value as u64), |it| u64::from_str_radix(it, 16).ok())
}

/// Of a type such as `u32` or `f16x2`.
pub fn width(ty: &str) -> u32 {
    let (lane, lanes) = ty.strip_suffix("x2").map_or((ty, 1), |lane| (lane, 2));
    lanes * lane.trim_start_matches(char::is_alphabetic).parse().unwrap_or(1)
}

fn variable(text: &str) -> Variable {
    let (head, initial) = text.split_once('=').unwrap_or((text, ""));
    let words: Vec<&str> = head.split_whitespace().filter(|word| ![".visible", ".weak"].contains(word)).collect();
    let last = words[words.len() - 1];
    let (name, count) =
        last.split_once('[').map_or((last, 1), |(name, it)| (name, it.trim_end_matches(']').parse().unwrap()));
    let ty = words.iter().find(|word| word.starts_with('.') && word.ends_with(|it: char| it.is_ascii_digit())).unwrap();
    let element_bytes = width(&ty[1..]) as usize / 8;
    let align = words.iter().position(|&word| word == ".align").filter(|_| !words.contains(&".ptr"));
    let initial = initial.split(['{', '}', ',']).map(str::trim).filter(|value| !value.is_empty());
    Variable {
        name: name.into(),
        space: words[0][1..].into(),
        bytes: element_bytes * count,
        align: align.map_or(element_bytes, |at| words[at + 1].parse().unwrap()),
        element_bytes,
        initial: initial.map(String::from).collect(),
    }
}

fn variables(list: &str) -> Vec<Variable> {
    list.split(',').filter(|each| !each.trim().is_empty()).map(variable).collect()
}

pub fn parse(text: &str) -> Program {
    let lines = text.lines().map(|line| line.split("//").next().unwrap().trim_end());
    let code: Vec<_> = lines
        .filter(|line| ![".version", ".target", ".address", ".pragma"].iter().any(|it| line.trim().starts_with(it)))
        .collect();
    let (code, mut program) = (code.join("\n") + "\n", Program::default());
    for piece in code.split("\n}\n") {
        let (before, body) = piece.split_once("\n{\n").unwrap_or((piece, ""));
        let (declarations, header) = before.rsplit_once(';').unwrap_or(("", before));
        let is_variable = |text: &&str| !text.trim().is_empty() && !text.contains(".func");
        program.variables.extend(declarations.split(';').filter(is_variable).map(variable));
        let Some((_, header)) = header.split_once(".func").or(header.split_once(".entry")) else { continue };
        let (results, header) =
            header.trim().strip_prefix('(').and_then(|it| it.split_once(')')).unwrap_or(("", header));
        let (name, parameters) = header.split_once('(').unwrap();
        let parameters = variables(parameters.split_once(')').unwrap().0);
        let mut function = Function { results: variables(results), parameters, ..Function::default() };
        body.split(';').for_each(|statement| function.add(statement));
        program.functions.push((name.trim().into(), function));
    }
    program
}

impl Function {
    fn add(&mut self, text: &str) {
        let mut text = text.trim_start_matches(|letter: char| letter.is_whitespace() || "{}".contains(letter));
        while let Some((label, rest)) =
            text.split_once(':').filter(|(label, _)| !label.trim().contains([' ', '\t', '.']))
        {
            self.labels.insert(label.trim().into(), self.statements.len());
            text = rest.trim_start_matches(|letter: char| letter.is_whitespace() || "{}".contains(letter));
        }
        let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        match first {
            "" | ".callprototype" => {}
            ".reg" => self.declare_registers(rest.trim()),
            ".local" | ".param" | ".shared" => self.statements.push(Statement::Declare(variable(text))),
            _ => {
                let guard =
                    first.strip_prefix('@').map(|it| (self.operand(it.trim_start_matches('!')), !it.starts_with('!')));
                let unguarded = if guard.is_some() { rest.trim() } else { text };
                let (opcode, operands) = unguarded.split_once(char::is_whitespace).unwrap_or((unguarded, ""));
                let (words, operands) = (opcode.split('.').map(String::from).collect(), self.operands(operands));
                self.statements.push(Statement::Do(Instruction { guard, words, operands, text: text.into() }));
            }
        }
    }

    fn declare_registers(&mut self, text: &str) {
        let (ty, names) = text.split_once(char::is_whitespace).unwrap();
        for name in names.split(',').map(str::trim) {
            let all = match name.strip_suffix('>').and_then(|it| it.split_once('<')) {
                Some((stem, count)) => (0..count.parse().unwrap()).map(|index: u32| format!("{stem}{index}")).collect(),
                None => vec![name.to_owned()],
            };
            for name in all {
                let number = self.registers.get(&name).map_or(self.registers.len(), |&(number, _)| number);
                self.registers.insert(name, (number, width(&ty[1..])));
            }
        }
    }

    fn operands(&self, text: &str) -> Vec<Operand> {
        let mut depth = 0;
        let is_separator = |letter| {
            depth += i32::from("{([".contains(letter)) - i32::from("})]".contains(letter));
            letter == ',' && depth == 0
        };
        text.split(is_separator).map(str::trim).filter(|it| !it.is_empty()).map(|it| self.operand(it)).collect()
    }

    fn operand(&self, text: &str) -> Operand {
        let inner = || &text[1..text.len() - 1];
        if text.starts_with(['{', '(']) {
            Operand::List(self.operands(inner()))
        } else if text.contains('|') {
            Operand::List(text.split('|').map(|side| self.operand(side.trim())).collect())
        } else if text.starts_with('[') {
            let (base, offset) = inner().split_once('+').unwrap_or((inner(), "0"));
            Operand::Address(self.operand(base).into(), number(offset).unwrap())
        } else if let Some(&(number, width)) = self.registers.get(text) {
            Operand::Register(number, width)
        } else {
            number(text).map_or(Operand::Name(text.into()), Operand::Number)
        }
    }
}
