//! The command line, which is `opt`'s.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use crate::{Format, Registry};

const EXAMPLES: &str = "\
Every flag takes one dash or two. -NAME, for one of our passes, means -passes=NAME, and -O2 means
-passes='default<O2>'.

Examples:
  shader-opt -S -passes=dxil shader.ll
  shader-opt -passes=dxil -filetype=obj shader.ll -o shader.dxil
  shader-opt -passes=dxil -filetype=obj --out-dir compiled shaders/*.ll
  shader-opt -S -passes=dxil-intrinsic-expansion,instcombine -print-changed=diff shader.ll
  shader-opt -passes=spirv shader.ll | llc -filetype=obj -o shader.spv";

/// Runs shader passes and LLVM's own passes on LLVM 22 IR, as opt does.
#[derive(Parser)]
#[command(name = "shader-opt", version, after_help = EXAMPLES, args_override_self = true)]
pub(super) struct Flags {
    /// IR as text or bitcode; - is standard input. Several files need --out-dir
    #[arg(value_name = "FILE", default_value = "-")]
    pub inputs: Vec<PathBuf>,

    /// The passes to run, in order: ours (see --print-passes) and LLVM's
    #[arg(long, short, value_name = "A,B,...")]
    pub passes: Vec<String>,

    /// Write text, not bitcode
    #[arg(short = 'S', overrides_with = "filetype")]
    pub text: bool,

    /// What to write, as in llc. Of this flag and -S, the last one wins
    #[arg(long, value_name = "TYPE", overrides_with = "text")]
    pub filetype: Option<FileType>,

    /// Where to write the result; - is standard output
    #[arg(short, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,

    /// Work on all cores, and write each result into DIR under its input's name
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "disable_output"])]
    pub out_dir: Option<PathBuf>,

    /// Write no result
    #[arg(long)]
    pub disable_output: bool,

    /// Write a binary file even to a terminal
    #[arg(short)]
    pub force: bool,

    /// Replace the module's target triple
    #[arg(long, value_name = "TRIPLE")]
    pub mtriple: Option<String>,

    /// Compile the files of --out-dir that the parent process asks for
    #[arg(long, hide = true, requires = "out_dir")]
    pub worker: bool,

    /// Run no pass after this one
    #[arg(long, value_name = "PASS")]
    pub stop_after: Option<String>,

    /// Verify neither the input nor the result. A broken module may crash the passes
    #[arg(long)]
    pub disable_verify: bool,

    /// Print the passes that would run, as a list for -passes, and stop
    #[arg(long)]
    pub print_pipeline_passes: bool,

    /// List our passes
    #[arg(long)]
    pub print_passes: bool,

    #[command(flatten, next_help_heading = "Debugging (to standard error)")]
    pub trace: TraceFlags,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum FileType {
    /// A signed DXIL container
    Obj,
    /// Text
    Asm,
    /// Nothing
    Null,
}

#[derive(clap::Args)]
pub(super) struct TraceFlags {
    /// Print the module before these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    pub print_before: Vec<String>,

    /// Print the module before every pass
    #[arg(long)]
    pub print_before_all: bool,

    /// Print the module after these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    pub print_after: Vec<String>,

    /// Print the module after every pass
    #[arg(long)]
    pub print_after_all: bool,

    /// Print what each pass changes
    #[arg(long, value_name = "HOW", num_args = 0..=1, require_equals = true, default_missing_value = "quiet")]
    pub print_changed: Option<ChangeFormat>,

    /// Print only these functions, in place of the module
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub filter_print_funcs: Vec<String>,

    /// Print the time that each pass takes
    #[arg(long)]
    pub time_passes: bool,

    /// Verify the module after every pass
    #[arg(long)]
    pub verify_each: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ChangeFormat {
    /// The whole module
    Quiet,
    /// A unified diff
    #[value(alias = "diff-quiet")]
    Diff,
}

impl Flags {
    /// What to write, if anything.
    pub(super) fn format(&self) -> Option<Format> {
        match self.filetype {
            _ if self.disable_output => None,
            Some(FileType::Obj) => Some(Format::Container),
            Some(FileType::Asm) => Some(Format::Text),
            Some(FileType::Null) => None,
            None if self.text => Some(Format::Text),
            None => Some(Format::Bitcode),
        }
    }

    pub(super) fn from_command_line(registry: &Registry) -> Self {
        let mut args: Vec<OsString> = std::env::args_os().collect();
        for arg in args.iter_mut().skip(1).take_while(|arg| *arg != "--") {
            if let Some(respelled) = arg.to_str().and_then(|arg| respell(arg, registry)) {
                *arg = respelled.into();
            }
        }
        let mut flags = Self::parse_from(args);
        flags.trace.verify_each &= !flags.disable_verify;
        flags
    }
}

/// Turns one of `opt`'s flags into what clap expects.
fn respell(arg: &str, registry: &Registry) -> Option<String> {
    let flag = arg.strip_prefix("--").or_else(|| arg.strip_prefix('-'))?;
    let name = flag.split('=').next()?;
    Some(match flag {
        "O0" | "O1" | "O2" | "O3" | "Os" | "Oz" => format!("--passes=default<{flag}>"),
        _ if registry.passes().iter().any(|pass| pass.name == flag) => format!("--passes={flag}"),
        _ if name.len() <= 1 => format!("-{flag}"),
        _ => format!("--{flag}"),
    })
}
