//! Turns a line of assembly into a pattern that does not mind what tests are not about.

use std::borrow::Cow;

use itertools::intersperse;
use regex::Captures;

use super::targets::Dialect;
use crate::update::options::Flags;
use crate::update::text::{escape, replace, static_regex};

pub(super) fn line<'l>(line: &'l str, dialect: Dialect, flags: &Flags) -> Cow<'l, str> {
    let line = escape(squeeze(line).into());
    match dialect {
        Dialect::X86 => x86(line, flags),
        Dialect::PowerPc => powerpc(line),
        _ => line,
    }
}

/// A line keeps its first blank, with a tab as two. Every other run of blanks becomes one.
fn squeeze(line: &str) -> String {
    let mut squeezed = String::with_capacity(line.len() + 1);
    squeezed.push_str(match line.as_bytes() {
        [b'\t', b' ' | b'\t', ..] => "   ",
        [b'\t', ..] | [b' ', b' ' | b'\t', ..] => "  ",
        [b' ', ..] => " ",
        _ => "",
    });
    squeezed.extend(intersperse(line.split_ascii_whitespace(), " "));
    squeezed.truncate(squeezed.trim_ascii_end().len());
    squeezed
}

/// Hides offsets on the stack, the numbers of constants, and operands that a comment spells out.
fn x86<'l>(mut line: Cow<'l, str>, flags: &Flags) -> Cow<'l, str> {
    if let Some((_, value)) = line.split_once('=')
        && !(flags.no_x86_scrub_mem_shuffle && value.contains("mem"))
    {
        let shuffle = static_regex!(
            r"^( *[0-9a-zA-Z_]+) [^#]+#+ (([xyz]mm[0-9]+|mem)( \{%k[0-9]+\}( \{z\})?)? = )"
        );
        line = replace(line, shuffle, "$1 {{.*#+}} $2");
    }
    if line.contains('(') {
        line = stack_operands(&line, !flags.no_x86_scrub_sp).into();
    }
    if flags.x86_scrub_rip {
        line = replace(
            line,
            static_regex!(r"[.0-9a-zA-Z_]+\(%rip\)"),
            "{{.*}}(%rip)",
        );
    }
    if line.contains('_') {
        let constant = static_regex!(r"\.?LCPI[0-9]+_[0-9]+");
        line = replace(line, constant, r"{{\.?LCPI[0-9]+_[0-9]+}}");
    }
    line
}

/// A spill slot may be anywhere, from either pointer. Other slots keep their sign and register.
fn stack_operands(line: &str, hides_offsets: bool) -> String {
    let mut is_spill = line.ends_with("Spill") || line.ends_with("Reload");
    let (mut scrubbed, mut copied) = (String::with_capacity(2 * line.len()), 0);
    for (open, _) in line.match_indices('(') {
        let Some(base @ ("(%rsp)" | "(%esp)" | "(%rbp)" | "(%ebp)")) = line.get(open..open + 6)
        else {
            continue;
        };
        let before = line[copied..open].trim_end_matches(|c: char| c.is_ascii_digit());
        if copied + before.len() == open {
            continue;
        } else if std::mem::take(&mut is_spill) {
            let before = before.strip_suffix('-').unwrap_or(before);
            scrubbed.extend([before, "{{[-0-9]+}}", &base[..3], "{{[sb]}}p)"]);
        } else if hides_offsets && base.ends_with("sp)") {
            scrubbed.extend([before, "{{[0-9]+}}", base]);
        } else {
            continue;
        }
        copied = open + base.len();
    }
    scrubbed + &line[copied..]
}

/// Hides the comments about loops.
fn powerpc(line: Cow<'_, str>) -> Cow<'_, str> {
    let line = replace(
        line,
        static_regex!("# (=>This Inner Loop Header|in Loop):.*"),
        "#",
    );
    replace(line, static_regex!("[^ ] #$"), |found: &Captures<'_>| {
        found[0].replace(" #", "")
    })
}

/// Lets 32-bit and 64-bit x86 share a line that returns.
pub(super) fn either_return(line: &str) -> Cow<'_, str> {
    static_regex!("ret[lq]").replace_all(line, "ret{{[l|q]}}")
}
