//! What a pass has to tell the user.

use std::error::Error;
use std::fmt;

use crate::ir::{Function, Instruction, SourcePosition};

/// What a [`Diagnostic`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DiagnosticKind {
    /// The triple, an entry point, or what metadata and attributes say of the shader.
    Target,
    /// A call that a shader cannot make.
    Call,
    /// A resource: its type, its binding, its handle, or an access to it.
    Resource,
    /// A root signature that is malformed or does not suit the shader.
    RootSignature,
    /// A pointer, a variable or an access that has no legal form.
    Memory,
    /// An intrinsic or an operation that the target lacks.
    Operation,
    /// Input past one of the limits of size.
    Limit,
    /// Finished code that DXIL's validator or `llc` would refuse.
    Validation,
    /// Anything else, such as a problem that a pass from another crate has found.
    Other,
}

/// Something wrong with the input, which a pass hands to its [`Report`].
///
/// ```
/// use lowerdeck_passes::{DiagnosticKind, Problem};
///
/// #[derive(Debug, thiserror::Error)]
/// #[error("this divides by {0}")]
/// struct SlowDivision(i64);
///
/// impl Problem for SlowDivision {
///     const KIND: DiagnosticKind = DiagnosticKind::Operation;
///
///     fn help(&self) -> Option<String> {
///         Some("use a power of two".into())
///     }
/// }
/// ```
pub trait Problem: Error {
    /// What it is about.
    const KIND: DiagnosticKind = DiagnosticKind::Other;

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
    kind: DiagnosticKind,
    message: String,
    help: Option<String>,
    precedes_place: bool,
    function: Option<String>,
    instruction: Option<String>,
    position: Option<SourcePosition>,
}

impl Diagnostic {
    fn new<P: Problem>(problem: P, function: Option<Function<'_>>) -> Self {
        Self {
            kind: P::KIND,
            message: problem.to_string(),
            help: problem.help(),
            precedes_place: problem.precedes_place(),
            function: function.map(|it| it.name()),
            instruction: None,
            position: None,
        }
    }

    /// What the problem is about.
    pub fn kind(&self) -> DiagnosticKind {
        self.kind
    }

    /// What is wrong.
    pub fn message(&self) -> String {
        self.message.clone()
    }

    /// What would be accepted instead.
    pub fn help(&self) -> Option<String> {
        self.help.clone()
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
        let problem = &self.message;
        match &self.function {
            Some(name) if self.precedes_place => write!(f, "{problem}, in function {name}"),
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
pub struct Report {
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) printed: String,
    /// Whether the pass took out all that it refused, so that later passes can look for errors too.
    pub(crate) recovered: bool,
}

impl Report {
    /// An error about one instruction.
    pub fn error_at(&mut self, instruction: Instruction<'_>, problem: impl Problem) {
        let quoted = self.diagnostics.len() < MAX_QUOTED;
        self.diagnostics.push(Diagnostic {
            instruction: quoted.then(|| instruction.to_string()),
            position: instruction.source_position(),
            ..Diagnostic::new(problem, Some(instruction.function()))
        });
    }

    /// An error about a function.
    pub fn error_in(&mut self, function: Function<'_>, problem: impl Problem) {
        self.diagnostics
            .push(Diagnostic::new(problem, Some(function)));
    }

    /// An error about the module as a whole.
    pub fn error(&mut self, problem: impl Problem) {
        self.diagnostics.push(Diagnostic::new(problem, None));
    }

    /// Text for the user, which the driver prints to standard error.
    pub fn print(&mut self, text: &str) {
        self.printed.push_str(text);
    }
}

/// Turns a problem with the module as a whole into an error in a [`Report`].
pub(crate) trait OrReport<T> {
    fn or_report(self, report: &mut Report) -> Option<T>;
}

impl<T, P: Problem> OrReport<T> for Result<T, P> {
    fn or_report(self, report: &mut Report) -> Option<T> {
        self.map_err(|problem| report.error(problem)).ok()
    }
}

/// Fails with `problem` unless a rule `holds`.
pub(crate) fn ensure<P>(holds: bool, problem: P) -> Result<(), P> {
    holds.then_some(()).ok_or(problem)
}
