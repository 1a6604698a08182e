//! Splits a RUN line into words and operators.

use std::ops::Range;

use super::{CommandSubstitution, RedirectKind, SyntaxError, Word};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Token {
    Word(Word, Option<CommandSubstitution>),
    Redirect(Option<u32>, RedirectKind),
    Pipe,
    And,
    Or,
    Semicolon,
    Background,
}

/// Longer spellings come first.
const OPERATORS: [(&str, Token); 10] = [
    ("&&", Token::And),
    ("||", Token::Or),
    ("&>", Token::Redirect(None, RedirectKind::WriteBoth)),
    (">&", Token::Redirect(None, RedirectKind::Duplicate)),
    (">>", Token::Redirect(None, RedirectKind::Append)),
    (">", Token::Redirect(None, RedirectKind::Write)),
    ("<", Token::Redirect(None, RedirectKind::Read)),
    ("|", Token::Pipe),
    (";", Token::Semicolon),
    ("&", Token::Background),
];

pub(super) fn tokens(line: &str) -> Result<Vec<(Token, Range<usize>)>, SyntaxError> {
    let mut tokens = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() {
        let start = line.len() - rest.len();
        let token = match operator(&mut rest) {
            Some(token) => token,
            None => word(&mut rest)?,
        };
        tokens.push((token, start..line.len() - rest.len()));
        rest = rest.trim_start();
    }
    Ok(tokens)
}

fn operator(rest: &mut &str) -> Option<Token> {
    let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &rest[..rest.len() - after_digits.len()];
    if !digits.is_empty() && !after_digits.starts_with(['<', '>']) {
        return None;
    }
    let (after, token) = OPERATORS
        .iter()
        .find_map(|(text, token)| Some((after_digits.strip_prefix(text)?, token)))?;
    *rest = after;
    Some(match token {
        Token::Redirect(_, kind) if !digits.is_empty() => {
            Token::Redirect(Some(digits.parse().unwrap_or(u32::MAX)), *kind)
        }
        token => token.clone(),
    })
}

fn word(rest: &mut &str) -> Result<Token, SyntaxError> {
    let (mut text, mut glob) = (String::new(), String::new());
    let mut is_glob = false;
    let (mut quote, mut substitution) = (None, None);
    let mut chars = rest.chars();
    loop {
        *rest = chars.as_str();
        let (c, quoted) = match (chars.next(), quote) {
            (None, Some(quote)) => return Err(SyntaxError::OpenQuote(quote)),
            (None, None) => break,
            (Some(c), None) if c.is_whitespace() || "|&;<>".contains(c) => break,
            (Some(c @ ('\'' | '"')), None) => {
                quote = Some(c);
                continue;
            }
            (Some(c), Some(open)) if c == open => {
                quote = None;
                continue;
            }
            (Some('\\'), None) => (chars.next().ok_or(SyntaxError::OpenEscape)?, true),
            (Some('\\'), Some('"')) if chars.as_str().starts_with(['"', '\\', '$']) => {
                (chars.next().unwrap_or_default(), true)
            }
            (Some(c), Some('\'')) => (c, true),
            (Some(c), _) => {
                let spelling = match c {
                    '$' if chars.as_str().starts_with('(') => Some("`$(...)`"),
                    '`' if chars.as_str().contains('`') && !text.ends_with('\\') => {
                        Some("the backquotes")
                    }
                    _ => None,
                };
                let is_quoted = quote.is_some();
                substitution = substitution.or(spelling.map(|spelling| CommandSubstitution {
                    spelling,
                    is_quoted,
                }));
                (c, is_quoted)
            }
        };
        is_glob |= !quoted && "*?".contains(c);
        if "{}".contains(c) || quoted && "*?[]\\".contains(c) {
            glob.push('\\');
        }
        glob.push(c);
        text.push(c);
    }
    let glob = is_glob.then_some(glob);
    Ok(Token::Word(Word { text, glob }, substitution))
}
