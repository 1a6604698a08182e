//! Rewrites that suit any target.

mod constant_expressions;
pub(crate) mod control_flow;
pub(crate) mod forward_members;
mod replacements;

pub(crate) use constant_expressions::expand_constant_expressions;
pub(crate) use control_flow::Guard;
pub(crate) use forward_members::{forward_members, is_composite};
pub(crate) use replacements::Replacements;
