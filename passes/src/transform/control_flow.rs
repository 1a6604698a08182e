//! Branches and loops, built just above an instruction.
//!
//! Each hands out instructions to build before, which have that one's debug location.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Function, Instruction, IntPredicate, Module, Type, Value};

/// An `if` without an `else`.
pub(crate) struct Guard<'ir> {
    /// The end of the code that runs only if the condition holds.
    pub inside: Instruction<'ir>,
    skipping: Block<'ir>,
    join: Instruction<'ir>,
}

impl<'ir> Guard<'ir> {
    pub(crate) fn new(module: &Module<'ir>, at: Instruction<'ir>, condition: Value<'ir>) -> Self {
        let b = module.before(at);
        let skipping = at.split_block_above("endif");
        let then = at.block().insert_before("then");
        skipping.terminator().erase();
        b.move_to_end(skipping);
        b.branch_if(condition, then, at.block());
        b.move_to_end(then);
        b.branch(at.block());
        let inside = then.terminator();
        Self {
            inside,
            skipping,
            join: at,
        }
    }

    /// `value` if the guarded code ran, and else `otherwise`. Call this before building below it.
    pub(crate) fn join(
        &self,
        module: &Module<'ir>,
        value: Value<'ir>,
        otherwise: Value<'ir>,
    ) -> Value<'ir> {
        let phi = module.before(self.join).phi(value.ty());
        phi.add_incoming(value, self.inside.block());
        phi.add_incoming(otherwise, self.skipping);
        phi.value()
    }
}

/// Builds a loop over `0..count`, and returns its index and the end of its body.
pub(crate) fn repeat<'ir>(
    module: &Module<'ir>,
    at: Instruction<'ir>,
    count: Value<'ir>,
) -> (Value<'ir>, Instruction<'ir>) {
    let (b, ty) = (module.before(at), count.ty());
    let before = at.split_block_above("loop.end");
    let [header, body] = ["loop", "loop.body"].map(|name| at.block().insert_before(name));
    before.terminator().erase();
    b.move_to_end(before);
    b.branch(header);

    b.move_to_end(header);
    let index = b.phi(ty);
    let goes_on = b.icmp(IntPredicate::Ult, index.value(), count);
    b.branch_if(goes_on, body, at.block());

    b.move_to_end(body);
    index.add_incoming(ty.zero(), before);
    index.add_incoming(b.add(index.value(), ty.const_int(1)), body);
    b.branch(header);
    (index.value(), body.instructions()[0])
}

/// The blocks that may be in a loop: those with a branch from there or later in the function to
/// there or earlier.
pub(crate) fn blocks_in_loops(function: Function<'_>) -> FxHashSet<Block<'_>> {
    let blocks: Vec<_> = function.blocks().collect();
    let positions: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
    let mut earliest_target = usize::MAX;
    let is_in_loop = |block: &Block<'_>| {
        let targets = block.successors().map(|it| positions[&it]);
        earliest_target = targets.fold(earliest_target, usize::min);
        earliest_target <= positions[block]
    };
    blocks.into_iter().rev().filter(is_in_loop).collect()
}

/// Puts a `ret` in place of the terminator `end`. Any result is undefined.
pub(crate) fn return_instead<'ir>(module: &Module<'ir>, end: Instruction<'ir>) {
    let result = Some(end.function().return_type()).filter(|it| !it.is_void());
    module.before(end).ret(result.map(Type::undef));
    end.erase();
}
