//! The ways in which reading or running can fail.

use std::fmt::{self, Write};

use crate::pipeline::diagnostic::Diagnostic;

/// Why a module could not be read, or a pipeline not run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not LLVM IR.
    #[error("{message}\n{excerpt}{}", Help(help))]
    Syntax {
        /// The line, from 1.
        line: usize,
        /// The column in bytes, from 1.
        column: usize,
        /// What is wrong there.
        message: String,
        /// The line's text, and a caret under the place.
        excerpt: String,
        /// How to mend it, if the mistake is a known one.
        help: Option<String>,
    },
    /// The bytes start like bitcode, but LLVM cannot read them.
    #[error("cannot read the bitcode: {0}")]
    Bitcode(String),
    /// The bitcode is from this later version of LLVM.
    #[error(
        "this is bitcode of LLVM {0}, which LLVM 22 cannot read\n\
         help: pass the module as text, as `clang -S -emit-llvm` or that version's llvm-dis writes it"
    )]
    NewerBitcode(u32),
    /// The text is UTF-16.
    #[error("the file is UTF-16; save it as UTF-8")]
    Utf16,
    /// LLVM's verifier rejects the input.
    #[error("input module is broken:\n{findings}{}", Help(help))]
    BrokenInput {
        /// What the verifier said.
        findings: String,
        /// How to mend it, if the mistake is a known one.
        help: Option<String>,
    },
    /// LLVM's verifier rejects what the passes made of a valid input, which is a bug.
    #[error("internal error: the module is broken after {after}:\n{findings}")]
    BrokenOutput {
        /// The last pass that ran.
        after: String,
        /// What the verifier said.
        findings: String,
    },
    /// The list of passes is malformed, or names a pass that neither we nor LLVM have.
    #[error("{message}{}", Help(help))]
    Pipeline {
        /// What is wrong.
        message: String,
        /// The pass that may have been meant.
        help: Option<String>,
    },
    /// A pass cannot do its job on this input. The module is left half rewritten.
    #[error("{}", Paragraphs(.0))]
    Refused(Vec<Diagnostic>),
}

struct Help<'a>(&'a Option<String>);

impl fmt::Display for Help<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|help| write!(f, "\nhelp: {help}"))
    }
}

struct Paragraphs<'a>(&'a [Diagnostic]);

impl fmt::Display for Paragraphs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.0.iter().enumerate() {
            if index > 0 {
                f.write_char('\n')?;
            }
            diagnostic.fmt(f)?;
        }
        Ok(())
    }
}
