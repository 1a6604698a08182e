//! Our own format for MLIR, and for the dialects of xDSL and CIRCT.
//!
//! ```text
//! // CHECK:       #map = affine_map<(d0) -> (d0 * 2)>{{$}}
//! // CHECK-LABEL: func.func @double(
//! // CHECK-SAME:  [[ARG0:%[^ ]+]]: index) -> index {
//! // CHECK-NEXT:    [[APPLY:%[^ ]+]] = affine.apply #map([[ARG0]]){{$}}
//! // CHECK-NEXT:    return [[APPLY]] : index{{$}}
//! // CHECK-NEXT:  }
//! //
//! func.func @double(%x: index) -> index {
//! ```
//!
//! What stands between functions, such as an alias or a global, is checked with the next one.

mod captures;
mod syntax;

use std::borrow::Cow;

use lowerdeck_filecheck::directive::Kind;

use self::syntax::{function_name, split_key, unique_key};
use super::{Format, Function, Module, NewBlock, Site, SiteProblem};
use crate::update::captures::{Names, OldCaptures};
use crate::update::collect::Output;
use crate::update::counter::Counter;
use crate::update::draft::{Context, Draft};
use crate::update::existing::Existing;
use crate::update::existing::source::{Line, Source};
use crate::update::options::{Flags, FormatName};
use crate::update::text::{escape, indentation, replace, squeeze, static_regex};

/// What `--split-input-file` cuts at, wherever in the test it stands.
const SPLIT_MARKER: &str = "// -----";
/// The lines between functions that say nothing.
#[rustfmt::skip]
const BOILERPLATE: [&str; 6] = ["", "}", "module {", "builtin.module {", "\"builtin.module\"() ({", "}) : () -> ()"];

pub(crate) struct Mlir;

impl Format for Mlir {
    fn name(&self) -> FormatName {
        FormatName::Mlir
    }

    fn claims(&self, output: &Output, flags: &Flags) -> bool {
        let program = output.program().rsplit('/').next().unwrap_or_default();
        static_regex!("-opt(-[0-9]+)?$").is_match(program) || flags.tool.as_deref() == Some(program)
    }

    fn reads_comments(&self, output: &Output) -> bool {
        let mut words = output.producers.iter().flat_map(|command| &command.words);
        words.any(|word| word.text.contains("-diagnostics"))
            || output.text().is_ok_and(|text| text.contains("loc("))
    }

    fn split<'a>(
        &self,
        output: &'a Output,
        source: &Source<'_>,
        flags: &Flags,
    ) -> Option<Module<'a>> {
        let text = output.text().ok().filter(|_| source.marker == "//")?;
        let (mut module, mut seen) = (Module::default(), Counter::default());
        let mut between = Vec::new();
        let mut lines = text.lines().chain([SPLIT_MARKER]);
        let is_closing = |line: &str| line.trim_ascii().starts_with('}');
        while let Some(line) = lines.next() {
            // The generic form gives a declaration an empty region.
            let is_empty = || line.ends_with("({") && lines.clone().take(1).any(is_closing);
            if let Some(name) = function_name(line).filter(|_| line.ends_with('{') && !is_empty()) {
                let margin = indentation(line);
                let closes = |it: &str| {
                    it.strip_prefix(margin)
                        .is_some_and(|it| it.starts_with('}') && !it.ends_with('{'))
                };
                let length = lines.clone().position(closes)? + 1;
                let body = flags.filters.apply(lines.by_ref().take(length));
                let function = Function {
                    preamble: std::mem::take(&mut between),
                    head: literal(line.trim_ascii(), flags),
                    body: body
                        .map(|it| literal(it.strip_prefix(margin).unwrap_or(it), flags))
                        .collect(),
                    ..Function::default()
                };
                module.add(unique_key(name, &mut seen), function, flags);
            } else if line != SPLIT_MARKER {
                let lines = flags.filters.apply([line.trim_ascii()]);
                let lines = lines.filter(|line| !BOILERPLATE.contains(line));
                between.extend(lines.map(|line| literal(line, flags)));
            } else if let Some((_, last)) = module.functions.last_mut() {
                // No function follows in this part. An empty line stands for the lines skipped.
                last.body
                    .extend(between.drain(..).flat_map(|line| ["".into(), line]));
            }
        }
        (!module.functions.is_empty()).then_some(module)
    }

    fn sites<'a>(&self, old: &Existing<'a>, _: &Context<'a>) -> Vec<Site<'a>> {
        let (lines, mut seen) = (&old.source.lines, Counter::default());
        let site = |(index, line): (usize, &Line<'a>)| {
            let name = function_name(line.text).filter(|_| has_body(&lines[index..]))?;
            // A comment such as `expected-error @+1` must stay right above its line.
            let is_expectation =
                |line: &&Line<'_>| !line.is_code() && line.text.contains("expected-");
            let above = lines[..index].iter().rev().take_while(is_expectation);
            let key = unique_key(name, &mut seen);
            Some(Site::above(key, index - above.count()))
        };
        lines.iter().enumerate().filter_map(site).collect()
    }

    /// Passes outline, clone and sort functions.
    fn moves_to_end(&self, _: SiteProblem) -> bool {
        true
    }

    fn removes_outside(&self, _: &Line<'_>, _: bool) -> bool {
        true
    }

    fn write_block<'a>(&self, block: &NewBlock<'_, 'a>, draft: &mut Draft<'a>) {
        let (prefix, function) = (block.prefix, block.function);
        let paths = &draft.context.collected.paths;
        let lines = std::iter::once(&function.head).chain(&function.body);
        let lines = Vec::from_iter(lines.map(|line| paths.hide(Cow::Borrowed(line))));
        let mut names = Names::avoiding(&draft.context.all_prefixes);
        let mut template = captures::template(&lines, block.flags.preserve_names, &mut names);
        template.separate_names(&mut names);
        let (name, earlier) = split_key(block.key);
        let old = draft.old_names().and_then(|old| {
            let mut own = old.blocks_of(name).filter(|it| it.prefix == prefix);
            Some(old.body_patterns(own.nth(earlier)?))
        });
        let patterns =
            template.render_like(&old.unwrap_or_default(), 1, OldCaptures::Any, &mut names);

        let out = &mut draft.out;
        if let Some(site) = block.site {
            let margin = indentation(draft.old.source.lines[site.lines.start].text);
            out.start_comments_with(&format!("{margin}//"));
        }
        for line in &function.preamble {
            let line = paths.hide(Cow::Borrowed(line));
            out.body_line(prefix, false, &[&line, end_anchor(&line)].concat());
        }
        // A label cannot hold captures.
        let (header, body) = patterns.split_once('\n').unwrap_or_default();
        let (label, rest) = header.split_at(header.find("[[").unwrap_or(header.len()));
        out.label(prefix, &[label.trim_end()]);
        if !rest.is_empty() {
            out.check(prefix, Kind::Same, 2, rest);
        }
        let has_gaps = draft.context.flags.filters.leave_gaps();
        let mut is_adjacent = !has_gaps;
        for pattern in body.lines() {
            if !pattern.is_empty() {
                out.body_line(prefix, is_adjacent, pattern);
            }
            is_adjacent = !has_gaps && !pattern.is_empty();
        }
        out.spacer();
    }
}

fn literal<'l>(line: &'l str, flags: &Flags) -> Cow<'l, str> {
    let is_block = line.trim_ascii_start().starts_with('^');
    // The comment after a block's header lists its predecessors, by names that may change.
    let line = line
        .split_once(" //")
        .filter(|_| is_block)
        .map_or(line, |(header, _)| header);
    let mut line = escape(squeeze(line));
    if line.contains("//") || line.contains("expected-") {
        // The tool would act on these, even in a check.
        line = replace(line, static_regex!("(// |expected)-"), "$1{{-}}");
    }
    flags.generalize(line)
}

/// Most lines end in a type, and `i1` must not match `i16`.
fn end_anchor(line: &str) -> &'static str {
    if line.is_empty() || line.ends_with(['{', '}', ':']) {
        ""
    } else {
        "{{$}}"
    }
}

/// Whether the function whose header starts `lines` is more than a declaration.
fn has_body(lines: &[Line<'_>]) -> bool {
    const CONTINUATIONS: [&str; 3] = ["->", "{", "attributes"];
    let code = lines.iter().filter(|line| line.is_code());
    let mut code = code
        .filter_map(|line| line.text.split("//").next())
        .map(str::trim)
        .peekable();
    let mut depth = 0;
    while let Some(line) = code.next() {
        if line.ends_with('{') || line.contains("{ ") && line.ends_with('}') {
            return true;
        }
        depth += line.matches('(').count().cast_signed() - line.matches(')').count().cast_signed();
        let continues = |next: &&str| CONTINUATIONS.iter().any(|it| next.starts_with(it));
        if depth <= 0 && !line.ends_with("->") && !code.peek().is_some_and(continues) {
            break;
        }
    }
    false
}
