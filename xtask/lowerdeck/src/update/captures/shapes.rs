//! Check lines reduced to what they say apart from the names of their variables.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::names::{Name, Names};

/// Stands for a variable in the text that is hashed.
pub(crate) const HOLE: &str = "\0";
pub(crate) const LABEL_OPERAND: &str = "label %";

/// In place of a hash.
const UNPAIRABLE: u64 = 0;

/// Which definitions in old checks count as variables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Regexes {
    /// Only those with no `]` in their regex, as in LLVM's script.
    WithoutBrackets,
    Any,
}

#[derive(Default)]
pub(crate) struct Shapes {
    /// For each line, the hash of its text and where its variables end in `names`.
    lines: Vec<(u64, usize)>,
    names: Vec<Name>,
}

impl Shapes {
    pub(crate) fn of_patterns(patterns: &[&str], regexes: Regexes, names: &mut Names) -> Self {
        let mut shapes = Self::default();
        let (mut text, mut variables) = (String::new(), Vec::new());
        for pattern in patterns {
            let mut rest = *pattern;
            while let Some(open) = rest.bytes().position(|byte| byte == b'[') {
                let (before, after) = (&rest[..open], &rest[open + 1..]);
                let Some((name, after)) = split_variable(after, regexes) else {
                    text.extend([before, "["]);
                    rest = after;
                    continue;
                };
                // What marks a label belongs to its hole, as it does in a template.
                text.extend([before.strip_suffix(LABEL_OPERAND).unwrap_or(before), HOLE]);
                rest = after
                    .strip_prefix(':')
                    .filter(|_| before.is_empty())
                    .unwrap_or(after);
                variables.push(names.intern(name));
            }
            text.push_str(rest);
            shapes.push(&text, variables.drain(..));
            text.clear();
        }
        shapes
    }

    pub(crate) fn push(&mut self, text: &str, variables: impl Iterator<Item = Name>) {
        self.names.extend(variables);
        self.lines
            .push((FxBuildHasher.hash_one(text.trim_ascii()), self.names.len()));
    }

    /// Adds a line that equals no other.
    pub(crate) fn push_unpairable(&mut self, variables: impl Iterator<Item = Name>) {
        self.names.extend(variables);
        self.lines.push((UNPAIRABLE, self.names.len()));
    }

    pub(crate) fn is_unpairable(&self, line: usize) -> bool {
        self.hash(line) == UNPAIRABLE
    }

    pub(crate) fn pairable(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&line| !self.is_unpairable(line))
    }

    /// The lines that are not empty. Most formats have no check for the others.
    pub(crate) fn written(&self) -> impl Iterator<Item = usize> {
        let empty = FxBuildHasher.hash_one("");
        (0..self.len()).filter(move |&line| self.hash(line) != empty)
    }

    pub(crate) fn len(&self) -> usize {
        self.lines.len()
    }

    pub(crate) fn hash(&self, line: usize) -> u64 {
        self.lines[line].0
    }

    pub(crate) fn variables(&self, line: usize) -> &[Name] {
        let start = line
            .checked_sub(1)
            .map_or(0, |previous| self.lines[previous].1);
        &self.names[start..self.lines[line].1]
    }

    pub(crate) fn all_variables(&self) -> &[Name] {
        &self.names
    }
}

/// Splits `[NAME]]rest` or `[NAME:regex]]rest` into the name and the rest.
fn split_variable(text: &str, regexes: Regexes) -> Option<(&str, &str)> {
    let text = text.strip_prefix('[')?;
    let in_name = |b: u8| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b'_';
    let (name, mut rest) = text.split_at(text.bytes().position(|b| !in_name(b))?);
    if let Some(regex) = rest.strip_prefix(':') {
        let mut depth = 0;
        let end = regex.bytes().position(|byte| {
            depth += i32::from(byte == b'[' && regexes == Regexes::Any) - i32::from(byte == b']');
            depth < 0
        })?;
        rest = &regex[end..];
    }
    Some((name, rest.strip_prefix("]]")?)).filter(|_| !name.is_empty())
}
