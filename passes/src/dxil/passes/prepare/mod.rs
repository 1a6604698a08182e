//! `dxil-prepare`: removes and adds what a writer of LLVM 3.7's bitcode needs.
//!
//! DXIL is the IR of LLVM 3.7, which has fewer attributes than today's, and whose pointers have
//! types. Where an instruction sees another type behind a pointer than the pointer's source does,
//! a GEP or a `bitcast` that changes nothing today makes the types agree:
//!
//! ```text
//! %a = alloca [4 x i32]            %a = alloca [4 x i32]
//! %x = load float, ptr %a    =>    %first = getelementptr [4 x i32], ptr %a, i32 0, i32 0
//!                                  %cast = bitcast ptr %first to ptr       ; i32* to float*
//!                                  %x = load float, ptr %cast
//! ```

mod denormals;
mod parameters;

use crate::dxil::model::attributes::KnownAttributes;
use crate::dxil::model::pointees::Pointees;
use crate::ir::{Builder, Module, Opcode, Type, Value};
use crate::pipeline::diagnostic::Report;
use crate::transform::lanes::narrow_index;

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    module.erase_unused_declarations();
    for function in module.definitions() {
        parameters::index_as_arrays(module, function);
    }
    let (mut known, pointees) = (KnownAttributes::of(module), Pointees::new(module));
    for function in module.functions() {
        if let Err(problem) = denormals::translate(module, function) {
            report.error_in(function, problem);
        }
        function.retain_attributes(|attribute| known.contains(attribute));
        for instruction in function.instructions() {
            if let Some(call) = instruction.as_call().filter(|&it| !known.covers(it)) {
                call.retain_attributes(|attribute| known.contains(attribute));
            }
            // Op lowering builds the vectors that a library's functions return.
            if let Opcode::ExtractElement | Opcode::InsertElement = instruction.opcode() {
                narrow_index(module, instruction);
            }
            for (index, wanted) in pointees.demands(instruction) {
                let pointer = instruction.operand(index);
                if let Some(found) = pointees
                    .known(pointer)
                    .filter(|&it| it != wanted && pointer.ty().is_pointer())
                {
                    let retyped = retype(&module.before(instruction), pointer, found, wanted);
                    instruction.set_operand(index, retyped);
                }
            }
        }
    }
}

/// Turns a pointer to `found` into one to `wanted`. A cast must keep the size, so a GEP first leads
/// to the member at the same address that has `wanted`'s type, or failing that, its size.
fn retype<'ir>(
    b: &Builder<'_, 'ir>,
    pointer: Value<'ir>,
    found: Type<'ir>,
    wanted: Type<'ir>,
) -> Value<'ir> {
    let first_members: Vec<_> = std::iter::successors(Some(found), |ty| ty.member(0)).collect();
    let has_same_size = |ty: &Type<'ir>| ty.bits().is_some() && ty.bits() == wanted.bits();
    let depth = first_members
        .iter()
        .position(|&ty| ty == wanted || has_same_size(&ty));
    let depth = depth.filter(|_| found.is_sized()).unwrap_or(0);
    let member = match depth {
        0 => pointer,
        _ => b
            .gep_instruction(found, pointer, &vec![b.i32(0); depth + 1], true)
            .value(),
    };
    if first_members[depth] == wanted {
        member
    } else {
        b.pointer_bitcast(member)
    }
}
