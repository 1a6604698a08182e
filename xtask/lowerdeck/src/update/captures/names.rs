//! The names of FileCheck variables, interned so that they compare as numbers.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::update::draft::writer::ends_in_keyword;

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) struct Name(u32);

#[derive(Default)]
pub(crate) struct Names {
    /// All names, end to end.
    text: String,
    spans: Vec<Range<usize>>,
    /// By the hash of the text, or by the next free number if another text has that.
    by_hash: FxHashMap<u32, Name>,
    /// Names that mean something throughout the file, so that no local value may be given one.
    reserved: FxHashSet<Name>,
}

impl Names {
    pub(crate) fn intern(&mut self, text: &str) -> Name {
        let start = self.text.len();
        self.text.push_str(text);
        self.intern_from(start)
    }

    /// Joins `parts` into an upper-case name that FileCheck accepts and that lit ignores: it would
    /// run the rest of a line that defines `[[DRY_RUN:`.
    pub(crate) fn identifier(&mut self, parts: &[&str]) -> Name {
        let start = self.text.len();
        for part in parts {
            let letter = |c: char| {
                if c.is_ascii_alphanumeric() {
                    c.to_ascii_uppercase()
                } else {
                    '_'
                }
            };
            self.text.extend(part.chars().map(letter));
        }
        if self
            .text
            .as_bytes()
            .get(start)
            .is_none_or(u8::is_ascii_digit)
        {
            self.text.insert(start, '_');
        }
        if ends_in_keyword(&self.text[start..]) {
            self.text.push('_');
        }
        self.intern_from(start)
    }

    /// Interns the end of `text`, and takes it off again if it is known.
    fn intern_from(&mut self, start: usize) -> Name {
        let fresh = Name(self.spans.len() as u32);
        let mut slot = FxBuildHasher.hash_one(&self.text[start..]) as u32;
        loop {
            let name = *self.by_hash.entry(slot).or_insert(fresh);
            if name == fresh {
                self.spans.push(start..self.text.len());
                return name;
            }
            if *self.text(name) == self.text[start..] {
                self.text.truncate(start);
                return name;
            }
            slot = slot.wrapping_add(1);
        }
    }

    pub(crate) fn text(&self, name: Name) -> &str {
        &self.text[self.spans[name.0 as usize].clone()]
    }

    pub(crate) fn reserve(&mut self, name: Name) {
        self.reserved.insert(name);
    }

    pub(crate) fn is_reserved(&self, name: Name) -> bool {
        self.reserved.contains(&name)
    }

    /// Makes `wanted` distinct from each other, from `taken` and from the reserved names. The first
    /// to want a free name gets it; the others count its number up until they find a free one.
    pub(crate) fn share_out(&mut self, wanted: &mut [Name], taken: &mut FxHashSet<Name>) {
        let mut take = |names: &Self, name| !names.is_reserved(name) && taken.insert(name);
        let refused: Vec<_> = wanted
            .iter_mut()
            .filter(|name| !take(self, **name))
            .collect();
        // Where the search went on from a number that was taken, so that no run is walked twice.
        let mut shortcuts = FxHashMap::default();
        for name in refused {
            let (stem, mut number) = split_number(self.text(*name));
            let stem = stem.to_owned();
            let stem_id = self.intern(&stem);
            let mut passed = Vec::new();
            *name = loop {
                passed.push(number);
                if let Some(&next) = shortcuts.get(&(stem_id, number)) {
                    number = next;
                    continue;
                }
                let candidate = self.intern(&format!("{stem}{number}"));
                number += 1;
                if take(self, candidate) {
                    break candidate;
                }
            };
            shortcuts.extend(passed.into_iter().map(|passed| ((stem_id, passed), number)));
        }
    }
}

fn split_number(name: &str) -> (&str, u128) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    name[stem.len()..]
        .parse::<u64>()
        .map_or((name, 1), |number| (stem, number.into()))
}
