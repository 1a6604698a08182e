//! From a front end's IR to final DXIL. `docs/dxil.md` says what holds after each pass.

pub(crate) mod container;
pub(crate) mod model;
pub(crate) mod passes;
pub(crate) mod pipeline;
mod rewrite;
