//! The flags of `update_test_checks.py`, which come from the command line and from the file.

pub(crate) mod filter;
pub(crate) mod note;
pub(crate) mod pattern;

use std::path::PathBuf;

use clap::{ArgAction, Args, ValueEnum};

use self::filter::Filters;
use self::pattern::Pattern;

/// The format of a file that has no note yet.
pub(crate) const NEW_FILE_VERSION: u8 = 6;

/// Which variables, attribute groups and metadata get checks.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(crate) enum CheckGlobals {
    None,
    Smart,
    All,
}

/// What to generate: the flags of `update_test_checks.py`, to be flattened into a clap command.
/// With the default value, each file goes by the flags in its first line.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(about = None, long_about = None)]
#[command(next_help_heading = "What to check (recorded in the file's first line)")]
pub struct Flags {
    /// The word that RUN lines use for the tool under test [default: opt]
    #[arg(long, value_name = "NAME")]
    pub(crate) tool: Option<String>,
    /// Rewrite the checks of this function only
    #[arg(long, value_name = "NAME")]
    pub(crate) function: Option<String>,
    /// Match names as they are, with no captures
    #[arg(short, long)]
    pub(crate) preserve_names: bool,
    /// Check each function's signature (always so from version 2)
    #[arg(long)]
    pub(crate) function_signature: bool,
    /// Drop `#N` from the ends of instructions
    #[arg(long)]
    pub(crate) scrub_attributes: bool,
    /// Check each function's `Function Attrs:` comment
    #[arg(long)]
    pub(crate) check_attributes: bool,
    /// Check variables, attributes and metadata: `smart` takes the metadata that checks refer to
    /// [default: smart from version 4, else none]
    #[arg(long, value_name = "WHICH", num_args = 0..=1, default_missing_value = "all")]
    pub(crate) check_globals: Option<CheckGlobals>,
    /// Check the tool's comments inside functions
    #[arg(long)]
    pub(crate) check_inst_comments: bool,
    #[command(flatten)]
    pub(crate) filters: Filters,
    /// Check every function of the output, at the end of the file
    #[arg(long)]
    pub(crate) include_generated_funcs: bool,
    /// Generate checks again after `--disable`
    #[arg(long, overrides_with = "disable")]
    pub(crate) enable: bool,
    /// Copy lines unchanged until a line says `UTC_ARGS: --enable`
    #[arg(long)]
    pub(crate) disable: bool,
    /// Check text that matches one of these with the regex itself
    #[arg(long, value_name = "REGEX", num_args = 1.., action = ArgAction::Set)]
    #[arg(value_parser = Pattern::parse)]
    pub(crate) replace_value_regex: Vec<Pattern>,
    /// Put this before a name such as `%tmp1`, which reads like the capture of `%1`
    #[arg(long, value_name = "TEXT")]
    pub(crate) prefix_filecheck_ir_name: Option<String>,
    /// Check only the globals whose names match one of these
    #[arg(long, value_name = "REGEX", num_args = 1.., action = ArgAction::Set)]
    #[arg(value_parser = Pattern::parse_global)]
    pub(crate) global_value_regex: Vec<Pattern>,
    /// Write integers in hexadecimal for variables whose names match one of these
    #[arg(long, value_name = "REGEX", num_args = 1.., action = ArgAction::Set)]
    #[arg(value_parser = Pattern::parse_global)]
    pub(crate) global_hex_value_regex: Vec<Pattern>,
    /// Do not list the prefixes that got no check
    #[arg(long)]
    pub(crate) no_generate_body_for_unused_prefixes: bool,
    /// The format, from 1 to 7 [default: 6 for a new file]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=7))]
    pub(crate) version: Option<u8>,

    /// Run this program where RUN lines name the tool
    #[arg(
        long,
        visible_alias = "opt-binary",
        value_name = "PATH",
        help_heading = "Options"
    )]
    pub(crate) tool_binary: Option<PathBuf>,
    /// Name captures afresh, without regard to the old checks
    #[arg(long, help_heading = "Options")]
    pub(crate) reset_variable_names: bool,
    /// Skip files that have no generated checks yet
    #[arg(short, long, help_heading = "Options")]
    pub(crate) update_only: bool,
    /// Take over files that another script generated
    #[arg(long, help_heading = "Options")]
    pub(crate) force_update: bool,
}

impl Flags {
    /// These flags followed by `later` on one command line: values are replaced, filters add up.
    pub(crate) fn then(&self, later: &Self) -> Self {
        let value =
            |field: fn(&Self) -> &Option<String>| field(later).clone().or(field(self).clone());
        let switch = |field: fn(&Self) -> bool| field(self) || field(later);
        let list = |field: fn(&Self) -> &Vec<Pattern>| {
            field(if field(later).is_empty() { self } else { later }).clone()
        };
        let mut filters = Filters::default();
        filters.extend(&self.filters);
        filters.extend(&later.filters);
        Self {
            tool: value(|flags| &flags.tool),
            function: value(|flags| &flags.function),
            preserve_names: switch(|flags| flags.preserve_names),
            function_signature: switch(|flags| flags.function_signature),
            scrub_attributes: switch(|flags| flags.scrub_attributes),
            check_attributes: switch(|flags| flags.check_attributes),
            check_globals: later.check_globals.or(self.check_globals),
            check_inst_comments: switch(|flags| flags.check_inst_comments),
            filters,
            include_generated_funcs: switch(|flags| flags.include_generated_funcs),
            enable: false,
            disable: later.disable || (self.disable && !later.enable),
            replace_value_regex: list(|flags| &flags.replace_value_regex),
            prefix_filecheck_ir_name: value(|flags| &flags.prefix_filecheck_ir_name),
            global_value_regex: list(|flags| &flags.global_value_regex),
            global_hex_value_regex: list(|flags| &flags.global_hex_value_regex),
            no_generate_body_for_unused_prefixes: switch(|flags| {
                flags.no_generate_body_for_unused_prefixes
            }),
            version: later.version.or(self.version),
            ..self.clone()
        }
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

    pub(crate) fn default_globals(&self) -> CheckGlobals {
        if self.version() >= 4 {
            CheckGlobals::Smart
        } else {
            CheckGlobals::None
        }
    }

    pub(crate) fn globals(&self) -> CheckGlobals {
        self.check_globals.unwrap_or(self.default_globals())
    }

    /// Whether the checks of the function with this name are to be rewritten.
    pub(crate) fn selects(&self, function: &str) -> bool {
        self.function.as_deref().is_none_or(|only| only == function)
    }
}
