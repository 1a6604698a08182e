//! The flags of built-in commands.

use super::call::{Failure, Outcome};

/// A command line in the manner of `getopt`.
#[derive(Debug, Default)]
pub(super) struct Flags<'a> {
    /// Each flag without its dashes, and its value if it takes one.
    found: Vec<(&'a str, &'a str)>,
    pub(super) operands: Vec<&'a str>,
}

impl<'a> Flags<'a> {
    /// `known` lists the flags without dashes. A `=` follows each that takes a value.
    pub(super) fn parse(args: &'a [String], known: &[&str]) -> Outcome<Self> {
        let mut flags = Self::default();
        let mut args = args.iter().map(String::as_str);
        while let Some(arg) = args.next() {
            let mut rest = arg.trim_start_matches('-');
            if arg == "--" {
                flags.operands.extend(&mut args);
            } else if arg == "-" || rest == arg {
                flags.operands.push(arg);
                continue;
            }
            while let Some(first) = rest.chars().next() {
                let is_long = arg.starts_with("--") || known.contains(&rest);
                let length = if is_long {
                    rest.len()
                } else {
                    first.len_utf8()
                };
                let name;
                (name, rest) = rest.split_at(length);
                if known.contains(&name) {
                    flags.found.push((name, ""));
                } else if known.contains(&&*format!("{name}=")) {
                    let joined = Some(std::mem::take(&mut rest)).filter(|it| !it.is_empty());
                    let Some(value) = joined.or_else(|| args.next()) else {
                        return Failure::usage(format!("{arg} needs a value"));
                    };
                    flags.found.push((name, value));
                } else {
                    return Failure::usage(format!("unsupported option {arg}"));
                }
            }
        }
        Ok(flags)
    }

    pub(super) fn value(&self, name: &str) -> Option<&'a str> {
        let last = self.found.iter().rfind(|(found, _)| *found == name);
        last.map(|&(_, value)| value)
    }

    pub(super) fn has(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.value(name).is_some())
    }
}
