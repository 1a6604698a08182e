//! From a front end's IR to final DXIL. `docs/dxil.md` says what holds after each pass.
#![allow(dead_code, unused_imports)] // TODO: remove once the passes have landed

pub(crate) mod resources;
pub(crate) mod target;
