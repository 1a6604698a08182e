//! The debugging flags: what is printed while a pipeline runs.

use std::fmt::Write;
use std::time::Duration;

use anyhow::Context;
use inkwell::module::Module;
use similar::TextDiff;

use super::flags::{ChangeFormat, TraceFlags};
use crate::ir::Session;
use crate::pipeline::pass::is_named;
use crate::{Error, Observer, Pipeline, verify_after};

/// Past this, a diff is coarser but still right.
const DIFF_DEADLINE: Duration = Duration::from_secs(2);

/// Follows the passes on one module, and hands `emit` the text for standard error.
pub(super) struct Trace<'a> {
    flags: &'a TraceFlags,
    emit: &'a mut dyn FnMut(&str),
    /// The module before the pass, when changes are printed.
    previous: String,
    times: Vec<(String, Duration)>,
}

/// Refuses a `-print-before` or `-print-after` that would print nothing.
pub(super) fn check_names(flags: &TraceFlags, pipeline: &Pipeline) -> anyhow::Result<()> {
    for (flag, names) in [
        ("-print-before", &flags.print_before),
        ("-print-after", &flags.print_after),
    ] {
        for name in names {
            pipeline.position(name).context(flag)?;
        }
    }
    Ok(())
}

impl<'a> Trace<'a> {
    pub(super) fn new(
        flags: &'a TraceFlags,
        module: &Module<'_>,
        emit: &'a mut dyn FnMut(&str),
    ) -> Self {
        let previous = flags
            .print_changed
            .map(|_| text_of(module, flags))
            .unwrap_or_default();
        Self {
            flags,
            emit,
            previous,
            times: Vec::new(),
        }
    }

    pub(super) fn prints_modules(&self) -> bool {
        let flags = self.flags;
        flags.print_before_all
            || flags.print_after_all
            || flags.print_changed.is_some()
            || !(flags.print_before.is_empty() && flags.print_after.is_empty())
    }

    pub(super) fn finish(self) {
        if !self.flags.time_passes {
            return;
        }
        let total: Duration = self.times.iter().map(|(_, took)| took).sum();
        let mut table = String::from("Pass execution timing report\n");
        for (name, took) in self.times.iter().chain([&("Total".to_owned(), total)]) {
            let share = 100.0 * took.div_duration_f64(total.max(Duration::from_nanos(1)));
            let _ = writeln!(
                table,
                "{:10.3} ms {share:5.1}%  {name}",
                took.as_secs_f64() * 1e3
            );
        }
        (self.emit)(&table);
    }

    fn dump(&mut self, name: &str, body: &str) {
        (self.emit)(&format!("; *** IR Dump After {name} ***\n{body}"));
    }

    fn print_change(&mut self, name: &str, format: ChangeFormat, now: String) {
        let before = std::mem::take(&mut self.previous);
        match format {
            _ if before == now => {}
            ChangeFormat::Quiet => self.dump(name, &now),
            ChangeFormat::Diff => {
                let diff = TextDiff::configure()
                    .timeout(DIFF_DEADLINE)
                    .diff_lines(&before, &now);
                self.dump(name, &diff.unified_diff().to_string());
            }
        }
        self.previous = now;
    }
}

impl Observer for Trace<'_> {
    fn printed(&mut self, text: &str) {
        (self.emit)(text);
    }

    fn follows_each_pass(&self) -> bool {
        self.prints_modules() || self.flags.time_passes || self.flags.verify_each
    }

    fn before(&mut self, name: &str, module: &Module<'_>) {
        if self.flags.print_before_all
            || self
                .flags
                .print_before
                .iter()
                .any(|wanted| is_named(name, wanted))
        {
            (self.emit)(&format!(
                "; *** IR Dump Before {name} ***\n{}",
                text_of(module, self.flags)
            ));
        }
    }

    fn after(&mut self, name: &str, took: Duration, module: &Module<'_>) -> Result<(), Error> {
        self.times.push((name.to_owned(), took));
        if self.flags.print_after_all
            || self
                .flags
                .print_after
                .iter()
                .any(|wanted| is_named(name, wanted))
        {
            self.dump(name, &text_of(module, self.flags));
        }
        if let Some(format) = self.flags.print_changed {
            self.print_change(name, format, text_of(module, self.flags));
        }
        if self.flags.verify_each {
            verify_after(name, module)
        } else {
            Ok(())
        }
    }
}

fn text_of(module: &Module<'_>, flags: &TraceFlags) -> String {
    if flags.filter_print_funcs.is_empty() {
        return module.print_to_string().to_string_lossy().into_owned();
    }
    Session::new(module).edit(|module| {
        let functions = module
            .definitions()
            .filter(|it| flags.filter_print_funcs.contains(&it.name()));
        functions.map(|it| format!("{}\n", it.value())).collect()
    })
}
