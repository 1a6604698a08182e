//! `dxil-legalize`: rewrites the instructions and types that DXIL lacks, and removes dead code, so that
//! shader flags can be exact.
//!
//! `fneg %x` becomes `fsub -0.0, %x`, `freeze` its operand and `unreachable` a `ret`. `add i8` becomes
//! `add i32`, with a mask where the upper bits matter, and `xor i128` becomes four `xor i32`.

use crate::dxil::model::resources::{ResourceType, as_creator};
use crate::dxil::model::types::has_native_16_bit;
use crate::dxil::rewrite::variables::{self, Rebuild};
use crate::ir::{Instruction, Module, Opcode, Type, Value};
use crate::pipeline::diagnostic::Report;
use crate::transform::control_flow::return_instead;
use crate::transform::lanes::{fold_extractions, narrow_index, overlong_vector, regroup};
use crate::transform::narrow_integers::Widths;
use crate::transform::types::map_type;
use crate::transform::{
    expand_constant_expressions, long_integers, narrow_integers, remove_dead_code, remove_hints,
};

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let widths = Widths {
        narrowest: if has_native_16_bit(module) { 16 } else { 32 },
    };
    remove_hints(module);
    widen_variables(module, widths, report);
    let functions = module.empty_dead_blocks();
    for &function in &functions {
        for user in function.instructions() {
            let mut operands = user.operands();
            if operands.any(|it| it.is_expression() && !it.ty().is_pointer()) {
                expand_constant_expressions(module, user);
            }
        }
        for instruction in function.instructions() {
            simplify(module, instruction);
        }
        fold_extractions(*function);
        remove_dead_code(*function);
    }
    let widest = if needs_i64(module) { 64 } else { 32 };
    for function in functions {
        long_integers::split(module, function, widest);
        narrow_integers::widen(module, function, widths);
    }
}

/// Gives each integer in memory that is too narrow for DXIL a word of its own.
fn widen_variables<'ir>(module: &Module<'ir>, widths: Widths, report: &mut Report) {
    let wide = |ty: Type<'ir>| match ty.bits() {
        Some(1) => module.int(32),
        _ => widths.wide_type(module, ty).unwrap_or(ty),
    };
    let objects = variables::collect(module, report, |ty| ty.contains(|it| wide(it) != it));
    let mut rebuild = Rebuild::new(module, report);
    for object in objects
        .into_iter()
        .filter(|it| !it.accesses.is_empty() && !it.base.is_argument())
    {
        let (view, stored) = (object.ty, map_type(module, object.ty, &wide));
        rebuild.reshape(object, view, stored, ".wide");
    }
    rebuild.finish();
}

fn simplify<'ir>(module: &Module<'ir>, instruction: Instruction<'ir>) {
    let ty = instruction.ty();
    let new = match instruction.opcode() {
        Opcode::BitCast if overlong_vector(instruction).is_some() => return,
        Opcode::BitCast if ty == instruction.operand(0).ty() && !ty.is_pointer() => {
            instruction.operand(0)
        }
        Opcode::Gep => return narrow_gep_indices(module, instruction),

        // What DXIL computes is never poison, but each use of `undef` may see another value.
        Opcode::Freeze => match instruction.operand(0) {
            value if value.is_undefined() && ty.scalar().bits().is_some() => ty.zero(),
            value => value,
        },
        Opcode::FNeg if ty.scalar().is_float() => {
            let b = module
                .before(instruction)
                .with_fast_math(instruction.fast_math());
            b.fsub(ty.const_float(-0.0), instruction.operand(0))
        }
        Opcode::Unreachable => return return_instead(module, instruction),
        Opcode::ExtractElement | Opcode::InsertElement => {
            return narrow_index(module, instruction);
        }
        Opcode::BitCast if ty.lanes() != instruction.operand(0).ty().lanes() => {
            match regroup(&module.before(instruction), instruction.operand(0), ty) {
                Some(value) => value,
                None => return,
            }
        }
        // The optimiser marks unreachable code with an access through `poison` or `undef`.
        Opcode::Store if instruction.operand(1).is_undefined() => return instruction.erase(),
        Opcode::Load if instruction.operand(0).is_undefined() => ty.undef(),
        _ => return,
    };
    instruction.replace_keeping_name(new);
}

/// A pointer has 32 bits, so an index needs no more.
fn narrow_gep_indices<'ir>(module: &Module<'ir>, gep: Instruction<'ir>) {
    gep.map_operands(module, |b, operand| match operand.ty().bits() {
        Some(33..) => b.trunc(operand, b.int(32)),
        _ => operand,
    });
}

/// Whether the module does more with an `i64` than move its bits about.
fn needs_i64(module: &Module<'_>) -> bool {
    use Opcode::*;
    let long = module.int(64);
    let is_buffer_of_i64 = |value: Value<'_>| {
        as_creator(value)
            .and_then(|it| ResourceType::of(it.ty())?.contents)
            .is_some_and(|it| it.contains(|it| it.is_int() && it.bits() == Some(64)))
    };
    module.walk().any(|it| match it.opcode() {
        _ if !it.types().any(|ty| ty.scalar() == long) => is_buffer_of_i64(it.value()),
        ZExt | SExt | Trunc | And | Or | Xor | Select | Phi | ICmp | BitCast => {
            it.operands().any(|it| it.is_argument() && it.ty() == long)
        }
        Shl | LShr | AShr => !it.operand(1).is_constant() || it.operand(0).is_argument(),
        _ => true,
    })
}
