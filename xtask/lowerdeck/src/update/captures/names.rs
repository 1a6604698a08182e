//! The names of FileCheck variables, interned so that they compare as numbers.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::update::writer::ends_in_keyword;

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(in crate::update) struct Name(u32);

#[derive(Default)]
pub(in crate::update) struct Names {
    ids: FxHashMap<Rc<str>, Name>,
    texts: Vec<Rc<str>>,
    /// Names that mean something throughout the file, so that no local value may be given one.
    reserved: FxHashSet<Name>,
}

impl Names {
    pub(in crate::update) fn intern(&mut self, text: &str) -> Name {
        if let Some(&name) = self.ids.get(text) {
            return name;
        }
        let name = Name(self.texts.len() as u32);
        let text: Rc<str> = text.into();
        self.ids.insert(Rc::clone(&text), name);
        self.texts.push(text);
        name
    }

    pub(in crate::update) fn text(&self, name: Name) -> &str {
        &self.texts[name.0 as usize]
    }

    pub(in crate::update) fn reserve(&mut self, text: &str) -> Name {
        let name = self.intern(text);
        self.reserved.insert(name);
        name
    }

    pub(super) fn is_reserved(&self, name: Name) -> bool {
        self.reserved.contains(&name)
    }

    /// Makes `wanted` distinct from each other, from `taken` and from the reserved names. The first
    /// to want a free name gets it; the others count its number up until they find a free one.
    pub(super) fn share_out(&mut self, wanted: &mut [Name], taken: &mut FxHashSet<Name>) {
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

/// Joins `parts` into an upper-case name that FileCheck accepts and that lit ignores: it would run
/// the rest of a line that defines `[[DRY_RUN:`.
pub(in crate::update) fn identifier(parts: &[&str]) -> String {
    let mut name = String::with_capacity(parts.iter().map(|part| part.len()).sum());
    for c in parts.iter().flat_map(|part| part.chars()) {
        name.push(if c.is_ascii_alphanumeric() {
            c.to_ascii_uppercase()
        } else {
            '_'
        });
    }
    if name
        .bytes()
        .next()
        .is_none_or(|first| first.is_ascii_digit())
    {
        name.insert(0, '_');
    }
    if ends_in_keyword(&name) {
        name.push('_');
    }
    name
}
