//! Which names stand for built-in commands.

/// The built-in commands that LLVM installs as programs.
pub const TOOLS: [&str; 4] = ["FileCheck", "not", "count", "split-file"];
/// The built-in commands that every system has as programs.
pub(super) const UTILITIES: [&str; 6] = ["cat", "diff", "echo", "env", "mkdir", "rm"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Builtin {
    FileCheck,
    Count,
    SplitFile,
    Cat,
    Diff,
    Env,
    Echo,
    Mkdir,
    Rm,
    Colon,
    Cd,
    Pushd,
    Popd,
    Export,
    Umask,
    Ulimit,
}

impl Builtin {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "FileCheck" => Self::FileCheck,
            "count" => Self::Count,
            "split-file" => Self::SplitFile,
            "cat" => Self::Cat,
            "diff" => Self::Diff,
            "env" => Self::Env,
            "echo" => Self::Echo,
            "mkdir" => Self::Mkdir,
            "rm" => Self::Rm,
            ":" => Self::Colon,
            "cd" => Self::Cd,
            "pushd" => Self::Pushd,
            "popd" => Self::Popd,
            "export" => Self::Export,
            "umask" => Self::Umask,
            "ulimit" => Self::Ulimit,
            _ => return None,
        })
    }

    /// Whether lit runs it within its shell, as against as a program. Such a command must be alone
    /// in its pipeline, and misusing it ends the test.
    pub(super) fn is_part_of_shell(self, is_alone: bool) -> bool {
        match self {
            Self::FileCheck
            | Self::Count
            | Self::SplitFile
            | Self::Cat
            | Self::Diff
            | Self::Env => false,
            Self::Echo => is_alone,
            _ => true,
        }
    }
}

/// Accepts the name of a built-in command that a program from `PATH` can replace.
///
/// # Errors
///
/// A sentence that lists those names.
pub fn replaceable_builtin(name: &str) -> Result<String, String> {
    let names = [&TOOLS[..], &UTILITIES].concat();
    if names.contains(&name) {
        return Ok(name.to_owned());
    }
    Err(format!(
        "`{name}` is not one of the built-in commands {}",
        names.join(", ")
    ))
}

/// Whether `program` is FileCheck, however a suite spells it: `/usr/bin/FileCheck-22`, or
/// `filecheck` for the one in Python.
pub(crate) fn is_filecheck(program: &str) -> bool {
    let name = program.rsplit('/').next().unwrap_or(program);
    let (stem, version) = name.split_once('-').unwrap_or((name, ""));
    stem == "FileCheck" || stem == "filecheck" && version.bytes().all(|byte| byte.is_ascii_digit())
}
