//! Cuts a tool's IR into functions and globals.

use std::borrow::Cow;

use super::syntax::{Header, after_define, plain_name, without_comment};
use super::tbaa;
use crate::update::formats::{Function, Module};
use crate::update::options::Flags;
use crate::update::text::{escape, replace, squeeze, squeeze_in_body, static_regex};

/// Returns `None` if `output` is not IR.
pub(super) fn module<'a>(output: &'a str, flags: &Flags) -> Option<Module<'a>> {
    let mut module = Module::default();
    // The end of the lines that name the module's file, whose length must not matter.
    let mut start = None;
    let mut attributes = None;
    let mut lines = output.split('\n').scan(0, |next, line| {
        let offset = std::mem::replace(next, *next + line.len() + 1);
        Some((offset, line.trim_end_matches('\r')))
    });
    while let Some((offset, line)) = lines.next() {
        if let Some(header) = function_header(line) {
            // IR that another language quotes, as MIR does, never closes at the margin.
            let length = lines.clone().position(|(_, line)| line == "}")?;
            let body = lines.by_ref().take(length).map(|(_, line)| line).collect();
            let function = function(&header, attributes, body, flags);
            module.add(plain_name(header.name), function, flags);
        } else if line.starts_with("; ModuleID = ") || line.starts_with("source_filename = ") {
            start = Some(offset + line.len());
        } else {
            module.globals.add(line, offset - start.unwrap_or(0));
        }
        attributes = line
            .strip_prefix("; Function Attrs: ")
            .filter(|_| flags.check_attributes);
    }
    if flags.version() >= 6 {
        module.globals.tbaa_words = tbaa::type_words(output, &module.globals).unwrap_or_default();
    }
    (start.is_some() || !module.functions.is_empty()).then_some(module)
}

fn function_header(line: &str) -> Option<Header<'_>> {
    let header = Header::parse(without_comment(after_define(line)?))?;
    (header.tail.starts_with('(') && header.tail.ends_with('{')).then_some(header)
}

fn function<'a>(
    header: &Header<'a>,
    attributes: Option<&'a str>,
    body: Vec<&'a str>,
    flags: &Flags,
) -> Function<'a> {
    let body = flags.filters.apply(body).enumerate();
    Function {
        preamble: Vec::from_iter(attributes.map(|it| escape(it.into()))),
        head: escape(header.head.into()),
        name: flags.function_key(escape(header.name.into())),
        tail: escape(squeeze(header.tail)),
        body: body
            .map(|(index, line)| body_line(line, index == 0, flags))
            .collect(),
    }
}

fn body_line<'a>(line: &'a str, is_first: bool, flags: &Flags) -> Cow<'a, str> {
    let mut line = escape(squeeze_in_body(line, is_first));
    if flags.scrub_attributes {
        line = replace(line, static_regex!("( |#[0-9]+)+$"), "");
    }
    flags.generalize(line)
}
