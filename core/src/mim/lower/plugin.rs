//! The members of plugins: which there are, and what applying one does.

use super::code::Operand;
use super::integer::Operation;
use super::scope::Key;
use super::value::{Id, IntegerType, Value};
use super::{Lowering, Outcome, Stop};
use crate::diagnostic::Span;
use crate::intern::Symbol;
use crate::mim::plugins::{self, LOCAL, Member};
use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;
use cranelift_entity::EntityRef;

/// `core.mode.nsw` and the like.
fn mode(path: &str) -> Option<u128> {
    Some(match path.strip_prefix("core.mode.")? {
        "us" => 0,
        "uS" | "nsw" => 1,
        "Us" | "nuw" => 2,
        "US" | "nusw" | "nsuw" => 3,
        _ => return None,
    })
}

/// What a module under `core.ops` binds an operator to, and the mode if that takes one.
fn operator(module: &str, operator: &str) -> Option<(alloc::string::String, Option<u128>)> {
    let module = module.strip_prefix("core.ops.")?;
    let (sign, mode) = match module {
        "n" | "s" | "u" => (module, None),
        "s.w" | "u.w" => (&module[..1], Some(0)),
        "s.nw" => ("s", Some(1)),
        "u.nw" => ("u", Some(2)),
        _ => return None,
    };
    let named =
        |names: &[(&str, &'static str)]| names.iter().find(|(each, _)| *each == operator).map(|(_, name)| *name);
    let arithmetic = named(&[("+", "add"), ("-", "sub"), ("*", "mul"), ("/", "div"), ("%", "rem"), ("<<", "shl")]);
    let relation = named(&[("==", "e"), ("!=", "ne"), ("<", "l"), ("<=", "le"), (">", "g"), (">=", "ge")]);
    let (path, mode) = match (sign, arithmetic, relation) {
        ("n", Some(name), _) => (format!("core.nat.{name}"), None),
        ("n", _, name) => (format!("core.ncmp.{}", name?), None),
        (_, Some(name), _) => (format!("core.wrap.{name}"), Some(mode?)),
        (_, _, Some(name @ ("e" | "ne"))) => (format!("core.icmp.{name}"), None),
        (_, _, Some(name)) => (format!("core.icmp.{sign}{name}"), None),
        _ => (format!("core.shr.{}", if sign == "s" { "a" } else { "l" }), None),
    };
    Operation::find(&path).map(|_| (path, mode))
}

/// Whether a path is surely one that its plugin has.
fn exists(path: &str) -> bool {
    let is_number = |member| {
        matches!(
            member,
            Member::Wrap | Member::Compare | Member::Divide | Member::NatArithmetic | Member::Arithmetic(_)
        )
    };
    let is_module =
        plugins::is_module(path) || ["core.mode", "core.ops"].contains(&path) || operator(path, "==").is_some();
    is_module
        || mode(path).is_some()
        || Operation::find(path).is_some()
        || plugins::find(path).is_some_and(|member| !is_number(member))
}

impl Lowering<'_> {
    pub(super) fn plugin(&mut self, path: &str) -> Id {
        let number =
            |number| Value::Integer(super::value::Integer { ty: IntegerType::Nat, operand: Operand::Constant(number) });
        self.values.leaf(match (plugins::find(path), mode(path)) {
            (_, Some(mode)) => number(mode),
            (Some(Member::Space(space)), _) => number(space.into()),
            (Some(Member::TokenOf(space)), _) => Value::TokenType(space),
            (Some(Member::Char), _) => Value::IntegerType(IntegerType::Idx(256)),
            _ => Value::Plugin { path: path.into(), arguments: [].into() },
        })
    }

    /// What `use` brings into scope. Only the names that the text has can matter.
    pub(super) fn plugin_members(&mut self, module: &str, span: Span) -> Outcome<Vec<(Key, Id)>> {
        let (symbols, mut members) = (&self.file.symbols, Vec::new());
        for (key, spelling) in Key::operators() {
            if let Some((path, mode)) = operator(module, spelling) {
                let mode = mode.map(|mode| self.values.integer(IntegerType::Nat, Operand::Constant(mode)));
                members.push((
                    key,
                    self.make(Value::Plugin { path: path.into(), arguments: mode.into_iter().collect() }, span)?,
                ));
            }
        }
        if members.is_empty() && exists(module) {
            self.spend(symbols.len(), span)?;
            for symbol in (0..symbols.len()).map(Symbol::new) {
                let path = format!("{module}.{}", symbols.text(symbol));
                if exists(&path) {
                    members.push((Key::of_name(symbol, symbols), self.plugin(&path)));
                }
            }
        }
        Ok(members)
    }

    pub(super) fn apply_plugin(&mut self, path: Rc<str>, earlier: &[Id], argument: Id, span: Span) -> Outcome {
        let (operation, member) = (Operation::find(&path), plugins::find(&path));
        let takes_two = matches!(
            member,
            Some(Member::Launch | Member::Bitcast | Member::Alloc | Member::Malloc | Member::Slot | Member::Mslot)
        );
        if earlier.is_empty() && operation.map_or(takes_two, Operation::takes_two_arguments) {
            return self.make(Value::Plugin { path, arguments: [argument].into() }, span);
        }
        let first = earlier.first().copied().unwrap_or(argument);
        match (operation, member) {
            (Some(operation), _) => self.arithmetic(operation, first, argument, span),
            (_, Some(Member::SyncedScope)) => self.synced_scope(argument, span),
            (_, Some(member)) => self.apply_member(member, &path, first, argument, span),
            _ if &*path == "Idx" => {
                let size = self.natural(argument, span)?;
                Ok(self.values.leaf(Value::IntegerType(IntegerType::of_size(size))))
            }
            _ => self.outside(span, &format!("`{path}`")),
        }
    }

    pub(super) fn space(&mut self, space: Id, span: Span) -> Outcome<u32> {
        match self.natural(space, span)? {
            space if space <= LOCAL.into() && plugins::space_name(space as u32).is_some() => Ok(space as u32),
            space => self.outside(span, &format!("address space {space}")),
        }
    }

    /// `first` is the earlier argument of a member that takes two.
    fn apply_member(&mut self, member: Member, path: &str, first: Id, argument: Id, span: Span) -> Outcome {
        match member {
            Member::Token => self.space(argument, span).map(|space| self.values.leaf(Value::TokenType(space))),
            Member::PointerIn(space) => Ok(self.values.leaf(Value::PointerType { pointee: argument, space })),
            Member::Pointer => {
                let [pointee, space] = self.unpack(argument, span)?;
                self.space(space, span).map(|space| self.values.leaf(Value::PointerType { pointee, space }))
            }
            Member::Launch => self.launch(argument, first, span),
            Member::Bitcast => self.bitcast(first, argument, span),
            Member::Select => {
                let [condition, then, otherwise] = self.unpack(argument, span)?;
                self.tuple(&[otherwise, then], span).and_then(|options| self.select(options, condition, span))
            }
            Member::Arithmetic(_) | Member::Wrap | Member::Compare | Member::Divide | Member::NatArithmetic => {
                self.outside(span, &format!("`{path}`"))
            }
            _ if !self.is_on_device => Err(Stop::Host(span)),
            Member::Load => self.load(argument, span),
            Member::Store => self.store(argument, span),
            Member::Lea => self.lea(argument, span),
            Member::Slot | Member::Mslot => self.slot(first, argument, span),
            Member::Alloc | Member::Malloc => self.allocate(first, argument, member == Member::Malloc, span),
            Member::Free => self.free(argument, span),
            Member::Remem => self.take_token(argument, span).map(|_| argument),
            Member::SyncWorkItems => self.barrier(argument, span),
            _ => self.outside(span, &format!("`{path}` in a kernel")),
        }
    }
}
