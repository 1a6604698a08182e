//! The checks that a test already has: what they belong to, and whether a tool wrote them.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::directive::{self, Check, Kind};
use super::ir::syntax::{Header, after_define};
use super::note::Origin;
use super::source::{Role, Source};

/// How a version 1 label matches everything between `define` and the name.
pub(super) const ANY_HEAD: &str = "{{[^@]+}}";
pub(super) const ATTRIBUTES_COMMENT: &str = "Function Attrs: ";

/// A label that names a function, and the checks of its prefix directly below.
pub(super) struct Block<'a> {
    pub function: Cow<'a, str>,
    pub prefix: &'a str,
    /// Indices of lines, with the spacer that ends a generated block.
    pub lines: Range<usize>,
    pub generated: bool,
    /// LLVM's script takes names only from under a label in which `(` follows the name.
    lends_names: bool,
}

/// What a line is a part of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Owner<'a> {
    Nothing,
    /// An index into `OldChecks::blocks`.
    Block(usize),
    /// The checks of globals between two separators.
    Globals,
    /// The line-by-line checks of this prefix, with their heading and the empty line above.
    Listing(&'a str),
}

pub(super) struct OldChecks<'s, 'a> {
    pub source: &'s Source<'a>,
    pub blocks: Vec<Block<'a>>,
    /// One for each line.
    pub owners: Vec<Owner<'a>>,
    by_function: FxHashMap<Cow<'a, str>, Vec<usize>>,
}

impl<'s, 'a> OldChecks<'s, 'a> {
    pub(super) fn find(source: &'s Source<'a>) -> Self {
        let owners = vec![Owner::Nothing; source.lines.len()];
        let mut old = Self {
            source,
            blocks: Vec::new(),
            owners,
            by_function: FxHashMap::default(),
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
                Role::Listing(prefix) => {
                    let blank_above = index > 0 && source.lines[index - 1].text.is_empty();
                    let end = old.end_of_run(index, |check| check.prefix == prefix);
                    old.owners[index - usize::from(blank_above)..end].fill(Owner::Listing(prefix));
                }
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
        let generated =
            self.source.origin != Origin::Unstated && matches!(self.role(end), Some(Role::Spacer));
        let lines = start..end + usize::from(generated);
        let lends_names = after_head.is_none()
            && header.tail.starts_with('(')
            && (header.head.is_empty() || after_define(header.head).is_some());
        self.owners[lines.clone()].fill(Owner::Block(self.blocks.len()));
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
            lends_names,
        });
    }

    pub(super) fn blocks_of(&self, function: &str) -> impl Iterator<Item = &Block<'a>> {
        self.by_function
            .get(function)
            .into_iter()
            .flatten()
            .map(|&index| &self.blocks[index])
    }

    /// The patterns that a function's body had under `prefix`, to take names from.
    pub(super) fn function_patterns(&self, function: &str, prefix: &str) -> Vec<&'a str> {
        let blocks = self
            .blocks_of(function)
            .filter(|it| it.prefix == prefix && it.lends_names);
        let lines = blocks
            .last()
            .map_or(&[][..], |block| &self.source.lines[block.lines.clone()]);
        let checks = lines.iter().filter_map(|line| line.check());
        let body = checks.skip_while(|check| check.kind != Kind::Label).skip(1);
        body.filter(|check| check.kind != Kind::Same)
            .map(|check| check.pattern)
            .collect()
    }

    pub(super) fn listing_patterns(&self, prefix: &str) -> Vec<&'a str> {
        let lines = self.source.lines.iter().zip(&self.owners);
        let listed = lines.filter(|(_, owner)| **owner == Owner::Listing(prefix));
        listed
            .filter_map(|(line, _)| Some(line.check()?.pattern))
            .collect()
    }

    pub(super) fn is_generated(&self, index: usize) -> bool {
        match self.owners[index] {
            Owner::Nothing => false,
            Owner::Block(block) => self.blocks[block].generated,
            Owner::Globals | Owner::Listing(_) => true,
        }
    }

    /// Whether `prefix` has checks and a person wrote all of them.
    pub(super) fn is_hand_written(&self, prefix: &str) -> bool {
        let mut checks = self.source.lines.iter().enumerate().filter(|(_, line)| {
            !matches!(line.role, Role::Note) && directive::any_of(line.text, &[prefix])
        });
        checks.clone().next().is_some() && !checks.any(|(index, _)| self.is_generated(index))
    }
}
