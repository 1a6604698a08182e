//! `echo`, `cat` and `count`.

use super::call::{Call, Failure, Outcome};
use super::flags::Flags;
use crate::shell::stage::{Action, Stage};
use crate::shell::state::{State, find_program};

pub(super) fn echo(call: &mut Call<'_>) -> Outcome {
    if call.is_alone && call.redirects_stdin_or_stderr {
        return Failure::usage("stdin and stderr redirects are not supported");
    }
    let is_flag = |arg: &&String| {
        arg.strip_prefix('-')
            .is_some_and(|flags| !flags.is_empty() && flags.chars().all(|c| "neE".contains(c)))
    };
    let flag_count = call.args.iter().take_while(is_flag).count();
    let (flags, words) = call.args.split_at(flag_count);
    let (flags, text) = (flags.concat(), words.join(" "));
    let mut bytes = if flags.rfind('e') > flags.rfind('E') {
        unescape(&text)
    } else {
        text.into_bytes()
    };
    if !flags.contains('n') {
        bytes.push(b'\n');
    }
    call.print(&bytes)
}

fn unescape(mut text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    while let Some((before, after)) = text.split_once('\\') {
        bytes.extend(before.bytes());
        let number = |skip: usize, most: usize, radix: u32| {
            let candidates = after[skip..].chars().take(most);
            let digits = candidates.take_while(|c| c.is_digit(radix)).count();
            let value = u32::from_str_radix(&after[skip..skip + digits], radix).ok()?;
            Some((value as u8, skip + digits))
        };
        let escape = match after.chars().next() {
            Some('x') => number(1, 2, 16),
            Some('0') => number(0, 4, 8),
            Some('1'..='7') => number(0, 3, 8),
            Some(letter) => r"abefnrtv\"
                .find(letter)
                .map(|index| (b"\x07\x08\x1b\x0c\n\r\t\x0b\\"[index], 1)),
            None => None,
        };
        let (byte, length) = escape.unwrap_or((b'\\', 0));
        bytes.push(byte);
        text = &after[length..];
    }
    bytes.extend(text.bytes());
    bytes
}

pub(super) fn cat(call: &mut Call<'_>) -> Outcome {
    let mut flags = Flags::parse(call.args, &["v", "show-nonprinting"])?;
    let show = flags.has(&["v", "show-nonprinting"]);
    if flags.operands.is_empty() {
        flags.operands.push("-");
    }
    flags.operands.iter().try_for_each(|name| {
        call.stream(name, |call, bytes| {
            if show {
                call.print(&caret_notation(bytes))
            } else {
                call.print(bytes)
            }
        })
    })
}

/// Replaces the built-in `cat` by the system's where its input may never end and a program reads
/// its output, as in `cat /dev/zero | head -c 8`. The built-in one must end before its reader starts.
pub(in crate::shell) fn stream_endless_cats(stages: &mut [Stage<'_>], state: &State) {
    for index in (1..stages.len()).rev() {
        let (earlier, [stage, reader, ..]) = stages.split_at_mut(index - 1) else {
            continue;
        };
        let metadata = |name: &String| state.folder.join(name).metadata();
        let is_device = |name| metadata(name).is_ok_and(|file| !file.is_file());
        if stage.args[0] == "cat"
            && reader.is_program()
            && !stage.args[1..].iter().any(|arg| arg.starts_with('-'))
            && (earlier.last().is_some_and(Stage::is_program)
                || stage.args[1..].iter().any(is_device))
            && let Some(program) = find_program("cat", &state.environment, &state.folder)
        {
            stage.action = Action::Program(program);
        }
    }
}

fn caret_notation(bytes: &[u8]) -> Vec<u8> {
    let mut shown = Vec::new();
    for &byte in bytes {
        if !byte.is_ascii() {
            shown.extend(b"M-");
        }
        match byte & 0x7f {
            low if low.is_ascii_control() && !b"\t\n".contains(&byte) => {
                shown.extend([b'^', low ^ 0x40])
            }
            low => shown.push(low),
        }
    }
    shown
}

pub(super) fn count(call: &mut Call<'_>) -> Outcome {
    let (1, Ok(expected)) = (call.args.len(), call.args.concat().parse::<usize>()) else {
        return Failure::usage("takes the expected number of lines");
    };
    let mut lines = 0;
    call.stream("-", |_, bytes| {
        lines += memchr::memchr_iter(b'\n', bytes).count();
        Ok(())
    })?;
    if lines == expected {
        return Ok(());
    }
    call.eprint(format!("Expected {expected} lines, got {lines}.\n").as_bytes())?;
    Err(Failure::Exit(1))
}
