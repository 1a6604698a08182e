//! Facts about DXIL, and analyses of a module. Nothing here changes the code.

pub(crate) mod calls;
pub(crate) mod ops;
pub(crate) mod resources;
pub(crate) mod shader_flags;
pub(crate) mod target;
pub(crate) mod types;
