//! Assembly from `llc`, in the format of `update_llc_test_checks.py`.
//!
//! ```text
//! define i32 @first(i32 %a) {
//! ; CHECK-LABEL: first:
//! ; CHECK:       # %bb.0:
//! ; CHECK-NEXT:    movl {{[0-9]+}}(%esp), %eax
//! ; CHECK-NEXT:    retl
//! ```

mod scrub;
mod split;
mod targets;

use std::borrow::Cow;

use self::targets::Target;

use super::mir::Mir;
use super::{Format, Function, Module, NewBlock};
use crate::update::collect::{Output, is_named};
use crate::update::draft::Draft;

use crate::update::existing::source::Source;
use crate::update::options::{Flags, FormatName};
use crate::update::text::{escape, static_regex};

/// Without a triple, LLVM's script knows these values of `-march`, and takes any other for x86.
const KNOWN_ARCHES: [&str; 7] = ["amdgcn", "r600", "mips", "nvptx", "sparc", "hexagon", "ve"];

pub(crate) struct Assembly;

impl Format for Assembly {
    fn name(&self) -> FormatName {
        FormatName::Assembly
    }

    fn claims(&self, output: &Output, flags: &Flags) -> bool {
        // With `-debug-only`, the test is about the messages around the assembly.
        is_llc(output, flags) && output.argument("debug-only").is_none()
    }

    fn companion(&self) -> Option<&'static dyn Format> {
        Some(&Mir)
    }

    fn split<'a>(
        &self,
        output: &'a Output,
        source: &Source<'_>,
        flags: &Flags,
    ) -> Option<Module<'a>> {
        let text = output.text().ok().filter(|_| self.claims(output, flags))?;
        let arch = output.argument("march").or(flags.default_march.as_deref());
        let triple = output.argument("mtriple").or_else(|| triple_of(source));
        let known = arch.filter(|arch| KNOWN_ARCHES.iter().any(|it| arch.starts_with(it)));
        // `-march` overrules the triple in `llc`, so it is the second guess.
        let guesses = [triple.or(known).unwrap_or("x86")].into_iter().chain(arch);
        let (target, functions) = guesses.filter_map(Target::of).find_map(|target| {
            let functions = split::functions(text, target);
            (!functions.is_empty()).then_some((target, functions))
        })?;

        let mut module = Module::default();
        for found in functions {
            // The label leaves out what the platform puts before a name, such as Darwin's `_`.
            let head = found.symbol.strip_suffix(&*found.name).unwrap_or_default();
            let body = flags.filters.apply(found.body.lines());
            let function = Function {
                preamble: Vec::new(),
                head: head.into(),
                name: escape(found.symbol[head.len()..].into()),
                tail: found.tail.into(),
                body: body
                    .map(|line| scrub::line(line, target.dialect, flags))
                    .collect(),
            };
            module.add(found.name, function, flags);
        }
        Some(module)
    }

    fn agree(&self, one: &Function<'_>, other: &Function<'_>, _: &Flags) -> bool {
        let alike = |(one, other): (&Cow<'_, str>, &Cow<'_, str>)| {
            one == other || scrub::either_return(one) == scrub::either_return(other)
        };
        (&one.name, &one.tail, one.body.len()) == (&other.name, &other.tail, other.body.len())
            && one.body.iter().zip(&other.body).all(alike)
    }

    fn write_block<'a>(&self, block: &NewBlock<'_, 'a>, draft: &mut Draft<'a>) {
        let (prefix, function) = (block.prefix, block.function);
        if block.site.is_some() && draft.old.source.marker == "#" {
            // The function is in the IR part of a `.mir` file.
            draft.out.start_comments_with("  ;");
        }
        if !block.is_first {
            draft.out.spacer();
        }
        let anchor = ["{{^", &regex::escape(&function.head), "}}"].concat();
        let anchor = draft.anchor(if function.tail == ":" { &anchor } else { "" });
        let label = [anchor, &function.name, &function.tail];
        draft.out.label(prefix, &label);

        // Runs that share this block can differ only in `retl` and `retq`.
        let sharers = draft.runs.iter().filter(|run| run.has(prefix));
        let mut printings = sharers.filter_map(|run| run.function(block.key));
        let returns_differ =
            printings.any(|it| !std::ptr::eq(it, function) && it.body != function.body);
        let has_gaps = draft.context.flags.filters.leave_gaps();
        for (index, line) in function.body.iter().enumerate() {
            let line = if returns_differ {
                scrub::either_return(line)
            } else {
                Cow::Borrowed(&**line)
            };
            if index == 0 && !has_gaps {
                draft.out.body_line(prefix, false, &line);
            } else {
                let line = capture_opcode(line, block, draft);
                draft.write_line(prefix, &line);
            }
        }
    }
}

pub(super) fn is_llc(output: &Output, flags: &Flags) -> bool {
    let mut tools = std::iter::chain(["llc"], flags.tool.as_deref());
    tools.any(|tool| is_named(output.program(), tool))
}

fn triple_of<'s>(source: &Source<'s>) -> Option<&'s str> {
    let mut lines = source.lines.iter().map(|line| line.text.trim_ascii_start());
    let line = lines.find(|line| line.starts_with("target triple"))?;
    line.split('"').nth(1)
}

/// The number in `# <MCInst #1234 ADD` changes with every new instruction of the target.
fn capture_opcode<'l, 'a>(
    line: Cow<'l, str>,
    block: &NewBlock<'_, 'a>,
    draft: &mut Draft<'a>,
) -> Cow<'l, str> {
    let find = |bracket| static_regex!("<MCInst #[0-9]+").find_at(&line, bracket);
    let Some(found) = line.find('<').and_then(find) else {
        return line;
    };
    let opcode = draft.names.intern(found.as_str());
    let (index, _) = draft.opcodes.insert_full(opcode);
    let name = draft.names.intern(&format!("MCINST{}", index + 1));
    let visible = draft.visible_prefixes(block.prefixes);
    let is_known = draft.capture_of(opcode, &visible).is_some();
    draft.captured.insert((block.prefix, opcode), name);
    let (name, colon) = (draft.names.text(name), if is_known { "" } else { ":" });
    let (before, after) = (&line[..found.start()], &line[found.end()..]);
    format!("{before}<MCInst #[[#{name}{colon}]]{after}").into()
}
