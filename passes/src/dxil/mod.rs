//! From a front end's IR to final DXIL. `docs/dxil.md` says what holds after each pass.
#![allow(dead_code, unused_imports)] // TODO: remove once the passes have landed

mod calls;
pub(crate) mod expand;
pub(crate) mod lower;
pub(crate) mod ops;
pub(crate) mod resources;
pub(crate) mod scalarize;
pub(crate) mod target;
