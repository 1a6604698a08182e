//! Variable lanes of long vectors, which is how Clang indexes a matrix.

use crate::ir::{Function, IntPredicate, Module, Opcode};
use crate::memory::is_composite;

/// Beyond this, a select for each lane is too much code.
const MOST_LANES: u32 = 64;

/// Replaces each variable lane with a select among constant ones, so that the vector can be taken
/// apart. `llc` cannot keep most lengths whole.
pub(super) fn select_variable_lanes<'ir>(module: &Module<'ir>, function: Function<'ir>) {
    for old in function.instructions() {
        if !matches!(old.opcode(), Opcode::ExtractElement | Opcode::InsertElement) {
            continue;
        }
        let (vector, index) = (old.operand(0), old.operand(old.operand_count() - 1));
        let Some(lanes @ ..=MOST_LANES) = vector.ty().lanes() else {
            continue;
        };
        if index.is_constant() || !is_composite(vector.ty()) {
            continue;
        }
        let b = module.before(old);
        let index = b.resize(index, b.int(32), false);
        let choose = |lane, then, otherwise| {
            b.select(
                b.icmp(IntPredicate::Eq, index, b.i32(lane)),
                then,
                otherwise,
            )
        };
        let member = |lane| b.extract_member(vector, lane);
        let new = match old.opcode() {
            Opcode::ExtractElement => {
                (1..lanes).fold(member(0), |rest, it| choose(it, member(it), rest))
            }
            _ => (0..lanes).fold(vector.ty().poison(), |whole, it| {
                b.insert_element(whole, choose(it, old.operand(1), member(it)), b.i32(it))
            }),
        };
        new.take_name(old.value());
        old.replace_and_erase(new);
    }
}
