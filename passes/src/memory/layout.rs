//! Where a type keeps its members. Everything here is lazy, so huge arrays cost nothing.

use std::iter;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::error::STEPS_PER_SCALAR;
use crate::ir::{DataLayout, Type, TypeKind};

/// The extent of an array whose length only the running shader knows. No object is larger.
pub(super) const UNBOUNDED_SIZE: u64 = 1 << 60;

/// A member of a type, or a scalar somewhere inside it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part<'ir> {
    pub ty: Type<'ir>,
    /// Its index in its parent.
    pub index: u64,
    pub offset: u64,
    /// Its size without the padding that follows it.
    pub size: u64,
}

impl<'ir> Part<'ir> {
    pub(super) fn whole(layout: DataLayout<'ir>, ty: Type<'ir>) -> Self {
        let size = extent(layout, ty);
        Self {
            ty,
            index: 0,
            offset: 0,
            size,
        }
    }

    pub(crate) fn end(self) -> u64 {
        self.offset.saturating_add(self.size)
    }

    /// The part of `bytes` that falls in here, counted from this part's start.
    pub(super) fn clip(self, bytes: &Range<u64>) -> Range<u64> {
        let inside = |at: u64| at.saturating_sub(self.offset).min(self.size);
        inside(bytes.start)..inside(bytes.end)
    }
}

/// The element and stride of an array, or of a vector whose lanes have addresses.
pub(super) fn elements<'ir>(layout: DataLayout<'ir>, ty: Type<'ir>) -> Option<(Type<'ir>, u64)> {
    match ty.kind() {
        TypeKind::Array { element, .. } => Some((element, layout.alloc_size(element))),
        TypeKind::Vector { element, .. } if element.bits().is_none_or(|it| it % 8 == 0) => {
            Some((element, layout.store_size(element)))
        }
        _ => None,
    }
}

/// Whether memory holds `ty` in one piece, as it does a vector of bits.
pub(super) fn is_scalar<'ir>(layout: DataLayout<'ir>, ty: Type<'ir>) -> bool {
    ty.kind() != TypeKind::Struct && elements(layout, ty).is_none()
}

/// The one scalar that fills all `size` bytes of `ty`, through nothing but arrays and vectors.
pub(super) fn dense_scalar<'ir>(
    layout: DataLayout<'ir>,
    mut ty: Type<'ir>,
    mut size: u64,
) -> Option<Type<'ir>> {
    while layout.store_size(ty) == size {
        match elements(layout, ty) {
            Some(inner) => (ty, size) = inner,
            None => return is_scalar(layout, ty).then_some(ty),
        }
    }
    None
}

/// The bytes that `ty` spans. An array of length 0 at its end has no end.
pub(super) fn extent<'ir>(layout: DataLayout<'ir>, ty: Type<'ir>) -> u64 {
    let last_field = |ty: &Type<'ir>| match ty.kind() {
        TypeKind::Struct => ty.member(ty.member_count().checked_sub(1)?),
        _ => None,
    };
    match iter::successors(Some(ty), last_field)
        .last()
        .map(Type::kind)
    {
        Some(TypeKind::Array { length: 0, .. }) => UNBOUNDED_SIZE,
        _ => layout.store_size(ty).min(UNBOUNDED_SIZE),
    }
}

/// Member `index` of a struct, an array or a vector. Panics if there is none.
pub(crate) fn member<'ir>(layout: DataLayout<'ir>, parent: Type<'ir>, index: u64) -> Part<'ir> {
    let ty = parent.member(index).expect("the index names a member");
    let (offset, size) = match elements(layout, parent) {
        Some((_, stride)) => (index.wrapping_mul(stride), layout.store_size(ty)),
        None if index + 1 == parent.member_count() => (
            layout.field_offset(parent, index as u32),
            extent(layout, ty),
        ),
        None => (
            layout.field_offset(parent, index as u32),
            layout.store_size(ty),
        ),
    };
    Part {
        ty,
        index,
        offset,
        size,
    }
}

/// The members of `ty` that hold some of `bytes`. Fields of a padding type hold nothing.
pub(super) fn members<'ir>(
    layout: DataLayout<'ir>,
    ty: Type<'ir>,
    bytes: Range<u64>,
) -> impl Iterator<Item = Part<'ir>> + use<'ir> {
    let count = ty.member_count();
    let indices = match elements(layout, ty) {
        Some((element, stride)) if stride == 0 || is_padding(element) => 0..0,
        Some((_, stride)) if count == 0 => bytes.start / stride..bytes.end.div_ceil(stride),
        Some((_, stride)) => bytes.start / stride..bytes.end.div_ceil(stride).min(count),
        None if ty.kind() == TypeKind::Struct && count > 0 => {
            let field_at = |offset| u64::from(layout.field_at(ty, offset));
            field_at(bytes.start)..field_at(bytes.end.saturating_sub(1)) + 1
        }
        None => 0..0,
    };
    indices
        .map(move |index| member(layout, ty, index))
        .filter(move |part| !is_padding(part.ty) && !part.clip(&bytes).is_empty())
}

/// Whether `ty` is the padding between the members of a cbuffer.
pub(crate) fn is_padding(ty: Type<'_>) -> bool {
    ty.target_name().is_some_and(|it| it.ends_with(".Padding"))
}

/// The scalars of `ty` that hold some of `bytes`, in order, with their offsets in `ty`.
pub(crate) fn scalars<'ir>(
    layout: DataLayout<'ir>,
    ty: Type<'ir>,
    bytes: Range<u64>,
) -> impl Iterator<Item = Part<'ir>> + use<'ir> {
    parts(layout, ty, bytes).filter(move |part| is_scalar(layout, part.ty))
}

/// The types of [`scalars`], each once, at a cost that does not grow with the lengths of arrays.
pub(super) fn scalar_types<'ir>(
    layout: DataLayout<'ir>,
    ty: Type<'ir>,
    bytes: Range<u64>,
) -> Vec<Type<'ir>> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = vec![(ty, Part::whole(layout, ty).clip(&bytes))];
    while let Some((ty, bytes)) = pending.pop() {
        if bytes.is_empty() || !seen.insert((ty, bytes.clone())) {
            continue;
        }
        found.extend(is_scalar(layout, ty).then_some(ty));
        // After the first element, which may be cut, the second stands for all the others.
        let most = elements(layout, ty).map_or(usize::MAX, |_| 2);
        let (first, parts) = (pending.len(), members(layout, ty, bytes.clone()).take(most));
        pending.extend(parts.map(|part| (part.ty, part.clip(&bytes))));
        pending[first..].reverse();
    }
    found.into_iter().unique().collect()
}

/// [`scalars`], unless there are more than `most`, or it takes as long to find them as if so.
pub(crate) fn few_scalars<'ir>(
    layout: DataLayout<'ir>,
    ty: Type<'ir>,
    bytes: Range<u64>,
    most: usize,
) -> Option<Vec<Part<'ir>>> {
    let mut parts = parts(layout, ty, bytes);
    let nearby = parts.by_ref().take(most * STEPS_PER_SCALAR);
    let found: Vec<_> = nearby
        .filter(|part| is_scalar(layout, part.ty))
        .take(most + 1)
        .collect();
    (found.len() <= most && parts.next().is_none()).then_some(found)
}

/// `ty` and all that is nested in it and holds some of `bytes`, each before its members.
pub(super) fn parts<'ir>(
    layout: DataLayout<'ir>,
    ty: Type<'ir>,
    bytes: Range<u64>,
) -> impl Iterator<Item = Part<'ir>> + use<'ir> {
    let mut next = Some(Part::whole(layout, ty)).filter(|it| !it.clip(&bytes).is_empty());
    let mut open = Vec::new();
    iter::from_fn(move || {
        loop {
            if let Some(part) = next.take() {
                open.push((part.offset, members(layout, part.ty, part.clip(&bytes))));
                return Some(part);
            }
            let (start, siblings) = open.last_mut()?;
            next = siblings.next().map(|part| Part {
                offset: *start + part.offset,
                ..part
            });
            if next.is_none() {
                open.pop();
            }
        }
    })
}

/// The one scalar that fills all of `ty`, if there is one.
pub(crate) fn uniform_scalar<'ir>(layout: DataLayout<'ir>, ty: Type<'ir>) -> Option<Type<'ir>> {
    match scalar_types(layout, ty, 0..UNBOUNDED_SIZE)[..] {
        [only] if !has_padding(layout, ty) => Some(only),
        _ => None,
    }
}

/// Whether a value of type `ty`, with what follows it in an array, has bytes that no scalar holds.
pub(crate) fn has_padding<'ir>(layout: DataLayout<'ir>, ty: Type<'ir>) -> bool {
    ty.contains(|part| {
        let filled = match part.kind() {
            TypeKind::Struct => part
                .subtypes()
                .iter()
                .map(|&it| layout.alloc_size(it))
                .fold(0, u64::saturating_add),
            _ => layout.store_size(part),
        };
        filled < layout.alloc_size(part) || is_padding(part)
    })
}
