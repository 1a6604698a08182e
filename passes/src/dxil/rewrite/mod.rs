//! Rewrites that several of DXIL's passes need.

pub(super) mod expansions;
pub(super) mod memcpy;
pub(super) mod pointers;
pub(super) mod variables;
