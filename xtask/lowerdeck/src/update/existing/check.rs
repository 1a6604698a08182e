//! Recognises FileCheck directives in a test's lines.

/// The ending of a directive, such as the `-NEXT` of `CHECK-NEXT:`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Plain,
    Next,
    Same,
    Label,
    Empty,
    Not,
    Dag,
    /// A form that LLVM's script does not know as a check, such as `-COUNT-2` or `{LITERAL}`.
    Foreign,
}

impl Kind {
    pub(crate) fn suffix(self) -> &'static str {
        match self {
            Self::Plain | Self::Foreign => "",
            Self::Next => "-NEXT",
            Self::Same => "-SAME",
            Self::Label => "-LABEL",
            Self::Empty => "-EMPTY",
            Self::Not => "-NOT",
            Self::Dag => "-DAG",
        }
    }

    /// Whether only a person writes checks of this kind.
    pub(crate) fn is_hand_written(self) -> bool {
        matches!(self, Self::Not | Self::Dag | Self::Foreign)
    }
}

/// A line that holds a directive and nothing else.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Check<'a> {
    pub prefix: &'a str,
    pub kind: Kind,
    pub pattern: &'a str,
    /// Several blanks follow the colon, as in the body of a generated block.
    pub padded: bool,
}

impl<'a> Check<'a> {
    /// Reads a comment whose first marker is already gone.
    pub(crate) fn parse(comment: &'a str) -> Option<Self> {
        let text = comment.trim_start_matches([';', '#', '/']);
        let doubled = text.len() < comment.len();
        let text = text.trim_ascii_start();
        let (word, rest) = text.split_at(text.bytes().position(|b| !in_word(b))?);
        let pattern = rest.strip_prefix(':')?.trim_ascii_start();
        let (prefix, kind) = split(word);
        Some(Self {
            prefix,
            kind: if doubled { Kind::Foreign } else { kind },
            pattern,
            padded: rest.starts_with(":  "),
        })
    }
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'{' | b'}')
}

fn split(word: &str) -> (&str, Kind) {
    if let Some(word) = word.strip_suffix("{LITERAL}") {
        return (split(word).0, Kind::Foreign);
    }
    let Some(dash) = word.bytes().rposition(|byte| byte == b'-') else {
        return (word, Kind::Plain);
    };
    let (prefix, suffix) = word.split_at(dash);
    let kinds = [
        Kind::Next,
        Kind::Same,
        Kind::Label,
        Kind::Empty,
        Kind::Not,
        Kind::Dag,
    ];
    let known = kinds
        .into_iter()
        .find(|kind| kind.suffix() == suffix)
        .map(|kind| (prefix, kind));
    let counted = || {
        prefix
            .strip_suffix("-COUNT")
            .map(|prefix| (prefix, Kind::Foreign))
    };
    known.or_else(counted).unwrap_or((word, Kind::Plain))
}

/// The prefix of the directive that FileCheck would read if a colon followed `text`.
pub(crate) fn prefix_at_end(text: &str) -> &str {
    let length = text.bytes().rev().take_while(|&byte| in_word(byte)).count();
    let (prefix, _) = split(&text[text.len() - length..]);
    prefix.rsplit(['{', '}']).next().unwrap_or(prefix)
}

/// The prefix of each directive in `text` that has one of these, on a line of its own or not.
pub(crate) fn find<'t>(text: &'t str, prefixes: &[&str]) -> impl Iterator<Item = &'t str> {
    let colons = memchr::memchr_iter(b':', text.as_bytes());
    colons
        .map(|colon| prefix_at_end(&text[..colon]))
        .filter(|found| prefixes.contains(found))
}

pub(crate) fn any_of(text: &str, prefixes: &[&str]) -> bool {
    find(text, prefixes).next().is_some()
}
