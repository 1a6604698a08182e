//! Analyses and rewrites that suit any target.

pub(crate) mod atomics;
mod call_graph;
mod constant_expressions;
pub(crate) mod control_flow;
mod dead_code;
mod forward_members;
mod handle_phis;
mod inline;
pub(crate) mod lanes;
mod replacements;
pub(crate) mod variables;

pub(crate) use call_graph::CallGraph;
pub(crate) use constant_expressions::expand_constant_expressions;
pub(crate) use control_flow::Guard;
pub(crate) use dead_code::{erase_unless_used, remove_dead_code};
pub(crate) use forward_members::{forward_members, is_composite};
pub(crate) use inline::inline;
pub(crate) use replacements::Replacements;

pub(crate) use handle_phis::wrap_handle_phis;
