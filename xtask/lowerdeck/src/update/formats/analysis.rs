//! What `print<...>` passes write, in the format of `update_analyze_test_checks.py`.
//!
//! ```text
//! define i32 @seven() {
//! ; CHECK-LABEL: 'seven'
//! ; CHECK-NEXT:  Cost Model: Found an estimated cost of 0 for instruction: ret i32 7
//! ;
//! ```

use super::llvm_ir::LlvmIr;
use super::{Format, Function, Module, NewBlock};
use crate::update::collect::Output;
use crate::update::draft::Draft;

use crate::update::existing::source::Source;
use crate::update::options::{Flags, FormatName};
use crate::update::text::{escape, squeeze_in_body, static_regex};

pub(crate) struct Analysis;

impl Format for Analysis {
    fn name(&self) -> FormatName {
        FormatName::Analysis
    }

    fn claims(&self, output: &Output, flags: &Flags) -> bool {
        LlvmIr.claims(output, flags)
    }

    fn split<'a>(&self, output: &'a Output, _: &Source<'_>, flags: &Flags) -> Option<Module<'a>> {
        let text = output.text().ok()?;
        let mut module = Module::default();
        for (name, body) in sections(text)? {
            let body = flags.filters.apply(body.lines()).enumerate();
            let function = Function {
                name: escape(name.into()),
                body: body
                    .map(|(index, line)| escape(squeeze_in_body(line, index == 0)))
                    .collect(),
                ..Function::default()
            };
            // One block cannot check sections that have another function's between them.
            if module.functions.contains_key(name) {
                return None;
            }
            module.add(name.into(), function, flags);
        }
        Some(module)
    }

    fn write_block<'a>(&self, block: &NewBlock<'_, 'a>, draft: &mut Draft<'a>) {
        let anchor = draft.anchor("{{ (function|loop in) }}");
        let label = [anchor, "'", &block.function.name, "'"];
        draft.out.label(block.prefix, &label);
        for line in &block.function.body {
            draft.write_line(block.prefix, line);
        }
        if !block.function.body.is_empty() {
            draft.out.spacer();
        }
    }
}

/// Each function's name, and all that is printed about it below its first heading.
fn sections(text: &str) -> Option<Vec<(&str, &str)>> {
    let of_printer = static_regex!("Printing analysis '[^'\n]+' for function '(.*)':[ \t\r]*\n");
    let of_debugging = static_regex!("[A-Za-z]+: Checking a loop in '([^'\n]+)'.*\n");
    let heading = [of_printer, of_debugging]
        .into_iter()
        .find(|it| it.is_match(text))?;
    let mut headings = Vec::new();
    for found in heading.captures_iter(text) {
        headings.push((found.get(1)?.as_str(), found.get_match().range()));
    }
    headings.dedup_by_key(|(name, _)| *name);
    let ends = headings.iter().skip(1).map(|(_, next)| next.start);
    let sections = headings.iter().zip(ends.chain([text.len()]));
    let sections = sections.map(|((name, heading), end)| (*name, &text[heading.end..end]));
    Some(sections.collect())
}
