//! The names of the formats, and of the scripts of LLVM's that write them.

use clap::ValueEnum;

/// A format of generated checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
#[non_exhaustive]
pub enum FormatName {
    /// LLVM IR, as `update_test_checks.py` checks it
    LlvmIr,
    /// IR from Clang, as `update_cc_test_checks.py` checks it
    Clang,
    /// Assembly, as `update_llc_test_checks.py` checks it
    Assembly,
    /// Machine IR, as `update_mir_test_checks.py` checks it
    Mir,
    /// Printed analyses, as `update_analyze_test_checks.py` checks them
    Analysis,
    /// MLIR, in any dialect
    Mlir,
    /// Any text, line by line
    Lines,
}

impl FormatName {
    /// The script that writes this format, as a note names it.
    pub(crate) fn script(self) -> Option<&'static str> {
        Some(match self {
            Self::LlvmIr => "utils/update_test_checks.py",
            Self::Clang => "utils/update_cc_test_checks.py",
            Self::Assembly => "utils/update_llc_test_checks.py",
            Self::Mir => "utils/update_mir_test_checks.py",
            Self::Analysis => "utils/update_analyze_test_checks.py",
            Self::Mlir | Self::Lines => return None,
        })
    }

    /// The flags that this format records before the common ones, in order. Its script would refuse
    /// a note with those of another.
    pub(super) fn own_flags(self) -> impl Iterator<Item = &'static str> {
        let flags = match self {
            Self::LlvmIr | Self::Lines => {
                "--tool --function -p --function-signature --scrub-attributes --check-attributes \
                 --check-globals --check-inst-comments"
            }
            Self::Clang => "--functions --function-signature --check-attributes --check-globals",
            Self::Assembly => {
                "--function --extra_scrub --no_x86_scrub_sp --x86_scrub_rip \
                 --no_x86_scrub_mem_shuffle --tool --default-march"
            }
            Self::Mir => "--print-fixed-stack",
            Self::Analysis => "--function",
            Self::Mlir => "--tool --function -p",
        };
        ["--format"].into_iter().chain(flags.split(' '))
    }
}
