//! The instructions that touch memory.

use super::Emitter;
use crate::llvm::ir::*;
use crate::ptx::Emitted;
use crate::ptx::code::{LOCAL, Synchronization, Val, put};
use alloc::format;
use alloc::vec::Vec;

impl Emitter<'_, '_> {
    pub(super) fn allocate(
        &mut self,
        inst: &Instruction,
        ty: TypeId,
        align: Option<Align>,
        is_in_entry: bool,
    ) -> Emitted<Vec<Val>> {
        let (size, pointer) = (self.context.size_of(ty)?, self.context.shape(inst.ty)?.parts[0]);
        let (align, space) = (align.map_or(size.align, Align::bytes), self.space_of(inst.ty));
        let count = inst.operands.first().map(|count| self.single(count)).transpose()?.unwrap_or(Val::int(64, 1));
        if let Some(count) = count.constant().filter(|_| is_in_entry) {
            let bytes = count.checked_mul(size.stride()).filter(|&bytes| bytes <= u32::MAX.into());
            let name = self.code.local(bytes.ok_or("4 GiB or more on the stack")?, align);
            return Ok([self.address_in(&name, LOCAL, space, pointer)?].into());
        }
        self.context.features.require(52, 73, "a stack that grows")?;
        let count = self.code.resize(count, 64, false);
        let bytes = self.code.binary(BinaryOp::Mul, count, Val::of_bits(count.ty, size.stride()));
        let address = self.code.registers.fresh(count.ty);
        put!(self.code, "alloca.u64 {address}, {bytes}, {align};");
        Ok([self.code.cast_space(address, LOCAL, space, pointer.bits())?].into())
    }

    fn synchronization(&self, access: &Access, ordering: Ordering) -> Synchronization {
        let scope = access.scope.map(|scope| self.module.symbols.text(scope)).unwrap_or_default();
        Synchronization::new(ordering, &scope, self.context.features)
    }

    /// The one register of what an atomic instruction moves, which must be aligned to its size.
    fn atomic_type(&mut self, ty: TypeId, access: &Access) -> Emitted<Scalar> {
        let bits = self.context.size_of(ty)?.stored * 8;
        if !matches!(bits, 8 | 16 | 32 | 64) || access.align.is_some_and(|align| align.bytes() * 8 < bits) {
            return Err(format!(
                "an atomic `{}` that is wider than 64 bits or than its alignment",
                self.module.show(ty)
            ));
        }
        Ok(if let [only] = self.context.shape(ty)?.parts[..] { only } else { Scalar::Int(bits as u32) })
    }

    pub(super) fn access(&mut self, inst: &Instruction) -> Emitted<Vec<Val>> {
        match &inst.op {
            Op::Load(access) => self.load_or_store(inst, access, &inst.operands[0], None),
            Op::Store(access) => self.load_or_store(inst, access, &inst.operands[1], Some(&inst.operands[0])),
            Op::Fence(access) => {
                let sync = self.synchronization(access, access.ordering.unwrap_or(Ordering::SeqCst));
                self.code.fence(sync);
                Ok(Vec::new())
            }
            Op::AtomicRmw(op, access) => {
                let (pointer, space) = (self.single(&inst.operands[0])?, self.space_of(inst.operands[0].ty));
                let sync = self.synchronization(access, access.ordering.unwrap_or(Ordering::SeqCst));
                self.atomic_type(inst.ty, access)?;
                let value = self.parts(&inst.operands[1])?;
                self.code.read_modify_write(*op, pointer, space, &value, sync)
            }
            Op::CmpXchg { access, on_failure } => {
                let (pointer, space) = (self.single(&inst.operands[0])?, self.space_of(inst.operands[0].ty));
                let ordering = match (access.ordering.unwrap_or(Ordering::SeqCst), *on_failure) {
                    (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
                    (Ordering::Monotonic, stronger) | (_, stronger @ Ordering::SeqCst) => stronger,
                    (on_success, _) => on_success,
                };
                let sync = self.synchronization(access, ordering);
                self.atomic_type(inst.operands[1].ty, access)?;
                let values = [self.single(&inst.operands[1])?, self.single(&inst.operands[2])?];
                let old = self.code.compare_and_swap(pointer, space, values, sync)?;
                Ok([old, self.code.compare(IntPredicate::Eq, old, values[0])].into())
            }
            _ => self.next_argument(&inst.operands[0], inst.ty),
        }
    }

    fn load_or_store(
        &mut self,
        inst: &Instruction,
        access: &Access,
        address: &Operand,
        stored: Option<&Operand>,
    ) -> Emitted<Vec<Val>> {
        let (ty, space) = (stored.map_or(inst.ty, |stored| stored.ty), self.space_of(address.ty));
        let (shape, pointer) = (self.context.shape(ty)?, self.single(address)?);
        let stored = stored.map(|stored| self.parts(stored)).transpose()?;
        if let Some(ordering) = access.ordering {
            let (sync, whole) = (self.synchronization(access, ordering), self.atomic_type(ty, access)?);
            let packed = stored.as_ref().map(|parts| self.code.reinterpret(parts, [whole])[0]);
            let loaded = self.code.atomic_access(pointer, space, whole, packed, sync)?;
            return Ok(self.code.reinterpret(&[loaded], shape.parts.iter().copied().filter(|_| stored.is_none())));
        }
        let align = access.align.map_or(self.context.size_of(ty)?.align, Align::bytes);
        let place = self.code.place(pointer, space, align, inst.flags.contains(Flags::VOLATILE))?;
        Ok(match stored {
            Some(parts) => {
                self.code.store(&place, &shape.units, &parts);
                Vec::new()
            }
            None => self.code.load(&place, &shape.units),
        })
    }

    /// Each lane is passed over by a branch.
    pub(super) fn masked(&mut self, inst: &Instruction, masked: &MaskedAccess) -> Emitted<Vec<Val>> {
        let pointer = &inst.arguments()[masked.pointer];
        let (pointers, values, picks) = (self.parts(pointer)?, self.parts(masked.values)?, self.parts(masked.mask)?);
        let bytes = values.first().map_or(0, |first| u64::from(first.width() / 8));
        if values.len() != picks.len() || !bytes.is_power_of_two() || values[0].width() % 8 != 0 {
            return Err(format!("a masked access of `{}`", self.module.show(masked.values.ty)));
        }
        let (align, space) = (self.alignment_of(inst, masked.pointer).min(bytes), self.space_of(pointer.ty));
        let (mut next, mut loaded) = (pointers[0], Vec::new());
        for (lane, (value, is_picked)) in values.into_iter().zip(picks).enumerate() {
            let address =
                pointers.get(lane).copied().filter(|_| masked.lanes == LaneAddresses::OneEach).unwrap_or(next);
            let (place, is_picked) = (self.code.place(address, space, align, false)?, self.code.in_register(is_picked));
            let (result, skip) = ((!masked.is_store).then(|| self.code.copied(value)), self.code.new_label("masked"));
            put!(self.code, "@!{is_picked} bra {skip};");
            if let Some(result) = result {
                let found = self.code.load_one(&place, value.ty);
                self.code.assign(result, found);
            } else {
                self.code.store_one(&place, value);
            }
            self.code.place_label(&skip);
            loaded.extend(result);
            if masked.lanes != LaneAddresses::OneEach {
                next = self.code.binary(BinaryOp::Add, address, Val::of_bits(address.ty, bytes));
            }
            if masked.lanes == LaneAddresses::Packed {
                next = self.code.select(is_picked, next, address);
            }
        }
        Ok(loaded)
    }

    /// What a call promises of the pointer at a position.
    pub(super) fn alignment_of(&self, inst: &Instruction, position: usize) -> u64 {
        let attrs = inst.call().map(|call| call.argument_attrs[position]).unwrap_or_default();
        if let Some(AttrValue::Number(bytes)) = self.module.attribute(attrs, Attr::Align) { bytes } else { 1 }
    }

    /// `va_arg`. The list is the address of the next argument, and each is aligned as its type is.
    fn next_argument(&mut self, list: &Operand, ty: TypeId) -> Emitted<Vec<Val>> {
        if !self.module.types.is_pointer(list.ty) {
            return Err("`va_arg` of what is no pointer".into());
        }
        let (size, pointer) = (self.context.size_of(ty)?, self.single(list)?);
        let list = self.code.place(pointer, self.space_of(list.ty), 8, false)?;
        let next = self.code.load_one(&list, Scalar::Int(64));
        let past = self.code.binary(BinaryOp::Add, next, Val::of_bits(next.ty, size.align - 1));
        let address = self.code.binary(BinaryOp::And, past, Val::of_bits(next.ty, size.align.wrapping_neg()));
        let after = self.code.binary(BinaryOp::Add, address, Val::of_bits(next.ty, size.stride()));
        self.code.store_one(&list, after);
        let place = self.code.place(address, 0, size.align, false)?;
        Ok(self.code.load(&place, &self.context.shape(ty)?.units))
    }
}
