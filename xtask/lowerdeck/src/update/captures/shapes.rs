//! Check lines reduced to what they say apart from the names of their variables.

use std::hash::BuildHasher;

use lowerdeck_filecheck::directive::{self, Variable};
use rustc_hash::FxBuildHasher;

use super::names::{Name, Names};

/// Stands for a variable in the text that is hashed.
pub(crate) const HOLE: &str = "\0";
pub(crate) const LABEL_OPERAND: &str = "label %";

/// Stands for the hash of a line that equals no other.
const UNPAIRABLE: u64 = 0;

/// Which captures in old checks count as variables, and so can pass on their names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum OldCaptures {
    /// Only those with no `]` in their regex, as in LLVM's script.
    WithoutBrackets,
    Any,
}

impl OldCaptures {
    fn admit(self, variable: &Variable<'_>) -> bool {
        let has_bracket = variable.regex.is_some_and(|regex| regex.contains(']'));
        !variable.name.contains(char::is_lowercase) && (self == Self::Any || !has_bracket)
    }
}

#[derive(Default)]
pub(crate) struct Shapes {
    /// For each line, the hash of its text and where its variables end in `names`.
    lines: Vec<(u64, usize)>,
    names: Vec<Name>,
}

impl Shapes {
    pub(crate) fn of_patterns(
        patterns: &[&str],
        old_captures: OldCaptures,
        names: &mut Names,
    ) -> Self {
        let mut shapes = Self::default();
        for pattern in patterns {
            let (mut text, mut copied) = (String::new(), 0);
            for variable in directive::variables(pattern).filter(|it| old_captures.admit(it)) {
                // The `label %` before a label and the `:` after it are part of its hole, as in a
                // template.
                let before = &pattern[copied..variable.span.start];
                text.extend([before.strip_suffix(LABEL_OPERAND).unwrap_or(before), HOLE]);
                let is_heading = before.is_empty() && pattern[variable.span.end..].starts_with(':');
                copied = variable.span.end + usize::from(is_heading);
                shapes.names.push(names.intern(variable.name));
            }
            shapes.push(Some(&(text + &pattern[copied..])), std::iter::empty());
        }
        shapes
    }

    /// Adds a line. Without a `text`, it equals no other.
    pub(crate) fn push(&mut self, text: Option<&str>, variables: impl Iterator<Item = Name>) {
        self.names.extend(variables);
        let hash = text.map_or(UNPAIRABLE, |text| FxBuildHasher.hash_one(text.trim_ascii()));
        self.lines.push((hash, self.names.len()));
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
        let start = self.lines[..line].last().map_or(0, |&(_, end)| end);
        &self.names[start..self.lines[line].1]
    }

    pub(crate) fn all_variables(&self) -> &[Name] {
        &self.names
    }
}
