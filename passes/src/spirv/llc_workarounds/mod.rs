//! Rewrites of code that SPIR-V could express, but that `llc` 22 crashes on or miscompiles.

pub(super) mod long_vectors;
pub(super) mod non_uniform;
pub(super) mod odd_integers;
pub(super) mod peepholes;
