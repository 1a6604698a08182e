//! What may be done with a pointer. In LLVM 3.7 it has a type, which each use must agree with.

use crate::dxil::model::pointees::Pointees;
use crate::dxil::model::types::is_shared;
use crate::ir::{DataLayout, Gep, Instruction, Module, Opcode, Type, Value};
use crate::pipeline::diagnostic::ensure;

#[derive(Debug, thiserror::Error)]
pub(super) enum BadPointer {
    #[error("a pointer must lead into a variable, and only be loaded from or stored to")]
    Origin,
    #[error("a pointer to {found} is used as one to {wanted} [Bitcode.Valid]")]
    Mismatch { found: String, wanted: String },
    #[error(
        "a pointer to {from} cannot be cast to one to {to}: both must be scalars of one size \
         [Instr.PtrBitCast, Instr.StructBitCast]"
    )]
    Cast { from: String, to: String },
    #[error("no instruction may point to an i8 [Types.I8]")]
    Byte,
    #[error("constant indices lead outside the variable [Instr.InBoundsAccess]")]
    OutOfBounds,
    #[error(
        "a pointer into groupshared memory must be one GEP away from its variable \
         [Instr.FailToResloveTGSMPointer]"
    )]
    Shared,
}

pub(super) struct Pointers<'ir> {
    pub pointees: Pointees<'ir>,
    layout: DataLayout<'ir>,
}

impl<'ir> Pointers<'ir> {
    pub(super) fn new(module: &Module<'ir>) -> Self {
        Self {
            pointees: Pointees::new(module),
            layout: module.layout(),
        }
    }

    /// Checks an instruction that takes or gives a pointer.
    pub(super) fn check(&self, instruction: Instruction<'ir>) -> Result<(), BadPointer> {
        let opcode = instruction.opcode();
        let derives = matches!(opcode, Opcode::Alloca | Opcode::Gep | Opcode::BitCast);
        ensure(
            derives || !instruction.ty().is_pointer(),
            BadPointer::Origin,
        )?;
        for (index, operand) in data_operands(instruction).filter(|it| it.1.ty().is_pointer()) {
            let is_accessed = instruction.pointer_index() == Some(index);
            ensure(
                derives || opcode == Opcode::Call || is_accessed,
                BadPointer::Origin,
            )?;
            self.constant(operand)?;
        }
        for (index, wanted) in self.pointees.demands(instruction) {
            self.points_to(instruction.operand(index), wanted)?;
        }
        if derives {
            self.derivation(instruction)
        } else {
            Ok(())
        }
    }

    fn points_to(&self, pointer: Value<'ir>, wanted: Type<'ir>) -> Result<(), BadPointer> {
        // A pointer of no known type is reported where it is made.
        let Some(found) = self.pointees.known(pointer).filter(|&it| it != wanted) else {
            return Ok(());
        };
        Err(BadPointer::Mismatch {
            found: found.to_string(),
            wanted: wanted.to_string(),
        })
    }

    /// A constant must be a variable, or GEPs that start at one.
    fn constant(&self, mut pointer: Value<'ir>) -> Result<(), BadPointer> {
        while let Some(gep) = pointer.as_gep().filter(|_| pointer.is_constant()) {
            if !gep.indices.iter().all(|it| it.is_int_constant()) {
                return Err(BadPointer::Origin);
            }
            self.points_to(gep.base, gep.source)?;
            pointer = gep.base;
        }
        let is_known = !pointer.is_constant() || pointer.as_variable().is_some();
        ensure(is_known, BadPointer::Origin)
    }

    /// Checks an alloca, a GEP or a cast.
    fn derivation(&self, instruction: Instruction<'ir>) -> Result<(), BadPointer> {
        let (pointer, source) = (instruction.value(), instruction.operand(0));
        let (to, is_shared) = (self.pointees.of(pointer), is_shared(pointer));
        ensure(to.element_or_self().bits() != Some(8), BadPointer::Byte)?;
        if let Some(gep) = pointer.as_gep() {
            ensure(!is_shared || gep.base.is_constant(), BadPointer::Shared)?;
            return ensure(!is_outside(&gep), BadPointer::OutOfBounds);
        }
        if instruction.opcode() == Opcode::Alloca {
            return Ok(());
        }
        let from = self.pointees.of(source);
        let size = |ty: Type<'ir>| {
            (!ty.is_aggregate() && ty.has_fixed_size()).then(|| self.layout.alloc_size(ty))
        };
        if size(from).is_none() || size(from) != size(to) {
            return Err(BadPointer::Cast {
                from: from.to_string(),
                to: to.to_string(),
            });
        }
        let is_direct = source.is_constant() || source.as_op(Opcode::Gep).is_some();
        ensure(!is_shared || is_direct, BadPointer::Shared)
    }
}

/// The operands of `instruction`, without a call's callee and bundles, each with its index.
pub(super) fn data_operands(
    instruction: Instruction<'_>,
) -> impl Iterator<Item = (u32, Value<'_>)> {
    let count = instruction.as_call().map_or(u32::MAX, |it| it.arg_count());
    instruction.indexed_operands().take(count as usize)
}

/// Whether all indices are constants, and one is beyond its array. An unbounded array of resources
/// has a length of 0.
fn is_outside(gep: &Gep<'_>) -> bool {
    let indices = gep.indices.iter().map(|it| it.as_u64());
    let Some(indices) = indices.collect::<Option<Vec<_>>>() else {
        return false;
    };
    let is_unbounded = gep.source.member_count() == 0
        && gep.base.as_variable().is_some_and(|it| it.is_declaration());
    let inside = indices.iter().try_fold(gep.source.array(1), |ty, &index| {
        ty.member(index).filter(|_| index < ty.member_count())
    });
    inside.is_none() && !is_unbounded
}
