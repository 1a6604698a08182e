//! Formulas for the intrinsics that have no op.

mod bits;
mod class;
mod float;
mod integer;
mod power;
mod rounding;
pub(crate) mod site;
pub(crate) mod table;
mod vector;
mod wide;
