//! `dxil-prepare`: removes and adds what a writer of LLVM 3.7's bitcode needs.
//!
//! DXIL is the IR of LLVM 3.7, which has fewer attributes than today's, and whose pointers have
//! types. Where an instruction sees another type behind a pointer than the pointer's source does,
//! a `bitcast` that changes nothing today keeps a place for the cast that LLVM 3.7 needs:
//!
//! ```text
//! %slot = alloca i32                  %slot = alloca i32
//! %x = load float, ptr %slot    =>    %cast = bitcast ptr %slot to ptr    ; i32* to float*
//!                                     %x = load float, ptr %cast
//! ```

use crate::dxil::model::attributes::KnownAttributes;
use crate::ir::{Instruction, Linkage, Module, Opcode, Type, Value};
use crate::pipeline::diagnostic::Report;
use crate::transform::lanes::narrow_index;

pub(crate) fn run(module: &Module<'_>, _: &mut Report) {
    let known = KnownAttributes::of(module);
    for function in module.functions() {
        if function.is_declaration() && !function.is_used() {
            function.erase();
            continue;
        }
        function.retain_attributes(|attribute| known.contains(attribute));
        for instruction in function.instructions() {
            if let Some(call) = instruction.as_call() {
                call.retain_attributes(|attribute| known.contains(attribute));
            }
            match instruction.opcode() {
                // Op lowering builds the vectors that a library's functions return.
                Opcode::ExtractElement | Opcode::InsertElement => narrow_index(module, instruction),
                _ => mark_pointer_cast(module, instruction),
            }
        }
    }
    // The names of resources were used only by the calls that op lowering has replaced.
    for variable in module.variables() {
        let is_text = variable.initializer().and_then(Value::as_bytes).is_some();
        if is_text && variable.linkage() != Linkage::External && !variable.is_used() {
            variable.erase();
        }
    }
}

/// Pointers had types in LLVM 3.7. Where `instruction` sees another type behind a pointer than its
/// source does, a bitcast that changes nothing keeps a place for the real one.
fn mark_pointer_cast<'ir>(module: &Module<'ir>, instruction: Instruction<'ir>) {
    let (index, wanted) = match (instruction.pointer_index(), instruction.as_gep()) {
        (Some(index), _) => (index, instruction.accessed_type()),
        (_, Some(gep)) => (0, gep.source),
        _ => return,
    };
    let pointer = instruction.operand(index);
    let is_cast = pointer.as_op(Opcode::BitCast).is_some();
    if !is_cast && pointer.ty().is_pointer() && pointee(pointer) != Some(wanted) {
        instruction.set_operand(index, module.before(instruction).pointer_bitcast(pointer));
    }
}

fn pointee(pointer: Value<'_>) -> Option<Type<'_>> {
    if let Some(gep) = pointer.as_gep() {
        let mut steps = gep.indices.iter().skip(1);
        return steps.try_fold(gep.source, |ty, index| {
            ty.member(index.as_u64().unwrap_or(0))
        });
    }
    match pointer.as_op(Opcode::Alloca) {
        Some(alloca) => Some(alloca.allocated_type()),
        None => Some(pointer.as_variable()?.value_type()),
    }
}
