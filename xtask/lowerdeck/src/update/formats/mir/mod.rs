//! Machine IR, in the format of `update_mir_test_checks.py`.
//!
//! ```text
//! body: |
//!   bb.0:
//!     ; CHECK-LABEL: name: copy
//!     ; CHECK: [[COPY:%[0-9]+]]:gr32 = COPY $edi
//!     ; CHECK-NEXT: $eax = COPY [[COPY]]
//! ```

mod registers;

use std::borrow::Cow;

use lowerdeck_filecheck::directive::Kind;

use super::assembly::is_llc;
use crate::update::existing::check::FIXED_STACK;

use super::{Format, Function, Module, NewBlock, Site, llvm_ir};
use crate::update::collect::Output;
use crate::update::draft::{Context, Draft};
use crate::update::existing::Existing;
use crate::update::existing::source::{Line, Source};
use crate::update::options::{Flags, FormatName};
use crate::update::text::{escape, indentation, static_regex};

pub(crate) struct Mir;

impl Format for Mir {
    fn name(&self) -> FormatName {
        FormatName::Mir
    }

    fn claims(&self, output: &Output, flags: &Flags) -> bool {
        is_llc(output, flags)
    }

    fn split<'a>(&self, output: &'a Output, _: &Source<'_>, flags: &Flags) -> Option<Module<'a>> {
        let mut module = Module::default();
        let mut lines = output.text().ok()?.lines().peekable();
        while lines.any(|line| line == "---") {
            let Some(name) = lines.peek().and_then(|line| line.strip_prefix("name:")) else {
                continue;
            };
            let fields = Vec::from_iter(lines.by_ref().take_while(|it| !it.starts_with("body:")));
            let mut body = Vec::from_iter(lines.by_ref().take_while(|line| *line != "..."));
            while body.pop_if(|line| line.trim_ascii().is_empty()).is_some() {}
            let body = flags.filters.apply(body);
            let function = Function {
                preamble: fixed_stack(fields)
                    .filter(|_| flags.print_fixed_stack)
                    .collect(),
                name: escape(name.trim().into()),
                body: body.map(|line| escape(line.into())).collect(),
                ..Function::default()
            };
            module.add(unquoted(name).into(), function, flags);
        }
        (!module.functions.is_empty()).then_some(module)
    }

    fn agree(&self, one: &Function<'_>, other: &Function<'_>, _: &Flags) -> bool {
        let [one_body, other_body] = [one, other].map(|it| registers::capture(&it.body, &[]));
        one.preamble == other.preamble && (one.body == other.body || one_body.eq(other_body))
    }

    fn sorts_prefixes(&self) -> bool {
        true
    }

    fn sites<'a>(&self, old: &Existing<'a>, _: &Context<'a>) -> Vec<Site<'a>> {
        let source = &old.source;
        if !source.lines.iter().any(starts_document) {
            // The checks go below all the comments and empty lines under `define`.
            let mut sites = llvm_ir::sites(source);
            for site in &mut sites {
                site.opening.start = site.opening.end;
            }
            return sites;
        }
        let (mut sites, mut name) = (Vec::new(), None);
        for (index, line) in source.lines.iter().enumerate() {
            match line.text.trim_ascii_start().split_once(':') {
                _ if starts_document(line) => name = None,
                Some(("name", value)) => name = name.or(Some(value)),
                Some(("body", _)) => sites.extend(name.map(|name| site(source, index, name))),
                _ => {}
            }
        }
        sites
    }

    fn write_block<'a>(&self, block: &NewBlock<'_, 'a>, draft: &mut Draft<'a>) {
        let (prefix, function) = (block.prefix, block.function);
        let has_gaps = draft.context.flags.filters.leave_gaps();
        // Checks that stand inside the function's only block leave out that block's header.
        let above = block
            .site
            .map(|it| &draft.old.source.lines[it.lines.start..it.opening.start]);
        let is_in_block = above.is_some_and(|lines| lines.iter().any(starts_block));
        let skipped = usize::from(is_in_block && !has_gaps);
        let margin = function.body.get(skipped).map(|first| indentation(first));
        let Some(margin) = margin.or(has_gaps.then_some("  ")) else {
            return;
        };
        match draft.context.format.name() {
            _ if block.site.is_none() => {}
            FormatName::Mir => draft.out.start_comments_with(&format!("{margin};")),
            _ if draft.old.source.marker == "#" => draft.out.start_comments_with("  ;"),
            _ => {}
        }
        let anchor = draft.anchor("{{$}}");
        let out = &mut draft.out;
        if !block.is_first {
            out.spacer();
        }
        out.label(prefix, &["name: ", &function.name, anchor]);
        for (index, line) in function.preamble.iter().enumerate() {
            let kind = if index == 0 { Kind::Plain } else { Kind::Next };
            out.check(prefix, kind, 1, line);
        }
        let mut kind = Kind::Plain;
        for line in registers::capture(&function.body, out.guarded()).skip(skipped) {
            match line.trim_ascii() {
                "" if has_gaps => {}
                // The printer indents its empty lines, so `-EMPTY` would not match them.
                "" => out.check(prefix, Kind::Next, 1, &["{{", &line, "$}}"].concat()),
                text if has_gaps => out.check(prefix, Kind::Plain, 2, text),
                text => {
                    // In later blocks than the first, the format may cut more than blanks.
                    let text = line.get(margin.len()..).unwrap_or(text).trim_ascii_end();
                    out.check(prefix, std::mem::replace(&mut kind, Kind::Next), 1, text);
                }
            }
        }
    }

    fn lists_unused_prefixes(&self) -> bool {
        false
    }
}

/// The `fixedStack:` field, and the lines of its list.
fn fixed_stack(fields: Vec<&str>) -> impl Iterator<Item = Cow<'_, str>> {
    let mut lines = fields
        .into_iter()
        .skip_while(|line| !line.starts_with(FIXED_STACK));
    let key = lines.next().map(|_| FIXED_STACK);
    key.into_iter()
        .chain(lines.take_while(|line| line.starts_with(' ')))
        .map(|line| escape(line.into()))
}

fn unquoted(name: &str) -> &str {
    let name = name.split(" #").next().unwrap_or(name);
    name.trim().trim_matches(['\'', '"'])
}

fn starts_document(line: &Line<'_>) -> bool {
    line.text.starts_with("---")
}

fn starts_block(line: &Line<'_>) -> bool {
    line.text.ends_with(':') && line.text.trim_ascii_start().starts_with("bb.")
}

/// Checks go right under `body:`, or in a function of one block, above its first instruction.
fn site<'a>(source: &Source<'a>, body: usize, name: &'a str) -> Site<'a> {
    let end = source.find(body + 1, |line| line.text.starts_with(['.', '-', '#']));
    let precedes_code = static_regex!(r"^[ \t]*(;|bb\.[0-9].*:$|[a-z]+:( |$)|$)");
    let blocks = source.lines[body..end].iter().filter(|it| starts_block(it));
    let place = match blocks.count() {
        1 => source.find(body + 1, |line| !precedes_code.is_match(line.text)),
        _ => body + 1,
    };
    Site::new(unquoted(name).into(), body..end, place..place)
}
