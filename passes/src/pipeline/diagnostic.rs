//! What a pass has to tell the user.

use std::error::Error;
use std::fmt;

use crate::ir::{Function, Instruction, SourcePosition};

/// Something wrong with the input. Each pass has an enum of these.
pub(crate) trait Problem: Error + Send + Sync + 'static {
    /// What would be accepted instead.
    fn help(&self) -> Option<String> {
        None
    }

    /// Whether the message comes first, because LLVM's tests expect it right after `error:`.
    fn precedes_place(&self) -> bool {
        false
    }
}

/// A problem and its place. It owns its text, so it outlives the module.
#[derive(Debug)]
pub struct Diagnostic {
    problem: Box<dyn Problem>,
    function: Option<String>,
    instruction: Option<String>,
    position: Option<SourcePosition>,
}

impl Diagnostic {
    /// What is wrong.
    pub fn message(&self) -> String {
        self.problem.to_string()
    }

    /// What would be accepted instead.
    pub fn help(&self) -> Option<String> {
        self.problem.help()
    }

    /// The function in which the problem is, unless it concerns the whole module.
    pub fn function(&self) -> Option<&str> {
        self.function.as_deref()
    }

    /// The offending instruction, as text. Only the first hundred diagnostics of a run have one.
    pub fn instruction(&self) -> Option<&str> {
        self.instruction.as_deref()
    }

    /// File, line and column in the shader's source, where there is debug information.
    pub fn position(&self) -> Option<(&str, u32, u32)> {
        self.position
            .as_ref()
            .map(|at| (at.file.as_str(), at.line, at.column))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(position) = &self.position {
            write!(f, "{position}: ")?;
        }
        let problem = &self.problem;
        match &self.function {
            Some(name) if problem.precedes_place() => write!(f, "{problem}, in function {name}"),
            Some(name) => write!(f, "in function {name}: {problem}"),
            None => write!(f, "{problem}"),
        }?;
        if let Some(instruction) = &self.instruction {
            write!(f, "\n  {instruction}")?;
        }
        self.help()
            .map_or(Ok(()), |help| write!(f, "\nhelp: {help}"))
    }
}

/// Printing an instruction walks its module, so quoting them all would take quadratic time.
const MAX_QUOTED: usize = 100;

/// Collects a pass's errors, so that one run reports them all, and any text that it prints.
#[derive(Default)]
pub(crate) struct Report {
    pub diagnostics: Vec<Diagnostic>,
    pub printed: String,
    /// Whether the pass took out all that it refused, so that later passes can look for errors too.
    pub recovered: bool,
}

impl Report {
    pub(crate) fn error_at(&mut self, instruction: Instruction<'_>, problem: impl Problem) {
        let quoted = self.diagnostics.len() < MAX_QUOTED;
        self.diagnostics.push(Diagnostic {
            problem: Box::new(problem),
            function: Some(instruction.function().name()),
            instruction: quoted.then(|| instruction.to_string()),
            position: instruction.source_position(),
        });
    }

    pub(crate) fn error_in(&mut self, function: Function<'_>, problem: impl Problem) {
        self.error_without_instruction(Some(function.name()), problem);
    }

    /// An error about the module as a whole.
    pub(crate) fn error(&mut self, problem: impl Problem) {
        self.error_without_instruction(None, problem);
    }

    fn error_without_instruction(&mut self, function: Option<String>, problem: impl Problem) {
        let problem = Box::new(problem);
        self.diagnostics.push(Diagnostic {
            problem,
            function,
            instruction: None,
            position: None,
        });
    }
}
