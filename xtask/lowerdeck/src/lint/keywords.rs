//! Mistyped `RUN:`, `REQUIRES:` and their kin, and an `END.` that was not meant.

use bstr::ByteSlice;

use crate::text::directives::{Keyword, ScriptError, before_end_marker, numbered_lines};

/// Words that are one slip away from a keyword, but are commonly meant as they stand.
const INNOCENT: [&str; 5] = ["FAIL", "DEFINED", "DEFINES", "REDEFINED", "REFINE"];

pub(super) fn check(text: &[u8]) -> Vec<ScriptError> {
    let mut lints = Vec::new();
    let mut lines = numbered_lines(text);
    while let Some((number, line)) = lines.next() {
        if Keyword::find(line).is_some() {
            continue;
        }
        let Some(before) = before_end_marker(line) else {
            lints.extend(mistyped(line).map(|message| ScriptError::at(number, message)));
            continue;
        };
        if before.iter().any(u8::is_ascii_alphanumeric)
            && let Some((hidden, _)) = lines.find(|(_, line)| Keyword::find(line).is_some())
        {
            let message = format!(
                "lit takes this `END.` for the end of the directives, and ignores the one on line {hidden}; reword the sentence"
            );
            lints.push(ScriptError::at(number, message));
        }
        break;
    }
    lints
}

/// The first word of a line after any comment marker, and what follows it.
fn first_word(line: &[u8]) -> Option<(&str, &[u8])> {
    let start = line
        .iter()
        .position(|byte| !b" \t;/#*!-@%<(\xef\xbb\xbf".contains(byte))?;
    let length = line[start..]
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte))
        .count();
    let (word, rest) = line[start..].split_at(length);
    Some((word.to_str().ok()?, rest))
}

fn mistyped(line: &[u8]) -> Option<String> {
    let (word, rest) = first_word(line)?;
    let has_colon = rest.trim_ascii_start().starts_with(b":");
    if word.len() < 3 || INNOCENT.contains(&word) || !has_colon && !word.starts_with('R') {
        return None;
    }
    let looks_like_command = || {
        ["%s", "%t", "FileCheck"]
            .iter()
            .any(|sign| rest.contains_str(sign))
    };
    let is_upper = !word.contains(|c: char| c.is_ascii_lowercase());
    let keyword = Keyword::ALL.into_iter().find(|keyword| {
        let name = keyword.name();
        let is_near =
            || word.len().abs_diff(name.len()) <= 1 && strsim::osa_distance(word, name) <= 1;
        match keyword {
            _ if word == name && has_colon => true,
            // Many words are close to so short a keyword, so the rest of the line decides. A
            // letter after it, as in `RUNx:`, is the customary way to switch a line off.
            Keyword::Run => {
                let is_switched_off = word.len() > name.len() && word != "RUNS" && word != "RUNN";
                (word == name
                    || has_colon
                        && !is_switched_off
                        && (word.eq_ignore_ascii_case(name) || is_upper && is_near()))
                    && looks_like_command()
            }
            _ => has_colon && is_upper && is_near(),
        }
    })?;
    Some(format!(
        "`{word}{}` is not a directive, so this line does nothing; did you mean `{keyword}:`?",
        &rest.to_str_lossy()[..if has_colon {
            rest.find_byte(b':')? + 1
        } else {
            0
        }]
    ))
}
