//! Likely causes of a failure.

use std::ops::Range;

use bstr::{BString, ByteSlice};

use crate::check::event::{Event, Verdict};
use crate::check::{LineFault, Matcher};
use crate::parse::ParseError;
use crate::parse::tables::{Checks, Directive, Kind, Part, Variable};
use crate::text::sources::Sources;
use crate::text::{BOM, Text, is_utf16, printed_line_end, printed_line_start};

/// Escapes of other regex dialects, and how POSIX says the same.
const FOREIGN_ESCAPES: [(u8, &str); 9] = [
    (b'd', "[0-9]"),
    (b'D', "[^0-9]"),
    (b's', "[[:space:]]"),
    (b'S', "[^[:space:]]"),
    (b'w', "[[:alnum:]_]"),
    (b'W', "[^[:alnum:]_]"),
    (b'b', "[[:<:]] or [[:>:]]"),
    (b't', "[[:blank:]]"),
    (b'n', "[[:space:]]"),
];
const AS_TEXT: &str =
    "to match it as text, add {LITERAL} before the directive's colon, or write {{\\[\\[}}";
/// How many of a line's variables are each tried with another value.
const MAX_VARIED_VALUES: usize = 16;

#[derive(Debug)]
pub(crate) struct Hint {
    /// An offset into the sources.
    pub(crate) at: Option<usize>,
    pub(crate) message: String,
}

pub(crate) fn for_encoding(input: &[u8]) -> Option<Hint> {
    let message = if is_utf16(input) {
        "the input is in UTF-16, and patterns match bytes; convert it to UTF-8"
    } else if input.starts_with(BOM) {
        "the input starts with a byte order mark, which stands between the start of line 1 and its text"
    } else {
        return None;
    };
    Some(Hint {
        at: None,
        message: message.to_owned(),
    })
}

pub(crate) fn for_parse_error(sources: &Sources, error: &ParseError) -> Option<Hint> {
    let (text, at) = (sources.bytes(), error.at?);
    let before = &text[printed_line_start(text, at)..at];
    let after = &text[at..printed_line_end(text, at)];
    let has = |needles: &[&str]| needles.iter().any(|needle| after.contains_str(needle));
    let message = if error.message.starts_with(b"invalid regex") {
        if has(&["*?", "+?", "??", "(?"]) {
            "regexes are POSIX, without lazy repeats or (?...) groups; a set such as [^,]* stops early".to_owned()
        } else if has(&["}}}"]) {
            "the first }} ends a regex; put a bounded repeat in parentheses, as in {{(a{2})}}"
                .to_owned()
        } else {
            return None;
        }
    } else {
        let block = before
            .rfind("[[")
            .map(|start| &before[start..])
            .or(after.starts_with(b"[[").then_some(after))?;
        if block.starts_with(b"[[#")
            || block.starts_with(b"[[@")
            || error.message.ends_with(b"already exists")
        {
            return None;
        }
        format!("[[ starts a variable; {AS_TEXT}")
    };
    Some(Hint {
        at: Some(at),
        message,
    })
}

/// Hints for an error in `block`. The matcher's variables must be as they were at the error.
pub(crate) fn for_event(
    matcher: &mut Matcher<'_>,
    input: &Text,
    event: &Event,
    block: Range<usize>,
) -> Vec<Hint> {
    let checks = matcher.checks;
    let directive = checks.directive(event.directive);
    let mut probe = Probe {
        matcher,
        input,
        directive,
    };
    let mut messages = Vec::new();
    match event.verdict {
        Verdict::Missing => {
            messages = mistakes(checks, directive);
            if messages.is_empty() {
                messages.extend(probe.other_values(event.range.clone()));
                if event.repeat == 1 {
                    messages.extend(probe.elsewhere(event.range.clone(), block));
                }
            }
        }
        Verdict::WrongLine {
            fault: LineFault::TooLate(_) | LineFault::NotSame,
            previous_end,
        } => {
            messages = mistakes(checks, directive);
            messages.extend(probe.other_values(previous_end..block.end));
        }
        Verdict::Invalid(_) => messages.extend(never_defined(checks, directive)),
        _ => {}
    }
    let at = Some(directive.pattern.start());
    Vec::from_iter(messages.into_iter().map(|message| Hint { at, message }))
}

/// Common mistakes in writing a pattern, such as `\d` or a no-break space.
fn mistakes(checks: &Checks, directive: &Directive) -> Vec<String> {
    let mut messages = Vec::new();
    if checks.text(directive.pattern).contains_str("\u{A0}") {
        messages.push(
            "the pattern has a no-break space (U+00A0), which matches no plain space".to_owned(),
        );
    }
    for &part in checks.parts(directive) {
        let (Part::Regex { regex, .. }
        | Part::Define {
            regex: Some(regex), ..
        }) = part
        else {
            continue;
        };
        let source = checks.regex(regex).source();
        if let (Part::Define { variable, .. }, Some(b':')) = (part, source.first()) {
            let block = BString::from(checks.spelling(part));
            let name = checks.name(Variable::String(variable)).as_bstr();
            messages.push(format!(
                "{block} captures a variable named {name}; {AS_TEXT}"
            ));
        }
        let mut bytes = source.iter();
        while bytes.any(|&byte| byte == b'\\') {
            let escaped = bytes.next();
            if let Some(&(letter, posix)) = FOREIGN_ESCAPES
                .iter()
                .find(|(letter, _)| Some(letter) == escaped)
            {
                let letter = char::from(letter);
                let message = format!(
                    "\\{letter} matches the letter {letter} in a POSIX regex; write {posix}"
                );
                if !messages.contains(&message) {
                    messages.push(message);
                }
            }
        }
    }
    messages
}

/// A use of a string variable that the file defines nowhere.
fn never_defined(checks: &Checks, directive: &Directive) -> Option<String> {
    let tables = &checks.tables;
    let mut defined: Vec<_> = tables.defined_strings.iter().map(Option::is_some).collect();
    defined.resize(tables.string_names.len(), false);
    for part in &tables.parts {
        if let Part::Define { variable, .. } = part {
            defined[*variable as usize] = true;
        }
    }
    checks.parts(directive).iter().find_map(|&part| match part {
        Part::Use { variable, .. } if !defined[variable as usize] => {
            let name = checks.name(Variable::String(variable));
            let mut numbers = tables.number_names.iter();
            let is_number = numbers.any(|&number| checks.text(number) == name);
            Some(match name.as_bstr() {
                name if is_number => format!("{name} is a numeric variable; write [[#{name}]]"),
                name => format!("[[{name}]] uses a variable that nothing defines; {AS_TEXT}"),
            })
        }
        _ => None,
    })
}

/// Tries a failed directive in other ways.
struct Probe<'p, 'a> {
    matcher: &'p mut Matcher<'a>,
    input: &'p Text,
    directive: &'a Directive,
}

impl Probe<'_, '_> {
    /// Whether it would match with another value for one variable or, failing that, for several.
    fn other_values(&mut self, mut range: Range<usize>) -> Vec<String> {
        let checks = self.matcher.checks;
        let line = self.input.line_of(range.start);
        match self.directive.kind {
            Kind::Same => range.end = range.end.min(self.input.line_range(line).end),
            Kind::Next => range.end = range.end.min(self.input.line_range(line + 1).end),
            _ => {}
        }
        let parts = checks.parts(self.directive).iter();
        let names = Vec::from_iter(parts.filter_map(|&part| checks.substituted(part)));
        // `None` varies all of them at once.
        let singly = names.iter().take(MAX_VARIED_VALUES).copied().map(Some);
        for varied in singly.chain((!names.is_empty()).then_some(None)) {
            let loose = |part| varied.is_none() || checks.substituted(part) == varied;
            let result = self.matcher.search(self.directive, range.clone(), loose);
            if result.is_ok() {
                return self.differing_values();
            }
        }
        Vec::new()
    }

    fn differing_values(&mut self) -> Vec<String> {
        let captures = Vec::from_iter(self.matcher.captures().filter(|(it, _)| it.loose));
        let mut messages = Vec::new();
        for (capture, range) in captures {
            let block = BString::from(self.matcher.checks.spelling(capture.part));
            let line = self.input.line_of(range.start);
            let actual = self.input.bytes()[range].as_bstr();
            if let Some(value) = self.matcher.value(capture.part).map(ByteSlice::as_bstr)
                && value != actual
            {
                messages.push(format!(
                    "{block} is {value:?}, but input line {line} has {actual:?} there"
                ));
            }
        }
        messages.dedup();
        messages
    }

    /// Whether it matches outside the range that was searched.
    fn elsewhere(&mut self, searched: Range<usize>, block: Range<usize>) -> Option<String> {
        let (kind, input) = (self.directive.kind, self.input);
        let mut line_in = |range| {
            let found = self.matcher.search(self.directive, range, |_| false);
            Some(input.line_of(found.ok()?.start))
        };
        let start = input.line_of(searched.start);
        let earlier = |line| {
            let rule = match kind {
                Kind::Dag => "each CHECK-DAG needs text of its own, after the last ordered match",
                _ => "directives match in order",
            };
            format!(
                "the pattern matches earlier, on input line {line}, but the search began on line {start}: {rule}"
            )
        };
        if kind == Kind::Empty {
            return None;
        }
        if let Some(line) = line_in(block.start..searched.end) {
            return Some(earlier(line));
        }
        // For these, a match in another block is most likely a coincidence.
        if matches!(kind, Kind::Next | Kind::Same) {
            return None;
        }
        line_in(0..block.start).map(earlier).or_else(|| {
            let (line, end) = (line_in(block.end..input.bytes().len())?, input.line_of(block.end));
            Some(format!("the pattern matches later, on input line {line}, but the label on line {end} ends the search"))
        })
    }
}
