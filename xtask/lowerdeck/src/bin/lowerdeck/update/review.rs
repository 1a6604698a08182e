//! The question that `--review` asks about each change.

use std::io::{self, Write};
use std::time::Duration;

use lowerdeck::{Keyboard, is_interrupted};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Answer {
    Yes,
    No,
    /// Yes, and to every later change that checks no less than before.
    All,
    Quit,
}

/// Asks about change `number` of `total`, and takes one key for the answer.
pub(super) fn ask(keyboard: &Keyboard, number: usize, total: usize) -> io::Result<Answer> {
    let choices = "[y]es, [n]o, [a]ll the rest too, [q]uit";
    write!(
        io::stderr(),
        "({number} of {total}) Write this? {choices}: "
    )?;
    let (key, answer) = loop {
        // Ctrl-C only sets a flag, which a blocking read would never look at.
        match keyboard.key(Duration::from_millis(100))? {
            Some('y') => break ('y', Answer::Yes),
            Some('n') => break ('n', Answer::No),
            Some('a') => break ('a', Answer::All),
            key if key == Some('q') || is_interrupted() => break ('q', Answer::Quit),
            _ => {}
        }
    };
    writeln!(io::stderr(), "{key}")?;
    Ok(answer)
}
