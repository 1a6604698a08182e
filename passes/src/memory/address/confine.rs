//! Taking a pointer that steps through an array in a struct to stay in that array.
//!
//! LLVM writes `s.array[i]` as a pointer to the array and a step of `i` elements, which by its
//! rules may lead to any field of `s`. Accesses follow it there if they can. This is for the rest.

use num_integer::Integer;

use crate::ir::Builder;
use crate::memory::layout::{UNBOUNDED_SIZE, elements, is_scalar, members};
use crate::memory::{Offset, Place};

/// The part of an offset that selects an element of one array.
struct Subscript<'ir> {
    length: u64,
    stride: i64,
    offset: Offset<'ir>,
}

impl<'ir> Place<'ir> {
    /// The same place, with each variable as an index of the array that its GEP started in.
    /// `None` unless there is a struct on the way, and all variables in it are such steps.
    pub(crate) fn confined(&self, b: &Builder<'_, 'ir>) -> Option<Self> {
        let (mut ty, mut rest) = (self.ty, self.offset.clone());
        let (mut offset, mut field_size, mut subscripts) = (Offset::default(), None, Vec::new());
        while !rest.terms.is_empty() {
            let Some((element, stride)) = elements(b.layout(), ty) else {
                let start = u64::try_from(rest.origin()?).ok()?;
                let field = members(b.layout(), ty, start..start + 1).next()?;
                let bytes = field.offset as i64;
                (offset, rest) = (offset + bytes, Offset::bytes(-bytes) + rest);
                (ty, field_size) = (field.ty, Some(field.size));
                continue;
            };
            let size = (1..UNBOUNDED_SIZE)
                .contains(&stride)
                .then_some(stride as i64)?;
            // A step may count the parts of scalars.
            let stride = match is_scalar(b.layout(), element) {
                true => size.gcd(&rest.step()),
                false => size,
            };
            let (whole, inner) = rest.split(stride);
            let start = inner.origin().unwrap_or(inner.constant);
            let rows = start.checked_sub(start.rem_euclid(stride))?;
            rest = Offset::bytes(rows.wrapping_neg()) + inner;
            if let Some(field_size) = field_size {
                // A step as long as the field is meant to leave it.
                let reach = whole.step().max(rows) as u64;
                if reach >= field_size {
                    return None;
                }
                subscripts.push(Subscript {
                    length: ty.member_count().saturating_mul((size / stride) as u64),
                    stride,
                    offset: whole + rows,
                });
            } else {
                offset = offset + whole + rows;
            }
            ty = element;
        }
        let indexed = subscripts.iter().map(|it| {
            let index = it.offset.build(b, it.stride, b.int(32));
            Offset::element(index, it.stride, it.length)
        });
        field_size.map(|_| Self {
            offset: indexed.fold(offset + rest, |sum, it| sum + it),
            ..*self
        })
    }
}
