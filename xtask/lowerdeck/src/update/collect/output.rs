//! What the test's FileCheck commands were given, and which of them get generated checks.

use lowerdeck_filecheck::Options;

use crate::update::draft::prefixes::Run;
use crate::update::error::Error;
use crate::update::existing::OldChecks;
use crate::update::formats::llvm_ir::module::Module;
use crate::update::options::Flags;
use crate::update::text::static_regex;

/// One FileCheck command that reads its checks from the test.
#[derive(Clone, Debug)]
pub(crate) struct Feed {
    /// Of its RUN line.
    pub line: usize,
    pub options: Options,
    pub input: Vec<u8>,
    /// The tool under test pipes straight into it, which is the one form that LLVM's script knows.
    pub from_tool: bool,
    /// The test hides a command's failure or redirects its messages, and does not ask for help.
    pub may_be_error: bool,
}

impl Feed {
    pub(crate) fn prefixes(&self) -> Vec<&str> {
        self.options.effective_check_prefixes()
    }

    /// Whether it reads a prefix whose checks are generated.
    pub(crate) fn reads_any_of(&self, runs: &[Run<'_>]) -> bool {
        self.prefixes()
            .iter()
            .any(|prefix| runs.iter().any(|run| run.has(prefix)))
    }

    /// The line in which a tool complains about its command line, if that is what it printed.
    pub(crate) fn usage_error(&self) -> Option<String> {
        let complaint = static_regex!(
            r"(?im)^(usage:.*|.*((unknown|unrecogni[sz]ed|invalid|unexpected) (command line )?(argument|option)s?:? (-|['`‘]-)|unknown (\w+ )?pass|for the --?\S+ option:|positional (command line )?arguments|could not open input file|try .* --help).*)"
        );
        let input = str::from_utf8(&self.input)
            .ok()
            .filter(|_| self.may_be_error)?;
        Some(complaint.find(input)?.as_str().to_owned())
    }

    pub(crate) fn module(&self, flags: &Flags) -> Option<Module<'_>> {
        Module::parse(str::from_utf8(&self.input).ok()?, flags)
    }

    fn run<'a>(&'a self, module: Option<&'a Module<'a>>) -> Result<Run<'a>, Error> {
        let line = self.line;
        let output = str::from_utf8(&self.input).map_err(|_| Error::Binary { line })?;
        if output.is_empty() && !self.options.allow_empty {
            return Err(Error::NoOutput { line });
        }
        Ok(Run {
            line,
            prefixes: self.prefixes(),
            output,
            module,
        })
    }
}

/// The feeds whose checks are generated. Those that LLVM's script would take always are. Any other
/// is if it has a prefix of its own and nobody wrote checks for that by hand, so error tests and
/// other hand-written parts of a generated file stay. With `convert`, a file in which that leaves
/// nothing is taken whole.
pub(crate) fn adopt<'a>(
    feeds: &'a [Feed],
    modules: &'a [Option<Module<'a>>],
    old: &OldChecks<'_, '_>,
    convert: bool,
) -> Result<Vec<Run<'a>>, Error> {
    let all = || feeds.iter().zip(modules.iter().map(Option::as_ref));
    let is_primary = |feed: &Feed, module: Option<_>| feed.from_tool && module.is_some();
    let primaries = all().filter(|&(feed, module)| is_primary(feed, module));
    let taken: Vec<_> = primaries.flat_map(|(feed, _)| feed.prefixes()).collect();
    let is_free = |feed: &Feed| {
        let mut own = feed.prefixes();
        own.retain(|prefix| !taken.contains(prefix));
        !own.is_empty() && !own.iter().any(|prefix| old.is_hand_written(prefix))
    };
    let mut adopted: Vec<_> = all()
        .filter(|&(feed, module)| is_primary(feed, module) || is_free(feed))
        .collect();
    if adopted.is_empty() && convert {
        adopted.extend(all());
    }
    adopted
        .into_iter()
        .map(|(feed, module)| feed.run(module))
        .collect()
}
