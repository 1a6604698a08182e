//! Casts that cannot be made legal.

use crate::memory::MemoryError;
use crate::pipeline::diagnostic::{DiagnosticKind, Problem};

#[derive(Debug, thiserror::Error)]
pub(super) enum CastError {
    #[error(transparent)]
    Memory(#[from] MemoryError),
    #[error("storing to part of a shared {0} would race with other threads for the rest of it")]
    Race(String),
    #[error("SPIR-V has no atomic operation that does this to a shared {0}")]
    NoAtomicForm(String),
    #[error("a cast pointer can be loaded from, stored to and compared, but not passed on")]
    Escapes,
    #[error("these pointers cannot be compared, since they may point into different objects")]
    Incomparable,
}

impl Problem for CastError {
    const KIND: DiagnosticKind = DiagnosticKind::Memory;

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Memory(problem) => return problem.help(),
            Self::Race(_) => {
                "store all of it, or declare the memory as i32, which has atomic forms"
            }
            Self::NoAtomicForm(_) => "declare the memory with the type of the atomic operation",
            _ => return None,
        };
        Some(help.to_owned())
    }
}
