//! Which parts of an object's type an access falls on, whatever the variables in its offset.

use std::ops::Range;

use super::Place;
use crate::ir::{DataLayout, Type};
use crate::memory::layout::{UNBOUNDED_SIZE, dense_scalar, elements, members};
use crate::memory::{Part, scalars};

/// How the bytes of an access lie on the scalars of its object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coverage {
    WholeScalars,
    /// One end is inside a scalar.
    PartsOfScalars,
    /// They may fall on padding, or on different fields from one time to the next.
    Irregular,
}

impl<'ir> Place<'ir> {
    /// A type and a range of its bytes that are laid out like `length` bytes from here. In an
    /// `[8 x T]`, offset `%i * size_of(T) + 4` gives bytes from 4 on of a `[0 x T]`.
    ///
    /// `assume_in_range` takes each index of a typed GEP to stay in its array.
    pub(in crate::memory) fn layout_of(
        &self,
        layout: DataLayout<'ir>,
        length: u64,
        assume_in_range: bool,
    ) -> Option<(Type<'ir>, Range<u64>)> {
        let (mut ty, mut offset) = (self.ty, self.offset.clone());
        loop {
            let (low, high) = offset.span(assume_in_range);
            if low == high {
                return Some((ty, u64::try_from(low).ok()?..low as u64 + length));
            }
            let part = match elements(layout, ty) {
                Some((_, 0 | UNBOUNDED_SIZE..)) => return None,
                Some((element, stride)) => {
                    let scalar = dense_scalar(layout, element, stride);
                    let (element, stride) =
                        match scalar.filter(|_| offset.step() % stride as i64 != 0) {
                            Some(scalar) => (scalar, layout.store_size(scalar)),
                            None => (element, stride),
                        };
                    // Whole elements make no difference to the layout.
                    offset = offset.split(stride as i64).1;
                    offset.constant = offset.constant.rem_euclid(stride as i64);
                    if let Some(start) = offset.as_constant() {
                        let is_dense = layout.alloc_size(element) == stride;
                        return is_dense
                            .then(|| (element.array(0), start as u64..start as u64 + length));
                    }
                    Part::whole(layout, element)
                }
                None => members(layout, ty, low.max(0) as u64..UNBOUNDED_SIZE).next()?,
            };
            let (low, high) = offset.span(assume_in_range);
            if low < part.offset as i64 || high + length as i64 > part.end() as i64 {
                return None;
            }
            (ty, offset) = (part.ty, offset + -(part.offset as i64));
        }
    }

    /// How `length` bytes from here lie on the scalars, given that they start at a multiple of `alignment`.
    pub(crate) fn coverage(
        &self,
        layout: DataLayout<'ir>,
        length: u64,
        alignment: u32,
    ) -> Coverage {
        let whole_if = |is_whole| match is_whole {
            true => Coverage::WholeScalars,
            false => Coverage::PartsOfScalars,
        };
        if let Some(scalar) = dense_scalar(layout, self.ty, layout.alloc_size(self.ty)) {
            let stated = self.offset.as_constant().map_or(alignment, |_| 1);
            let start = self.offset.alignment(8).max(stated);
            let size = layout.store_size(scalar);
            return whole_if(u64::from(start).is_multiple_of(size) && length.is_multiple_of(size));
        }
        let Ok(length) = self.clamp(layout, length) else {
            return Coverage::WholeScalars;
        };
        let Some((ty, bytes)) = self.layout_of(layout, length, false) else {
            return Coverage::Irregular;
        };
        let (mut covered, mut touched) = (0, 0);
        for scalar in scalars(layout, ty, bytes.clone()) {
            let inside = scalar.clip(&bytes);
            (covered, touched) = (covered + inside.end - inside.start, touched + scalar.size);
        }
        if covered < length {
            Coverage::Irregular
        } else {
            whole_if(touched == length)
        }
    }
}
