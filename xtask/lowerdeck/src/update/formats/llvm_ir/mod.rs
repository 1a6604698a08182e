//! LLVM IR, in the format of `update_test_checks.py`.
//!
//! ```text
//! define i32 @double(i32 %x) {
//! ; CHECK-LABEL: define i32 @double(
//! ; CHECK-SAME: i32 [[X:%.*]]) {
//! ; CHECK-NEXT:    [[Y:%.*]] = shl i32 [[X]], 1
//! ; CHECK-NEXT:    ret i32 [[Y]]
//! ;
//! ```

mod captures;
mod compare;
pub(super) mod function;
pub(crate) mod globals;
mod scan;
mod split;
pub(crate) mod syntax;
mod tbaa;

use std::borrow::Cow;
use std::iter::chain;

use self::syntax::{Header, after_define, without_comment};
use super::{Format, Function, Module, NewBlock, Placement, Site, SiteProblem};
use crate::update::collect::{Output, is_named};
use crate::update::draft::Draft;
use crate::update::error::Result;

use crate::update::existing::source::{Line, Role, Source};
use crate::update::options::{Flags, FormatName};
use crate::update::text::{indentation, static_regex};

pub(crate) struct LlvmIr;

impl Format for LlvmIr {
    fn name(&self) -> FormatName {
        FormatName::LlvmIr
    }

    fn claims(&self, output: &Output, flags: &Flags) -> bool {
        is_named(output.program(), flags.tool())
    }

    fn split<'a>(&self, output: &'a Output, _: &Source<'_>, flags: &Flags) -> Option<Module<'a>> {
        split::module(output.text().ok()?, flags)
    }

    fn agree(&self, one: &Function<'_>, other: &Function<'_>, flags: &Flags) -> bool {
        compare::alike(one, other, flags)
    }

    /// A pass that drops or renames every function is more likely a mistake than a test.
    fn moves_to_end(&self, _: SiteProblem) -> bool {
        false
    }

    fn removes_outside(&self, line: &Line<'_>, follows_removed: bool) -> bool {
        let is_for_globals = |pattern: &str| pattern.contains('@') || pattern.contains("[[");
        line.check()
            .is_none_or(|check| follows_removed || is_for_globals(check.pattern))
    }

    fn indentation(&self, line: &Line<'_>, flags: &Flags) -> Option<&'static str> {
        if line.starts_in_string || indentation(line.text).is_empty() {
            return None;
        }
        let content = line.text.trim_start();
        let is_case = || static_regex!("^i[0-9]+ [0-9]+, label %[^ ]").is_match(content);
        let is_nested = content.starts_with("#dbg_") || (flags.version() >= 7 && is_case());
        Some(if is_nested { "    " } else { "  " })
    }

    fn write_block<'a>(&self, block: &NewBlock<'_, 'a>, draft: &mut Draft<'a>) {
        let old = draft
            .old_names()
            .map(|old| old.function_patterns(block.key, block.prefix));
        function::write(block, &old.unwrap_or_default(), draft);
    }

    fn write_globals(&self, place: Placement, flags: &Flags, draft: &mut Draft<'_>) -> Result<()> {
        globals::write(place, flags, draft)
    }
}

pub(super) fn sites<'a>(source: &Source<'a>) -> Vec<Site<'a>> {
    let site = |start| Some(site(source, start, defined_at(&source.lines[start..])?));
    (0..source.lines.len()).filter_map(site).collect()
}

/// The name of the function whose definition starts at the first of `lines`.
fn defined_at<'a>(lines: &[Line<'a>]) -> Option<Cow<'a, str>> {
    after_define(lines[0].text)?;
    // The name may stand on a later line, but not past another `define`.
    let is_same_function = |line: &&Line<'_>| after_define(line.text).is_none();
    let mut header = chain(&lines[..1], lines[1..].iter().take_while(is_same_function));
    let header = header.find_map(|line| Header::parse(without_comment(line.text)))?;
    Some(syntax::plain_name(header.name))
}

/// Checks go under the `define` line and the comments below it.
fn site<'a>(source: &Source<'a>, start: usize, name: Cow<'a, str>) -> Site<'a> {
    let next = start + 1;
    let ends_function = |line: &Line<'_>| {
        without_comment(line.text).trim_ascii() == "}" || after_define(line.text).is_some()
    };
    let ends_opening = |it: &Line<'_>| !without_comment(it.text.trim_ascii_start()).is_empty();
    let (opening_end, end) = if without_comment(source.lines[start].text).ends_with('}') {
        let is_block = |line: &Line<'_>| matches!(line.role, Role::Check(_) | Role::Spacer);
        (next, source.find(next, |line| !is_block(line)))
    } else {
        (
            source.find(next, ends_opening),
            source.find(next, ends_function),
        )
    };
    Site::new(name, start..end, next..opening_end)
}
