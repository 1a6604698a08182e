//! Single keys from the terminal.

use std::io::{self, stdin};
use std::time::Duration;

use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex, Termios};

use super::poll;

const CTRL_D: u8 = 4;
const ESCAPE: u8 = 27;
/// The bytes of one key follow each other within this time.
const SEQUENCE_DELAY: Duration = Duration::from_millis(50);

/// While it exists, the terminal on stdin passes each key on at once, and does not echo it.
/// Ctrl-C still sends its signal, so [catch that](crate::catch_interrupts) first.
#[derive(Debug)]
pub struct Keyboard {
    saved: Termios,
}

impl Keyboard {
    /// `None` unless stdin is a terminal, and this process is not in its background.
    pub fn new() -> Option<Self> {
        if termios::tcgetpgrp(stdin()).is_ok_and(|group| group != rustix::process::getpgrp()) {
            return None;
        }
        let saved = termios::tcgetattr(stdin()).ok()?;
        let mut keys = saved.clone();
        keys.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
        keys.special_codes[SpecialCodeIndex::VMIN] = 1;
        termios::tcsetattr(stdin(), OptionalActions::Now, &keys).ok()?;
        Some(Self { saved })
    }

    /// The next key in lower case, if one comes within `timeout`. Ctrl-D, and a terminal that has
    /// gone, read as `q`. An arrow or a function key is no key here.
    ///
    /// # Errors
    ///
    /// The system refuses to wait.
    pub fn key(&self, timeout: Duration) -> io::Result<Option<char>> {
        let key = match next_byte(timeout)? {
            Some(ESCAPE) => return skip_escape_sequence().map(|()| None),
            // A Ctrl-D that was typed ahead, while the terminal still read lines, arrives as NUL.
            Some(0 | CTRL_D) => Some(b'q'),
            byte => byte,
        };
        Ok(key.map(|byte| byte.to_ascii_lowercase().into()))
    }
}

fn next_byte(timeout: Duration) -> io::Result<Option<u8>> {
    if poll::ready(&[((), &stdin())], timeout)?.is_empty() {
        return Ok(None);
    }
    let mut byte = [0];
    let is_end = rustix::io::read(stdin(), &mut byte) != Ok(1);
    Ok(Some(if is_end { CTRL_D } else { byte[0] }))
}

/// The Up arrow sends `ESC [ A`, whose last byte must not be taken for the key `a`.
fn skip_escape_sequence() -> io::Result<()> {
    let next = || next_byte(SEQUENCE_DELAY);
    if let Some(b'[' | b'O') = next()? {
        while let Some(b'0'..=b'?' | b'[') = next()? {}
    }
    Ok(())
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        _ = termios::tcsetattr(stdin(), OptionalActions::Now, &self.saved);
    }
}
