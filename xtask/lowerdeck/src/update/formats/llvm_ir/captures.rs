//! Turns the names in lines of IR into FileCheck variables.

use rustc_hash::FxHashMap;

use super::scan::{Class, Context, Scanner, Token};
use crate::update::captures::{LABEL_OPERAND, Name, Spelling, Template, Variable};
use crate::update::draft::{Draft, Repair};
use crate::update::formats::Run;

const OPERATIONS: [&str; 2] = ["@llvm.", "@dx.op."];
const NARROW_REGEX: &str = "[-a-zA-Z$._0-9]+";
const SYMBOL_REGEX: &str = r#"[a-zA-Z0-9_$\"\\.-]*[a-zA-Z_$\"\\.-][a-zA-Z0-9_$\"\\.-]*"#;

/// The lines of one function or one group of globals, as they are being captured.
pub(super) struct Capturer<'d, 'a, 'l> {
    pub template: Template,
    /// The globals that these lines are the first to capture, each with its variable.
    new_globals: Vec<(Name, Name)>,
    /// `None` leaves every name as it is.
    context: Option<Context>,
    run: &'a Run<'a>,
    /// The prefixes whose captures of globals these lines may use.
    visible: Vec<&'a str>,
    draft: &'d mut Draft<'a>,
    /// The variable of each name, and whether the name starts with a dot that becomes `DOT`.
    variables: FxHashMap<(&'l str, bool), usize>,
}

impl<'d, 'a, 'l> Capturer<'d, 'a, 'l> {
    /// Captures for the last of `prefixes`.
    pub(super) fn new(
        context: Option<Context>,
        run: &'a Run<'a>,
        prefixes: &[&'a str],
        draft: &'d mut Draft<'a>,
    ) -> Self {
        let (template, new_globals, variables) = Default::default();
        let visible = draft.visible_prefixes(prefixes);
        Self {
            template,
            new_globals,
            context,
            run,
            visible,
            draft,
            variables,
        }
    }

    /// The variable in which an earlier check captured this global.
    pub(super) fn captured(&mut self, global: &str) -> Option<Name> {
        let global = self.draft.names.intern(global);
        self.draft.capture_of(global, &self.visible)
    }

    /// Lets later checks of `prefix` refer to the globals that these lines capture.
    pub(super) fn finish(self, prefix: &'a str) -> Template {
        for (global, name) in self.new_globals {
            self.draft.captured.insert((prefix, global), name);
        }
        self.template
    }

    /// Adds a line. Locals that first appear in a `fixed` one never take an old check's name.
    pub(super) fn add_line(&mut self, line: &'l str, fixed: bool) {
        let mut copied = 0;
        let scanner = self.context.map(|context| Scanner::new(line, context));
        for token in scanner.into_iter().flatten() {
            if token.class == Class::Symbol && self.stays_literal(token.name) {
                continue;
            }
            // The format reads `%.x` as `%dotx`, but leaves the label `.x:` as it is.
            let dotted = token.name.starts_with('.') && token.class != Class::LabelHeading;
            let known = self.variables.get(&(token.name, dotted)).copied();
            let variable = known.unwrap_or_else(|| {
                let variable = self.variable(&token, dotted, fixed);
                let variable = self.template.declare(variable);
                self.variables.insert((token.name, dotted), variable);
                variable
            });
            let lead = match token.class {
                Class::Value => "%",
                Class::LabelOperand => LABEL_OPERAND,
                _ => "",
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

    /// The name of an intrinsic or a DXIL op is the operation itself, and a capture would let any
    /// other pass. One that LLVM's script has captured stays so, or adopting a file would change it.
    fn stays_literal(&mut self, symbol: &str) -> bool {
        OPERATIONS.iter().any(|start| symbol.starts_with(start)) && {
            let variable = self.draft.names.identifier(&[&symbol[1..]]);
            let old = self.draft.old_names();
            !old.is_some_and(|old| old.captures_symbol(self.draft.names.text(variable)))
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
        let clash_prefix = self.draft.context.flags.prefix_filecheck_ir_name.as_deref();
        let parts = match unnumbered {
            _ if dotted => ["dot", &token.name[1..]],
            "" => [stem, token.name],
            _ if unnumbered.len() < token.name.len() && unnumbered.eq_ignore_ascii_case(stem) => {
                [clash_prefix.unwrap_or_default(), token.name]
            }
            _ => ["", token.name],
        };
        let is_narrow = self.draft.repairs.has(Repair::NarrowPatterns);
        let regex = if is_narrow { NARROW_REGEX } else { ".*" };
        Variable::local(self.draft.names.identifier(&parts), regex, fixed)
    }

    fn global(&mut self, written: &str, stem: &str, regex: &'static str) -> Variable {
        let known = self.captured(written);
        let name = known.unwrap_or_else(|| {
            let tbaa_word = self.run.module.globals.tbaa_words.get(written);
            let names = &mut self.draft.names;
            let name = match tbaa_word.filter(|_| stem == "TBAA") {
                Some(word) => names.identifier(&[word, "_", stem, &written[1..]]),
                None => names.identifier(&[stem, &written[1..]]),
            };
            names.reserve(name);
            self.new_globals.push((names.intern(written), name));
            name
        });
        Variable {
            defined: known.is_some(),
            global: true,
            ..Variable::local(name, regex, true)
        }
    }
}
