//! Substitutions: the configured ones, `DEFINE` and `REDEFINE`, and the standard `%s` family.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::conditional::{self, Decide};
use super::directives::{Directive, Keyword};
use super::error::Malformed;
use super::pattern::LazyRegex;
use super::quoting;

/// The longest that a RUN line may grow.
pub(super) const MAX_LINE_BYTES: usize = 4 << 20;

/// What a substitution looks for.
#[derive(Debug, Clone)]
pub(crate) enum Key {
    /// A `%name`, or a tool's name standing as a word of its own.
    Word(String),
    /// A regular expression.
    Regex(Arc<LazyRegex>),
    /// A regular expression whose replacement refers to its groups, as `\1`.
    Captures(Arc<LazyRegex>),
}

#[derive(Debug, Clone)]
pub(crate) struct Substitution {
    pub(crate) key: Key,
    pub(crate) value: String,
}

impl Key {
    pub(crate) fn spelling(&self) -> &str {
        match self {
            Self::Word(word) => word,
            Self::Regex(regex) | Self::Captures(regex) => regex.source(),
        }
    }
}

/// Whether the word at `range` of `line` is no part of a longer name, path or flag.
pub(crate) fn is_whole_word(line: &str, range: Range<usize>) -> bool {
    let separates = |c: char| c.is_whitespace() || "|&;<>()'\"`".contains(c);
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    let before = line[..range.start].chars().next_back();
    let after = line[range.end..].chars().next();
    let word = &line[range];
    if word.starts_with('%') {
        !(word.ends_with(in_name) && after.is_some_and(in_name))
    } else {
        before.is_none_or(separates) && after.is_none_or(separates)
    }
}

impl Substitution {
    pub(crate) fn word(word: String, value: String) -> Self {
        let key = Key::Word(word);
        Self { key, value }
    }
    fn apply(&self, line: &mut String) -> Result<(), Malformed> {
        let value = |range| Ok((range, Cow::Borrowed(self.value.as_str())));
        let spelling = self.key.spelling();
        let literally = || {
            line.match_indices(spelling)
                .map(|(at, _)| at..at + spelling.len())
        };
        let replaced = match &self.key {
            Key::Word(_) => {
                let words = literally().filter(|range| is_whole_word(line, range.clone()));
                splice(line, words.map(value))
            }
            Key::Regex(regex) if regex.is_plain() => splice(line, literally().map(value)),
            Key::Regex(regex) | Key::Captures(regex) => {
                let Some(regex) = regex.for_text(line)? else {
                    return Ok(());
                };
                let edits = regex.captures_iter(line).map(|captures| {
                    let captures = captures.map_err(Box::new)?;
                    let range = captures.get(0).expect("group 0 is the match").range();
                    let expand =
                        || fancy_regex::Expander::python().expansion(&self.value, &captures);
                    match self.key {
                        Key::Captures(_) => Ok((range, expand().into())),
                        _ => value(range),
                    }
                });
                splice(line, edits)
            }
        }?;
        if let Some(replaced) = replaced {
            *line = replaced.replace("%%", quoting::PERCENT);
        }
        Ok(())
    }
}

/// `line` with each range replaced, or `None` if there is no range.
fn splice<'a>(
    line: &str,
    edits: impl Iterator<Item = Result<(Range<usize>, Cow<'a, str>), Malformed>>,
) -> Result<Option<String>, Malformed> {
    let mut result = None;
    let mut copied = 0;
    for edit in edits {
        let (range, value) = edit?;
        let text: &mut String = result.get_or_insert_default();
        text.extend([&line[copied..range.start], &value]);
        copied = range.end;
        if text.len() > MAX_LINE_BYTES {
            return Err(Malformed::TooLong);
        }
    }
    Ok(result.map(|text| text + &line[copied..]))
}

/// The paths behind the standard substitutions.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Paths<'a> {
    /// `%s`
    pub(crate) source: &'a str,
    /// `%t`
    pub(crate) temporary: &'a str,
    /// Whether `%T` stands for the folder of `%t`.
    pub(crate) has_temp_dir: bool,
}

impl Paths<'_> {
    /// The value of the standard substitution that `text`, which follows a `%`, starts with, and
    /// the length of its name.
    fn lookup(&self, text: &str) -> Option<(usize, String)> {
        if let Some(braced) = text.strip_prefix('{') {
            let end = braced.bytes().take(32).position(|byte| byte == b'}')?;
            return Some((end + 2, self.braced(&braced[..end])?));
        }
        if text.starts_with("basename_t") {
            return Some(("basename_t".len(), self.braced("t:stem")?));
        }
        if text.starts_with("/et") {
            return Some((3, self.temporary.to_owned()));
        }
        let skip = usize::from(text.starts_with(['/', ':']));
        let path = self.path(text.get(skip..=skip)?)?;
        let path = if text.starts_with(':') {
            path.trim_start_matches('/')
        } else {
            path
        };
        Some((skip + 1, path.to_owned()))
    }

    fn path(&self, letter: &str) -> Option<&str> {
        match letter {
            "s" => Some(self.source),
            "S" | "p" => Path::new(self.source).parent()?.to_str(),
            "t" => Some(self.temporary),
            "T" if self.has_temp_dir => Path::new(self.temporary).parent()?.to_str(),
            _ => None,
        }
    }

    fn braced(&self, name: &str) -> Option<String> {
        let value = match name {
            "pathsep" => ":",
            "fs-sep" | "fs-src-root" | "fs-tmp-root" => "/",
            "s:basename" | "t:stem" => self.source.rsplit('/').next()?,
            _ => {
                let (letter, form) = name.split_once(':')?;
                let path = self.path(letter.strip_prefix('/').unwrap_or(letter))?;
                return match form {
                    "real" => Some(real_path(Path::new(path)).to_string_lossy().into_owned()),
                    "regex_replacement" if letter.starts_with('/') => {
                        Some(path.replace('@', r"\@").replace('&', r"\&"))
                    }
                    _ => None,
                };
            }
        };
        Some(value.to_owned())
    }
}

/// Resolves the symbolic links in as much of `path` as exists.
fn real_path(path: &Path) -> std::path::PathBuf {
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Ok(real), ..) => real,
        (_, Some(parent), Some(name)) => real_path(parent).join(name),
        _ => path.to_owned(),
    }
}

/// The substitutions in force at one point of a test.
#[derive(Debug)]
pub(crate) struct Expander<'a> {
    pub(crate) substitutions: Cow<'a, [Substitution]>,
    pub(crate) paths: Paths<'a>,
    pub(crate) recursion_limit: Option<usize>,
}

impl Expander<'_> {
    /// Carries out a `DEFINE` or a `REDEFINE`.
    pub(crate) fn define(&mut self, directive: &Directive) -> Result<(), Malformed> {
        let (name, value) = directive.definition()?;
        let new = Substitution::word(name.to_owned(), value.to_owned());
        let is_standard = self.paths.lookup(&name[1..]).is_some();
        let all = self.substitutions.to_mut();
        let holders = Vec::from_iter(all.iter().positions(|it| it.key.spelling().contains(name)));
        match (directive.keyword, &holders[..]) {
            (Keyword::Define, []) if !is_standard => all.insert(0, new),
            (Keyword::Define, _) => return Err(Malformed::AlreadyDefined(name.into())),
            (_, []) if is_standard => all.push(new),
            (_, []) => return Err(Malformed::Undefined(name.into())),
            (_, &[index]) if all[index].key.spelling() == name => all[index] = new,
            _ => return Err(Malformed::Overlapping(name.into())),
        }
        Ok(())
    }

    /// The shell command that `line` stands for.
    pub(crate) fn expand(&self, line: &str, decide: &mut Decide<'_>) -> Result<String, Malformed> {
        let mut line = self.expand_once(line, decide)?;
        if let Some(limit) = self.recursion_limit {
            for step in 1.. {
                let again = self.expand_once(&line, decide)?;
                if again == line {
                    break;
                }
                if step >= limit {
                    return Err(Malformed::Endless(limit));
                }
                line = again;
            }
        }
        Ok(quoting::release(&line))
    }

    fn expand_once(&self, line: &str, decide: &mut Decide<'_>) -> Result<String, Malformed> {
        let mut line = conditional::resolve(&line.replace("%%", quoting::PERCENT), decide)?;
        for substitution in self.substitutions.iter() {
            substitution.apply(&mut line)?;
        }
        if !self.paths.has_temp_dir && line.contains("%T") {
            return Err(Malformed::TempDirSubstitution);
        }
        let standard = line.match_indices('%').filter_map(|(at, _)| {
            let (length, value) = self.paths.lookup(&line[at + 1..])?;
            Some(Ok((at..at + 1 + length, quoting::protect(&value).into())))
        });
        let replaced = splice(&line, standard)?;
        Ok(replaced.unwrap_or(line).trim().to_owned())
    }
}

/// Splits `text` at its first `%{readfile:PATH}` into what comes before, the path, and the rest.
pub(crate) fn split_readfile(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once("%{readfile:")?;
    rest.split_once('}')
        .map(|(path, after)| (before, path, after))
}
