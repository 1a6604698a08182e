//! Walks a test from top to bottom, copying the user's lines and putting checks in their places.

use std::borrow::Cow;

use super::blocks::{Generator, Placement};
use super::writer::Writer;
use crate::update::error::Error;
use crate::update::existing::check::{Check, Kind};
use crate::update::existing::source::{Line, Role};
use crate::update::existing::{OldChecks, Owner};
use crate::update::formats::llvm_ir::syntax::{Header, after_define, without_comment};
use crate::update::options::Flags;
use crate::update::options::note::Origin;
use crate::update::text::static_regex;

/// Where the walk stands.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    Outside,
    /// Under a `define` line, whose checks are still to be written.
    Opening,
    Inside,
    /// Among the old checks under a function that was written on one line.
    AfterOneLiner,
    /// In a function that `--function` passes over.
    PassedOver,
}

/// A check, spacer or separator that was left out of the new text.
pub(crate) struct Dropped {
    /// Of its line.
    pub index: usize,
    /// The function that it stood in, as an index into `Layout::functions`.
    pub function: Option<usize>,
}

pub(crate) struct Layout<'a> {
    pub old: &'a OldChecks<'a, 'a>,
    pub generator: Generator<'a>,
    pub out: Writer<'a>,
    /// The flags in force at the last line that was not disabled.
    pub flags: Flags,
    /// The names of the functions that the file defines, in order.
    pub functions: Vec<Cow<'a, str>>,
    pub dropped: Vec<Dropped>,
    pub rules: Rules<'a>,
    place: Place,
    after_drop: bool,
}

/// Which checks a layout replaces, and where the new ones go.
pub(crate) struct Rules<'a> {
    pub ir_prefixes: Vec<&'a str>,
    pub listing_prefixes: Vec<&'a str>,
    /// The prefixes whose blocks stay as they are.
    pub dormant: &'a [String],
    /// The prefixes of listings have hand-written checks, which go too.
    pub converts_listings: bool,
    /// Functions are checked at the end of the file.
    pub at_end: bool,
    pub evicts: bool,
}

impl<'a> Layout<'a> {
    pub(crate) fn new(
        old: &'a OldChecks<'a, 'a>,
        generator: Generator<'a>,
        out: Writer<'a>,
        flags: Flags,
        rules: Rules<'a>,
    ) -> Self {
        let (functions, dropped, after_drop) = Default::default();
        let place = Place::Outside;
        Self {
            old,
            generator,
            out,
            flags,
            functions,
            dropped,
            rules,
            place,
            after_drop,
        }
    }

    /// Writes the user's lines and all checks for IR.
    pub(crate) fn walk(&mut self) -> Result<(), Error> {
        let source = self.old.source;
        let appendix = self.start_of_appendix();
        let mut changes = source.flag_changes.iter().peekable();
        let mut disabled = self.flags.disable.then(|| self.flags.clone());
        for (index, line) in source.lines.iter().enumerate() {
            if let Some((_, change)) = changes.next_if(|(number, _)| *number == line.number) {
                let flags = disabled.take().as_ref().unwrap_or(&self.flags).then(change);
                if flags.disable {
                    disabled = Some(flags)
                } else {
                    self.flags = flags
                }
            }
            match line.role {
                Role::Note => {}
                _ if disabled.is_some() && index < appendix => self.copy_disabled(line),
                _ if self.is_old_listing(index) => self.drop_line(index),
                _ if self.rules.ir_prefixes.is_empty() || self.is_dormant(index) => {
                    self.out.line(&[line.text])
                }
                _ if self.rules.at_end => self.copy_without_checks(index, line),
                _ => self.step(index, line)?,
            }
        }
        self.finish()
    }

    /// Where the generated lines start that an earlier update added at the end. They are replaced
    /// even if the file ends disabled.
    fn start_of_appendix(&self) -> usize {
        let lines = &self.old.source.lines;
        let appended = |&index: &usize| match (self.old.owners[index], lines[index].role) {
            (Owner::Globals | Owner::Listing(_), _) | (_, Role::Note) => true,
            (_, Role::Spacer) => self.rules.at_end,
            _ => self.rules.at_end && self.old.is_generated(index),
        };
        (0..lines.len())
            .rev()
            .take_while(appended)
            .last()
            .unwrap_or(lines.len())
    }

    fn finish(&mut self) -> Result<(), Error> {
        if self.rules.at_end || self.functions.is_empty() {
            self.write_globals(Placement::BeforeFunctions)?;
        }
        if self.rules.at_end {
            // LLVM's script ignores `-p` for these blocks.
            let flags = Flags {
                preserve_names: false,
                ..self.flags.clone()
            };
            self.generator.all_functions(&flags, &mut self.out)?;
        }
        self.write_globals(Placement::AfterFunctions)
    }

    fn is_dormant(&self, index: usize) -> bool {
        let Owner::Block(block) = self.old.owners[index] else {
            return false;
        };
        let prefix = self.old.blocks[block].prefix;
        self.rules.dormant.iter().any(|it| it == prefix)
    }

    fn is_old_listing(&self, index: usize) -> bool {
        let Rules {
            ir_prefixes,
            listing_prefixes,
            converts_listings,
            ..
        } = &self.rules;
        match (self.old.owners[index], self.old.source.lines[index].check()) {
            (Owner::Listing(prefix), _) => {
                listing_prefixes.contains(&prefix) || ir_prefixes.contains(&prefix)
            }
            (_, Some(check)) => *converts_listings && listing_prefixes.contains(&check.prefix),
            _ => false,
        }
    }

    /// The check on `line`, if it is one that IR checks replace.
    fn live<'l>(&self, line: &'l Line<'a>) -> Option<&'l Check<'a>> {
        let known = |check: &&Check<'_>| check.kind != Kind::Foreign || self.rules.evicts;
        line.check()
            .filter(known)
            .filter(|check| self.rules.ir_prefixes.contains(&check.prefix))
    }

    fn drop_line(&mut self, index: usize) {
        let last = self.functions.len().checked_sub(1);
        let function = last.filter(|_| self.place != Place::Outside);
        self.dropped.push(Dropped { index, function });
    }

    fn copy_disabled(&mut self, line: &Line<'a>) {
        // A function whose code starts disabled gets no block.
        if self.place == Place::Opening && !without_comment(line.text).is_empty() {
            self.place = Place::Inside;
        }
        self.out.line(&[line.text]);
    }

    fn copy_without_checks(&mut self, index: usize, line: &Line<'a>) {
        if self.live(line).is_some() || matches!(line.role, Role::Spacer | Role::Separator) {
            self.drop_line(index);
        } else {
            self.out.line(&[line.text]);
        }
    }

    fn step(&mut self, index: usize, line: &Line<'a>) -> Result<(), Error> {
        if self.place == Place::Opening {
            if line.text.is_empty() {
                return Ok(());
            }
            let is_generated =
                self.live(line).is_some() || self.old.owners[index] == Owner::Globals;
            if line.text.trim_ascii_start().starts_with(';') && !is_generated {
                self.out.line(&[line.text]);
                return Ok(());
            }
            self.write_function()?;
            self.place = Place::Inside;
        }
        let is_old_block = self.live(line).is_some() || matches!(line.role, Role::Spacer);
        if self.place == Place::AfterOneLiner && !is_old_block {
            self.place = Place::Outside;
        }
        let defined = defined_at(&self.old.source.lines[index..]);
        if defined.is_some() && self.functions.is_empty() {
            self.write_globals(Placement::BeforeFunctions)?;
        }
        self.after_drop = self.drops(index, line);
        if self.after_drop {
            self.drop_line(index);
        } else if is_old_block && self.flags.function.is_some() {
            self.out.keep(line.text);
        } else {
            self.copy_indented(line);
        }
        if let Some(name) = defined {
            self.enter(name, line.text)?;
        } else if matches!(line.role, Role::Text) && without_comment(line.text).trim_ascii() == "}"
        {
            self.place = Place::Outside;
        }
        Ok(())
    }

    fn drops(&self, index: usize, line: &Line<'a>) -> bool {
        let inside = matches!(self.place, Place::Inside | Place::AfterOneLiner);
        let Some(check) = self.live(line) else {
            return matches!(
                (line.role, inside),
                (Role::Separator, _) | (Role::Spacer, true)
            );
        };
        match (self.old.owners[index], &self.flags.function) {
            _ if inside => true,
            (Owner::Globals, _) => true,
            (Owner::Block(block), Some(only)) => self.old.blocks[block].function == *only,
            (_, Some(_)) => false,
            (_, None) => {
                let converting = self.old.source.origin == Origin::Unstated;
                self.after_drop
                    || check.pattern.contains('@')
                    || check.pattern.contains("[[")
                    || (converting && self.rules.evicts)
            }
        }
    }

    fn enter(&mut self, name: Cow<'a, str>, define: &str) -> Result<(), Error> {
        let one_line = without_comment(define).ends_with('}');
        let selected = self.flags.selects(&name);
        if !selected && self.old.blocks_of(&name).any(|block| block.generated) {
            // Its block stays, so later blocks must know which globals it captures.
            self.generator
                .function(&name, &self.flags, &mut self.out.aside())?;
        }
        self.functions.push(name);
        self.place = match (selected, one_line) {
            (true, false) => Place::Opening,
            (true, true) => self.write_function().map(|()| Place::AfterOneLiner)?,
            (false, _) => Place::PassedOver,
        };
        Ok(())
    }

    fn copy_indented(&mut self, line: &Line<'_>) {
        let content = line.text.trim_start();
        let is_case = || static_regex!("^i[0-9]+ [0-9]+, label %[^ ]").is_match(content);
        let indent = match content {
            _ if line.starts_in_string => return self.out.line(&[line.text]),
            _ if content.len() == line.text.len() => "",
            _ if content.starts_with("#dbg_") || (self.flags.version() >= 7 && is_case()) => "    ",
            _ => "  ",
        };
        self.out.line(&[indent, content]);
    }

    fn write_function(&mut self) -> Result<(), Error> {
        let name = self.functions.last().map_or("", |name| name);
        self.generator.function(name, &self.flags, &mut self.out)
    }

    fn write_globals(&mut self, placement: Placement) -> Result<(), Error> {
        self.generator
            .globals(placement, &self.flags, &mut self.out)
    }
}

/// The name of the function whose definition starts at the first of `lines`.
pub(crate) fn defined_at<'a>(lines: &[Line<'a>]) -> Option<Cow<'a, str>> {
    after_define(lines.first()?.text)?;
    // The name may stand on a later line, but not past another `define`.
    let mut code = lines
        .iter()
        .map(|line| without_comment(line.text))
        .enumerate();
    let header = code.find_map(|(index, code)| match after_define(code) {
        Some(_) if index > 0 => Some(None),
        _ => Header::parse(code).map(Some),
    })??;
    Some(header.plain_name())
}
