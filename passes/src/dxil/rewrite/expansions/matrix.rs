//! Matrices, which are vectors that hold one column after another.

use crate::ir::Value;

use crate::transform::expansions::site::{CannotExpand, Site};

/// The verifier has checked that a size is a constant, and agrees with the lanes.
fn size(b: &Site<'_, '_>, operand: u32) -> usize {
    b.call.operand(operand).as_u32().unwrap_or(0) as usize
}

pub(super) fn multiply<'ir>(b: &Site<'_, 'ir>) -> Result<Value<'ir>, CannotExpand> {
    let [left, right] = [0, 1].map(|side| Vec::from_iter(b.lanes(b.call.operand(side))));
    let [rows, inner, columns] = [2, 3, 4].map(|operand| size(b, operand));
    let ty = b.call.ty();
    let is_alike = left.iter().chain(&right).all(|it| it.ty() == ty.scalar());
    if !is_alike || (left.len(), right.len()) != (rows * inner, inner * columns) {
        return Err(CannotExpand::Signature(
            "two matrices of the stated sizes, with the result's type of element",
        ));
    }
    let entry = |(column, row)| {
        let terms = (0..inner).map(|k| (left[k * rows + row], right[column * inner + k]));
        terms.fold(None, |sum, (x, y)| {
            Some(match (sum, ty.scalar().is_float()) {
                (None, true) => b.fmul(x, y),
                (None, false) => b.mul(x, y),
                (Some(sum), true) => b.apply("llvm.fmuladd", &[x, y, sum]),
                (Some(sum), false) => b.add(sum, b.mul(x, y)),
            })
        })
    };
    let entries = itertools::iproduct!(0..columns, 0..rows).filter_map(entry);
    Ok(b.aggregate(ty, &Vec::from_iter(entries)))
}

pub(super) fn transpose<'ir>(b: &Site<'_, 'ir>, matrix: Value<'ir>) -> Value<'ir> {
    let [rows, columns] = [1, 2].map(|operand| size(b, operand));
    let order =
        itertools::iproduct!(0..rows, 0..columns).map(|(row, column)| (column * rows + row) as u32);
    b.shuffle(matrix, matrix.ty().poison(), &Vec::from_iter(order))
}
