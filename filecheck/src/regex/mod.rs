//! POSIX extended regexes on bytes, with LLVM's choice of match and captures.
//!
//! The `regex` crate does not fit: it prefers the first alternative to the longest, has no
//! back-references, and would compile anew for each line that uses a variable. Here each distinct
//! block is compiled once, and a line's [`Program`] is strung together from those blocks, its text
//! and its variables' values in the time it takes to copy them.

mod backtrack;
mod bracket;
mod byte_set;
mod compile;
mod error;
mod program;
mod search;
mod syntax;
mod visited;

pub(crate) use compile::Regex;
pub(crate) use program::{Anchor, Program};
pub(crate) use search::Searcher;
