//! `dxil-legalize`: rewrites the instructions and types that DXIL lacks, and removes dead code,
//! so that shader flags can be exact.

mod long_integers;
mod narrow_integers;

use crate::dxil::model::types::{self, is_storable};
use crate::dxil::rewrite::variables::{self, Rebuild};
use crate::ir::{Function, Instruction, Module, Opcode, Type};
use crate::pipeline::diagnostic::Report;
use crate::transform::lanes::{fold_extraction, narrow_index, overlong_vector, regroup};
use crate::transform::{expand_constant_expressions, remove_dead_code};

/// Intrinsics that only tell the optimiser something.
const HINTS: [&str; 4] = [
    "llvm.assume",
    "llvm.donothing",
    "llvm.experimental.noalias.scope.decl",
    "llvm.sideeffect",
];

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    widen_variables(module, report);
    for hint in module.functions() {
        if hint
            .intrinsic_name()
            .is_some_and(|name| HINTS.contains(&name))
        {
            hint.calls().into_iter().for_each(|call| call.erase());
        }
    }
    for function in module.definitions().map(Function::empty_dead_blocks) {
        for user in function.instructions() {
            if user
                .operands()
                .any(|it| it.is_expression() && !it.ty().is_pointer())
            {
                expand_constant_expressions(module, user);
            }
        }
        for instruction in function.instructions() {
            simplify(module, instruction);
        }
        function
            .instructions()
            .into_iter()
            .filter(|it| it.opcode() == Opcode::ExtractElement)
            .for_each(fold_extraction);
        long_integers::split(module, function);
        narrow_integers::widen(module, function);
        remove_dead_code(*function);
    }
}

/// Gives each integer in memory that is too narrow for DXIL a word of its own.
fn widen_variables<'ir>(module: &Module<'ir>, report: &mut Report) {
    let wide = |ty: Type<'ir>| match ty.bits() {
        Some(1) => module.int(32),
        _ => narrow_integers::wide_type(module, ty).unwrap_or(ty),
    };
    let objects = variables::collect(module, report, |ty| {
        ty.contains(|it| it.is_int() && !is_storable(it))
    });
    let mut rebuild = Rebuild::new(module, report);
    for object in objects.into_iter().filter(|it| !it.accesses.is_empty()) {
        let (view, stored) = (object.ty, types::map(module, object.ty, &wide));
        rebuild.reshape(object, view, stored, ".wide");
    }
    rebuild.finish();
}

fn simplify<'ir>(module: &Module<'ir>, instruction: Instruction<'ir>) {
    let ty = instruction.ty();
    let new = match instruction.opcode() {
        Opcode::BitCast if overlong_vector(instruction).is_some() => return,
        // What DXIL computes is never poison, but each use of `undef` may see another value.
        Opcode::Freeze => match instruction.operand(0) {
            value if value.is_undefined() && ty.scalar().bits().is_some() => ty.zero(),
            value => value,
        },
        Opcode::FNeg if ty.scalar().is_float() => {
            let negated = module
                .before(instruction)
                .fsub(ty.const_float(-0.0), instruction.operand(0));
            if let Some(subtraction) = negated.as_instruction() {
                subtraction.set_fast_math(instruction.fast_math());
            }
            negated
        }
        Opcode::Unreachable => {
            let result = instruction.function().return_type();
            module
                .before(instruction)
                .ret((!result.is_void()).then(|| result.undef()));
            return instruction.erase();
        }
        Opcode::ExtractElement | Opcode::InsertElement => {
            return narrow_index(module, instruction);
        }
        Opcode::BitCast if ty.lanes() != instruction.operand(0).ty().lanes() => {
            match regroup(&module.before(instruction), instruction.operand(0), ty) {
                Some(value) => value,
                None => return,
            }
        }
        // The optimiser marks what cannot be reached with an access through no pointer.
        Opcode::Store if instruction.operand(1).is_undefined() => return instruction.erase(),
        Opcode::Load if instruction.operand(0).is_undefined() => ty.undef(),
        _ => return,
    };
    instruction.replace_keeping_name(new);
}
