//! Analyses, rewrites and passes that suit any target.

pub(crate) mod aggregates;
pub(crate) mod atomics;
mod call_graph;
pub(crate) mod cbuffers;
mod constant_expressions;
pub(crate) mod control_flow;
pub(crate) mod convergence;
pub(crate) mod dce;
mod dead_code;
pub(crate) mod expansions;
mod forward_members;
mod handle_phis;
pub(crate) mod handles;
mod hints;
mod inline;
pub(crate) mod intrinsic_calls;
pub(crate) mod lanes;
pub(crate) mod legal_calls;
pub(crate) mod long_integers;
pub(crate) mod narrow_integers;
pub(crate) mod promote_locals;
mod replacements;
pub(crate) mod types;
pub(crate) mod variables;

pub(crate) use call_graph::CallGraph;
pub(crate) use constant_expressions::expand_constant_expressions;
pub(crate) use control_flow::Guard;
pub(crate) use dead_code::{erase_unless_used, remove_dead_code};
pub(crate) use forward_members::{forward_members, is_composite, is_long_vector};
pub(crate) use handle_phis::wrap_handle_phis;
pub(crate) use hints::remove_hints;
pub(crate) use inline::{inline, inline_all};
pub(crate) use replacements::Replacements;
