//! Lines of output with holes where FileCheck variables go.
//!
//! A variable's spelling is known only once all its appearances are: a label that is only ever
//! `exit:` is captured as `[[EXIT:.*:]]`, but as `[[EXIT:.*]]:` if `label %exit` appears too. Its
//! name may come from the old checks. So lines are collected first, and rendered at the end.

use rustc_hash::FxHashSet;

use super::names::{Name, Names};
use super::shapes::{HOLE, OldCaptures, Shapes};
use super::stable;

/// The text around a name at one of its appearances.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spelling {
    /// Such as `%` or `label %`.
    pub lead: &'static str,
    pub colon: bool,
}

impl Spelling {
    pub(crate) fn after(lead: &'static str) -> Self {
        Self { lead, colon: false }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Variable {
    pub name: Name,
    pub regex: &'static str,
    /// An earlier check defines it.
    pub defined: bool,
    /// It does not take a name from the old checks.
    pub fixed: bool,
    /// It outlives this template, so its name is reserved.
    pub global: bool,
}

impl Variable {
    /// One that belongs to a single template.
    pub(crate) fn local(name: Name, regex: &'static str, fixed: bool) -> Self {
        Self {
            name,
            regex,
            defined: false,
            fixed,
            global: false,
        }
    }
}

#[derive(Default)]
pub(crate) struct Template {
    /// The lines, each ended by a line feed, with a `HOLE` for each of `holes`.
    text: String,
    /// The index of each hole's variable, and how that is spelled there.
    holes: Vec<(usize, Spelling)>,
    variables: Vec<Variable>,
    /// For each variable, the spelling that all its appearances share. It is captured too.
    shared: Vec<Option<Spelling>>,
}

impl Template {
    /// Declares a variable and returns its index.
    pub(crate) fn declare(&mut self, variable: Variable) -> usize {
        self.variables.push(variable);
        self.shared.push(None);
        self.variables.len() - 1
    }

    /// Adds escaped text, which has no control characters.
    pub(crate) fn push_text(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub(crate) fn push_variable(&mut self, variable: usize, spelling: Spelling) {
        let shared = self.shared[variable].get_or_insert(spelling);
        if shared.lead != spelling.lead {
            shared.lead = "";
        }
        shared.colon &= spelling.colon;
        self.text.push_str(HOLE);
        self.holes.push((variable, spelling));
    }

    pub(crate) fn end_line(&mut self) {
        self.text.push('\n');
    }

    /// Gives every variable a name of its own.
    pub(crate) fn separate_names(&mut self, names: &mut Names) {
        let locals = self.variables.iter_mut().filter(|it| !it.global);
        let wanted = locals.map(|variable| &mut variable.name).collect();
        names.make_distinct(wanted, &mut FxHashSet::default());
    }

    /// The patterns, a line each, with the names of the `old` patterns where that makes lines
    /// equal. The first `skipped` lines have no counterpart in `old`.
    pub(crate) fn render_like(
        &mut self,
        old: &[&str],
        skipped: usize,
        old_captures: OldCaptures,
        names: &mut Names,
    ) -> String {
        let natural = self.render(names);
        let written = |line: &&str| !line.is_empty();
        let new = natural.lines().skip(skipped).map(str::trim_ascii);
        if old.is_empty() || new.filter(written).eq(old.iter().copied().filter(written)) {
            return natural;
        }
        let keeps_name = |it: &&Variable| it.fixed || names.is_reserved(it.name);
        let fixed = Vec::from_iter(self.variables.iter().filter(keeps_name).map(|it| it.name));
        let old = Shapes::of_patterns(old, old_captures, names);
        let renamed = stable::rename(&old, &self.shapes(skipped), &fixed, names);
        for variable in &mut self.variables {
            variable.name = *renamed.get(&variable.name).unwrap_or(&variable.name);
        }
        self.render(names)
    }

    /// The patterns, a line each. A variable's first appearance defines it.
    pub(crate) fn render(&self, names: &Names) -> String {
        let mut patterns = String::with_capacity(self.text.len() + 16 * self.holes.len());
        let mut defined: Vec<_> = self.variables.iter().map(|it| it.defined).collect();
        let mut copied = 0;
        let places = memchr::memchr_iter(HOLE.as_bytes()[0], self.text.as_bytes());
        for (place, &(index, spelling)) in places.zip(&self.holes) {
            let shared = self.shared[index].unwrap_or_default();
            patterns.push_str(&self.text[copied..place]);
            if spelling.lead != shared.lead {
                patterns.push_str(spelling.lead);
            }
            patterns.push_str("[[");
            patterns.push_str(names.text(self.variables[index].name));
            if !std::mem::replace(&mut defined[index], true) {
                patterns.push(':');
                patterns.extend([shared.lead, self.variables[index].regex]);
                patterns.extend(shared.colon.then_some(':'));
            }
            patterns.push_str("]]");
            if spelling.colon != shared.colon {
                patterns.push(':');
            }
            copied = place + 1;
        }
        patterns + &self.text[copied..]
    }

    fn shapes(&self, skipped: usize) -> Shapes {
        let mut shapes = Shapes::default();
        let mut rest = self.holes.as_slice();
        for (index, line) in self.text.lines().enumerate() {
            let holes;
            (holes, rest) = rest.split_at(line.bytes().filter(|b| HOLE.as_bytes() == [*b]).count());
            let variables = holes.iter().map(|&(index, _)| &self.variables[index]);
            let names = variables.clone().map(|variable| variable.name);
            // LLVM's script never pairs a line that mentions a global.
            let is_pairable = !variables.clone().any(|variable| variable.global);
            if index >= skipped {
                shapes.push(is_pairable.then_some(line), names);
            }
        }
        shapes
    }
}
