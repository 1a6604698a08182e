//! What one FileCheck command of the test was given, and by whom.

use std::path::Path;

use lowerdeck_filecheck::{Options, command};

use super::limits;
use crate::script::Script;
use crate::shell::{CheckCall, is_filecheck};
use crate::syntax::Command;
use crate::update::error::{Cause, Result};
use crate::update::text::static_regex;

/// What tools say of a command line that they do not understand.
const USAGE_ERROR: &str = r"(?imx) ^usage:.* | ^.*(
    (unknown|unrecogni[sz]ed|invalid|unexpected)\ (command\ line\ )?(argument|option)s?:?\ ['`‘]?-
    | unknown\ (\w+\ )?pass | for\ the\ --?\S+\ option: | positional\ (command\ line\ )?arguments
    | could\ not\ open\ input\ file | try\ .*\ --help
).*";

pub(crate) struct Output {
    /// The number of its RUN line.
    pub line: usize,
    pub options: Options,
    pub bytes: Vec<u8>,
    /// The commands before FileCheck in its pipeline.
    pub producers: Vec<Command>,
    /// The test hides a command's failure or redirects its messages, and does not ask for help.
    may_be_error: bool,
}

impl Output {
    /// `None` for a FileCheck that is negated or takes its checks from another file.
    pub(super) fn of(
        call: CheckCall<'_>,
        line: usize,
        script: &Script<'_>,
    ) -> Result<Option<Self>> {
        let invocation = command::parse(call.args)
            .map_err(|error| Cause::FileCheckFlags(error.to_string()).at(line))?;
        let real = |path: &Path| call.folder.join(path).canonicalize().ok();
        let check_file = invocation.check_file.as_deref().and_then(real);
        if call.negated || check_file != real(script.test.path()) {
            return Ok(None);
        }
        limits::check(&call.input).map_err(|excess| Cause::OutputTooLarge(excess).at(line))?;

        let lines = || script.lines().iter();
        let mentions = |words: &regex::Regex| lines().any(|run| words.is_match(&run.text));
        let is_call = |command: &Command| check_args(command).is_some_and(|it| it == call.args);
        let producers = lines()
            .filter(|run| run.line == line)
            .flat_map(|run| &run.list.pipelines)
            .find_map(|it| Some(it.commands[..it.commands.iter().position(is_call)?].to_vec()));
        Ok(Some(Self {
            line,
            options: invocation.options,
            bytes: call.input,
            producers: producers.unwrap_or_default(),
            may_be_error: mentions(static_regex!(r"2>|&>|\|\||(^|[ ;&(])(not|!) "))
                && !mentions(static_regex!(r" (--?help[-a-z]*|-h)( |$)")),
        }))
    }

    pub(crate) fn prefixes(&self) -> Vec<&str> {
        self.options.effective_check_prefixes()
    }

    pub(crate) fn text(&self) -> Result<&str> {
        match str::from_utf8(&self.bytes) {
            Ok("") if !self.options.allow_empty => Err(Cause::NoOutput.at(self.line)),
            text => text.map_err(|_| Cause::BinaryOutput.at(self.line)),
        }
    }

    /// The program that pipes straight into FileCheck.
    pub(crate) fn program(&self) -> &str {
        self.producers
            .last()
            .map_or("", |command| &command.words[0].text)
    }

    /// The value of that program's flag `-name`.
    pub(crate) fn argument(&self, name: &str) -> Option<&str> {
        let words = &self.producers.last()?.words;
        words.iter().enumerate().find_map(|(index, word)| {
            let flag = word.text.strip_prefix('-')?.trim_start_matches('-');
            match flag.strip_prefix(name)? {
                "" => Some(&*words.get(index + 1)?.text),
                rest => rest.strip_prefix('='),
            }
        })
    }

    /// The line in which a tool complains about its command line, if that is what it printed.
    pub(crate) fn usage_error(&self) -> Option<&str> {
        let text = self.text().ok().filter(|_| self.may_be_error)?;
        Some(static_regex!(USAGE_ERROR).find(text)?.as_str())
    }
}

/// The arguments of a FileCheck command.
pub(super) fn check_args(command: &Command) -> Option<Vec<&str>> {
    let mut words = command.words.iter().map(|word| word.text.as_str());
    words.any(is_filecheck).then(|| words.collect())
}
