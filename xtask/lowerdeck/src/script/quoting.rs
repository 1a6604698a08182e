//! Keeps a substituted path one word, whatever it holds and wherever it lands.
//!
//! While a line is expanded, a path's special characters are moved to a private-use plane, where
//! no substitution sees them. [`release`] then escapes each to suit the quotes around it: for the
//! path `a b`, `cat %s` becomes `cat a\ b`, and `cat '%s'` becomes `cat 'a b'`.

const PRIVATE_USE_START: u32 = 0x10_0000;

/// What `%%` becomes until the line is released.
pub(crate) const PERCENT: &str = "\u{100025}";

fn is_special(c: char) -> bool {
    c.is_ascii() && !c.is_ascii_alphanumeric() && !"/._-+=:,@".contains(c) || c.is_whitespace()
}

/// Hides the characters of `path` that a substitution or a shell would act on.
pub(crate) fn protect(path: &str) -> String {
    let hide = |c| {
        char::from_u32(PRIVATE_USE_START + u32::from(c))
            .filter(|_| is_special(c))
            .unwrap_or(c)
    };
    path.chars().map(hide).collect()
}

fn reveal(c: char) -> Option<char> {
    u32::from(c)
        .checked_sub(PRIVATE_USE_START)
        .and_then(char::from_u32)
        .filter(|&c| is_special(c))
}

/// Turns protected characters into shell text that means just those characters.
pub(crate) fn release(line: &str) -> String {
    let mut text = String::with_capacity(line.len());
    let mut quote = None;
    let mut escaped = false;
    for c in line.chars() {
        match (reveal(c), quote) {
            (Some(c), _) if c == '%' || escaped => text.push(c),
            (Some('\n'), None) => text += "'\n'",
            (Some(c), None) => text.extend(['\\', c]),
            (Some(c), Some(quote)) if c == quote || quote == '"' && "$`\\".contains(c) => {
                text.extend([quote, '\\', c, quote]);
            }
            (Some(c), Some(_)) => text.push(c),
            (None, _) => {
                match quote {
                    _ if escaped => {}
                    None if c == '\'' || c == '"' => quote = Some(c),
                    Some(open) if c == open => quote = None,
                    _ => {}
                }
                text.push(c);
            }
        }
        escaped = c == '\\' && !escaped && quote != Some('\'');
    }
    text
}

/// `word` as one word of a shell command.
pub(crate) fn quote(word: &str) -> String {
    if word.is_empty() || word.contains(is_special) {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        word.to_owned()
    }
}
