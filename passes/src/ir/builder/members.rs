//! Making vectors and aggregates, and taking them apart.

use llvm_sys::core::*;

use super::{Builder, UNNAMED};
use crate::ir::ffi::gaps::lowerdeck_build_extract_path;
use crate::ir::{Type, Value};

impl<'ir> Builder<'_, 'ir> {
    /// One lane of a vector.
    #[track_caller]
    pub fn extract_element(&self, vector: Value<'ir>, lane: Value<'ir>) -> Value<'ir> {
        assert!(vector.ty().is_vector() && lane.ty().is_int());
        self.build(|raw| unsafe { LLVMBuildExtractElement(raw, vector.raw(), lane.raw(), UNNAMED) })
    }

    /// `vector` with `element` in one lane.
    #[track_caller]
    pub fn insert_element(
        &self,
        vector: Value<'ir>,
        element: Value<'ir>,
        lane: Value<'ir>,
    ) -> Value<'ir> {
        assert!(vector.ty().is_vector() && vector.ty().scalar() == element.ty());
        assert!(lane.ty().is_int());
        self.build(|raw| unsafe {
            LLVMBuildInsertElement(raw, vector.raw(), element.raw(), lane.raw(), UNNAMED)
        })
    }

    /// An `extractelement` with the `i64` index that LLVM's own passes use.
    #[track_caller]
    pub(crate) fn lane(&self, vector: Value<'ir>, index: u32) -> Value<'ir> {
        self.extract_element(vector, self.int(64).const_int(index.into()))
    }

    /// A vector, an array or a struct of these members, inserted one by one.
    #[track_caller]
    pub(crate) fn aggregate(&self, ty: Type<'ir>, members: &[Value<'ir>]) -> Value<'ir> {
        (0u32..)
            .zip(members)
            .fold(ty.poison(), |whole, (index, &member)| {
                if ty.is_vector() {
                    self.insert_element(whole, member, self.int(64).const_int(index.into()))
                } else {
                    self.insert_value(whole, member, index)
                }
            })
    }

    #[track_caller]
    pub(crate) fn shuffle(
        &self,
        first: Value<'ir>,
        second: Value<'ir>,
        lanes: &[u32],
    ) -> Value<'ir> {
        assert!(first.ty().is_vector() && first.ty() == second.ty());
        assert!(
            lanes
                .iter()
                .all(|&lane| Some(lane / 2) < first.ty().lanes())
        );
        let lanes: Vec<_> = lanes.iter().map(|&lane| self.i32(lane)).collect();
        let mask = self
            .int(32)
            .vector(lanes.len() as u32)
            .const_aggregate(&lanes);
        self.build(|raw| unsafe {
            LLVMBuildShuffleVector(raw, first.raw(), second.raw(), mask.raw(), UNNAMED)
        })
    }

    /// One member of a struct or an array.
    #[track_caller]
    pub fn extract_value(&self, aggregate: Value<'ir>, index: u32) -> Value<'ir> {
        self.extract_path(aggregate, &[index])
    }

    /// One `extractvalue` for a member that may be nested.
    #[track_caller]
    pub(crate) fn extract_path(&self, aggregate: Value<'ir>, path: &[u32]) -> Value<'ir> {
        let member = path.iter().copied().try_fold(aggregate.ty(), member_type);
        assert!(!path.is_empty() && member.is_some());
        self.build(|raw| unsafe {
            lowerdeck_build_extract_path(raw, aggregate.raw(), path.as_ptr(), path.len())
        })
    }

    /// Each lane of a vector, extracted when it is asked for. A scalar is its own only lane.
    pub(crate) fn lanes(&self, value: Value<'ir>) -> impl Iterator<Item = Value<'ir>> {
        let count = value.ty().lanes();
        (0..count.unwrap_or(1)).map(move |index| count.map_or(value, |_| self.lane(value, index)))
    }

    /// Undoes [`Builder::lanes`].
    pub(crate) fn join_lanes(&self, ty: Type<'ir>, lanes: &[Value<'ir>]) -> Value<'ir> {
        match ty.is_vector() {
            true => self.aggregate(ty, lanes),
            false => lanes[0],
        }
    }

    /// `whole` with another lane, element or field.
    pub(crate) fn insert_member(
        &self,
        whole: Value<'ir>,
        member: Value<'ir>,
        index: u32,
    ) -> Value<'ir> {
        match whole.ty().is_vector() {
            true => self.insert_element(whole, member, self.i32(index)),
            false => self.insert_value(whole, member, index),
        }
    }

    /// A lane, an element or a field.
    pub(crate) fn extract_member(&self, whole: Value<'ir>, index: u32) -> Value<'ir> {
        match whole.ty().is_vector() {
            true => self.extract_element(whole, self.i32(index)),
            false => self.extract_value(whole, index),
        }
    }

    #[track_caller]
    pub(crate) fn insert_value(
        &self,
        aggregate: Value<'ir>,
        member: Value<'ir>,
        index: u32,
    ) -> Value<'ir> {
        assert!(member_type(aggregate.ty(), index) == Some(member.ty()));
        self.build(|raw| unsafe {
            LLVMBuildInsertValue(raw, aggregate.raw(), member.raw(), index, UNNAMED)
        })
    }
}

/// Unlike a GEP, `extractvalue` and `insertvalue` may not index past the end of an array.
fn member_type(aggregate: Type<'_>, index: u32) -> Option<Type<'_>> {
    let exists = aggregate.is_aggregate() && u64::from(index) < aggregate.member_count();
    aggregate.member(index.into()).filter(|_| exists)
}
