//! The checks that a test already has: what they belong to, and whether a tool wrote them.

pub(crate) mod check;
pub(crate) mod source;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::iter::zip;
use std::ops::Range;

use lowerdeck_filecheck::directive::{self, Kind};
use rustc_hash::{FxHashMap, FxHashSet};

use self::check::{Check, LabelStyle};
use self::source::{Line, Role, Source};
use super::options::note::Origin;
use super::text::static_regex;

/// A label that names a function, and the checks of its prefix below.
pub(crate) struct Block<'a> {
    pub function: Cow<'a, str>,
    pub prefix: &'a str,
    /// The index of the label's line.
    pub label: usize,
    /// With the spacer that ends a generated block, and any comments inside it.
    lines: Range<usize>,
    /// It looks generated, even if the file has no note yet.
    pub has_generated_form: bool,
    /// It looks generated, and the file has a note.
    pub is_generated: bool,
    style: LabelStyle,
}

/// What a line is a part of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Owner<'a> {
    Nothing,
    /// An index into `Existing::blocks`.
    Block(usize),
    /// The checks of globals between two separators.
    Globals,
    /// The line-by-line checks of this prefix, with their heading and the empty line above.
    Listing(&'a str),
}

pub(crate) struct Existing<'a> {
    pub source: Source<'a>,
    pub blocks: Vec<Block<'a>>,
    /// One for each line.
    pub owners: Vec<Owner<'a>>,
    by_function: FxHashMap<Cow<'a, str>, Vec<usize>>,
    captured_symbols: OnceCell<FxHashSet<String>>,
}

impl<'a> Existing<'a> {
    pub(crate) fn read(text: &'a str) -> Self {
        let source = Source::parse(text);
        let mut existing = Self {
            owners: vec![Owner::Nothing; source.lines.len()],
            source,
            blocks: Vec::new(),
            by_function: FxHashMap::default(),
            captured_symbols: OnceCell::new(),
        };
        for index in 0..existing.owners.len() {
            match existing.source.lines[index].role {
                Role::Check(check) => existing.add_block(index, &check),
                Role::Separator => existing.add_globals(index),
                Role::Listing(prefix) => existing.add_listing(index, prefix),
                _ => {}
            }
        }
        existing
    }

    pub(crate) fn check(&self, index: usize) -> Option<&Check<'a>> {
        self.source.lines.get(index)?.check()
    }

    fn role(&self, index: usize) -> Option<Role<'a>> {
        self.source.lines.get(index).map(|line| line.role)
    }

    /// Line `head`, and the checks of `prefix` that continue from it. Below a comment, only a check
    /// that looks generated does so.
    fn checks_below(&self, head: usize, prefix: &str) -> Vec<usize> {
        let mut found = vec![head];
        for (index, line) in self.source.lines.iter().enumerate().skip(head + 1) {
            let is_adjacent = found.last() == Some(&(index - 1));
            match line.role {
                Role::Check(check) if check.kind == Kind::Label || check.is_attributes() => break,
                Role::Check(check) if check.prefix == prefix => {
                    let goes_on = check.is_padded || matches!(check.kind, Kind::Next | Kind::Empty);
                    found.extend((is_adjacent || goes_on).then_some(index));
                }
                Role::Spacer if !is_adjacent => {}
                Role::Check(_) | Role::Text if !line.is_code() => {}
                _ => break,
            }
        }
        found
    }

    fn add_globals(&mut self, separator: usize) {
        let is_plain = |line: &Line<'_>| line.check().is_some_and(|it| it.kind == Kind::Plain);
        let end = self.source.find(separator + 1, |line| !is_plain(line));
        if matches!(self.role(end), Some(Role::Separator)) {
            self.owners[separator..=end].fill(Owner::Globals);
        }
    }

    fn add_listing(&mut self, heading: usize, prefix: &'a str) {
        let blank = heading
            .checked_sub(1)
            .filter(|&it| self.source.lines[it].text.is_empty());
        for index in self.checks_below(heading, prefix).into_iter().chain(blank) {
            self.owners[index] = Owner::Listing(prefix);
        }
    }

    fn add_block(&mut self, label: usize, check: &Check<'a>) {
        let Some((function, style)) = check.function() else {
            return;
        };
        let mut lines = self.checks_below(label, check.prefix);
        let mut end = lines[lines.len() - 1] + 1;
        let has_spacer = matches!(self.role(end), Some(Role::Spacer));
        // The last block of assembly or MIR has no spacer.
        let mut body = lines[1..].iter().filter_map(|&index| self.check(index));
        let has_generated_form = has_spacer
            || match style {
                LabelStyle::Symbol => false,
                LabelStyle::Mir => {
                    lines.len() == 2
                        || body
                            .any(|it| it.kind == Kind::Next || it.is_padded || it.is_fixed_stack())
                }
                LabelStyle::Bare => body.any(|check| check.is_padded),
            };
        let has_note = self.source.origin != Origin::Unstated;
        if has_spacer && has_note {
            lines.push(end);
            end += 1;
        }
        let is_preamble = |&above: &usize| {
            let has_form =
                |it: &Check<'_>| it.prefix == check.prefix && (it.is_attributes() || it.is_padded);
            self.owners[above] == Owner::Nothing && self.check(above).is_some_and(has_form)
        };
        let start = label - (0..label).rev().take_while(is_preamble).count();
        for index in lines.into_iter().chain(start..label) {
            self.owners[index] = Owner::Block(self.blocks.len());
        }
        let same_function = self.by_function.entry(function.clone()).or_default();
        same_function.push(self.blocks.len());
        self.blocks.push(Block {
            function,
            prefix: check.prefix,
            label,
            lines: start..end,
            has_generated_form,
            is_generated: has_generated_form && has_note,
            style,
        });
    }

    pub(crate) fn block_at(&self, index: usize) -> Option<&Block<'a>> {
        match self.owners[index] {
            Owner::Block(block) => Some(&self.blocks[block]),
            _ => None,
        }
    }

    pub(crate) fn blocks_of(&self, function: &str) -> impl Iterator<Item = &Block<'a>> {
        let indices = self.by_function.get(function).into_iter().flatten();
        indices.map(|&index| &self.blocks[index])
    }

    /// The block's checks and its spacer.
    pub(crate) fn lines_of(&self, block: &Block<'a>) -> impl Iterator<Item = &'a str> {
        let own = |&index: &usize| self.owners[index] == self.owners[block.label];
        let indices = block.lines.clone().filter(own);
        indices.map(|index| self.source.lines[index].text)
    }

    /// The patterns that a function's body had under `prefix`, to take names from. Like LLVM's
    /// script, this knows a label only if its `(` is on the same line and it has no wildcard.
    pub(crate) fn function_patterns(&self, function: &str, prefix: &str) -> Vec<&'a str> {
        let form = static_regex!(r#"^(define [^@]*)?@("[^"]*"|[-a-zA-Z$._0-9]+) *\("#);
        let is_known = |label: &Check<'_>| form.is_match(label.pattern);
        let own = self.blocks_of(function).filter(|it| it.prefix == prefix);
        let known = own.filter(|it| self.check(it.label).is_some_and(is_known));
        known.last().map_or(Vec::new(), |it| self.body_patterns(it))
    }

    /// The patterns below a block's label, up to the first comment among them.
    pub(crate) fn body_patterns(&self, block: &Block<'a>) -> Vec<&'a str> {
        (block.label + 1..block.lines.end)
            .take_while(|&index| self.owners[index] == self.owners[block.label])
            .filter_map(|index| self.check(index).filter(|check| check.kind != Kind::Same))
            .map(|check| check.pattern)
            .collect()
    }

    fn checks_of(&self, owner: Owner<'_>) -> impl Iterator<Item = &Check<'a>> {
        let lines = zip(&self.source.lines, &self.owners);
        lines.filter_map(move |(line, own)| line.check().filter(|_| *own == owner))
    }

    /// The patterns of the lines that `prefix` lists.
    pub(crate) fn listing_patterns(&self, prefix: &str) -> Vec<&'a str> {
        let checks = self.checks_of(Owner::Listing(prefix));
        let checks = checks.filter(|check| check.kind != Kind::Not);
        checks.map(|check| check.pattern).collect()
    }

    pub(crate) fn has_listing(&self, prefix: &str) -> bool {
        self.owners.contains(&Owner::Listing(prefix))
    }

    pub(crate) fn has_globals(&self, prefix: &str) -> bool {
        self.checks_of(Owner::Globals).any(|it| it.prefix == prefix)
    }

    /// Whether a generated check defines `variable` as the name of a global, as in `@[[F:.*]]`.
    pub(crate) fn captures_symbol(&self, variable: &str) -> bool {
        let find_all = || {
            let generated = (0..self.owners.len()).filter(|&index| self.is_generated(index));
            let captures = generated.flat_map(|it| self.source.lines[it].text.split("@[[").skip(1));
            captures
                .filter_map(|rest| Some(rest.split_once(':')?.0.to_owned()))
                .collect()
        };
        self.captured_symbols
            .get_or_init(find_all)
            .contains(variable)
    }

    /// Whether `prefix` has a directive in the list of unused prefixes, or else outside it.
    pub(crate) fn mentions(&self, prefix: &str, as_unused: bool) -> bool {
        let lines = self.source.lines.iter();
        let mut lines = lines.filter(|line| matches!(line.role, Role::Note) == as_unused);
        lines.any(|line| line.text.contains(prefix) && directive::count(line.text, &[prefix]) > 0)
    }

    /// Whether a tool wrote the line, and no person put it among generated ones.
    pub(crate) fn is_generated(&self, index: usize) -> bool {
        let has_form = |check: &Check<'_>| {
            !check.is_hand_written()
                && (check.kind != Kind::Plain || check.is_padded || check.is_attributes())
        };
        let check = self.check(index);
        match self.owners[index] {
            Owner::Nothing => false,
            Owner::Globals => true,
            Owner::Listing(_) => check.is_none_or(|check| check.is_padded || has_form(check)),
            Owner::Block(block) => {
                let block = &self.blocks[block];
                // MIR's checks are not padded. The plain ones are the first of the block, and the
                // first of the body if the lines of `fixedStack:` come before that.
                let opens_list = |check: &Check<'_>| {
                    let mut above = (block.label + 1..index).filter_map(|it| self.check(it));
                    let is_first = above.next().is_none_or(|first| {
                        first.is_fixed_stack() && above.all(|it| it.kind == Kind::Next)
                    });
                    !check.is_hand_written() && (is_first || check.pattern.starts_with("bb."))
                };
                let is_mir = block.style == LabelStyle::Mir;
                block.is_generated
                    && check.is_none_or(|it| has_form(it) || (is_mir && opens_list(it)))
            }
        }
    }
}
