//! Where a function's body starts and ends in each target's assembly.

use std::sync::OnceLock;

use regex::Regex;

/// What else sets a target apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Dialect {
    Plain,
    X86,
    PowerPc,
    /// Functions start with a list of parameters, and not with a label.
    Ptx,
    /// Functions start with `OpFunction`, and not with a label.
    SpirV,
}

pub(super) struct Target {
    /// The starts of triples. With `@apple`, a name counts only for Apple's object format.
    triples: &'static str,
    /// Matches what goes unchecked after the label.
    prologue: &'static str,
    /// Matches the first lines after the body. `-- End function` ends it in any case.
    end: &'static str,
    pub dialect: Dialect,
    compiled: OnceLock<[Regex; 2]>,
}

const fn row(
    triples: &'static str,
    prologue: &'static str,
    end: &'static str,
    dialect: Dialect,
) -> Target {
    Target {
        triples,
        prologue,
        end,
        dialect,
        compiled: OnceLock::new(),
    }
}

const NOTHING: &str = "";
const CFI: &str = r"\t\.cfi_startproc\n";
/// All up to the comment on the first block.
const TO_BLOCK: &str = r"([^#\n].*\n|\n)*?#";
const END_LABEL: &str = r"(\.L|\$)func_end[0-9]+:";
const NEVER: &str = r"\z.";

use Dialect::{Plain, PowerPc, Ptx, SpirV, X86};

/// The first row that fits a triple is its own.
#[rustfmt::skip]
static TARGETS: [Target; 14] = [
    row("x86 i386 i486 i586 i686", TO_BLOCK, r"[^:\n]+:\n\t\.size|[ \t]*\.(cfi_endproc|globl|comm|(sub)?section)", X86),
    row("riscv loongarch ve csky", TO_BLOCK, END_LABEL, Plain),
    row("powerpc ppc", r"([^#\n]*\n)*", r"(\t\.(long|quad|v?byte)\t.*\n)*\.Lfunc_end[0-9]+:", PowerPc),
    row("aarch64@apple arm64@apple arm64_32", CFI, r"\t\.cfi_endproc\n\z", Plain),
    row("aarch64 arm64 s390x systemz bpf lanai", CFI, END_LABEL, Plain),
    row("arm@apple thumb@apple", NOTHING, NEVER, Plain),
    row("arm thumb", r"(.*\n)*?\t\.fnstart\n", END_LABEL, Plain),
    row("amdgcn r600", NOTHING, r"\.Lfunc_end[0-9]+:|\t\.section", Plain),
    row("wasm", NOTHING, r"\.Lfunc_end[0-9]+:|\tend_function", Plain),
    row("mips", r"(.*\n)*?(\t\.(frame|f?mask|set)[ \t].*\n)+", r"(\t\.set\t.*\n)*\t\.end\t", Plain),
    row("hexagon sparc msp430 avr xtensa", NOTHING, END_LABEL, Plain),
    row("m68k", r"(.*\$local.*\n)*", END_LABEL, Plain),
    row("nvptx", NOTHING, NEVER, Ptx),
    row("spirv", NOTHING, NEVER, SpirV),
];

impl Target {
    /// Takes a triple, or the value of `-march`.
    pub(super) fn of(triple: &str) -> Option<&'static Self> {
        let is_apple = ["apple", "darwin", "macho", "-ios"]
            .iter()
            .any(|it| triple.contains(it));
        let fits = |name: &str| match name.strip_suffix("@apple") {
            Some(name) => is_apple && triple.starts_with(name),
            None => triple.starts_with(name),
        };
        TARGETS
            .iter()
            .find(|target| target.triples.split(' ').any(fits))
    }

    /// The part of a function that is checked, given all its lines after the label.
    pub(super) fn body<'t>(&self, function: &'t str) -> &'t str {
        let [prologue, end] = self.compiled.get_or_init(|| {
            let sources = [
                format!(r"\A(?:{})", self.prologue),
                format!("(?m)^(?:{})", self.end),
            ];
            sources.map(|source| Regex::new(&source).expect("a valid regex"))
        });
        let start = prologue.find(function).map_or(0, |found| {
            // The regex crate has no look-ahead, so a prologue may take the body's first `#`.
            found.end() - usize::from(found.as_str().ends_with('#'))
        });
        let body = &function[start..];
        body[..end.find(body).map_or(body.len(), |found| found.start())].trim_end()
    }
}
