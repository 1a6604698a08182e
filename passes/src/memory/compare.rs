//! Comparing pointers without having addresses.

use rustc_hash::FxHashMap;

use super::{Address, Offset};
use crate::ir::{Builder, IntPredicate, Value};

/// An address, in a form that is the same for all pointers into one object.
pub(crate) struct Position<'ir> {
    /// What names the object: a base pointer, a handle, or the operands of a binding.
    pub object: Vec<Value<'ir>>,
    /// Whether it overlaps no other object of which this is true.
    pub is_distinct: bool,
    /// Which resource of a binding.
    pub index: Option<Value<'ir>>,
    pub offset: Offset<'ir>,
}

impl<'ir> Address<'ir> {
    /// The position, where the base itself names the object.
    pub(crate) fn position(self) -> Position<'ir> {
        Position {
            object: vec![self.base],
            is_distinct: self.base.is_zero() || self.in_variable().is_some(),
            index: None,
            offset: self.offset,
        }
    }
}

/// Orders distinct objects as they are first met. LLVM allows any order, if it is always the same.
#[derive(Default)]
pub(crate) struct Comparer<'ir>(FxHashMap<Vec<Value<'ir>>, u32>);

impl<'ir> Comparer<'ir> {
    /// Builds what `predicate` says of two pointers, unless their objects may overlap.
    pub(crate) fn compare(
        &mut self,
        b: &Builder<'_, 'ir>,
        predicate: IntPredicate,
        [left, right]: [Position<'ir>; 2],
    ) -> Option<Value<'ir>> {
        if left.object != right.object {
            let are_distinct = left.is_distinct && right.is_distinct;
            let [left, right] = [left, right].map(|it| b.i32(self.rank(it.object)));
            return are_distinct.then(|| b.icmp(predicate, left, right));
        }
        let offsets = [left.offset, right.offset].map(|it| it.build(b, 1, b.int(32)));
        // Signed, because a loop that runs backwards may stop just before its array.
        let by_offset = b.icmp(predicate.signed(), offsets[0], offsets[1]);
        Some(match (left.index, right.index) {
            (Some(left), Some(right)) if left != right => {
                let is_same = b.icmp(IntPredicate::Eq, left, right);
                b.select(is_same, by_offset, b.icmp(predicate, left, right))
            }
            _ => by_offset,
        })
    }

    fn rank(&mut self, object: Vec<Value<'ir>>) -> u32 {
        if matches!(object[..], [null] if null.is_zero()) {
            return 0;
        }
        let next = self.0.len() as u32 + 1;
        *self.0.entry(object).or_insert(next)
    }
}
