//! The block of checks for one function under one prefix.

use std::borrow::Cow;

use lowerdeck_filecheck::directive::Kind;

use super::captures::Capturer;
use super::compare::checked_part;
use super::scan::Context;
use crate::update::captures::OldCaptures;
use crate::update::draft::{Draft, Repair};
use crate::update::existing::check::{ANY_HEAD, ATTRIBUTES_COMMENT};
use crate::update::formats::{Function, NewBlock};
use crate::update::options::{CheckGlobals, Flags};
use crate::update::text::{replace, static_regex};

/// Captures take the names that they have in the `old` patterns.
pub(crate) fn write<'a>(block: &NewBlock<'_, 'a>, old: &[&str], draft: &mut Draft<'a>) {
    let (function, flags) = (block.function, block.flags);
    let separates_names = draft.repairs.has(Repair::SeparateNames);
    let context = Context::Function {
        labels: draft.context.flags.version() >= 5,
        symbols: !separates_names,
    };
    let signature = signature(function, &draft.context.flags);
    let context = (!flags.preserve_names).then_some(context);
    let mut capturer = Capturer::new(context, block.run, block.prefixes, draft);
    capturer.add_line(&signature, true);
    for line in &function.body {
        capturer.add_line(checked_part(line, flags), false);
    }
    // When filters leave no body, LLVM's script forgets the captures and writes no spacer.
    let mut template = match function.body.is_empty() {
        true => capturer.template,
        false => capturer.finish(block.prefix),
    };
    if separates_names {
        template.separate_names(&mut draft.names);
    }
    let old_captures = match draft.repairs.has(Repair::NarrowPatterns) {
        true => OldCaptures::Any,
        false => OldCaptures::WithoutBrackets,
    };
    let patterns = template.render_like(old, 1, old_captures, &mut draft.names);

    let (signature, body) = patterns.split_once('\n').unwrap_or_default();
    write_header(block, signature, draft);
    if !function.body.is_empty() {
        write_body(block, body, draft);
    }
}

fn signature<'a>(function: &'a Function<'a>, flags: &Flags) -> Cow<'a, str> {
    let signature = Cow::Borrowed(&*function.tail);
    if !flags.checks_signature() {
        Cow::Borrowed("(")
    } else if flags.globals() == CheckGlobals::None && signature.contains('!') {
        without_attachments(signature)
    } else {
        signature
    }
}

fn write_header(block: &NewBlock<'_, '_>, signature: &str, draft: &mut Draft<'_>) {
    let (prefix, function, out) = (block.prefix, block.function, &mut draft.out);
    for attributes in &function.preamble {
        let comment = [ATTRIBUTES_COMMENT, attributes].concat();
        out.check(prefix, Kind::Plain, 1, &comment);
    }
    let version = draft.context.flags.version();
    let is_anchored = draft.repairs.has(Repair::AnchorLabels);
    let (define, head) = match version {
        2.. => ("define ", &*function.head),
        _ if is_anchored => ("{{^}}define ", ANY_HEAD),
        _ if block.flags.checks_signature() => ("define ", ANY_HEAD),
        _ => ("", ""),
    };
    // A label cannot hold captures.
    let (on_label, rest) = match signature.contains("[[") {
        true => signature.split_at(usize::from(version >= 3 || is_anchored)),
        false => (signature, ""),
    };
    out.label(prefix, &[define, head, "@", &function.name, on_label]);
    if !rest.is_empty() {
        out.check(prefix, Kind::Same, 1, rest);
    }
}

fn write_body(block: &NewBlock<'_, '_>, body: &str, draft: &mut Draft<'_>) {
    let (prefix, flags, out) = (block.prefix, &draft.context.flags, &mut draft.out);
    let has_gaps = flags.filters.leave_gaps();
    let next = if has_gaps { Kind::Plain } else { Kind::Next };
    let checks_empty_lines =
        flags.version() >= 7 && !(has_gaps && draft.repairs.has(Repair::NarrowPatterns));
    let mut after_gap = false;
    for (pattern, line) in body.lines().zip(&block.function.body) {
        if line.is_empty() && checks_empty_lines && !after_gap {
            out.check(prefix, Kind::Empty, 0, "");
        } else if pattern.is_empty() {
            after_gap = true;
        } else if std::mem::take(&mut after_gap) {
            out.body_line(prefix, false, pattern);
        } else {
            out.check(prefix, next, 2, pattern);
        }
    }
    out.spacer();
}

/// Puts one wildcard in place of each run of attachments other than `!dbg`.
fn without_attachments(signature: Cow<'_, str>) -> Cow<'_, str> {
    let attachment = static_regex!(r"!([a-zA-Z_][0-9a-zA-Z_]*)(?: ![0-9]+)? ?");
    let marked = replace(signature, attachment, |found: &regex::Captures<'_>| {
        if &found[1] == "dbg" { &found[0] } else { "\0" }.to_owned()
    });
    replace(marked, static_regex!("\0+"), "{{.*}}")
}
