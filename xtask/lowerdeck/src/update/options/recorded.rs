//! Flags as they stand after `UTC_ARGS:`, in a file's first line or further down.

use clap::{Args, Command, FromArgMatches, ValueEnum};
use itertools::{Itertools, chain};

use super::{CheckGlobals, Flags, FormatName, Pattern};
use crate::update::error::{Cause, Result};

pub(crate) const ARGS_KEY: &str = "UTC_ARGS:";

/// The flags that `line` records, if it records any.
pub(crate) fn flags_in(line: &str) -> Option<&str> {
    // `contains` is the quicker search, and nearly every line ends here.
    let (_, written) = line
        .contains(ARGS_KEY)
        .then(|| line.rsplit_once(ARGS_KEY))??;
    Some(written.trim()).filter(|written| written.starts_with('-'))
}

impl Flags {
    /// These flags followed by `later` on one command line: values are replaced, filters add up.
    pub(crate) fn then(&self, later: &str) -> Result<Self, Cause> {
        self.with_recorded(&format!("{} {later}", self.recorded().join(" ")))
    }

    /// The flags in `text`, and those of `self` that hold for one run only, which no file can set.
    fn with_recorded(&self, text: &str) -> Result<Self, Cause> {
        let words = split_words(text);
        let words = words.ok_or_else(|| Cause::RecordedFlags("a quote is not closed".into()))?;
        let flags = Self::augment_args(Command::new(ARGS_KEY))
            .no_binary_name(true)
            .disable_help_flag(true)
            .args_override_self(true)
            .infer_long_args(true)
            .try_get_matches_from(words)
            .and_then(|matches| Self::from_arg_matches(&matches))
            .map_err(|error| {
                let message = error.to_string().replacen("error: ", "", 1);
                Cause::RecordedFlags(message.lines().take(1).collect())
            })?;
        Ok(Self {
            tool_binary: self.tool_binary.clone(),
            reset_variable_names: self.reset_variable_names,
            force_update: self.force_update,
            ..flags
        })
    }

    /// The same flags, less those that say what holds anyway.
    pub(crate) fn without_defaults(&self) -> Self {
        Self {
            tool: self.tool.clone().filter(|tool| tool != "opt"),
            function_signature: self.function_signature && self.version() == 1,
            check_globals: self
                .check_globals
                .filter(|it| *it != self.default_globals()),
            version: self.version.filter(|&version| version != 1),
            ..self.clone()
        }
    }

    /// These flags, less those of other formats. `--function` works for all.
    pub(crate) fn restricted_to(&self, format: FormatName) -> Result<Self, Cause> {
        let function = value("--function", &self.function);
        self.with_recorded(&chain(function, self.recorded_for(format)).join(" "))
    }

    /// Those of [`recorded`](Self::recorded) that `format` has, in the order of its script.
    pub(super) fn recorded_for(&self, format: FormatName) -> Vec<String> {
        let place = |format: FormatName, flag: &str| {
            let name = flag.split([' ', '=']).next();
            format.own_flags().position(|own| Some(own) == name)
        };
        let formats = FormatName::value_variants();
        let is_common = |flag: &str| formats.iter().all(|&it| place(it, flag).is_none());
        let mut flags = self.recorded();
        flags.retain(|flag| place(format, flag).is_some() || is_common(flag));
        flags.sort_by_key(|flag| place(format, flag).unwrap_or(usize::MAX));
        flags
    }

    /// Each flag that is set, with its values, in the spelling of LLVM's scripts.
    pub(crate) fn recorded(&self) -> Vec<String> {
        let globals = self.check_globals.map(|globals| match globals {
            CheckGlobals::All if self.version() < 4 => "--check-globals",
            CheckGlobals::All => "--check-globals all",
            CheckGlobals::Smart => "--check-globals smart",
            CheckGlobals::None => "--check-globals none",
        });
        let format = self.format.and_then(|format| format.to_possible_value());
        let mut flags = vec![
            format.map(|format| format!("--format {}", format.get_name())),
            list("--functions", &self.functions),
            switch("--extra_scrub", self.extra_scrub),
            switch("--no_x86_scrub_sp", self.no_x86_scrub_sp),
            switch("--x86_scrub_rip", self.x86_scrub_rip),
            switch("--no_x86_scrub_mem_shuffle", self.no_x86_scrub_mem_shuffle),
            value("--default-march", &self.default_march),
            switch("--print-fixed-stack", self.print_fixed_stack),
            value("--tool", &self.tool),
            value("--function", &self.function),
            switch("-p", self.preserve_names),
            switch("--function-signature", self.function_signature),
            switch("--scrub-attributes", self.scrub_attributes),
            switch("--check-attributes", self.check_attributes),
            globals.map(str::to_owned),
            switch("--check-inst-comments", self.check_inst_comments),
        ];
        let filters = self.filters.0.iter();
        flags.extend(filters.map(|it| Some(format!("--{} {}", it.flag(), quoted(it.1.as_str())))));
        let no_unused = self.no_generate_body_for_unused_prefixes;
        flags.extend([
            switch("--include-generated-funcs", self.include_generated_funcs),
            switch("--disable", self.disable),
            list("--replace-value-regex", &self.replace_value_regex),
            value("--prefix-filecheck-ir-name", &self.prefix_filecheck_ir_name),
            list("--global-value-regex", &self.global_value_regex),
            list("--global-hex-value-regex", &self.global_hex_value_regex),
            switch("--no-generate-body-for-unused-prefixes", no_unused),
            self.version.map(|version| format!("--version {version}")),
        ]);
        flags.into_iter().flatten().collect()
    }
}

fn switch(flag: &str, is_on: bool) -> Option<String> {
    is_on.then(|| flag.to_owned())
}

fn value(flag: &str, value: &Option<String>) -> Option<String> {
    let value = value.as_ref().filter(|value| !value.is_empty())?;
    let joint = if value.starts_with('-') { '=' } else { ' ' };
    let is_plain = !value.contains(|c: char| c.is_whitespace() || "\"'\\".contains(c));
    let value = if is_plain { value } else { &quoted(value) };
    Some(format!("{flag}{joint}{value}"))
}

fn list(flag: &str, patterns: &[Pattern]) -> Option<String> {
    let values = patterns.iter().map(|it| quoted(it.as_str())).join(" ");
    (!values.is_empty()).then(|| format!("{flag} {values}"))
}

/// Splits as Python's `shlex` does. Unlike a shell, it keeps the backslash of `"\$"`.
fn split_words(text: &str) -> Option<Vec<String>> {
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let mut quote = None;
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        if quote.is_none() && c.is_whitespace() {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match (quote, c) {
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if c == open => quote = None,
            (None, '\\') => word.push(chars.next()?),
            (Some('"'), '\\') => word.push(chars.next_if(|c| matches!(c, '"' | '\\')).unwrap_or(c)),
            _ => word.push(c),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

/// `value` in double quotes, with only the escapes that `split_words` needs to give it back.
fn quoted(value: &str) -> String {
    let mut text = String::from('"');
    let mut chars = value.chars().peekable();
    while let Some(c) = chars.next() {
        if c == '"' || (c == '\\' && matches!(chars.peek(), None | Some('"' | '\\'))) {
            text.push('\\');
        }
        text.push(c);
    }
    text + "\""
}
