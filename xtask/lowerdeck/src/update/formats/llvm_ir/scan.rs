//! Finds the names in a line of IR that become captures.

use std::ops::Range;

use super::syntax::in_name;
use crate::update::captures::LABEL_OPERAND;
use crate::update::text::leading;

/// Attachments whose metadata gets a name of its own, not `META`.
const ATTACHMENTS: [(&str, &str); 8] = [
    ("!dbg ", "DBG"),
    ("!DIAssignID ", "DIASSIGNID"),
    ("!prof ", "PROF"),
    ("!tbaa ", "TBAA"),
    ("!tbaa.struct ", "TBAA_STRUCT"),
    ("!range ", "RNG"),
    ("!llvm.loop ", "LOOP"),
    ("!llvm.access.group ", "ACC_GRP"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Class {
    /// `%x`
    Value,
    /// `label %x`
    LabelOperand,
    /// `x:`
    LabelHeading,
    /// `#0` or `@0`, with the stem of its capture's name.
    Numbered(&'static str),
    /// `!0`, with the stem of its capture's name.
    Metadata(&'static str),
    /// `@f` directly after another capture, as in `call %struct.S @f()`.
    Symbol,
}

#[derive(Clone, Debug)]
pub(crate) struct Token<'a> {
    pub class: Class,
    /// What the capture replaces.
    pub span: Range<usize>,
    /// A local's name alone; a global's with its sigil.
    pub name: &'a str,
}

/// The kinds of line, which differ in what they capture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Context {
    Function { labels: bool, symbols: bool },
    Global,
}

pub(crate) struct Scanner<'a> {
    line: &'a str,
    context: Context,
    /// Past the last token and the character that ended it.
    resume: usize,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(line: &'a str, context: Context) -> Self {
        Self {
            line,
            context,
            resume: 0,
        }
    }

    /// The end of the run of `accepted` bytes from `start`, if there is one.
    fn run(&self, start: usize, accepted: impl Fn(u8) -> bool) -> Option<usize> {
        let length = leading(&self.line[start..], accepted).len();
        (length > 0).then_some(start + length)
    }

    fn can_end_at(&self, end: usize) -> bool {
        let next = self.line.as_bytes().get(end);
        next.is_none_or(|next| b",()}]".contains(next) || next.is_ascii_whitespace())
    }

    fn token(&self, class: Class, span: Range<usize>, name: Range<usize>) -> Option<Token<'a>> {
        self.can_end_at(span.end).then(|| Token {
            class,
            span,
            name: &self.line[name],
        })
    }

    fn heading(&self) -> Option<Token<'a>> {
        let end = self.run(self.resume, in_name)?;
        let labels = matches!(self.context, Context::Function { labels: true, .. });
        if !labels || !self.line[end..].starts_with(':') {
            return None;
        }
        self.token(Class::LabelHeading, self.resume..end + 1, self.resume..end)
    }

    fn after_sigil(&self, at: usize) -> Option<Token<'a>> {
        let before = &self.line[self.resume..at];
        let number = || self.run(at + 1, |byte| byte.is_ascii_digit());
        let numbered = |stem| self.token(Class::Numbered(stem), at + 1..number()?, at..number()?);
        let metadata = |stem| self.token(Class::Metadata(stem), at..number()?, at..number()?);
        match (self.line.as_bytes()[at], self.context) {
            (b'%', Context::Function { labels, .. }) => {
                let name = at + 1..self.run(at + 1, in_name)?;
                if labels && self.line[self.resume..=at].ends_with(LABEL_OPERAND) {
                    self.token(
                        Class::LabelOperand,
                        name.start - LABEL_OPERAND.len()..name.end,
                        name,
                    )
                } else {
                    self.token(Class::Value, at..name.end, name)
                }
            }
            (b'#', Context::Function { .. }) => numbered("ATTR"),
            (b'#', Context::Global) if before.ends_with("attributes ") => numbered("ATTR"),
            (b'@', Context::Function { symbols: true, .. }) if before.is_empty() => {
                numbered("GLOB").or_else(|| self.symbol(at))
            }
            (b'@', _) => numbered("GLOB"),
            (b'!', Context::Global) => metadata("META"),
            (b'!', _) if before.is_empty() || before.ends_with([',', ' ', '(']) => {
                let attached = ATTACHMENTS.iter().find(|(kind, _)| before.ends_with(kind));
                metadata(attached.map_or("META", |(_, stem)| stem))
            }
            _ => None,
        }
    }

    fn symbol(&self, at: usize) -> Option<Token<'a>> {
        let end = self.run(at + 1, in_name)?;
        self.token(Class::Symbol, at + 1..end, at..end)
    }
}

impl<'a> Iterator for Scanner<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let bytes = self.line.as_bytes();
        let mut sigils =
            (self.resume..bytes.len()).filter(|&at| matches!(bytes[at], b'%' | b'#' | b'@' | b'!'));
        let token = self
            .heading()
            .or_else(|| sigils.find_map(|at| self.after_sigil(at)))?;
        self.resume = bytes.len().min(token.span.end + 1);
        Some(token)
    }
}
