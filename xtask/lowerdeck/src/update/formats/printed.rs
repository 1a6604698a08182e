//! A tool's output, once a format has cut it into functions.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Format;
use super::llvm_ir::globals::Globals;
use crate::update::collect::Output;
use crate::update::options::{Flags, FormatName};

/// A function whose text is escaped and filtered, but has no captures yet.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Function<'a> {
    /// What is checked of it before the body, other than the label.
    pub preamble: Vec<Cow<'a, str>>,
    /// What stands before the name, such as IR's linkage and return type.
    pub head: Cow<'a, str>,
    pub name: Cow<'a, str>,
    /// What follows the name, such as IR's parameters and attributes.
    pub tail: Cow<'a, str>,
    pub body: Vec<Cow<'a, str>>,
}

#[derive(Default)]
pub(crate) struct Module<'a> {
    /// In the order of the output, by their [keys](Flags::function_key).
    pub functions: IndexMap<Cow<'a, str>, Function<'a>, FxBuildHasher>,
    pub globals: Globals<'a>,
}

impl<'a> Module<'a> {
    /// Ignores a function that no label would find: one with no name, or with an earlier one's.
    pub(crate) fn add(&mut self, name: Cow<'a, str>, function: Function<'a>, flags: &Flags) {
        if !name.is_empty() {
            self.functions
                .entry(flags.function_key(name))
                .or_insert(function);
        }
    }
}

/// A FileCheck command whose checks are generated.
#[derive(Clone)]
pub(crate) struct Run<'a> {
    pub output: &'a Output,
    /// In the order in which they are tried.
    pub prefixes: Vec<&'a str>,
    pub format: &'static dyn Format,
    pub module: Arc<Module<'a>>,
}

impl<'a> Run<'a> {
    /// Whether it is checked line by line, and not in the file's format.
    pub(crate) fn is_listing(&self) -> bool {
        self.format.name() == FormatName::Lines
    }

    pub(crate) fn has(&self, prefix: &str) -> bool {
        self.prefixes.contains(&prefix)
    }

    /// Its prefixes up to and including `prefix`.
    pub(crate) fn prefixes_through(&self, prefix: &str) -> &[&'a str] {
        let position = self.prefixes.iter().position(|own| *own == prefix);
        &self.prefixes[..position.map_or(0, |position| position + 1)]
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.module.functions.keys().map(|key| &**key)
    }

    pub(crate) fn function(&self, key: &str) -> Option<&Function<'a>> {
        self.module.functions.get(key)
    }

    /// Whether both runs print the function, and alike.
    pub(crate) fn agrees_on(&self, key: &str, other: &Self, flags: &Flags) -> bool {
        let both = self.function(key).zip(other.function(key));
        let both = both.filter(|_| self.format.name() == other.format.name());
        both.is_some_and(|(one, other)| {
            std::ptr::eq(one, other) || self.format.agree(one, other, flags)
        })
    }
}
