//! The names of FileCheck variables, interned so that they compare as numbers.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::update::draft::writer::ends_in_keyword;

#[derive(Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) struct Name(u32);

#[derive(Default)]
pub(crate) struct Names {
    texts: IndexSet<String, FxBuildHasher>,
    /// Names that mean something throughout the file, so that no local value may be given one.
    reserved: FxHashSet<Name>,
}

impl Names {
    /// Reserves `prefixes`: FileCheck would read the definition `[[A:` as a directive of `A`.
    pub(crate) fn avoiding(prefixes: &[&str]) -> Self {
        let mut names = Self::default();
        names.reserved = prefixes.iter().map(|prefix| names.intern(prefix)).collect();
        names
    }

    pub(crate) fn intern(&mut self, text: &str) -> Name {
        let known = self.texts.get_index_of(text);
        Name(known.unwrap_or_else(|| self.texts.insert_full(text.to_owned()).0) as u32)
    }

    /// Joins `parts` into an upper-case name that FileCheck accepts and that lit ignores: it would
    /// run the rest of a line that defines `[[DRY_RUN:`.
    pub(crate) fn identifier(&mut self, parts: &[&str]) -> Name {
        let letter = |c: char| {
            if c.is_ascii_alphanumeric() {
                c.to_ascii_uppercase()
            } else {
                '_'
            }
        };
        let mut text = String::with_capacity(parts.iter().map(|part| part.len()).sum());
        text.extend(parts.iter().flat_map(|part| part.chars()).map(letter));
        if text.is_empty() || text.starts_with(|first: char| first.is_ascii_digit()) {
            text.insert(0, '_');
        }
        if ends_in_keyword(&text) {
            text.push('_');
        }
        Name(self.texts.insert_full(text).0 as u32)
    }

    pub(crate) fn text(&self, name: Name) -> &str {
        &self.texts[name.0 as usize]
    }

    pub(crate) fn reserve(&mut self, name: Name) {
        self.reserved.insert(name);
    }

    pub(crate) fn is_reserved(&self, name: Name) -> bool {
        self.reserved.contains(&name)
    }

    /// Makes `wanted` distinct from each other, from `taken` and from the reserved names. The first
    /// to want a free name gets it; the others count its number up until they find a free one.
    pub(crate) fn make_distinct(
        &mut self,
        mut wanted: Vec<&mut Name>,
        taken: &mut FxHashSet<Name>,
    ) {
        let mut take = |names: &Self, name| !names.is_reserved(name) && taken.insert(name);
        wanted.retain(|name| !take(self, **name));
        // For a number that is taken, the next one to try. Without it, many equal names would take
        // quadratic time.
        let mut shortcuts = FxHashMap::default();
        for name in wanted {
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
