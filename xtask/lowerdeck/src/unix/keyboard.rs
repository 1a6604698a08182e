//! Single keys from the terminal.

use std::io::{self, stdin};
use std::time::Duration;

use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex, Termios};

use super::poll;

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
    /// gone, read as `q`.
    ///
    /// # Errors
    ///
    /// The system refuses to wait.
    pub fn key(&self, timeout: Duration) -> io::Result<Option<char>> {
        if poll::ready(&[((), &stdin())], timeout)?.is_empty() {
            return Ok(None);
        }
        let mut byte = [0];
        // A Ctrl-D that was typed ahead, while the terminal still read lines, arrives as NUL.
        let is_end = rustix::io::read(stdin(), &mut byte) != Ok(1) || matches!(byte, [0 | 4]);
        Ok(Some(if is_end {
            'q'
        } else {
            byte[0].to_ascii_lowercase().into()
        }))
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        _ = termios::tcsetattr(stdin(), OptionalActions::Now, &self.saved);
    }
}
