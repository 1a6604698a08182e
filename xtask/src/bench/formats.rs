//! A test in each of the updater's formats.

use fastrand::Rng;

use super::checks;

pub(super) struct Format {
    pub suffix: &'static str,
    /// The command of the RUN line, without its file. Any others are those that the format needs too.
    pub commands: &'static [&'static str],
    /// Makes about this many lines of input.
    pub source: fn(&mut Rng, usize) -> String,
}

const fn of_ir(commands: &'static [&'static str]) -> Format {
    Format {
        suffix: "ll",
        commands,
        source: |rng, lines| checks::generated(rng, lines).input,
    }
}

pub(super) const ASSEMBLY: Format = of_ir(&["llc -O0 -mtriple=x86_64 -o -"]);
pub(super) const MIR: Format = of_ir(&["llc -O0 -mtriple=x86_64 -stop-after=finalize-isel -o -"]);
pub(super) const ANALYSIS: Format = of_ir(&["opt -disable-output -passes=print<cost-model>"]);
pub(super) const CLANG: Format = Format {
    suffix: "c",
    commands: &[
        "clang -cc1 -emit-llvm -o -",
        "clang -cc1 -fsyntax-only -ast-dump=json",
    ],
    source: c,
};
pub(super) const MLIR: Format = Format {
    suffix: "mlir",
    commands: &["mlir-opt"],
    source: mlir,
};

impl Format {
    pub(super) fn run_line(&self) -> String {
        let marker = if self.suffix == "ll" { ";" } else { "//" };
        let words = Vec::from_iter(self.commands[0].split(' ').map(|word| format!("'{word}'")));
        format!("{marker} RUN: {} %s 2>&1 | FileCheck %s\n", words.join(" "))
    }
}

/// Functions of `STEPS` statements each.
const STEPS: usize = 18;

fn c(rng: &mut Rng, lines: usize) -> String {
    let mut text = String::new();
    for function in 0..lines.div_ceil(STEPS + 3) {
        text += &format!("int f{function}(int a, int b) {{\n");
        for _ in 0..STEPS {
            text += &format!("  a {}= b;\n", ["+", "*", "^"][rng.usize(..3)]);
        }
        text += "  return a;\n}\n";
    }
    text
}

fn mlir(rng: &mut Rng, lines: usize) -> String {
    let mut text = String::new();
    for function in 0..lines.div_ceil(STEPS + 3) {
        text += &format!("func.func @f{function}(%v0: i32, %b: i32) -> i32 {{\n");
        for step in 0..STEPS {
            let op = ["addi", "muli", "xori"][rng.usize(..3)];
            text += &format!("  %v{} = arith.{op} %v{step}, %b : i32\n", step + 1);
        }
        text += &format!("  return %v{STEPS} : i32\n}}\n");
    }
    text
}
