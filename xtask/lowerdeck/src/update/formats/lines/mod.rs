//! Checks for output that is not IR: one for each line, with captures for `%N` ids.

pub(crate) mod ids;

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::update::captures::{Lead, Names, Regexes, Spelling, Template};
use crate::update::draft::prefixes::{Run, choose_prefixes};
use crate::update::draft::repairs::{Repair, Repairs};
use crate::update::draft::writer::Writer;
use crate::update::error::Error;
use crate::update::existing::OldChecks;
use crate::update::existing::check::Kind;
use crate::update::existing::source::{ANY_TEXT, END_OF_LINE, LISTING_HEADING};
use crate::update::options::Flags;
use crate::update::text::{Whereabouts, escape, squeeze};

pub(crate) struct Lister<'a> {
    pub flags: &'a Flags,
    pub repairs: Repairs,
    pub old: &'a OldChecks<'a, 'a>,
    pub whereabouts: &'a Whereabouts,
    /// Rules out lines before and after those that are listed.
    pub closed: bool,
}

impl Lister<'_> {
    /// Writes the checks of every run that does not print IR, and returns the prefixes used.
    pub(crate) fn write<'r>(
        &self,
        runs: &[Run<'r>],
        names: impl Fn() -> Names,
        out: &mut Writer<'_>,
    ) -> Result<Vec<&'r str>, Error> {
        let chosen = choose_prefixes(
            runs,
            || "the output".to_owned(),
            |run| {
                run.module.is_none()
                    && self
                        .lines(run)
                        .iter()
                        .any(|line| !line.trim_ascii().is_empty())
            },
            |one, other| other.module.is_none() && self.lines(one) == self.lines(other),
        )?;
        for &(prefix, run) in &chosen {
            let lines = self.lines(run);
            if !out.text().ends_with("\n\n") {
                out.line(&[]);
            }
            out.heading(&format!("{LISTING_HEADING}{prefix}."));
            if self.closed && !self.flags.filters.leave_gaps() {
                out.check(prefix, Kind::Not, 3, ANY_TEXT);
            }
            self.write_checks(&lines, &self.patterns(&lines, prefix, names()), prefix, out);
            if self.closed && self.flags.filters.is_empty() {
                out.check(prefix, Kind::Not, 3, ANY_TEXT);
            }
        }
        Ok(chosen.into_iter().map(|(prefix, _)| prefix).collect())
    }

    fn lines<'r>(&self, run: &Run<'r>) -> Vec<&'r str> {
        let mut lines = run.output.trim_end_matches(['\n', '\r']).lines().collect();
        self.flags.filters.apply(&mut lines);
        lines
    }

    fn literal<'l>(&self, line: &'l str) -> Cow<'l, str> {
        let line = line.trim_ascii();
        let line = if self.repairs.has(Repair::NarrowPatterns) {
            line.into()
        } else {
            squeeze(line)
        };
        let line = self.whereabouts.hide(escape(line));
        self.flags
            .replace_value_regex
            .iter()
            .fold(line, |line, pattern| pattern.stand_in(line))
    }

    /// Keeps `42` from matching `-42`, and `sub` from matching `fsub`. SPIR-V's instructions and
    /// comments show where they start without that.
    fn anchor(&self, line: &str, template: &mut Template) {
        let content = line.trim_ascii_start();
        if let [] | [b'%' | b';', ..] | [b'O', b'p', b'A'..=b'Z', ..] = content.as_bytes() {
            return;
        }
        let indentation = &line[..line.len() - content.len()];
        let exact = indentation.is_empty() || self.repairs.has(Repair::NarrowPatterns);
        template.push_text("{{^}}");
        template.push_text(if exact { indentation } else { " " });
    }

    fn patterns(&self, lines: &[&str], prefix: &str, mut names: Names) -> String {
        let literals: Vec<_> = lines.iter().map(|line| self.literal(line)).collect();
        let mut namer = ids::Namer::new(&literals);
        let mut template = Template::with_capacity(lines.len());
        let mut variables = FxHashMap::default();
        for (literal, line) in literals.iter().zip(lines) {
            self.anchor(line, &mut template);
            let mut copied = 0;
            for span in ids::find(literal).filter(|_| !self.flags.preserve_names) {
                let variable = *variables
                    .entry(&literal[span.clone()])
                    .or_insert_with_key(|id| template.declare(namer.variable(id, &mut names)));
                template.push_text(&literal[copied..span.start]);
                template.push_variable(
                    variable,
                    Spelling {
                        lead: Lead::Percent,
                        colon: false,
                    },
                );
                copied = span.end;
            }
            template.push_text(&literal[copied..]);
            if !line.is_empty() && !line.ends_with(|c: char| c.is_ascii_whitespace()) {
                template.push_text(END_OF_LINE);
            }
            template.end_line();
        }
        template.separate_names(&mut names);
        let reset = self.flags.reset_variable_names;
        let old = if reset {
            Vec::new()
        } else {
            self.old.listing_patterns(prefix)
        };
        template.render_like(&old, 0, Regexes::Any, &mut names)
    }

    fn write_checks(&self, lines: &[&str], patterns: &str, prefix: &str, out: &mut Writer<'_>) {
        let mut adjacent = false;
        for (pattern, line) in patterns.lines().zip(lines) {
            match (pattern.is_empty(), adjacent) {
                (false, true) => out.check(prefix, Kind::Next, 2, pattern),
                (false, false) => out.check(prefix, Kind::Plain, 7, pattern),
                (true, true) if line.is_empty() => out.check(prefix, Kind::Empty, 0, ""),
                (true, _) => {
                    adjacent = false;
                    continue;
                }
            }
            adjacent = !self.flags.filters.leave_gaps();
        }
    }
}
