//! Whether one block of checks can serve two printings of a function.

use super::scan::{Class, Context, Scanner, Token};
use super::syntax::without_comment;
use crate::update::formats::Function;
use crate::update::options::Flags;

/// The part of a body line that gets checked.
pub(super) fn checked_part<'l>(line: &'l str, flags: &Flags) -> &'l str {
    if flags.check_inst_comments {
        line.split_once("; preds = ")
            .map_or(line, |(code, _)| code.trim_ascii_end())
    } else {
        without_comment(line)
    }
}

/// The same text, apart from comments and the names of arguments.
pub(super) fn alike(one: &Function<'_>, other: &Function<'_>, flags: &Flags) -> bool {
    let signatures = flags.checks_signature();
    if one.preamble != other.preamble || (signatures && one.head != other.head) {
        return false;
    }
    let identical = one.body == other.body && (!signatures || one.tail == other.tail);
    identical || anonymous(one, flags) == anonymous(other, flags)
}

/// What is checked of `function`, with each argument's position in place of its name.
fn anonymous(function: &Function<'_>, flags: &Flags) -> String {
    let context = Context::Function {
        labels: false,
        symbols: false,
    };
    let is_captured = |token: &Token<'_>| token.class == Class::Value && !flags.preserve_names;
    let values = |line| Scanner::new(line, context).filter(is_captured);
    let signature = if flags.checks_signature() {
        &*function.tail
    } else {
        ""
    };
    let arguments: Vec<_> = values(signature).map(|token| token.name).collect();
    let body = function.body.iter().map(|line| checked_part(line, flags));
    let mut text = String::new();
    for line in std::iter::once(signature).chain(body.filter(|line| !line.is_empty())) {
        let mut copied = 0;
        for token in values(line) {
            if let Some(position) = arguments.iter().position(|name| *name == token.name) {
                text.extend([&line[copied..token.span.start], "\0", &position.to_string()]);
                copied = token.span.end;
            }
        }
        text.extend([&line[copied..], "\n"]);
    }
    text
}
