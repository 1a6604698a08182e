//! The directive that a name nearly spells.

use rapidfuzz::distance::osa;

use crate::parse::tables::Kind;

/// A shorter prefix is one typo away from too many words.
const TYPO_PREFIX_LEN: usize = 5;

/// How a [`Suspect`](super::Suspect) differs from a directive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mistake {
    /// `CHECK-NEXT text`, `CHECK : text`
    MissingColon,
    /// `CHECK_NEXT:`, `CHECKNEXT:`, `CHECK NEXT:`
    Separator,
    /// `check-next:`
    Case,
    /// `CHECK-LABLE:`, `CHECK-COUNT2:`, `CHECK-DAG-SAME:`
    Suffix,
    /// `CHEKC-NEXT:`
    Prefix,
    /// `CHECK{LITERL}:`, `CHECK{LITERAL}-NEXT:`
    Modifier,
    /// `--CHECK:`, where the hyphen makes it part of a longer word
    Joined,
}

/// A directive without its modifier and colon.
pub(super) struct Spelling {
    pub(super) text: String,
    /// Whether it has no suffix.
    pub(super) is_bare: bool,
    /// How the name differs from it, if at all.
    pub(super) mistake: Option<Mistake>,
}

/// The directive with this prefix that `name` is or nearly is.
pub(super) fn respell(name: &str, prefix: &str) -> Option<Spelling> {
    let spell = |suffix: &str, mistake| {
        let text = if suffix.is_empty() {
            prefix.to_owned()
        } else {
            format!("{prefix}-{suffix}")
        };
        let mistake = if name.eq_ignore_ascii_case(&text) {
            Mistake::Case
        } else {
            mistake
        };
        Spelling {
            mistake: (name != text).then_some(mistake),
            is_bare: suffix.is_empty(),
            text,
        }
    };
    if let Some((head, tail)) = name.split_at_checked(prefix.len())
        && head.eq_ignore_ascii_case(prefix)
    {
        let suffix = tail
            .trim_start_matches(['-', '_', ' '])
            .to_ascii_uppercase();
        if suffix.is_empty() || is_suffix(&suffix) {
            return Some(spell(&suffix, Mistake::Separator));
        }
        if tail.starts_with(['-', '_'])
            && let Some(meant) = mistyped_suffix(&suffix)
        {
            return Some(spell(&meant, Mistake::Suffix));
        }
    }
    misplaced_suffix(name, prefix)
        .map(|suffix| spell(suffix, Mistake::Suffix))
        .or_else(|| mistyped_prefix(name, prefix).map(|suffix| spell(suffix, Mistake::Prefix)))
}

fn is_suffix(text: &str) -> bool {
    Kind::SUFFIXED.iter().any(|kind| kind.suffix() == text)
        || text
            .strip_prefix("COUNT-")
            .is_some_and(|count| count.parse::<u32>().is_ok())
}

fn is_typo(text: &str, meant: &str) -> bool {
    osa::distance(text.bytes(), meant.bytes()) == 1
}

/// The suffix of `name`, if what stands before it is one typo away from `prefix`.
fn mistyped_prefix<'a>(name: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, suffix) = name
        .rsplit_once('-')
        .filter(|(_, suffix)| is_suffix(suffix))
        .unwrap_or((name, ""));
    if prefix.len() < TYPO_PREFIX_LEN
        || head.len().abs_diff(prefix.len()) > 1
        || !is_typo(head, prefix)
    {
        return None;
    }
    // Families of prefixes differ in a digit or in their last letter: CHECK1, CHECK-A, CHECK-B.
    let digits = |text: &str| String::from_iter(text.chars().filter(char::is_ascii_digit));
    let is_sibling = digits(head) != digits(prefix)
        || prefix.contains(['-', '_'])
            && head.rsplit(['-', '_']).next() != prefix.rsplit(['-', '_']).next();
    // `xCHECK:` is the usual way to switch a directive off.
    let is_disabled = head.strip_prefix(['x', 'X']) == Some(prefix);
    (!is_sibling && !is_disabled).then_some(suffix)
}

/// The suffix of a name such as `CHECK-NEXT-X86`, for the prefix `CHECK-X86`.
fn misplaced_suffix<'a>(name: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, tail) = prefix.split_once('-')?;
    let middle = name.strip_prefix(head)?.strip_suffix(tail)?;
    middle
        .strip_prefix('-')?
        .strip_suffix('-')
        .filter(|suffix| is_suffix(suffix))
}

fn mistyped_suffix(text: &str) -> Option<String> {
    let without_digits = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let count = &text[without_digits.len()..];
    let word = without_digits.trim_end_matches(['-', '_']);
    if word == "COUNT" || (is_typo(word, "COUNT") && !count.is_empty()) {
        let count = if count.is_empty() { "<n>" } else { count };
        return Some(format!("COUNT-{count}"));
    }
    if let Some((first, second)) = text.split_once('-')
        && is_suffix(first)
        && is_suffix(second)
    {
        return Some(first.to_owned());
    }
    let mut known = Kind::SUFFIXED.into_iter().map(Kind::suffix);
    known.find(|known| is_typo(text, known)).map(str::to_owned)
}
