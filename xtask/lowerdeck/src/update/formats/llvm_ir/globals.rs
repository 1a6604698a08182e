//! Checks for variables, attribute groups and metadata.

use std::borrow::Cow;

use regex::Captures;
use rustc_hash::{FxHashMap, FxHashSet};

use super::captures::Block;
use super::module::{Global, Section};
use super::scan::{Context, Scanner};
use super::syntax::without_comment;
use crate::update::draft::blocks::Generator;
use crate::update::draft::prefixes::{Run, dissenter};
use crate::update::draft::repairs::Repair;
use crate::update::draft::writer::Writer;
use crate::update::error::Error;
use crate::update::existing::check::Kind;
use crate::update::options::{CheckGlobals, Flags};
use crate::update::text::{escape, replace, static_regex};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Placement {
    BeforeFunctions,
    AfterFunctions,
}

/// The patterns for one section under one prefix, each with the offset of its global.
struct Group<'a> {
    prefix: &'a str,
    patterns: Vec<(usize, String)>,
}

impl<'a> Generator<'a> {
    /// Writes the groups that belong here.
    pub(crate) fn globals(
        &mut self,
        placement: Placement,
        flags: &Flags,
        out: &mut Writer<'_>,
    ) -> Result<(), Error> {
        use Section::{Attributes, Metadata, NamedVariables, NumberedVariables, Variables};
        let careful = self.repairs.has(Repair::ShareWithCare);
        let sections: &[_] = match (flags.globals(), placement) {
            (CheckGlobals::All, Placement::BeforeFunctions) if careful => &[Variables],
            (CheckGlobals::All, Placement::BeforeFunctions) => &[NumberedVariables, NamedVariables],
            (CheckGlobals::All, Placement::AfterFunctions) => &[Attributes, Metadata],
            (CheckGlobals::Smart, Placement::AfterFunctions) => &[Metadata],
            _ => &[],
        };
        let mut groups = Vec::new();
        for &section in sections {
            groups.extend(self.groups(section, flags)?);
        }
        if !careful {
            groups = script_order(groups, placement, self.runs);
        }
        for group in &groups {
            out.separator();
            for (_, pattern) in &group.patterns {
                out.check(group.prefix, Kind::Plain, 1, pattern);
            }
        }
        if !groups.is_empty() {
            out.separator();
        }
        Ok(())
    }

    /// For each run, the group of its first prefix that has something to check.
    fn groups(&mut self, section: Section, flags: &Flags) -> Result<Vec<Group<'a>>, Error> {
        let mut groups: Vec<Group<'a>> = Vec::new();
        for run in self.runs {
            for &prefix in &run.prefixes {
                if groups.iter().any(|group| group.prefix == prefix) {
                    break;
                }
                let Some(printer) = self.printer(section, run, prefix)? else {
                    continue;
                };
                if let Some(group) =
                    self.group(section, printer, run.prefixes_through(prefix), flags)
                {
                    groups.push(group);
                    break;
                }
            }
        }
        Ok(groups)
    }

    /// The run whose globals `prefix` can check, if there is one.
    fn printer(
        &self,
        section: Section,
        run: &'a Run<'a>,
        prefix: &str,
    ) -> Result<Option<&'a Run<'a>>, Error> {
        let globals = |run: &Run<'a>| run.module.map_or(&[][..], |module| module.globals(section));
        let is_last = |run: &Run<'_>| run.prefixes.last() == Some(&prefix);
        if !self.repairs.has(Repair::ShareWithCare) {
            // LLVM's script lets a run overrule the earlier ones under its last prefix.
            let mut runs = self.runs.iter().filter(|run| run.has(prefix));
            let first = runs.next();
            return Ok(runs.fold(first, |so_far, run| {
                (is_last(run) || so_far.map(globals) == Some(globals(run))).then_some(run)
            }));
        }
        let lines = |run: &Run<'a>| globals(run).iter().map(|global| global.line);
        match dissenter(self.runs, run, prefix, |one, other| {
            lines(one).eq(lines(other))
        }) {
            None => Ok(Some(run)),
            Some(other) if is_last(run) => Err(Error::Conflict {
                line: run.line,
                other: other.line,
                prefix: prefix.to_owned(),
                subject: "a global".to_owned(),
            }),
            Some(_) => Ok(None),
        }
    }

    fn group(
        &mut self,
        section: Section,
        printer: &Run<'a>,
        through: &[&'a str],
        flags: &Flags,
    ) -> Option<Group<'a>> {
        let (module, prefix) = (printer.module?, *through.last()?);
        let style = self.style(
            (!flags.preserve_names).then_some(Context::Global),
            module,
            through,
        );
        let mut globals = module.globals(section).to_vec();
        if flags.globals() == CheckGlobals::Smart {
            keep_reachable(&mut globals, |name| {
                self.captured
                    .get(&style.visible, self.names.intern(name))
                    .is_some()
            });
        }
        let wanted = &flags.global_value_regex;
        globals.retain(|it| wanted.is_empty() || wanted.iter().any(|name| name.is_match(it.line)));

        let lines: Vec<_> = globals
            .iter()
            .map(|global| literal(global.line, flags))
            .collect();
        let mut block = Block::new(style, &self.captured, &mut self.names, lines.len());
        lines.iter().for_each(|line| block.add_line(line, true));
        let (template, new_globals) = block.finish();
        self.captured.extend(prefix, new_globals);

        let patterns = template.render(&self.names);
        let patterns = patterns
            .lines()
            .map(|line| self.whereabouts.hide(portable(line)).into());
        let patterns: Vec<_> = globals
            .iter()
            .map(|global| global.offset)
            .zip(patterns)
            .collect();
        (!patterns.is_empty()).then_some(Group { prefix, patterns })
    }
}

/// The order of LLVM's script. A prefix's two groups of variables become one. Of two other groups,
/// the first goes to the front. What remains is written for one prefix of each run only.
fn script_order<'a>(
    groups: Vec<Group<'a>>,
    placement: Placement,
    runs: &[Run<'a>],
) -> Vec<Group<'a>> {
    let mut ordered = Vec::new();
    let mut waiting = FxHashMap::<&str, Option<Group<'a>>>::default();
    for mut group in groups {
        let slot = waiting.entry(group.prefix).or_default();
        match slot.take() {
            Some(earlier) if placement == Placement::BeforeFunctions => {
                group.patterns.extend(earlier.patterns);
                group.patterns.sort();
            }
            earlier => ordered.extend(earlier),
        }
        *slot = Some(group);
    }
    for run in runs {
        let first = run
            .prefixes
            .iter()
            .find(|prefix| waiting.contains_key(*prefix));
        ordered.extend(first.and_then(|prefix| waiting.get_mut(prefix)?.take()));
    }
    ordered
}

/// Keeps the metadata that is captured already, and all that it refers to.
fn keep_reachable(nodes: &mut Vec<Global<'_>>, mut is_captured: impl FnMut(&str) -> bool) {
    fn name<'a>(node: &Global<'a>) -> &'a str {
        node.line.split_once(' ').unwrap_or_default().0
    }
    let lines: FxHashMap<_, _> = nodes.iter().map(|node| (name(node), node.line)).collect();
    let mut to_visit: Vec<_> = nodes
        .iter()
        .map(name)
        .filter(|name| is_captured(name))
        .collect();
    let mut reached = FxHashSet::default();
    while let Some(next) = to_visit.pop() {
        if let Some(line) = lines.get(next).filter(|_| reached.insert(next)) {
            to_visit.extend(Scanner::new(line, Context::Global).map(|token| token.name));
        }
    }
    nodes.retain(|node| reached.contains(name(node)));
}

/// A global's line as a pattern with no captures yet.
fn literal<'l>(line: &'l str, flags: &Flags) -> Cow<'l, str> {
    let escaped = escape(without_comment(line).into());
    if !line.starts_with('@')
        || !flags
            .global_hex_value_regex
            .iter()
            .any(|it| it.is_match(line))
    {
        return escaped;
    }
    replace(
        escaped,
        static_regex!(r"(?-u:\b)(i[0-9]+) ([0-9]+)"),
        |found: &Captures<'_>| {
            let hex = |number: u128| format!("{} [[#{number:#x}]]", &found[1]);
            found[2].parse().map_or_else(|_| found[0].to_owned(), hex)
        },
    )
}

/// Leaves out what depends on the compiler's release and on the folder that it ran in.
fn portable(pattern: &str) -> Cow<'_, str> {
    let mut pattern = Cow::Borrowed(pattern);
    if pattern.contains(" version ") {
        let release =
            static_regex!(r#""(?:.+ )?([0-9A-Za-z_]+ version )[0-9.][^" ]*(?: \([^)]+\))?"#);
        pattern = replace(pattern, release, "\"{{.*}}$1{{.*}}");
    }
    if pattern.contains("!DIFile(") {
        let place = static_regex!(r#"(!DIFile\(filename: ")(?:.+/)?([^/]+", directory: )"[^"]*""#);
        pattern = replace(pattern, place, "$1{{.*}}$2{{.*}}");
    }
    pattern
}
