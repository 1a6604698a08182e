//! POSIX extended regexes on bytes, with LLVM's choice of match and captures.
//!
//! The match is the leftmost, and there the longest: `a|ab` matches all of `ab`. The `regex` crate
//! would match `a`, has no back-references, and would compile anew for each line that uses a
//! variable. Here each distinct block is compiled once, and a line's [`Program`] is concatenated
//! from those blocks, its text and its variables' values:
//!
//! ```text
//! [[R:%[0-9]+]] = add [[X]]      with X = "%a"
//! Save(2)  Text("%")  Run(0-9, 1 or more)  Save(3)  Text(" = add %a")
//! ```
//!
//! `syntax` and `compile` make a block's instructions, and `program` joins them. `search` looks for
//! the longest fixed text, here ` = add %a`, to find the lines that can match, and `backtrack` runs
//! the program on those.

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
