//! Checks for variables, attribute groups and metadata.

use std::borrow::Cow;

use lowerdeck_filecheck::directive::Kind;
use regex::Captures;
use rustc_hash::{FxHashMap, FxHashSet};

use super::captures::Capturer;
use super::scan::{Context, Scanner};
use super::syntax::without_comment;
use crate::update::draft::prefixes::{conflict, first_to_differ};
use crate::update::draft::{Draft, Repair};
use crate::update::error::Result;
use crate::update::formats::{Placement, Run};
use crate::update::options::{CheckGlobals, Flags, FormatName};
use crate::update::text::{escape, replace, static_regex};

/// The groups in which globals are checked, in the order of the output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Section {
    /// Numbered and named variables together.
    Variables,
    NumberedVariables,
    NamedVariables,
    Attributes,
    Metadata,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Global<'a> {
    /// From the start of the module. LLVM's script compares these too.
    offset: usize,
    pub line: &'a str,
}

/// The globals of one output.
#[derive(Default)]
pub(crate) struct Globals<'a> {
    sections: [Vec<Global<'a>>; 5],
    /// What goes before `_TBAA` in the capture of each tag.
    pub(super) tbaa_words: FxHashMap<&'a str, String>,
}

impl<'a> Globals<'a> {
    /// Adds `line` if it defines a global.
    pub(super) fn add(&mut self, line: &'a str, offset: usize) {
        let sections: &[_] = match line.as_bytes() {
            _ if !line.contains(" = ") => &[],
            [b'@', b'0'..=b'9', ..] => &[Section::Variables, Section::NumberedVariables],
            [b'@', ..] => &[Section::Variables, Section::NamedVariables],
            [b'!', b'0'..=b'9', ..] => &[Section::Metadata],
            _ if line.starts_with("attributes #") => &[Section::Attributes],
            _ => &[],
        };
        for &section in sections {
            self.sections[section as usize].push(Global { offset, line });
        }
    }

    pub(super) fn section(&self, section: Section) -> &[Global<'a>] {
        &self.sections[section as usize]
    }
}

/// The patterns for one section under one prefix, each with the offset of its global.
struct Group<'a> {
    prefix: &'a str,
    patterns: Vec<(usize, String)>,
}

/// Writes the groups that belong at `placement`.
pub(super) fn write(placement: Placement, flags: &Flags, draft: &mut Draft<'_>) -> Result<()> {
    use Section::{Attributes, Metadata, NamedVariables, NumberedVariables, Variables};
    let is_strict = draft.repairs.has(Repair::StrictSharing);
    let sections: &[_] = match (flags.globals(), placement) {
        (CheckGlobals::All, Placement::BeforeFunctions) if is_strict => &[Variables],
        (CheckGlobals::All, Placement::BeforeFunctions) => &[NumberedVariables, NamedVariables],
        (CheckGlobals::All, Placement::AfterFunctions) => &[Attributes, Metadata],
        (CheckGlobals::Smart, Placement::AfterFunctions) => &[Metadata],
        _ => &[],
    };
    let mut groups = Vec::new();
    for &section in sections {
        groups.extend(groups_of(section, flags, draft)?);
    }
    if !is_strict {
        groups = script_order(groups, placement, draft.runs);
    }
    for group in &groups {
        draft.out.separator();
        for (_, pattern) in &group.patterns {
            draft.out.check(group.prefix, Kind::Plain, 1, pattern);
        }
    }
    if !groups.is_empty() {
        draft.out.separator();
    }
    Ok(())
}

/// For each run, the group of its first prefix that has something to check.
fn groups_of<'a>(section: Section, flags: &Flags, draft: &mut Draft<'a>) -> Result<Vec<Group<'a>>> {
    let mut groups: Vec<Group<'a>> = Vec::new();
    for run in draft.function_runs() {
        for &prefix in &run.prefixes {
            if groups.iter().any(|group| group.prefix == prefix) {
                break;
            }
            let Some(checked) = run_to_check(section, run, prefix, draft)? else {
                continue;
            };
            let patterns = patterns(section, checked, run.prefixes_through(prefix), flags, draft);
            if !patterns.is_empty() {
                groups.push(Group { prefix, patterns });
                break;
            }
        }
    }
    Ok(groups)
}

/// The run whose globals `prefix` can check, if there is one.
fn run_to_check<'a>(
    section: Section,
    run: &'a Run<'a>,
    prefix: &str,
    draft: &Draft<'a>,
) -> Result<Option<&'a Run<'a>>> {
    let globals = |run: &'a Run<'a>| run.module.globals.section(section);
    let is_last = |run: &Run<'_>| run.prefixes.last() == Some(&prefix);
    if !draft.repairs.has(Repair::StrictSharing) {
        // LLVM's script lets a run overrule the earlier ones under its last prefix.
        let mut runs = draft.runs.iter().filter(|run| run.has(prefix));
        let first = runs.next();
        return Ok(runs.fold(first, |so_far, run| {
            (is_last(run) || so_far.map(globals) == Some(globals(run))).then_some(run)
        }));
    }
    let lines = |run| globals(run).iter().map(|global| global.line);
    match first_to_differ(draft.runs, prefix, |other| lines(run).eq(lines(other))) {
        Some(other) if is_last(run) => Err(conflict(run, other, prefix, "a global")),
        other => Ok(other.is_none().then_some(run)),
    }
}

/// The patterns for the globals of `run` under the last of `prefixes`, each with its offset.
fn patterns<'a>(
    section: Section,
    run: &'a Run<'a>,
    prefixes: &[&'a str],
    flags: &Flags,
    draft: &mut Draft<'a>,
) -> Vec<(usize, String)> {
    let context = (!flags.preserve_names).then_some(Context::Global);
    let mut capturer = Capturer::new(context, run, prefixes, draft);
    let mut globals = run.module.globals.section(section).to_vec();
    if flags.globals() == CheckGlobals::Smart {
        keep_reachable(&mut globals, |name| capturer.captured(name).is_some());
    }
    let wanted = &flags.global_value_regex;
    globals
        .retain(|it| wanted.is_empty() || wanted.iter().any(|name| name.matches_global(it.line)));

    let lines = Vec::from_iter(globals.iter().map(|global| literal(global.line, flags)));
    lines.iter().for_each(|line| capturer.add_line(line, true));
    let template = capturer.finish(prefixes[prefixes.len() - 1]);

    let (patterns, context) = (template.render(&draft.names), draft.context);
    let is_source = context.format.name() == FormatName::Clang;
    let hide = |line| {
        context
            .collected
            .paths
            .hide(portable(line, is_source))
            .into()
    };
    let offsets = globals.iter().map(|global| global.offset);
    offsets.zip(patterns.lines().map(hide)).collect()
}

/// Orders groups as LLVM's script does. A prefix's numbered and named variables are merged into one
/// group. If a prefix has both attributes and metadata, its attributes come first. Each run then
/// adds the remaining group of its first prefix that had any.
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
        let first = run.prefixes.iter().find(|it| waiting.contains_key(*it));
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
    let mut to_visit = Vec::from_iter(nodes.iter().map(name).filter(|it| is_captured(it)));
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
    let mut in_hex = flags.global_hex_value_regex.iter();
    if !line.starts_with('@') || !in_hex.any(|name| name.matches_global(line)) {
        return escaped;
    }
    let integer = static_regex!(r"(?-u:\b)(i[0-9]+) ([0-9]+)");
    replace(escaped, integer, |found: &Captures<'_>| {
        let hex = |number: u128| format!("{} [[#{number:#x}]]", &found[1]);
        found[2].parse().map_or_else(|_| found[0].to_owned(), hex)
    })
}

/// Leaves out what depends on the compiler's release and on the folder that it ran in. If the test
/// `is_source` of the IR, its checksum depends on these very checks.
fn portable(pattern: &str, is_source: bool) -> Cow<'_, str> {
    let mut pattern = Cow::Borrowed(pattern);
    if pattern.contains(" version ") {
        let release =
            static_regex!(r#""(?:.+ )?([0-9A-Za-z_]+ version )[0-9.][^" ]*(?: \([^)]+\))?"#);
        pattern = replace(pattern, release, "\"{{.*}}$1{{.*}}");
    }
    if pattern.contains("!DIFile(") {
        let place = static_regex!(r#"(!DIFile\(filename: ")(?:.+/)?([^/]+", directory: )"[^"]*""#);
        pattern = replace(pattern, place, "$1{{.*}}$2{{.*}}");
        if is_source {
            let checksum = static_regex!(r#"checksum: "[0-9a-f]+""#);
            pattern = replace(pattern, checksum, "checksum: {{.*}}");
        }
    }
    pattern
}
