//! Inline PTX without branches: the moves, accesses, warp operations and plain arithmetic that real files use.

use super::{Compiled, Compiler, arithmetic, gpu};
use crate::diagnostic::shortened;
use crate::llvm::ir::{BinaryOp, CastOp, InlineAsm, Instruction, IntPredicate, RmwOp};
use crate::sim::bits::{bytes_of, ones};
use crate::sim::code::*;
use crate::sim::library::{Pure, Scalar};
use crate::target::assembly::without_comments;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashMap;

/// The registers behind `$0` and the names that the text declares.
type Names = HashMap<String, Register>;

/// One instruction.
struct Statement<'a> {
    names: &'a Names,
    /// The opcode and its modifiers.
    words: Vec<&'a str>,
    operands: Vec<&'a str>,
}

fn type_named(word: &str) -> Option<Scalar> {
    Some(match word {
        "pred" => Scalar::Int(1),
        "f16" => Scalar::Half,
        "bf16" => Scalar::BFloat,
        "f32" => Scalar::Float,
        "f64" => Scalar::Double,
        _ => Scalar::Int(
            word.strip_prefix(['b', 's', 'u'])?.parse().ok().filter(|width| [8, 16, 32, 64].contains(width))?,
        ),
    })
}

impl Statement<'_> {
    fn has(&self, word: &str) -> bool {
        self.words.contains(&word)
    }

    fn scalar(&self) -> Option<Scalar> {
        type_named(self.words.last()?)
    }

    fn is_signed(&self) -> bool {
        self.words.last().is_some_and(|word| word.starts_with('s'))
    }

    /// Whether it has no modifiers before its type but these.
    fn has_only(&self, allowed: &[&str]) -> bool {
        self.words.iter().skip(1).all(|word| allowed.contains(word) || type_named(word).is_some())
    }

    /// Those in the first operand: `$0`, `{$0, $1}` or `$0|p`.
    fn targets(&self) -> Option<Vec<Register>> {
        parts(self.operands.first()?).map(|name| self.names.get(name).copied()).collect()
    }

    fn target(&self) -> Option<Register> {
        self.names.get(*self.operands.first()?).copied()
    }
}

fn parts(operand: &str) -> impl Iterator<Item = &str> {
    operand.trim_matches(['{', '}']).split([',', '|']).map(str::trim)
}

fn immediate(text: &str) -> Option<u64> {
    match (text.strip_prefix('-'), text.get(..2)) {
        (Some(magnitude), _) => magnitude.parse().ok().map(u64::wrapping_neg),
        (_, Some("0x" | "0X" | "0f" | "0F" | "0d" | "0D")) => u64::from_str_radix(&text[2..], 16).ok(),
        _ => text.parse().ok(),
    }
}

impl Compiler<'_> {
    pub(super) fn assembly(&mut self, assembly: &InlineAsm, inst: &Instruction, to: Register) -> Compiled {
        let symbols = &self.module.symbols;
        let (text, constraints) = (without_comments(&symbols.text(assembly.text)), symbols.text(assembly.constraints));
        let (outputs, inputs): (Vec<&str>, Vec<&str>) = constraints
            .split(',')
            .filter(|it| !it.is_empty() && !it.starts_with('~'))
            .partition(|it| it.starts_with('='));
        if constraints.contains('*') || outputs.len() != self.leaves(inst.ty)?.len() {
            return Err("inline assembly with these constraints".into());
        }
        let first = self.fresh(outputs.len());
        let mut names: Names = (first..).zip(0..outputs.len()).map(|(it, number)| (format!("${number}"), it)).collect();
        for (number, (constraint, argument)) in (outputs.len()..).zip(inputs.iter().zip(inst.arguments())) {
            let (from, leaves) = (self.registers(argument)?, self.leaves(argument.ty)?);
            let packed = self
                .pack(&from, leaves.first().map_or(64, |leaf| leaf.scalar.bits()))
                .ok_or_else(|| self.of_type(argument.ty))?;
            if let Some(tied) = constraint.parse::<u32>().ok().filter(|&tied| (tied as usize) < outputs.len()) {
                self.copy(first + tied, &[packed]);
            }
            names.insert(format!("${number}"), packed);
        }
        for text in
            text.split(';').map(|text| text.trim_start_matches(|it: char| it.is_whitespace() || "{}".contains(it)))
        {
            let done = self.statement(text.trim_end(), &mut names);
            self.guard = None;
            self.size += 16;
            done.ok_or_else(|| format!("the inline assembly `{}`", shortened(text)))?;
        }
        self.results(inst, to, first, outputs.len())
    }

    /// Into one register, the first in the lowest bits.
    fn pack(&mut self, parts: &[Register], width: u32) -> Option<Register> {
        let (&first, rest) = parts.split_first().filter(|_| parts.len() * width as usize <= 64)?;
        let insert = |so_far, (index, &part): (u32, &Register)| {
            self.computed(Function::Insert { from_bit: 0, to_bit: index * width, width }, &[so_far, part])
        };
        Some((1..).zip(rest).fold(first, insert))
    }

    fn statement(&mut self, mut text: &str, names: &mut Names) -> Option<()> {
        if let Some(declared) = text.strip_prefix(".reg") {
            let declared = declared.split([' ', '\t', ',']).filter(|word| !word.is_empty() && !word.starts_with('.'));
            declared.for_each(|name| _ = names.insert(name.into(), self.fresh(1)));
            return Some(());
        } else if let Some(guarded) = text.strip_prefix('@') {
            let (guard, rest) = guarded.split_once(char::is_whitespace)?;
            (self.guard, text) = (Some(self.source(guard, names, 1)?), rest.trim_start());
        }
        let (name, operands) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let mut is_in_braces = false;
        let operands = operands.split(|letter| {
            is_in_braces = letter == '{' || is_in_braces && letter != '}';
            letter == ',' && !is_in_braces
        });
        let operands = operands.map(str::trim).filter(|operand| !operand.is_empty()).collect();
        let statement = Statement { names, words: name.split('.').collect(), operands };
        match statement.words[..] {
            [""] | ["nanosleep" | "prefetch" | "griddepcontrol", ..] => {}
            ["cp", "async", "commit_group" | "wait_group" | "wait_all"] => {}
            ["membar" | "fence", ..] => self.emit(Kind::Fence),
            ["trap"] => self.emit(Kind::Trap),
            ["exit"] => self.emit(Kind::Exit),
            ["activemask", _] => self.emit(Kind::ActiveMask(statement.target()?)),
            ["bar" | "barrier", "sync" | "arrive", ..] | ["bar" | "barrier", "cta", "sync" | "arrive", ..] => {
                let from = self.sources(&statement, 0, 32)?;
                let (is_aligned, waits) = (statement.has("bar") || statement.has("aligned"), statement.has("sync"));
                self.emit(Kind::Barrier(Barrier {
                    number: *from.first()?,
                    count: from.get(1).copied(),
                    is_aligned,
                    waits,
                    tally: None,
                }));
            }
            ["ld" | "st" | "atom" | "red" | "cp", ..] => self.ptx_access(&statement)?,
            ["mov" | "cvta", ..] => self.ptx_move(&statement)?,
            _ => match gpu::exchange(&statement.words) {
                Some(exchange) => self.ptx_collective(exchange, &statement)?,
                None => self.ptx_arithmetic(&statement)?,
            },
        }
        Some(())
    }

    fn source(&mut self, text: &str, names: &Names, width: u32) -> Option<Register> {
        if let Some(&negated) = text.strip_prefix('!').and_then(|name| names.get(name)) {
            return Some(self.computed(Function::CompareInts(IntPredicate::Eq, 64), &[negated, ZERO]));
        }
        let named = names.get(text).copied().or_else(|| Some(self.number(immediate(text)? & ones(width))));
        named.or_else(|| Some(self.special(gpu::special_register(text.trim_start_matches('%'))?)))
    }

    fn sources(&mut self, statement: &Statement, skipped: usize, width: u32) -> Option<Vec<Register>> {
        statement.operands.iter().skip(skipped).map(|text| self.source(text, statement.names, width)).collect()
    }

    /// As in `[$1 + 16]`.
    fn ptx_address(&mut self, text: &str, names: &Names) -> Option<Register> {
        let inside = text.strip_prefix('[')?.strip_suffix(']')?;
        let (base, offset) = inside.split_once('+').unwrap_or((inside, "0"));
        Some(self.displaced(*names.get(base.trim())?, immediate(offset.trim())?))
    }

    fn ptx_move(&mut self, statement: &Statement) -> Option<()> {
        let (targets, whole) = (statement.targets()?, statement.scalar()?.bits());
        let texts: Vec<&str> = parts(statement.operands.get(1)?).collect();
        let part = Some(whole / texts.len() as u32).filter(|&width| width > 0)?;
        let from: Vec<Register> =
            texts.iter().map(|text| self.source(text, statement.names, part)).collect::<Option<_>>()?;
        let (packed, width) = (self.pack(&from, part)?, Some(whole / targets.len() as u32).filter(|&width| width > 0)?);
        for (index, to) in (0..).zip(targets) {
            self.compute(Function::Insert { from_bit: index * width, to_bit: 0, width }, to, &[ZERO, packed]);
        }
        Some(())
    }

    fn ptx_access(&mut self, statement: &Statement) -> Option<()> {
        let Statement { names, words, operands } = statement;
        let position = usize::from(matches!(words[0], "ld" | "atom"));
        let address = self.ptx_address(operands.get(position)?, names)?;
        if words[0] == "cp" {
            let from =
                self.ptx_address(operands.get(1).filter(|_| statement.has("ca") || statement.has("cg"))?, names)?;
            let sizes = self.sources(statement, 2, 32)?;
            self.copy_padded(address, from, *sizes.first()?, *sizes.get(1).or(sizes.first())?);
            return Some(());
        }
        let scalar = statement.scalar()?;
        let count =
            [("v2", 2), ("v4", 4), ("v8", 8)].into_iter().find(|(word, _)| statement.has(word)).map_or(1, |it| it.1);
        let leaves =
            (0..count).map(|index| Leaf { scalar, offset: index * bytes_of(scalar) as u32, is_pointer: false });
        let strength = match ["relaxed", "acquire", "release", "atom", "red"].iter().any(|word| statement.has(word)) {
            true => Strength::Atomic,
            false if statement.has("volatile") => Strength::Volatile,
            false => Strength::Plain,
        };
        let access = Access { strength, is_heeded: position == 1, ..self.access(address, leaves.collect()) };
        let (to, values) =
            (self.fresh(count as usize + 1), operands.iter().skip(position + 1).flat_map(|it| parts(it)));
        let from: Vec<Register> = values.map(|text| self.source(text, names, scalar.bits())).collect::<Option<_>>()?;
        self.emit(match words[0] {
            "ld" => Kind::Load { to, access },
            "st" => Kind::Store { from: from.get(..count as usize)?.into(), access },
            _ => {
                let update =
                    match words.iter().find_map(|word| gpu::update(word, scalar.is_float())).filter(|_| count == 1)? {
                        Update::Modify(RmwOp::Max) if !statement.is_signed() => Update::Modify(RmwOp::UMax),
                        Update::Modify(RmwOp::Min) if !statement.is_signed() => Update::Modify(RmwOp::UMin),
                        update => update,
                    };
                Kind::Atomic { update, to, from: [*from.first()?, from.get(1).copied().unwrap_or(ZERO)], access }
            }
        });
        let targets = if position == 1 { statement.targets()? } else { Vec::new() };
        for (target, loaded) in targets.into_iter().zip(to..to + count) {
            let cast = if statement.is_signed() { CastOp::SExt } else { CastOp::ZExt };
            self.compute(Function::Convert(cast, Scalar::Int(scalar.bits()), Scalar::Int(64)), target, &[loaded]);
        }
        Some(())
    }

    /// The mask of a `.sync` form comes last.
    fn ptx_collective(&mut self, exchange: Exchange, statement: &Statement) -> Option<()> {
        let targets = if exchange == Exchange::Sync { Vec::new() } else { statement.targets()? };
        let mut from = self.sources(statement, targets.len().min(1), 32).filter(|_| !statement.has("abs"))?;
        let members = if statement.has("sync") { Some(from.pop()?) } else { None };
        let from = core::array::from_fn(|index| from.get(index).copied().unwrap_or(ZERO));
        self.emit(Kind::Collective(Collective {
            exchange,
            members,
            from,
            to: [0, 1].map(|index| targets.get(index).copied()),
        }));
        Some(())
    }

    fn ptx_arithmetic(&mut self, statement: &Statement) -> Option<()> {
        let (scalar, to, is_signed) = (statement.scalar()?, statement.target()?, statement.is_signed());
        let (from, opcode) = (self.sources(statement, 1, scalar.bits())?, statement.words[0]);
        let sign = if is_signed { "s" } else { "u" };
        let function = match (opcode, &from[..]) {
            ("selp", &[yes, no, condition]) => {
                self.emit(Kind::Select { to, condition, from: [yes, no] });
                return Some(());
            }
            ("setp", [_, _]) if !scalar.is_float() => {
                let relation = *statement.words.get(1)?;
                let predicate =
                    IntPredicate::from_keyword(relation).or(IntPredicate::from_keyword(&[sign, relation].concat()));
                Function::CompareInts(predicate?, scalar.bits())
            }
            ("cvt", [_]) if statement.has_only(&["rn", "rzi"]) => {
                let word = *statement.words.iter().nth_back(1)?;
                let result = type_named(word)?;
                let cast = match (scalar.is_float(), result.is_float()) {
                    (true, true) => Some(CastOp::FpExt).filter(|_| !statement.has("rzi"))?,
                    (true, false) if word.starts_with('s') => CastOp::FpToSi,
                    (true, false) => CastOp::FpToUi,
                    (false, true) if is_signed => CastOp::SiToFp,
                    (false, true) => CastOp::UiToFp,
                    (false, false) if is_signed => CastOp::SExt,
                    (false, false) => CastOp::ZExt,
                };
                Function::Convert(cast, scalar, result)
            }
            ("add" | "sub" | "mul" | "div" | "rem" | "and" | "or" | "xor" | "shl" | "shr", [_, _])
                if statement.has_only(&["lo", "rn", "full", "approx"]) =>
            {
                let prefix = match opcode {
                    _ if scalar.is_float() => "f",
                    "div" | "rem" => sign,
                    "shr" if is_signed => "a",
                    "shr" => "l",
                    _ => "",
                };
                arithmetic::binary(BinaryOp::from_keyword(&[prefix, opcode].concat())?, scalar)
            }
            // The others have an intrinsic of nearly their own name.
            _ => {
                let name =
                    format!("llvm.nvvm.{}", statement.words.join(".")).replace(".f32", ".f").replace(".f64", ".d");
                Function::Library(Pure::find(
                    &name,
                    scalar,
                    [scalar; 4].get(..from.len()).filter(|_| scalar.is_float())?,
                )?)
            }
        };
        self.compute(function, to, &from);
        Some(())
    }
}
