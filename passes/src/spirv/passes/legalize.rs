//! `spirv-legalize`: rewrites the instructions that `llc` would spell as only OpenCL allows, removes
//! dead code, and puts the marks of non-uniform indices where `llc` can compile them.
//!
//! `fcmp uno %x, %y` becomes `%x != %x | %y != %y`, and `add i1` becomes `xor`.

use crate::ir::{FloatPredicate, Instruction, Module, Opcode, Value};
use crate::pipeline::diagnostic::Report;
use crate::spirv::llc_workarounds::non_uniform;
use crate::transform::dce::remove_unused;

pub(crate) fn run(module: &Module<'_>, _: &mut Report) {
    for old in module.instructions() {
        if let Some(new) = rewrite(module, old) {
            old.replace_keeping_name(new);
        }
    }
    remove_unused(module);
    non_uniform::mark_at_handles(module);
    module.erase_unused_intrinsics(|_| true);
}

fn rewrite<'ir>(module: &Module<'ir>, old: Instruction<'ir>) -> Option<Value<'ir>> {
    use FloatPredicate::{Oeq, Ord, Une, Uno};
    let (b, is_bit) = (module.before(old), old.ty().scalar().bits() == Some(1));
    let with_itself = |predicate, side| b.fcmp(predicate, old.operand(side), old.operand(side));
    Some(match old.opcode() {
        Opcode::FCmp if old.float_predicate() == Ord => {
            b.and(with_itself(Oeq, 0), with_itself(Oeq, 1))
        }
        Opcode::FCmp if old.float_predicate() == Uno => {
            b.or(with_itself(Une, 0), with_itself(Une, 1))
        }
        Opcode::Add | Opcode::Sub if is_bit => b.xor(old.operand(0), old.operand(1)),
        Opcode::Mul if is_bit => b.and(old.operand(0), old.operand(1)),
        _ => return None,
    })
}
