//! Recognises FileCheck directives in a test's lines.

/// The ending of a directive, such as the `-NEXT` of `CHECK-NEXT:`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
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
    pub(super) fn suffix(self) -> &'static str {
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
    pub(super) fn is_hand_written(self) -> bool {
        matches!(self, Self::Not | Self::Dag | Self::Foreign)
    }
}

/// A line that holds a directive and nothing else.
#[derive(Clone, Copy, Debug)]
pub(super) struct Check<'a> {
    pub prefix: &'a str,
    pub kind: Kind,
    pub pattern: &'a str,
}

impl<'a> Check<'a> {
    /// Reads a comment whose first marker is already gone.
    pub(super) fn parse(comment: &'a str) -> Option<Self> {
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
        })
    }
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'{' | b'}')
}

fn split(word: &str) -> (&str, Kind) {
    if let Some(word) = word.strip_suffix("{LITERAL}") {
        return (split(word.trim_end_matches("{LITERAL}")).0, Kind::Foreign);
    }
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
        .find_map(|kind| Some((word.strip_suffix(kind.suffix())?, kind)));
    let counted = || {
        word.trim_end_matches(|c: char| c.is_ascii_digit())
            .strip_suffix("-COUNT-")
    };
    known
        .or_else(|| Some((counted()?, Kind::Foreign)))
        .unwrap_or((word, Kind::Plain))
}

/// Each place in `text` that FileCheck could read as a directive: the offset of its colon, and
/// its prefix.
pub(super) fn candidates(text: &str) -> impl Iterator<Item = (usize, &str)> {
    memchr::memchr_iter(b':', text.as_bytes()).map(|colon| {
        let length = text.as_bytes()[..colon]
            .iter()
            .rev()
            .take_while(|&&b| in_word(b))
            .count();
        let (prefix, _) = split(&text[colon - length..colon]);
        (colon, prefix.rsplit(['{', '}']).next().unwrap_or(prefix))
    })
}

/// Whether `text` has a directive of one of these prefixes, on a line of its own or not.
pub(super) fn any_of(text: &str, prefixes: &[impl AsRef<str>]) -> bool {
    candidates(text).any(|(_, found)| prefixes.iter().any(|prefix| prefix.as_ref() == found))
}
