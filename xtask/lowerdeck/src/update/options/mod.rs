//! The flags of LLVM's update scripts, which come from the command line and from the file.

mod filter;
mod format_name;
pub(crate) mod note;
mod pattern;
pub(crate) mod recorded;

use std::borrow::Cow;
use std::path::PathBuf;

use clap::{ArgAction, Args, ValueEnum};

pub use self::filter::{Filter, FilterKind, Filters};
pub use self::format_name::FormatName;
use self::note::Origin;
pub use self::pattern::{Pattern, PatternError};
use super::error::Result;

/// The version of a file that has no note yet.
const NEW_FILE_VERSION: u8 = 6;

/// Which variables, attribute groups and metadata get checks.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum CheckGlobals {
    /// None of them
    None,
    /// The metadata that other checks refer to
    Smart,
    /// All of them
    All,
}

/// What to generate. Each field is the flag of the same name, and the whole can be flattened into
/// a clap command. With the default value, each file goes by the flags in its first line.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(about = None, long_about = None)]
#[command(next_help_heading = "What to check (recorded in the file's first line)")]
pub struct Flags {
    /// The format of a new file [default: the one that its RUN lines call for]
    #[arg(long, value_name = "NAME")]
    pub format: Option<FormatName>,
    /// The word that RUN lines use for the tool under test [default: opt]
    #[arg(long, value_name = "NAME")]
    pub tool: Option<String>,
    /// Rewrite the checks of this function only
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// Clang: rewrite the checks of the functions whose names match one of these only
    #[arg(long, value_name = "REGEX", num_args = 1.., action = ArgAction::Set)]
    pub functions: Vec<Pattern>,
    /// Match names as they are, with no captures
    #[arg(short, long)]
    pub preserve_names: bool,
    /// Check each function's signature (always so from version 2)
    #[arg(long)]
    pub function_signature: bool,
    /// Drop `#N` from the ends of instructions
    #[arg(long)]
    pub scrub_attributes: bool,
    /// Check each function's `Function Attrs:` comment
    #[arg(long)]
    pub check_attributes: bool,
    /// Check variables, attributes and metadata [default: smart from version 4, else none]
    #[arg(long, value_name = "WHICH", num_args = 0..=1, default_missing_value = "all")]
    pub check_globals: Option<CheckGlobals>,
    /// Check the tool's comments inside functions
    #[arg(long)]
    pub check_inst_comments: bool,
    /// Assembly: has no effect, but is kept for LLVM's script
    #[arg(long = "extra_scrub", hide = true)]
    pub extra_scrub: bool,
    /// Assembly: undoes `--no_x86_scrub_sp`
    #[arg(long = "x86_scrub_sp", overrides_with = "no_x86_scrub_sp", hide = true)]
    pub x86_scrub_sp: bool,
    /// Assembly: check x86's offsets from the stack pointer exactly
    #[arg(long = "no_x86_scrub_sp")]
    pub no_x86_scrub_sp: bool,
    /// Assembly: let any symbol stand before `(%rip)`
    #[arg(long = "x86_scrub_rip")]
    pub x86_scrub_rip: bool,
    /// Assembly: undoes `--x86_scrub_rip`
    #[arg(
        long = "no_x86_scrub_rip",
        overrides_with = "x86_scrub_rip",
        hide = true
    )]
    pub no_x86_scrub_rip: bool,
    /// Assembly: check the operands of x86's shuffles that read memory
    #[arg(long = "no_x86_scrub_mem_shuffle")]
    pub no_x86_scrub_mem_shuffle: bool,
    /// Assembly: the target of RUN lines that name none
    #[arg(long, value_name = "ARCH")]
    pub default_march: Option<String>,
    /// MIR: check each function's `fixedStack` too
    #[arg(long)]
    pub print_fixed_stack: bool,
    #[command(flatten)]
    #[allow(missing_docs, reason = "clap would show the comment")]
    pub filters: Filters,
    /// Check every function of the output, at the end of the file
    #[arg(long)]
    pub include_generated_funcs: bool,
    /// Generate checks again after `--disable`
    #[arg(long, overrides_with = "disable")]
    pub enable: bool,
    /// Copy lines unchanged until a line says `UTC_ARGS: --enable`
    #[arg(long)]
    pub disable: bool,
    /// Check text that matches one of these with the regex itself
    #[arg(long, value_name = "REGEX", num_args = 1.., action = ArgAction::Set)]
    pub replace_value_regex: Vec<Pattern>,
    /// Put this before a name such as `%tmp1`, which reads like the capture of `%1`
    #[arg(long, value_name = "TEXT")]
    pub prefix_filecheck_ir_name: Option<String>,
    /// Check only the globals whose names match one of these
    #[arg(long, value_name = "REGEX", num_args = 1.., action = ArgAction::Set)]
    pub global_value_regex: Vec<Pattern>,
    /// Write integers in hexadecimal for variables whose names match one of these
    #[arg(long, value_name = "REGEX", num_args = 1.., action = ArgAction::Set)]
    pub global_hex_value_regex: Vec<Pattern>,
    /// Do not list the prefixes that got no check
    #[arg(long)]
    pub no_generate_body_for_unused_prefixes: bool,
    /// The version of the format, from 1 to 7 [default: 6 for a new file]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=7))]
    pub version: Option<u8>,

    /// Run this program where RUN lines name the tool
    #[arg(long, visible_aliases = ["opt-binary", "llc-binary", "clang"], value_name = "PATH")]
    #[arg(help_heading = "Options")]
    pub tool_binary: Option<PathBuf>,
    /// Name captures afresh, without regard to the old checks
    #[arg(long, help_heading = "Options")]
    pub reset_variable_names: bool,
    /// Skip files that have no generated checks yet
    #[arg(short, long, help_heading = "Options")]
    pub update_only: bool,
    /// Take over files that another script generated
    #[arg(long, help_heading = "Options")]
    pub force_update: bool,
}

impl Flags {
    /// The flags at the top of a file: these, then those of its note.
    pub(crate) fn for_file(&self, text: &str) -> Result<Self> {
        let first_line = text.lines().next().unwrap_or_default();
        let origin = Origin::of(first_line);
        let new_version = format!("--version {}", self.version.unwrap_or(NEW_FILE_VERSION));
        let noted = match origin {
            Origin::Unstated => &new_version,
            _ => recorded::flags_in(first_line).unwrap_or_default(),
        };
        let format = origin.format().or(self.format);
        Self {
            format,
            ..self.clone()
        }
        .then(noted)
        .map_err(|cause| cause.at(1))
    }

    pub(crate) fn tool(&self) -> &str {
        self.tool.as_deref().unwrap_or("opt")
    }

    pub(crate) fn version(&self) -> u8 {
        self.version.unwrap_or(1)
    }

    pub(crate) fn checks_signature(&self) -> bool {
        self.function_signature || self.version() >= 2
    }

    fn default_globals(&self) -> CheckGlobals {
        if self.version() >= 4 {
            CheckGlobals::Smart
        } else {
            CheckGlobals::None
        }
    }

    pub(crate) fn globals(&self) -> CheckGlobals {
        self.check_globals.unwrap_or(self.default_globals())
    }

    /// Applies `--replace-value-regex`.
    pub(crate) fn generalize<'t>(&self, line: Cow<'t, str>) -> Cow<'t, str> {
        let patterns = self.replace_value_regex.iter();
        patterns.fold(line, |line, pattern| pattern.generalize(line))
    }

    /// What identifies the function with this name across RUN lines: the name, or the pattern that
    /// `--replace-value-regex` puts in its place.
    pub(crate) fn function_key<'t>(&self, mut name: Cow<'t, str>) -> Cow<'t, str> {
        for pattern in &self.replace_value_regex {
            if pattern.matches_start(&name) {
                name = pattern.generalize(name);
            }
        }
        name
    }

    /// Whether some functions are to keep the checks that they have.
    pub(crate) fn is_selective(&self) -> bool {
        self.function.is_some() || !self.functions.is_empty()
    }

    /// Whether the checks of the function with this name are to be rewritten.
    pub(crate) fn selects(&self, function: &str) -> bool {
        self.function.as_deref().is_none_or(|only| only == function)
    }
}
