//! Loads, stores, addresses, allocation and barriers.

use super::code::Operand;
use super::value::{Id, Integer, IntegerType, Pointer, Value, pointer_type};
use super::{Lowering, Outcome, Stop};
use crate::diagnostic::Span;
use crate::mim::plugins::{CONSTANT, GLOBAL, LOCAL, SHARED};
use alloc::format;
use alloc::vec::Vec;

const BARRIER: &str = "declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32) convergent";

impl Lowering<'_> {
    fn take_token_of(&mut self, token: Id, space: u32, span: Span) -> Outcome<()> {
        if self.take_token(token, span)? == space {
            return Ok(());
        }
        self.mismatch(token, &format!("one of address space {space}"), span)
    }

    fn address(&mut self, base: Pointer, pointee: Id, ty: Id, indices: &str, span: Span) -> Outcome<Pointer> {
        self.layout(ty, span)?;
        let (ty, pointer) = (self.spell(ty, span)?, pointer_type(base.space));
        let operand =
            self.code.compute(&format!("getelementptr inbounds {ty}, {pointer} {}, {indices}", base.operand), span);
        Ok(Pointer { pointee, space: base.space, operand })
    }

    fn element(&mut self, base: Pointer, index: Integer, span: Span) -> Outcome<Pointer> {
        let size = index.ty.size();
        match (self.values[base.pointee].clone(), index.operand) {
            (Value::ArrayType { length, element }, _) if length.is_none_or(|length| size == length.into()) => {
                // `getelementptr` would take a narrow index as signed.
                let wide = self.resize(index.operand, index.ty.width(), 64, false, span);
                self.address(base, element, element, &format!("i64 {wide}"), span)
            }
            // An array of one element is that element.
            _ if size == 1 => Ok(base),
            (Value::TupleType(members), Operand::Constant(position)) if size == members.len() as u128 => {
                self.address(base, members[position as usize], base.pointee, &format!("i32 0, i32 {position}"), span)
            }
            (Value::TupleType(_), Operand::Local(_)) => self.outside(span, "a run-time index into a tuple"),
            (Value::ArrayType { .. } | Value::TupleType(_), _) => {
                self.fail(span, format!("an index of type `{}` does not match the number of elements", index.ty.name()))
            }
            _ => self.mismatch(base.pointee, "an array or a tuple", span),
        }
    }

    pub(super) fn lea(&mut self, argument: Id, span: Span) -> Outcome {
        let [base, index] = self.unpack(argument, span)?;
        let (base, index) = (self.pointer(base, span)?, self.integer(index, span)?);
        self.element(base, index, span).map(|element| self.values.leaf(Value::Pointer(element)))
    }

    /// Where each member is, if the pointee has members. They are loaded and stored one by one.
    fn member_addresses(&mut self, base: Pointer, span: Span) -> Outcome<Option<Vec<Pointer>>> {
        let Some(members) = self.member_types(base.pointee, span)? else { return Ok(None) };
        let count = members.len() as u128;
        let index = |position| Integer { ty: IntegerType::Idx(count), operand: Operand::Constant(position) };
        (0..count).map(|position| self.element(base, index(position), span)).collect::<Outcome<_>>().map(Some)
    }

    pub(super) fn load(&mut self, argument: Id, span: Span) -> Outcome {
        let [token, pointer] = self.unpack(argument, span)?;
        let pointer = self.pointer(pointer, span)?;
        self.take_token_of(token, pointer.space, span)?;
        let value = self.read(pointer, span)?;
        // A load changes nothing, so its token may be dropped.
        self.tuple(&[token, value], span)
    }

    fn read(&mut self, pointer: Pointer, span: Span) -> Outcome {
        if let Some(members) = self.member_addresses(pointer, span)? {
            let members: Outcome<Vec<_>> = members.into_iter().map(|member| self.read(member, span)).collect();
            return self.tuple(&members?, span);
        }
        let (ty, (_, align)) = (self.spell(pointer.pointee, span)?, self.layout(pointer.pointee, span)?);
        let text = format!("load {ty}, {} {}, align {align}", pointer_type(pointer.space), pointer.operand);
        let operand = self.code.compute(&text, span);
        self.of_type(pointer.pointee, operand, span)
    }

    pub(super) fn store(&mut self, argument: Id, span: Span) -> Outcome {
        let [token, pointer, value] = self.unpack(argument, span)?;
        let pointer = self.pointer(pointer, span)?;
        if pointer.space == CONSTANT {
            return self.fail(span, "constant memory cannot be stored to");
        }
        self.take_token_of(token, pointer.space, span)?;
        self.write(pointer, value, span)?;
        Ok(self.advance(pointer.space))
    }

    fn write(&mut self, pointer: Pointer, value: Id, span: Span) -> Outcome<()> {
        if let Some(addresses) = self.member_addresses(pointer, span)? {
            let members = self.members(value, addresses.len(), span)?;
            return addresses
                .into_iter()
                .zip(members.iter())
                .try_for_each(|(to, &member)| self.write(to, member, span));
        }
        let (ty, (_, align)) = (self.spell(pointer.pointee, span)?, self.layout(pointer.pointee, span)?);
        let Some((_, operand)) = self.scalar(value).filter(|&(found, _)| found == pointer.pointee) else {
            return self.mismatch(value, "a value of the type that the pointer points to", span);
        };
        let text = format!("store {ty} {operand}, {} {}, align {align}", pointer_type(pointer.space), pointer.operand);
        self.code.write(text, span);
        Ok(())
    }

    /// The type and the address space of an allocation, and its token. A size or an id may follow that.
    fn allocation(&mut self, kind: Id, argument: Id, span: Span) -> Outcome<(Id, u32, Id)> {
        let [pointee, space] = self.unpack(kind, span)?;
        let space = self.space(space, span)?;
        let token = if let Value::Tuple(members) = &self.values[argument] { members.first().copied() } else { None };
        let token = token.unwrap_or(argument);
        self.take_token_of(token, space, span).map(|()| (pointee, space, token))
    }

    pub(super) fn slot(&mut self, kind: Id, argument: Id, span: Span) -> Outcome {
        let (pointee, space, token) = self.allocation(kind, argument, span)?;
        let (ty, (_, align)) = (self.spell(pointee, span)?, self.layout(pointee, span)?);
        let operand = match space {
            SHARED => {
                self.code.shared_variable(format!("internal addrspace(3) global {ty} undef, align {align}"), span)
            }
            LOCAL => {
                let slot = self.code.local("slot");
                self.code.allocas.push((format!("{slot} = alloca {ty}, align {align}"), span));
                self.code.compute(&format!("addrspacecast ptr {slot} to {}", pointer_type(LOCAL)), span)
            }
            _ => return self.outside(span, &format!("a slot in address space {space}")),
        };
        let pointer = self.values.leaf(Value::Pointer(Pointer { pointee, space, operand }));
        self.tuple(&[token, pointer], span)
    }

    pub(super) fn allocate(&mut self, kind: Id, argument: Id, has_size: bool, span: Span) -> Outcome {
        let (pointee, space, token) = self.allocation(kind, argument, span)?;
        if space != GLOBAL {
            return self.outside(span, &format!("allocating in address space {space}"));
        }
        let size = if has_size {
            let [_, size] = self.unpack(argument, span)?;
            self.integer(size, span).map(|size| self.resize(size.operand, size.ty.width(), 64, false, span))?
        } else {
            Operand::Constant(self.layout(pointee, span)?.0.into())
        };
        let generic = self.call("declare ptr @malloc(i64)", &format!("i64 {size}"), span);
        let operand = self.code.compute(&format!("addrspacecast ptr {generic} to {}", pointer_type(GLOBAL)), span);
        let pointer = self.values.leaf(Value::Pointer(Pointer { pointee, space, operand }));
        self.tuple(&[token, pointer], span)
    }

    pub(super) fn free(&mut self, argument: Id, span: Span) -> Outcome {
        let [token, pointer] = self.unpack(argument, span)?;
        let Pointer { space, operand, .. } = self.pointer(pointer, span)?;
        if space != GLOBAL {
            return self.outside(span, &format!("freeing in address space {space}"));
        }
        self.take_token_of(token, space, span)?;
        let generic = self.code.compute(&format!("addrspacecast {} {operand} to ptr", pointer_type(space)), span);
        self.call("declare void @free(ptr)", &format!("ptr {generic}"), span);
        Ok(self.advance(space))
    }

    pub(super) fn barrier(&mut self, tokens: Id, span: Span) -> Outcome {
        let [global, shared] = self.unpack(tokens, span)?;
        self.take_token_of(global, GLOBAL, span)?;
        self.take_token_of(shared, SHARED, span)?;
        self.code.is_convergent = true;
        self.call(BARRIER, "i32 0", span);
        let tokens = [self.advance(GLOBAL), self.advance(SHARED)];
        self.tuple(&tokens, span)
    }

    /// A barrier, the function, and another barrier.
    pub(super) fn synced_scope(&mut self, argument: Id, span: Span) -> Outcome {
        if !self.is_on_device {
            return Err(Stop::Host(span));
        }
        let [global, shared, function] = self.unpack(argument, span)?;
        let tokens = self.tuple(&[global, shared], span)?;
        let tokens = self.barrier(tokens, span)?;
        let tokens = self.apply(function, tokens, span)?;
        self.barrier(tokens, span)
    }

    pub(super) fn bitcast(&mut self, ty: Id, value: Id, span: Span) -> Outcome {
        let operand = match (self.values[value].clone(), self.values[ty].clone()) {
            (Value::Integer(integer), Value::IntegerType(to)) => self.convert(integer, to, span)?,
            (Value::Pointer(from), Value::PointerType { space, .. }) if from.space == space => from.operand,
            (Value::Pointer(_), Value::PointerType { .. }) => {
                return self.outside(span, "a cast between address spaces");
            }
            (Value::Pointer(Pointer { space, operand, .. }), Value::IntegerType(to)) => {
                let operand = self.code.compute(&format!("ptrtoint {} {operand} to i64", pointer_type(space)), span);
                self.convert(Integer { ty: IntegerType::Nat, operand }, to, span)?
            }
            (Value::Integer(_), Value::PointerType { .. }) if !self.is_on_device => return Err(Stop::Host(span)),
            (Value::Integer(Integer { ty, operand }), Value::PointerType { space, .. }) => {
                self.code.compute(&format!("inttoptr i{} {operand} to {}", ty.width(), pointer_type(space)), span)
            }
            (Value::Integer(_) | Value::Pointer(_), _) => return self.mismatch(ty, "an integer or pointer type", span),
            _ => return self.mismatch(value, "an integer or a pointer", span),
        };
        self.of_type(ty, operand, span)
    }
}
