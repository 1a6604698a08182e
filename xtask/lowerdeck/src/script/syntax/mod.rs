//! The syntax tree of a RUN line, in the language of lit's internal shell.

mod lexer;
mod parser;

pub use parser::parse;

/// Why a line cannot be parsed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SyntaxError {
    /// This quote has no end.
    #[error("the quote {0} is never closed")]
    OpenQuote(char),
    /// The line ends in a backslash.
    #[error("nothing follows the last `\\`")]
    OpenEscape,
    /// Something is missing, such as "a command", before this text or else at the end.
    #[error("expected {0} {place}", place = .1.as_ref().map_or("at the end".into(), |next| format!("before `{next}`")))]
    Expected(&'static str, Option<String>),
}

/// Pipelines joined by `&&`, `||` and `;`, which have one precedence and group to the left.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct List {
    /// In the order written.
    pub pipelines: Vec<Pipeline>,
}

impl List {
    /// Every command of every pipeline.
    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.pipelines
            .iter()
            .flat_map(|pipeline| &pipeline.commands)
    }
}

/// Commands joined by `|`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pipeline {
    /// When it runs, given the status so far.
    pub when: When,
    /// At least one.
    pub commands: Vec<Command>,
    /// Whether `&` follows it.
    pub background: bool,
}

/// The operator before a pipeline.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum When {
    /// First on its line, or after `;` or `&`.
    Always,
    /// After `&&`.
    AfterSuccess,
    /// After `||`.
    AfterFailure,
}

/// One stage of a pipeline.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Command {
    /// At least one. Any `not`, `!` and `env` are still among them.
    pub words: Vec<Word>,
    /// In the order written.
    pub redirects: Vec<Redirect>,
    /// The command as it stands in the line.
    pub text: String,
    /// The first that no other interpreter is meant to see.
    pub(crate) substitution: Option<CommandSubstitution>,
}

impl Command {
    pub(crate) fn of(words: impl IntoIterator<Item = String>) -> Self {
        let words = words
            .into_iter()
            .map(|text| Word { text, glob: None })
            .collect();
        Self {
            words,
            ..Self::default()
        }
    }
}

/// `$(...)` or backquotes, outside single quotes. A shell would run it, and lit takes it for text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct CommandSubstitution {
    /// For a message.
    pub(crate) spelling: &'static str,
    /// Whether it stands in double quotes.
    pub(crate) is_quoted: bool,
}

/// A word, with its quotes and escapes removed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Word {
    /// What a program receives, unless `glob` matches some file.
    pub text: String,
    /// The word as a glob with its quoted parts escaped, if it has an unquoted `*` or `?`.
    pub glob: Option<String>,
}

/// A redirection, such as `2>> file`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Redirect {
    /// The number written before the operator.
    pub descriptor: Option<u32>,
    /// The operator.
    pub kind: RedirectKind,
    /// A file, or the number of a descriptor.
    pub target: Word,
}

/// The operator of a redirection.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RedirectKind {
    /// `<`
    Read,
    /// `>`
    Write,
    /// `>>`
    Append,
    /// `>&`: another descriptor, or a file for both outputs.
    Duplicate,
    /// `&>`
    WriteBoth,
}
