//! Prints outcomes as they arrive, above a progress bar if stdout is a terminal.

use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use lowerdeck::Verdict;

pub(super) fn style(verdict: Verdict) -> Style {
    match verdict {
        _ if verdict.is_failure() => AnsiColor::Red.on_default().bold(),
        _ if verdict.is_skip() => AnsiColor::Yellow.on_default(),
        _ => AnsiColor::Green.on_default(),
    }
}

pub(super) struct Console {
    bar: Option<ProgressBar>,
    pub(super) has_colour: bool,
    done: usize,
    failed: usize,
    total: usize,
}

impl Console {
    pub(super) fn new(total: usize, wants_bar: bool) -> Self {
        let target = (wants_bar && io::stdout().is_terminal()).then(ProgressDrawTarget::stdout);
        let bar = target.filter(|target| !target.is_hidden()).map(|target| {
            let style = ProgressStyle::with_template("[{bar:30}] {pos}/{len} {elapsed} {wide_msg}")
                .expect("the template is valid");
            let bar = ProgressBar::with_draw_target(Some(total as u64), target)
                .with_style(style.progress_chars("=> "));
            bar.enable_steady_tick(std::time::Duration::from_millis(100));
            bar
        });
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Self {
            bar,
            has_colour,
            done: 0,
            failed: 0,
            total,
        }
    }

    pub(super) fn has_bar(&self) -> bool {
        self.bar.is_some()
    }

    /// Counts a test. It gets a line if it has `details`, or if it `is_wanted`.
    pub(super) fn show(
        &mut self,
        test: &str,
        verdict: Verdict,
        details: &str,
        is_wanted: bool,
    ) -> io::Result<()> {
        self.done += 1;
        if let Some(bar) = &self.bar {
            bar.inc(1);
            if verdict.is_failure() {
                self.failed += 1;
                bar.set_message(format!("{} failed", self.failed));
            }
        }
        if details.is_empty() && !is_wanted {
            return Ok(());
        }
        let (style, code) = (style(verdict), verdict.code());
        let (done, total) = (self.done, self.total);
        let mut text = format!("{style}{code}{style:#}: {test} ({done} of {total})\n");
        if !details.is_empty() {
            text.extend([details, "\n"]);
        }
        match &self.bar {
            Some(bar) => bar.suspend(|| self.print(&text)),
            None => self.print(&text),
        }
    }

    pub(super) fn close(self, text: &str) -> io::Result<()> {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
        self.print(text)
    }

    /// One write, so that nothing lands in the middle of a failure.
    fn print(&self, text: &str) -> io::Result<()> {
        if self.has_colour {
            io::stdout().write_all(text.as_bytes())
        } else {
            io::stdout().write_all(anstream::adapter::strip_str(text).to_string().as_bytes())
        }
    }
}
