//! Facts about DXIL, and analyses of a module. Nothing here changes the code.

pub(crate) mod attributes;
pub(crate) mod entry_point;
pub(crate) mod metadata;
pub(crate) mod ops;
pub(crate) mod pointees;
pub(crate) mod resources;
pub(crate) mod root_signature;
pub(crate) mod shader_flags;
pub(crate) mod shader_info;
pub(crate) mod target;
pub(crate) mod types;
