//! From a test's text to commands that are ready to run.

pub(crate) mod conditional;
pub(crate) mod directives;
pub(crate) mod features;
pub(crate) mod pattern;
pub(crate) mod quoting;
pub(crate) mod substitution;
pub mod syntax;

use std::borrow::Cow;
use std::fmt;
use std::path::PathBuf;

use crate::script::conditional::Decide;
use crate::script::directives::{Directive, Directives, Keyword, ScriptError};
use crate::script::features::Features;
use crate::script::substitution::{Expander, Paths};
use crate::shell::temp_dir::TempDir;
use crate::suite::Test;
use crate::suite::config::Config;
use crate::syntax::List;

/// How deeply parentheses and `%if` may nest.
const MAX_NESTING: usize = 100;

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

/// Why a test does not run here.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    /// This item of `REQUIRES` does not hold.
    Requires(String),
    /// This item of `UNSUPPORTED` holds.
    Unsupported(String),
    /// The configuration rules it out.
    Configuration,
    /// lit ran the test, and gave this reason.
    Lit(String),
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Requires(condition) => write!(f, "requires {condition}"),
            Self::Unsupported(condition) => write!(f, "unsupported with {condition}"),
            Self::Configuration => f.write_str("switched off by the configuration"),
            Self::Lit(reason) => f.write_str(reason),
        }
    }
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

impl Test {
    /// Reads the directives in `text`, which stands for this test's contents.
    ///
    /// # Errors
    ///
    /// There is no RUN line, or a directive is malformed.
    pub fn script(&self, text: &[u8]) -> Result<Script<'_>, ScriptError> {
        self.script_in(text, TempDir::new())
    }

    pub(crate) fn script_in(
        &self,
        text: &[u8],
        temp_dir: TempDir,
    ) -> Result<Script<'_>, ScriptError> {
        let mut script = Script {
            test: self,
            directives: Directives::default(),
            temp_dir,
            lines: Vec::new(),
            skip: self.config.unsupported.then_some(Skip::Configuration),
            expects_failure: false,
        };
        if script.skip.is_some() {
            return Ok(script);
        }
        script.directives = Directives::parse(text)?;
        if script.preamble().is_empty()
            && !script
                .directives
                .steps
                .iter()
                .any(|step| step.keyword == Keyword::Run)
        {
            let is_utf16 = crate::text::is_utf16(text);
            return Err(ScriptError::new(if is_utf16 {
                "the file is UTF-16; save it as UTF-8"
            } else {
                "Test has no 'RUN:' line"
            }));
        }
        let conditions = &script.directives.conditions;
        script.expects_failure = first(
            conditions,
            Keyword::Xfail,
            true,
            &with_triple(conditions, &self.config),
        )?
        .is_some();
        script.skip = reason_to_skip(conditions, &self.config)?;
        if script.skip.is_none() {
            script.lines = script.expand(&mut |condition| {
                Ok(features::evaluate(condition, &self.config.features)?.holds)
            })?;
        }
        Ok(script)
    }
}

impl Script<'_> {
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
        self.test
            .config
            .lit
            .as_ref()
            .is_some_and(|lit| lit.execute_external)
    }

    fn preamble(&self) -> &[String] {
        self.test
            .config
            .lit
            .as_ref()
            .map_or(&[], |lit| &lit.preamble)
    }

    /// The RUN lines as they are when `decide` settles each `%if`.
    pub(crate) fn expand(&self, decide: &mut Decide<'_>) -> Result<Vec<RunLine>, ScriptError> {
        let mut temporary = self
            .output_folder()
            .join(self.test.path.file_name().unwrap_or_default())
            .into_os_string();
        temporary.push(".tmp");
        let (Some(source), Some(temporary)) = (self.test.path.to_str(), temporary.to_str()) else {
            return Err(ScriptError::new(
                "the path of the test or of its temporary files is not UTF-8",
            ));
        };
        let mut expander = Expander {
            substitutions: Cow::Borrowed(&self.test.config.substitutions),
            paths: Paths {
                source,
                temporary,
                has_temp_dir: self
                    .test
                    .config
                    .lit
                    .as_ref()
                    .is_some_and(|lit| lit.has_temp_dir_substitution),
            },
            recursion_limit: self.test.config.recursion_limit,
        };
        let preamble: Vec<_> = self
            .preamble()
            .iter()
            .map(|text| Directive {
                keyword: Keyword::Run,
                line: 0,
                text: text.clone(),
            })
            .collect();
        let mut lines = Vec::new();
        for step in preamble.iter().chain(&self.directives.steps) {
            match step.keyword {
                Keyword::Define => step
                    .definition()
                    .and_then(|(name, value)| expander.define(name, value)),
                Keyword::Redefine => step
                    .definition()
                    .and_then(|(name, value)| expander.redefine(name, value)),
                _ => expander
                    .expand(&step.text, decide)
                    .and_then(|text| self.parse(step.line, text))
                    .map(|line| lines.push(line)),
            }
            .map_err(|message| ScriptError {
                line: Some(step.line).filter(|&line| line > 0),
                message,
            })?;
        }
        Ok(lines)
    }

    fn parse(&self, line: usize, text: String) -> Result<RunLine, String> {
        match syntax::parse(&text) {
            Ok(list) => Ok(RunLine { line, text, list }),
            Err(_) if self.uses_external_shell() => Ok(RunLine {
                line,
                text,
                list: List::default(),
            }),
            Err(problem) => Err(format!("{problem}, in `{text}`")),
        }
    }
}

fn reason_to_skip(conditions: &[Directive], config: &Config) -> Result<Option<Skip>, ScriptError> {
    let missing =
        first(conditions, Keyword::Requires, false, &config.features)?.map(Skip::Requires);
    let unsupported = first(
        conditions,
        Keyword::Unsupported,
        true,
        &with_triple(conditions, config),
    )?
    .map(Skip::Unsupported);
    let mut outside_limit = None;
    // Such a suite runs only the tests that need one of these features.
    if let Some(limit) = config
        .lit
        .as_ref()
        .map(|lit| &lit.limit_to_features)
        .filter(|limit| !limit.is_empty())
    {
        let needs_one = first(
            conditions,
            Keyword::Requires,
            false,
            &(&config.features - limit),
        )?
        .is_some();
        outside_limit = (!needs_one).then_some(Skip::Configuration);
    }
    Ok(missing.or(unsupported).or(outside_limit))
}

/// The features, and for an old lit the names in `conditions` that are part of the target triple.
fn with_triple<'a>(conditions: &[Directive], config: &'a Config) -> Cow<'a, Features> {
    let mut features = Cow::Borrowed(&config.features);
    if let Some(triple) = config.lit.as_ref().and_then(|lit| lit.triple.as_ref()) {
        let evaluations = conditions
            .iter()
            .flat_map(|item| features::evaluate(&item.text, &config.features));
        let names = evaluations.flat_map(|evaluation| evaluation.names);
        features
            .to_mut()
            .extend(names.filter(|name| triple.contains(name)).map(String::from));
    }
    features
}

/// The first item of `keyword` whose value is `wanted`. The later ones must be well-formed too.
fn first(
    conditions: &[Directive],
    keyword: Keyword,
    wanted: bool,
    features: &Features,
) -> Result<Option<String>, ScriptError> {
    let mut found = None;
    for item in conditions.iter().filter(|item| item.keyword == keyword) {
        let holds = keyword == Keyword::Xfail && item.text == "*"
            || features::evaluate(&item.text, features)
                .map_err(|message| ScriptError::at(item.line, format!("{keyword}: {message}")))?
                .holds;
        if holds == wanted {
            found.get_or_insert_with(|| item.text.clone());
        }
    }
    Ok(found)
}
