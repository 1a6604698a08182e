//! Turns the `%values` and `^blocks` of a function into FileCheck variables.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::syntax;
use crate::update::captures::{Names, Spelling, Template, Variable};
use crate::update::counter::Counter;
use crate::update::text::leading;

/// The template of a function's header and body.
pub(super) fn template(
    lines: &[Cow<'_, str>],
    preserves_names: bool,
    names: &mut Names,
) -> Template {
    let (template, variables, counts) = Default::default();
    let mut capturer = Capturer {
        template,
        names,
        preserves_names,
        variables,
        counts,
    };
    for (index, line) in lines.iter().enumerate() {
        capturer.add_line(line, index == 0);
    }
    capturer.template
}

struct Capturer<'l> {
    template: Template,
    names: &'l mut Names,
    preserves_names: bool,
    /// The variable of each name, and whether its definition has been seen.
    variables: FxHashMap<&'l str, (usize, bool)>,
    /// How many variables are named for each word.
    counts: Counter<&'l str>,
}

impl<'l> Capturer<'l> {
    /// Values that first appear in a `fixed` line never take an old check's name.
    fn add_line(&mut self, line: &'l str, fixed: bool) {
        let has_results = line.trim_ascii_start().starts_with('%');
        let operation = line.split_once('=').filter(|_| has_results);
        let mut copied = 0;
        let captures = !self.preserves_names;
        for span in syntax::names(line).filter(|_| captures) {
            let variable = self.variable(line, span.clone(), operation, fixed);
            let before = &line[copied..span.start];
            // Not every FileCheck reads `[[[` as a bracket and a variable.
            match before.strip_suffix('[') {
                Some(before) => self.template.push_text(&[before, r"{{\[}}"].concat()),
                None => self.template.push_text(before),
            }
            // A value's `%` is captured with its name, but a block's `^` is not.
            let is_block = line[span.start..].starts_with('^');
            let (text, lead) = if is_block { ("^", "") } else { ("", "%") };
            self.template.push_text(text);
            self.template.push_variable(variable, Spelling::after(lead));
            copied = span.end;
        }
        self.template.push_text(&line[copied..]);
        self.template.push_text(super::end_anchor(line));
        self.template.end_line();
    }

    /// Sibling regions reuse names, so a second definition starts a new variable. A use may come
    /// first, as it does for a block or in a graph region.
    fn variable(
        &mut self,
        line: &'l str,
        span: Range<usize>,
        operation: Option<(&str, &'l str)>,
        fixed: bool,
    ) -> usize {
        let (name, content) = (&line[span.clone()], line.trim_ascii_start());
        let operation = operation.filter(|(results, _)| span.end <= results.len());
        let is_value = name.starts_with('%');
        let is_definition = is_value
            && (operation.is_some()
                || content.starts_with('^')
                || line[span.end..].starts_with(" = "));
        if let Some((variable, is_defined)) = self.variables.get_mut(name)
            && !(is_definition && *is_defined)
        {
            *is_defined |= is_definition;
            return *variable;
        }
        // A number says nothing, so its value is named for the op: `ADDI` for `arith.addi`.
        let stem = match (name[1..].parse::<u32>(), operation) {
            (Err(_), _) => &name[1..],
            (Ok(_), Some((_, operation))) => mnemonic(operation),
            (Ok(_), None) if is_value => "V",
            (Ok(_), None) => "BB",
        };
        let capture = match self.counts.add(stem) {
            0 => self.names.identifier(&[stem]),
            count => self.names.identifier(&[stem, "_", &count.to_string()]),
        };
        let regex = if is_value { "[^ ]+" } else { "[^ (]+" };
        let variable = self
            .template
            .declare(Variable::local(capture, regex, fixed));
        self.variables
            .insert(name, (variable, is_definition || fixed));
        variable
    }
}

fn mnemonic(operation: &str) -> &str {
    let in_name = |byte: u8| byte.is_ascii_alphanumeric() || b"._".contains(&byte);
    let name = leading(operation.trim_start_matches([' ', '"']), in_name);
    name.rsplit('.').next().unwrap_or(name)
}
