//! From a test's text to commands that are ready to run.

pub(crate) mod conditional;
mod conditions;
pub(crate) mod directives;
mod error;
pub(crate) mod features;
pub(crate) mod pattern;
pub(crate) mod quoting;
pub(crate) mod substitution;
pub mod syntax;

use std::borrow::Cow;
use std::path::PathBuf;

use crate::script::conditional::Decide;
use crate::script::directives::{Directive, Directives, Keyword};
use crate::script::error::Malformed;
use crate::script::substitution::{Expander, Paths};
use crate::suite::Test;
use crate::syntax::List;
use crate::unix::temp_dir::TempDir;

pub use conditions::Skip;
pub use error::ScriptError;

/// A RUN line with its continuation lines, after substitutions.
#[derive(Debug, Clone)]
pub struct RunLine {
    /// Where it starts, counted from 1. A lit suite's preamble commands have 0.
    pub line: usize,
    /// The shell command.
    pub text: String,
    /// Its syntax tree. Empty for a line that only a suite's external shell understands.
    pub list: List,
}

/// A test, read and ready to run.
#[derive(Debug)]
pub struct Script<'t> {
    pub(crate) test: &'t Test,
    pub(crate) directives: Directives,
    pub(crate) temp_dir: TempDir,
    pub(crate) lines: Vec<RunLine>,
    pub(crate) skip: Option<Skip>,
    pub(crate) expects_failure: bool,
}

impl<'t> Script<'t> {
    pub(crate) fn new(test: &'t Test, text: &[u8]) -> Result<Self, ScriptError> {
        let mut script = Script {
            test,
            directives: Directives::default(),
            temp_dir: TempDir::new(),
            lines: Vec::new(),
            skip: test.config.unsupported.then_some(Skip::Configuration),
            expects_failure: false,
        };
        if script.skip.is_some() {
            return Ok(script);
        }
        script.directives = Directives::parse(text)?;
        let is_run = |step: &Directive| step.keyword == Keyword::Run;
        if test.config.extras.preamble.is_empty() && !script.directives.steps.iter().any(is_run) {
            let is_utf16 = crate::text::is_utf16(text);
            return Err(ScriptError::new(if is_utf16 {
                "the file is UTF-16; save it as UTF-8"
            } else {
                "Test has no 'RUN:' line"
            }));
        }
        let items = &script.directives.conditions;
        let is_marked = conditions::expects_failure(items, &test.config)?;
        script.expects_failure = test.xfail_override().unwrap_or(is_marked);
        script.skip = conditions::reason_to_skip(items, &test.config)?;
        if script.skip.is_none() {
            script.lines = script.expand(&mut |condition| {
                Ok(features::evaluate(condition, &test.config.features)?.holds)
            })?;
        }
        Ok(script)
    }

    /// The RUN lines, in order. A test that is skipped has none.
    pub fn lines(&self) -> &[RunLine] {
        &self.lines
    }

    /// Why the test does not run here, if it does not.
    pub fn skip(&self) -> Option<&Skip> {
        self.skip.as_ref()
    }

    /// Whether an `XFAIL` line applies.
    pub fn expects_failure(&self) -> bool {
        self.expects_failure
    }

    /// The folder that the first command runs in.
    pub fn folder(&self) -> PathBuf {
        match &self.test.config.lit {
            Some(lit) => lit
                .exec_root
                .join(self.test.relative_path().parent().unwrap_or("".as_ref())),
            None => self.temp_dir.path().to_owned(),
        }
    }

    /// The folder of `%t`.
    pub(crate) fn output_folder(&self) -> PathBuf {
        self.folder().join("Output")
    }

    pub(crate) fn uses_output_folder(&self) -> bool {
        self.lines.iter().any(|line| line.text.contains("Output"))
    }

    pub(crate) fn uses_external_shell(&self) -> bool {
        self.test.config.extras.execute_external
    }

    /// The RUN lines as they are when `decide` settles each `%if`.
    pub(crate) fn expand(&self, decide: &mut Decide<'_>) -> Result<Vec<RunLine>, ScriptError> {
        let Test { path, config } = self.test;
        let name = path.file_name().unwrap_or_default();
        let temporary = self.output_folder().join(name).with_added_extension("tmp");
        let (Some(source), Some(temporary)) = (path.to_str(), temporary.to_str()) else {
            return Err(ScriptError::new(
                "the path of the test or of its temporary files is not UTF-8",
            ));
        };
        let mut expander = Expander {
            substitutions: Cow::Borrowed(&config.substitutions),
            paths: Paths {
                source,
                temporary,
                has_temp_dir: config.extras.has_temp_dir_substitution,
            },
            recursion_limit: config.recursion_limit,
        };
        let mut lines = Vec::new();
        let mut add = |step: &Directive| {
            if step.keyword != Keyword::Run {
                return expander.define(step);
            }
            lines.push(self.parse(step.line, expander.expand(&step.text, decide)?)?);
            Ok(())
        };
        let preamble = config.extras.preamble.iter();
        let preamble = Vec::from_iter(preamble.map(|text| Directive::new(Keyword::Run, 0, text)));
        for step in preamble.iter().chain(&self.directives.steps) {
            add(step).map_err(|cause| ScriptError::at(step.line, cause))?;
        }
        Ok(lines)
    }

    fn parse(&self, line: usize, text: String) -> Result<RunLine, Malformed> {
        let list = match syntax::parse(&text) {
            Err(error) if !self.uses_external_shell() => {
                return Err(Malformed::Syntax(error, text));
            }
            list => list.unwrap_or_default(),
        };
        Ok(RunLine { line, text, list })
    }
}
