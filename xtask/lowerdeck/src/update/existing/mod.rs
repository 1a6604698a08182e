//! The checks that a test already has: what they belong to, and whether a tool wrote them.

pub(crate) mod check;
pub(crate) mod source;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use self::check::{self as directive, Check, Kind};
use self::source::{ANY_TEXT, END_OF_LINE, Line, Role, Source};
use super::formats::llvm_ir::syntax::{Header, after_define};
use super::options::note::Origin;

/// How a version 1 label matches everything between `define` and the name.
pub(crate) const ANY_HEAD: &str = "{{[^@]+}}";
pub(crate) const ATTRIBUTES_COMMENT: &str = "Function Attrs: ";

/// A label that names a function, and the checks of its prefix below.
pub(crate) struct Block<'a> {
    pub function: Cow<'a, str>,
    pub prefix: &'a str,
    /// Indices of lines, with the spacer that ends a generated block and any comments inside it.
    lines: Range<usize>,
    pub generated: bool,
    /// It has a generated block's form, even if the file has no note yet.
    has_spacer: bool,
    /// LLVM's script takes names only from under a label in which `(` follows the name.
    lends_names: bool,
}

/// What a line is a part of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Owner<'a> {
    Nothing,
    /// An index into `OldChecks::blocks`.
    Block(usize),
    /// The checks of globals between two separators.
    Globals,
    /// The line-by-line checks of this prefix, with their heading and the empty line above.
    Listing(&'a str),
}

pub(crate) struct OldChecks<'s, 'a> {
    pub source: &'s Source<'a>,
    pub blocks: Vec<Block<'a>>,
    /// One for each line.
    pub owners: Vec<Owner<'a>>,
    by_function: FxHashMap<Cow<'a, str>, Vec<usize>>,
    captured_symbols: OnceCell<FxHashSet<String>>,
}

impl<'s, 'a> OldChecks<'s, 'a> {
    pub(crate) fn find(source: &'s Source<'a>) -> Self {
        let owners = vec![Owner::Nothing; source.lines.len()];
        let mut old = Self {
            source,
            blocks: Vec::new(),
            owners,
            by_function: FxHashMap::default(),
            captured_symbols: OnceCell::new(),
        };
        for (index, line) in source.lines.iter().enumerate() {
            match line.role {
                Role::Check(check) if check.kind == Kind::Label => old.add_block(index, &check),
                Role::Separator => {
                    let end = old.end_of_run(index, |check| check.kind == Kind::Plain);
                    if matches!(old.role(end), Some(Role::Separator)) {
                        old.owners[index..=end].fill(Owner::Globals);
                    }
                }
                Role::Listing(prefix) => old.add_listing(index, prefix),
                _ => {}
            }
        }
        old
    }

    fn role(&self, index: usize) -> Option<Role<'a>> {
        self.source.lines.get(index).map(|line| line.role)
    }

    /// The index after the accepted checks that follow line `index`.
    fn end_of_run(&self, index: usize, accepted: impl Fn(&Check<'a>) -> bool) -> usize {
        let below = self.source.lines[index + 1..].iter();
        index
            + 1
            + below
                .take_while(|line| line.check().is_some_and(&accepted))
                .count()
    }

    fn add_listing(&mut self, heading: usize, prefix: &'a str) {
        let lines = &self.source.lines;
        let blank_above = heading > 0 && lines[heading - 1].text.is_empty();
        self.owners[heading - usize::from(blank_above)..=heading].fill(Owner::Listing(prefix));
        let mut adjacent = true;
        for (index, line) in lines.iter().enumerate().skip(heading + 1) {
            if matches!(line.role, Role::Listing(_)) || !line.is_comment_or_empty() {
                break;
            }
            // After a comment, a check is the user's unless it has a generated one's form.
            let looks_generated = |check: &Check<'_>| {
                matches!(check.kind, Kind::Next | Kind::Empty)
                    || (check.kind == Kind::Plain && check.pattern.ends_with(END_OF_LINE))
                    || check.pattern == ANY_TEXT
            };
            adjacent = line
                .check()
                .is_some_and(|it| it.prefix == prefix && (adjacent || looks_generated(it)));
            if adjacent {
                self.owners[index] = Owner::Listing(prefix);
            }
        }
    }

    /// The spacer under the last check of a block, which may go on from `start` after comments.
    fn spacer_from(&self, start: usize, prefix: &str) -> Option<usize> {
        let is_inside = |line: &Line<'_>| match line.role {
            Role::Check(check) => check.kind != Kind::Label,
            Role::Text => line.is_comment_or_empty(),
            _ => false,
        };
        let below = self.source.lines[start..].iter();
        let end = start + below.take_while(|line| is_inside(line)).count();
        let is_spacer = matches!(self.role(end), Some(Role::Spacer));
        (is_spacer && is_part_of(&self.source.lines[end - 1], prefix)).then_some(end)
    }

    fn add_block(&mut self, index: usize, label: &Check<'a>) {
        let after_head = label.pattern.split_once(ANY_HEAD).map(|(_, rest)| rest);
        let Some(header) = Header::parse(after_head.unwrap_or(label.pattern)) else {
            return;
        };
        let is_attributes = |check: &Check<'_>| check.pattern.starts_with(ATTRIBUTES_COMMENT);
        let above = index
            .checked_sub(1)
            .and_then(|above| self.source.lines[above].check());
        let start = index - usize::from(above.is_some_and(is_attributes));
        let end = self.end_of_run(index, |check| {
            check.prefix == label.prefix && check.kind != Kind::Label && !is_attributes(check)
        });
        let spacer = self.spacer_from(end, label.prefix);
        let generated = spacer.is_some() && self.source.origin != Origin::Unstated;
        let lines = start..spacer.filter(|_| generated).map_or(end, |it| it + 1);
        let lends_names = after_head.is_none()
            && header.tail.starts_with('(')
            && (header.head.is_empty() || after_define(header.head).is_some());
        for index in lines.clone() {
            if is_part_of(&self.source.lines[index], label.prefix) {
                self.owners[index] = Owner::Block(self.blocks.len());
            }
        }
        let (function, prefix) = (header.plain_name(), label.prefix);
        self.by_function
            .entry(function.clone())
            .or_default()
            .push(self.blocks.len());
        self.blocks.push(Block {
            function,
            prefix,
            lines,
            generated,
            has_spacer: spacer.is_some(),
            lends_names,
        });
    }

    pub(crate) fn blocks_of(&self, function: &str) -> impl Iterator<Item = &Block<'a>> {
        self.by_function
            .get(function)
            .into_iter()
            .flatten()
            .map(|&index| &self.blocks[index])
    }

    /// The block's checks and its spacer.
    pub(crate) fn lines_of(&self, block: &Block<'a>) -> impl Iterator<Item = &Line<'a>> {
        let lines = self.source.lines[block.lines.clone()].iter();
        lines.filter(|line| is_part_of(line, block.prefix))
    }

    /// The patterns that a function's body had under `prefix`, to take names from. As in LLVM's
    /// script, they end at a comment.
    pub(crate) fn function_patterns(&self, function: &str, prefix: &str) -> Vec<&'a str> {
        let blocks = self
            .blocks_of(function)
            .filter(|it| it.prefix == prefix && it.lends_names);
        let lines = blocks
            .last()
            .map_or(&[][..], |block| &self.source.lines[block.lines.clone()]);
        let checks = lines
            .iter()
            .map_while(|line| line.check().filter(|check| check.prefix == prefix));
        let body = checks.skip_while(|check| check.kind != Kind::Label).skip(1);
        body.filter(|check| check.kind != Kind::Same)
            .map(|check| check.pattern)
            .collect()
    }

    pub(crate) fn listing_patterns(&self, prefix: &str) -> Vec<&'a str> {
        let lines = self.source.lines.iter().zip(&self.owners);
        let listed = lines.filter(|(_, owner)| **owner == Owner::Listing(prefix));
        listed
            .filter_map(|(line, _)| Some(line.check()?.pattern))
            .filter(|pattern| *pattern != ANY_TEXT)
            .collect()
    }

    /// Whether a generated check defines `variable` as the name of a global, as in `@[[F:.*]]`.
    pub(crate) fn captures_symbol(&self, variable: &str) -> bool {
        let find_all = || {
            let lines = self.source.lines.iter().enumerate();
            let generated = lines.filter(|(index, _)| self.is_generated(*index));
            let captures = generated.flat_map(|(_, line)| line.text.split("@[[").skip(1));
            captures
                .filter_map(|rest| Some(rest.split_once(':')?.0.to_owned()))
                .collect()
        };
        self.captured_symbols
            .get_or_init(find_all)
            .contains(variable)
    }

    pub(crate) fn lists_as_unused(&self, prefix: &str) -> bool {
        let mut lines = self.source.lines.iter();
        lines.any(|line| matches!(line.role, Role::Note) && directive::any_of(line.text, &[prefix]))
    }

    pub(crate) fn is_generated(&self, index: usize) -> bool {
        match self.owners[index] {
            Owner::Nothing => false,
            Owner::Block(block) => self.blocks[block].generated,
            Owner::Globals | Owner::Listing(_) => true,
        }
    }

    /// Whether `prefix` has checks and a person wrote all of them. The answer must not change when
    /// the file gets its note, or the next update would take on other RUN lines than this one.
    pub(crate) fn is_hand_written(&self, prefix: &str) -> bool {
        let mut checks = self.source.lines.iter().enumerate().filter(|(_, line)| {
            !matches!(line.role, Role::Note) && directive::any_of(line.text, &[prefix])
        });
        let has_block = self
            .blocks
            .iter()
            .any(|it| it.prefix == prefix && it.has_spacer);
        !has_block
            && checks.clone().next().is_some()
            && !checks.any(|(index, _)| self.is_generated(index))
    }
}

/// Whether a line within a block of `prefix` is the block's own, and not the user's comment.
fn is_part_of(line: &Line<'_>, prefix: &str) -> bool {
    matches!(line.role, Role::Spacer) || line.check().is_some_and(|check| check.prefix == prefix)
}
