//! Finds `%N` ids, and names each for what SPIR-V's text says it is.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::update::captures::{Name, Names, Variable};
use crate::update::counter::Counter;
use crate::update::text::{find_unquoted, numbered_name};

/// A type's name spells out this many of the types that it is made of.
const MAX_TYPE_DEPTH: usize = 3;
/// A longer description, such as a mangled name, is harder to read than the opcode.
const MAX_NAME_LENGTH: usize = 32;

/// The ids of `line`, outside strings.
pub(crate) fn find(line: &str) -> impl Iterator<Item = Range<usize>> {
    find_unquoted(line, b'%').filter_map(|start| numbered_name(line, start))
}

pub(crate) struct Namer<'a> {
    /// What follows `%N = `.
    definitions: FxHashMap<&'a str, &'a str>,
    /// From `OpName`.
    given: FxHashMap<&'a str, &'a str>,
    /// How many ids have each description so far.
    counts: Counter<Name>,
}

impl<'a> Namer<'a> {
    pub(crate) fn new(lines: &'a [Cow<'a, str>]) -> Self {
        let named = |line: &'a Cow<'a, str>| {
            let (id, name) = line.strip_prefix("OpName ")?.split_once(' ')?;
            Some((id, name.trim_matches('"'))).filter(|(_, name)| !name.is_empty())
        };
        Self {
            definitions: lines
                .iter()
                .filter_map(|line| line.split_once(" = "))
                .collect(),
            given: lines.iter().filter_map(named).collect(),
            counts: Counter::default(),
        }
    }

    /// A name that describes its id is fixed. One that only counts may give way to an old name.
    pub(crate) fn variable(&mut self, id: &str, names: &mut Names) -> Variable {
        let description = self
            .describe(id, MAX_TYPE_DEPTH)
            .filter(|it| it.len() <= MAX_NAME_LENGTH);
        let described = description.is_some();
        let stem = description.unwrap_or_else(|| self.opcode(id));
        let plain = names.identifier(&[&stem]);
        let count = self.counts.add(plain) + 1;
        let fixed = described && count == 1;
        let joint = if described { "_" } else { "" };
        let name = if fixed {
            plain
        } else {
            names.identifier(&[&stem, joint, &count.to_string()])
        };
        Variable::local(name, "[0-9]+", fixed)
    }

    fn describe(&self, id: &str, depth: usize) -> Option<String> {
        if let Some(name) = self.given.get(id) {
            return Some((*name).to_owned());
        }
        let words: Vec<_> = self
            .definitions
            .get(id)?
            .split_ascii_whitespace()
            .take(4)
            .collect();
        let part = |id| self.describe(id, depth.checked_sub(1)?);
        Some(match words[..] {
            ["OpTypeVoid"] => "void".to_owned(),
            ["OpTypeBool"] => "bool".to_owned(),
            ["OpTypeInt", width, ..] => format!("i{width}"),
            ["OpTypeFloat", width, ..] => format!("f{width}"),
            ["OpTypeVector", element, length] => format!("v{length}{}", part(element)?),
            ["OpTypePointer", class, pointee] => format!("{class}_ptr_{}", part(pointee)?),
            ["OpConstant", of, value] => format!("{}_{}", part(of)?, value.replace('-', "minus_")),
            ["OpConstantNull", of] => format!("{}_null", part(of)?),
            ["OpUndef", of] => format!("{}_undef", part(of)?),
            _ => return None,
        })
    }

    /// `Access_Chain` for the result of `OpAccessChain`.
    fn opcode(&self, id: &str) -> String {
        let opcode = self
            .definitions
            .get(id)
            .and_then(|it| it.split(' ').next()?.strip_prefix("Op"));
        let mut name = String::new();
        for c in opcode.unwrap_or("Id").chars() {
            if c.is_ascii_uppercase() && name.ends_with(|last: char| last.is_ascii_lowercase()) {
                name.push('_');
            }
            name.push(c);
        }
        name
    }
}
