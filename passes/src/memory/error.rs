//! Accesses that no target can make, and the limits past which none tries.

use crate::pipeline::diagnostic::{DiagnosticKind, Problem, ensure};

/// How many scalars one load or store may touch.
pub(super) const MAX_SCALARS: usize = 1 << 16;
/// How many arrays and structs a walk may enter for each scalar that it may touch. Some hold none.
pub(super) const STEPS_PER_SCALAR: usize = 8;
const MAX_STEPS: usize = MAX_SCALARS * STEPS_PER_SCALAR;
/// How many branches on the field that a variable offset leads to one load or store may need.
const MAX_BRANCHES: usize = 2048;
/// How many bits a scalar may have, to be read as another type.
pub(super) const MAX_SCALAR_BITS: u32 = 1024;
/// How deeply the types of objects and of accessed values may nest.
pub(super) const MAX_TYPE_DEPTH: usize = 256;
/// How many objects phis and selects may choose between.
pub(super) const MAX_OBJECTS: usize = 1024;

/// Counts the work of one walk over a type against the limits above.
#[derive(Default)]
pub(super) struct Budget {
    steps: usize,
    scalars: usize,
    branches: usize,
}

impl Budget {
    pub(super) fn enter(&mut self, depth: usize) -> Result<(), MemoryError> {
        self.steps += 1;
        ensure(depth <= MAX_TYPE_DEPTH, MemoryError::TooDeep)?;
        ensure(self.steps <= MAX_STEPS, MemoryError::TooManyScalars)
    }

    pub(super) fn touch(&mut self) -> Result<(), MemoryError> {
        self.scalars += 1;
        ensure(self.scalars <= MAX_SCALARS, MemoryError::TooManyScalars)
    }

    pub(super) fn branch(&mut self) -> Result<(), MemoryError> {
        self.branches += 1;
        ensure(self.branches <= MAX_BRANCHES, MemoryError::TooManyBranches)
    }
}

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
    #[error("the access touches more than {MAX_SCALARS} scalars")]
    TooManyScalars,
    #[error("the variable offset needs more than {MAX_BRANCHES} branches to find its field")]
    TooManyBranches,
    #[error("the type is nested more than {MAX_TYPE_DEPTH} levels deep")]
    TooDeep,
    #[error("phis and selects give this more than {MAX_OBJECTS} choices of object")]
    TooManyObjects,
    #[error("cannot find the object that this pointer points into")]
    NoObject,
    #[error("the initial value of {0} is not made of numbers")]
    Initializer(String),
}

impl Problem for MemoryError {
    const KIND: DiagnosticKind = DiagnosticKind::Memory;

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Opaque(_) => {
                return Some(format!(
                    "only half, float, double and integers of up to {MAX_SCALAR_BITS} bits can be read as another type"
                ));
            }
            Self::TooManyScalars => "copy large objects with memcpy, which becomes a loop",
            Self::TooManyBranches => "declare the memory as an array, or mask the index",
            Self::NoObject => "a pointer must come from a global, an alloca or a resource",
            _ => return None,
        };
        Some(help.to_owned())
    }
}
