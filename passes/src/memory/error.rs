//! Accesses that no target can make.

use crate::report::Problem;

/// How many scalars one load or store may touch.
pub(super) const MOST_SCALARS: usize = 1 << 16;
/// How deeply the types of objects and of accessed values may nest.
pub(super) const DEEPEST_TYPE: usize = 256;
/// How many objects phis and selects may choose between.
pub(super) const MOST_OBJECTS: usize = 1024;

#[derive(Debug, thiserror::Error)]
pub(crate) enum MemoryError {
    #[error("out of bounds: {length} bytes at {offset} of an object of {size} bytes")]
    OutOfBounds {
        offset: String,
        length: u64,
        size: u64,
    },
    #[error("an atomic access must lie within one scalar, and this one spans several")]
    Straddles,
    #[error("cannot reinterpret the bytes of {0}")]
    Opaque(String),
    #[error("{0} has no fixed size")]
    Unsized(String),
    #[error("the access touches more than {MOST_SCALARS} scalars")]
    TooManyScalars,
    #[error("the type is nested more than {DEEPEST_TYPE} levels deep")]
    TooDeep,
    #[error("the pointer may point into more than {MOST_OBJECTS} objects")]
    TooManyObjects,
    #[error("cannot find the object that this pointer points into")]
    NoObject,
}

impl Problem for MemoryError {
    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Opaque(_) => "only integers, half, float and double can be read as another type",
            Self::TooManyScalars => "copy large objects with memcpy, which becomes a loop",
            Self::NoObject => "a pointer must come from a global, an alloca or a resource",
            _ => return None,
        };
        Some(help.to_owned())
    }
}
