//! The question that `--review` asks about each change.

use std::io::{self, Write};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Answer {
    Yes,
    No,
    /// Yes, and to every later change that checks no less than before.
    All,
    Quit,
}

pub(super) fn ask() -> io::Result<Answer> {
    loop {
        io::stderr().write_all(b"Write this? [y]es, [n]o, [a]ll the rest too, [q]uit: ")?;
        let answer = read_answer()?.map(|answer| answer.trim().to_lowercase());
        return Ok(match answer.as_deref() {
            Some("y" | "yes") => Answer::Yes,
            Some("n" | "no") => Answer::No,
            Some("a" | "all") => Answer::All,
            Some("q" | "quit") | None => Answer::Quit,
            Some(_) => continue,
        });
    }
}

/// A line from the terminal, or `None` after Ctrl-D or Ctrl-C.
fn read_answer() -> io::Result<Option<String>> {
    let stdin = io::stdin();
    // Ctrl-C only sets a flag, which a blocking read would never look at.
    let tick = Timespec {
        tv_sec: 0,
        tv_nsec: 100_000_000,
    };
    while matches!(
        poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&tick)),
        Ok(0) | Err(rustix::io::Errno::INTR)
    ) {
        if lowerdeck::is_interrupted() {
            return Ok(None);
        }
    }
    let mut answer = String::new();
    Ok((stdin.read_line(&mut answer)? > 0).then_some(answer))
}
