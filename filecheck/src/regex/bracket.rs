//! Bracket expressions, such as `[^a-z[:digit:]]`.

use super::byte_set::ByteSet;
use super::error::Error;
use crate::text::cursor::Cursor;

/// POSIX's names for the bytes from NUL on, for `[[.name.]]`. A bar separates synonyms, and a
/// letter has no name but itself.
const BYTE_NAMES: &str = "NUL SOH STX ETX EOT ENQ ACK BEL|alert BS|backspace HT|tab LF|newline \
    VT|vertical-tab FF|form-feed CR|carriage-return SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM \
    SUB ESC IS4|FS IS3|GS IS2|RS IS1|US space exclamation-mark quotation-mark number-sign \
    dollar-sign percent-sign ampersand apostrophe left-parenthesis right-parenthesis asterisk \
    plus-sign comma hyphen|hyphen-minus period|full-stop slash|solidus zero one two three four \
    five six seven eight nine colon semicolon less-than-sign equals-sign greater-than-sign \
    question-mark commercial-at A B C D E F G H I J K L M N O P Q R S T U V W X Y Z \
    left-square-bracket backslash|reverse-solidus right-square-bracket \
    circumflex|circumflex-accent underscore|low-line grave-accent a b c d e f g h i j k l m n o p \
    q r s t u v w x y z left-brace|left-curly-bracket vertical-line \
    right-brace|right-curly-bracket tilde DEL";

/// Reads what follows an opening bracket, up to and including the closing one.
pub(super) fn parse(cursor: &mut Cursor<'_>, ignore_case: bool) -> Result<ByteSet, Error> {
    let negated = cursor.eat("^");
    let mut set = ByteSet::default();
    if matches!(cursor.peek(), Some(b']' | b'-')) {
        set.extend(cursor.bump());
    }
    while !cursor.is_empty() && !cursor.sees("]") && !cursor.sees("-]") {
        term(cursor, &mut set)?;
    }
    if cursor.eat("-") {
        set.insert(b'-');
    }
    if !cursor.eat("]") {
        return Err(Error::Brackets);
    }
    if ignore_case {
        set = set.with_both_cases();
    }
    Ok(if negated { set.negated() } else { set })
}

fn term(cursor: &mut Cursor<'_>, set: &mut ByteSet) -> Result<(), Error> {
    if cursor.eat("[:") {
        let is_member = class(cursor)?;
        set.extend((0..=127).filter(is_member));
    } else if cursor.eat("[=") {
        if matches!(cursor.peek(), Some(b'-' | b']')) {
            return Err(Error::Collation);
        }
        set.insert(named_byte(cursor, "=]")?);
    } else if cursor.sees("-") {
        return Err(Error::Range);
    } else {
        // LLVM orders the ends of a range as signed bytes.
        let first = symbol(cursor)?.cast_signed();
        let is_range = matches!(cursor.rest(), [b'-', next, ..] if *next != b']');
        let last = if is_range && cursor.eat("-") {
            symbol(cursor)?.cast_signed()
        } else {
            first
        };
        if first > last {
            return Err(Error::Range);
        }
        set.extend((first..=last).map(i8::cast_unsigned));
    }
    Ok(())
}

fn class(cursor: &mut Cursor<'_>) -> Result<fn(&u8) -> bool, Error> {
    if cursor.is_empty() {
        return Err(Error::Brackets);
    }
    let is_member: fn(&u8) -> bool = match cursor.take_while(|byte| byte.is_ascii_alphabetic()) {
        b"alnum" => u8::is_ascii_alphanumeric,
        b"alpha" => u8::is_ascii_alphabetic,
        b"blank" => |byte| matches!(byte, b' ' | b'\t'),
        b"cntrl" => |byte| *byte != 0 && byte.is_ascii_control(),
        b"digit" => u8::is_ascii_digit,
        b"graph" => u8::is_ascii_graphic,
        b"lower" => u8::is_ascii_lowercase,
        b"print" => |byte| matches!(byte, b' '..=b'~'),
        b"punct" => u8::is_ascii_punctuation,
        b"space" => |byte| matches!(byte, b' ' | b'\t'..=b'\r'),
        b"upper" => u8::is_ascii_uppercase,
        b"xdigit" => u8::is_ascii_hexdigit,
        _ => return Err(Error::Class),
    };
    if cursor.is_empty() {
        return Err(Error::Brackets);
    }
    if cursor.eat(":]") {
        Ok(is_member)
    } else {
        Err(Error::Class)
    }
}

fn symbol(cursor: &mut Cursor<'_>) -> Result<u8, Error> {
    if cursor.eat("[.") {
        named_byte(cursor, ".]")
    } else {
        cursor.bump().ok_or(Error::Brackets)
    }
}

fn named_byte(cursor: &mut Cursor<'_>, close: &str) -> Result<u8, Error> {
    let len = memchr::memmem::find(cursor.rest(), close.as_bytes()).ok_or(Error::Brackets)?;
    let name = cursor.take(len).rest();
    cursor.eat(close);
    if let [byte] = name {
        return Ok(*byte);
    }
    (0..)
        .zip(BYTE_NAMES.split(' '))
        .find(|(_, names)| names.split('|').any(|known| known.as_bytes() == name))
        .map(|(byte, _)| byte)
        .ok_or(Error::Collation)
}
