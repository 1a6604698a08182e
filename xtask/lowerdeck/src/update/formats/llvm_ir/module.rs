//! A tool's IR output, cut into functions and globals and made ready to be matched.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::syntax::{Header, after_define, without_comment};
use super::tbaa;
use crate::update::options::Flags;
use crate::update::text::{escape, lines, replace, squeeze, static_regex};

/// The groups in which globals are checked, in the order of the output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Section {
    /// The next two together.
    Variables,
    NumberedVariables,
    NamedVariables,
    Attributes,
    Metadata,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Global<'a> {
    /// From the start of the module, leaving out the lines that name its file.
    pub offset: usize,
    pub line: &'a str,
}

/// A function whose text is escaped and filtered, but has no captures yet.
#[derive(Debug)]
pub(crate) struct Function<'a> {
    /// What `key` makes of the name.
    pub key: Cow<'a, str>,
    pub name: Cow<'a, str>,
    /// The text of the `Function Attrs:` comment, if that is checked.
    pub attributes: Option<Cow<'a, str>>,
    /// What stands between `define` and the name.
    pub head: Cow<'a, str>,
    /// From the `(` to the `{`.
    pub signature: Cow<'a, str>,
    /// With comments.
    pub body: Vec<Cow<'a, str>>,
}

#[derive(Debug, Default)]
pub(crate) struct Module<'a> {
    pub(crate) functions: Vec<Function<'a>>,
    /// Indices into `functions`.
    by_key: FxHashMap<Cow<'a, str>, usize>,
    globals: [Vec<Global<'a>>; 5],
    pub(crate) tbaa_words: FxHashMap<&'a str, String>,
}

impl<'a> Module<'a> {
    /// Returns `None` if `output` is not IR.
    pub(crate) fn parse(output: &'a str, flags: &Flags) -> Option<Self> {
        let mut module = Self::default();
        let (mut start, mut attributes) = (None, None);
        let mut lines = lines(output);
        while let Some(line) = lines.next() {
            let offset = line.as_ptr().addr() - output.as_ptr().addr();
            if let Some(header) = function_header(line) {
                // IR that is quoted in another language, as in MIR, never closes at the margin.
                let mut body = Vec::new();
                loop {
                    match lines.next()? {
                        "}" => break,
                        line => body.push(line),
                    }
                }
                module.add(Function::new(&header, attributes, body, flags));
            } else if let Some(section) = section_of(line) {
                let global = Global {
                    offset: offset - start.unwrap_or(0),
                    line,
                };
                module.globals[section as usize].push(global);
                module.globals[Section::Variables as usize]
                    .extend(line.starts_with('@').then_some(global));
            } else if line.starts_with("; ModuleID = ") || line.starts_with("source_filename = ") {
                start = Some(offset + line.len());
            }
            attributes = line.strip_prefix("; Function Attrs: ");
        }
        if flags.version() >= 6 {
            let metadata = module
                .globals(Section::Metadata)
                .iter()
                .map(|global| global.line);
            module.tbaa_words = tbaa::type_words(output, metadata).unwrap_or_default();
        }
        (start.is_some() || !module.functions.is_empty()).then_some(module)
    }

    /// Of a function that is printed twice, a label finds the first.
    fn add(&mut self, function: Function<'a>) {
        if let Entry::Vacant(entry) = self.by_key.entry(function.key.clone()) {
            entry.insert(self.functions.len());
            self.functions.push(function);
        }
    }

    pub(crate) fn function(&self, key: &str) -> Option<&Function<'a>> {
        self.by_key.get(key).map(|&index| &self.functions[index])
    }

    pub(crate) fn globals(&self, section: Section) -> &[Global<'a>] {
        &self.globals[section as usize]
    }
}

/// What identifies the function with this plain name across RUN lines: its name, or the pattern
/// that `--replace-value-regex` puts in its place.
pub(crate) fn key<'a>(name: Cow<'a, str>, flags: &Flags) -> Cow<'a, str> {
    flags
        .replace_value_regex
        .iter()
        .fold(name, |name, pattern| {
            if pattern.matches_start(&name) {
                pattern.stand_in(name)
            } else {
                name
            }
        })
}

fn function_header(line: &str) -> Option<Header<'_>> {
    let header = Header::parse(without_comment(after_define(line)?))?;
    (header.tail.starts_with('(') && header.tail.ends_with('{')).then_some(header)
}

fn section_of(line: &str) -> Option<Section> {
    let numbered = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    let section = match line.split_at_checked(1)? {
        ("@", rest) if numbered(rest) => Section::NumberedVariables,
        ("@", _) => Section::NamedVariables,
        ("!", rest) if numbered(rest) => Section::Metadata,
        _ if line.starts_with("attributes #") => Section::Attributes,
        _ => return None,
    };
    line.contains(" = ").then_some(section)
}

impl<'a> Function<'a> {
    fn new(
        header: &Header<'a>,
        attributes: Option<&'a str>,
        mut body: Vec<&'a str>,
        flags: &Flags,
    ) -> Self {
        flags.filters.apply(&mut body);
        let lines = body.into_iter().enumerate();
        Self {
            key: key(header.plain_name(), flags),
            name: key(escape(header.name.into()), flags),
            attributes: attributes
                .filter(|_| flags.check_attributes)
                .map(|it| escape(it.into())),
            head: escape(header.head.into()),
            signature: escape(squeeze(header.tail)),
            body: lines
                .map(|(index, line)| body_line(line, index == 0, flags))
                .collect(),
        }
    }
}

fn body_line<'a>(mut line: &'a str, first: bool, flags: &Flags) -> Cow<'a, str> {
    // The format drops the indentation before a word of one character, such as a comment's `;`.
    // On the first line it leaves one blank.
    let content = line.trim_ascii_start();
    if matches!(content.as_bytes(), [_, b' ' | b'\t', ..]) {
        line = &line[(line.len() - content.len()).saturating_sub(first.into())..];
    }
    let mut line = escape(squeeze(line));
    if flags.scrub_attributes {
        line = replace(line, static_regex!("( |#[0-9]+)+$"), "");
    }
    flags
        .replace_value_regex
        .iter()
        .fold(line, |line, pattern| pattern.stand_in(line))
}
