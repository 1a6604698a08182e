//! Turns the names in lines of IR into FileCheck variables.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::scan::{Class, Context, Scanner, Token};
use crate::update::captures::{Lead, Name, Names, Spelling, Template, Variable};
use crate::update::existing::OldChecks;

const OPERATIONS: [&str; 2] = ["@llvm.", "@dx.op."];
const SYMBOL_REGEX: &str = r#"[a-zA-Z0-9_$\"\\.-]*[a-zA-Z_$\"\\.-][a-zA-Z0-9_$\"\\.-]*"#;

/// The globals that earlier checks captured: for each prefix, from `!4` to `DBG4`.
#[derive(Default)]
pub(crate) struct Captured<'a>(FxHashMap<&'a str, FxHashMap<Name, Name>>);

impl<'a> Captured<'a> {
    /// The variable that holds `global` under the last of `prefixes` to have one.
    pub(crate) fn get(&self, prefixes: &[&str], global: Name) -> Option<Name> {
        prefixes
            .iter()
            .rev()
            .find_map(|prefix| self.0.get(prefix)?.get(&global).copied())
    }

    pub(crate) fn extend(&mut self, prefix: &'a str, captures: Vec<(Name, Name)>) {
        self.0.entry(prefix).or_default().extend(captures);
    }
}

/// How to name and match what a block captures.
pub(crate) struct Style<'s> {
    /// `None` leaves every name as it is.
    pub context: Option<Context>,
    pub local_regex: &'static str,
    /// Goes before a name that reads like the capture of a number.
    pub clash_prefix: &'s str,
    pub tbaa_words: &'s FxHashMap<&'s str, String>,
    /// The prefixes whose captures of globals this block may use.
    pub visible: Vec<&'s str>,
    /// `None` if names are chosen afresh.
    pub old: Option<&'s OldChecks<'s, 's>>,
}

/// The lines of one function or one group of globals, as they are being captured.
pub(crate) struct Block<'s, 'l> {
    style: Style<'s>,
    captured: &'s Captured<'s>,
    names: &'s mut Names,
    template: Template,
    /// The variable of each name, and whether the name had a sigil that keeps it apart.
    variables: FxHashMap<(&'l str, bool), usize>,
    new_globals: Vec<(Name, Name)>,
}

impl<'s, 'l> Block<'s, 'l> {
    pub(crate) fn new(
        style: Style<'s>,
        captured: &'s Captured<'s>,
        names: &'s mut Names,
        lines: usize,
    ) -> Self {
        let variables = FxHashMap::with_capacity_and_hasher(lines, FxBuildHasher);
        let (template, new_globals) = (Template::with_capacity(lines), Vec::new());
        Self {
            style,
            captured,
            names,
            template,
            variables,
            new_globals,
        }
    }

    /// Adds a line. Locals that first appear in a `fixed` one never take an old check's name.
    pub(crate) fn add_line(&mut self, line: &'l str, fixed: bool) {
        let mut copied = 0;
        for token in self
            .style
            .context
            .into_iter()
            .flat_map(|it| Scanner::new(line, it))
        {
            if token.class == Class::Symbol && self.stays_literal(token.name) {
                continue;
            }
            // The format reads `%.x` as `%dotx`, but leaves the label `.x:` as it is.
            let dotted = token.name.starts_with('.') && token.class != Class::LabelHeading;
            let variable = match self.variables.get(&(token.name, dotted)) {
                Some(&variable) => variable,
                None => {
                    let variable = self.variable(&token, dotted, fixed);
                    let variable = self.template.declare(variable);
                    self.variables.insert((token.name, dotted), variable);
                    variable
                }
            };
            let lead = match token.class {
                Class::Value => Lead::Percent,
                Class::LabelOperand => Lead::Label,
                _ => Lead::Nothing,
            };
            let colon = token.class == Class::LabelHeading;
            self.template.push_text(&line[copied..token.span.start]);
            self.template
                .push_variable(variable, Spelling { lead, colon });
            copied = token.span.end;
        }
        self.template.push_text(&line[copied..]);
        self.template.end_line();
    }

    /// The lines, and the globals that they are the first to capture.
    pub(crate) fn finish(self) -> (Template, Vec<(Name, Name)>) {
        (self.template, self.new_globals)
    }

    /// The name of an intrinsic or a DXIL op is the operation itself, and a capture would let any
    /// other pass. One that LLVM's script has captured stays so, or adopting a file would change it.
    fn stays_literal(&mut self, symbol: &str) -> bool {
        OPERATIONS.iter().any(|start| symbol.starts_with(start)) && {
            let variable = self.names.identifier(&[&symbol[1..]]);
            let old = self.style.old;
            !old.is_some_and(|old| old.captures_symbol(self.names.text(variable)))
        }
    }

    fn variable(&mut self, token: &Token<'_>, dotted: bool, fixed: bool) -> Variable {
        let stem = match token.class {
            Class::Value => "TMP",
            Class::LabelOperand | Class::LabelHeading => "BB",
            Class::Numbered(stem) => return self.global(token.name, stem, "[0-9]+"),
            Class::Metadata(stem) => return self.global(token.name, stem, "![0-9]+"),
            Class::Symbol => return self.global(token.name, "", SYMBOL_REGEX),
        };
        let unnumbered = token.name.trim_end_matches(|c: char| c.is_ascii_digit());
        let name = match unnumbered {
            _ if dotted => self.names.identifier(&["dot", &token.name[1..]]),
            "" => self.names.identifier(&[stem, token.name]),
            _ if unnumbered.len() < token.name.len() && unnumbered.eq_ignore_ascii_case(stem) => {
                self.names
                    .identifier(&[self.style.clash_prefix, token.name])
            }
            _ => self.names.identifier(&[token.name]),
        };
        let regex = self.style.local_regex;
        Variable {
            name,
            regex,
            defined: false,
            fixed,
            global: false,
        }
    }

    fn global(&mut self, written: &str, stem: &str, regex: &'static str) -> Variable {
        let global = self.names.intern(written);
        let known = self.captured.get(&self.style.visible, global);
        let name = known.unwrap_or_else(|| {
            let name = match self
                .style
                .tbaa_words
                .get(written)
                .filter(|_| stem == "TBAA")
            {
                Some(word) => self.names.identifier(&[word, "_", stem, &written[1..]]),
                None => self.names.identifier(&[stem, &written[1..]]),
            };
            self.names.reserve(name);
            self.new_globals.push((global, name));
            name
        });
        Variable {
            name,
            regex,
            defined: known.is_some(),
            fixed: true,
            global: true,
        }
    }
}
