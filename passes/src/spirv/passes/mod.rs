//! A module for each pass, named as in `-passes=` without `spirv-`.

pub(crate) mod legalize_pointer_cast;
