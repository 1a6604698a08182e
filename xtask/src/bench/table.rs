//! Each benchmark: its work, and the LLVM tool that it is compared with.

use anyhow::Result;

use super::fixture::{Configuration::*, Fixture};
use super::side::Side;
use super::{checks, formats, modules};

pub(super) struct Benchmark {
    pub name: &'static str,
    pub peer: &'static str,
    /// Writes the inputs, and returns our side and the peer's.
    pub prepare: fn(&Fixture<'_>) -> Result<(Side, Side)>,
}

const fn row(
    name: &'static str,
    peer: &'static str,
    prepare: fn(&Fixture<'_>) -> Result<(Side, Side)>,
) -> Benchmark {
    Benchmark {
        name,
        peer,
        prepare,
    }
}

/// The floor for tools that LLVM's packages lack: reading, verifying and printing the input.
const FLOOR: &str = "opt -passes=verify";

#[rustfmt::skip]
pub(super) const BENCHMARKS: &[Benchmark] = &[
    row("FileCheck: generated, 10 lines", "FileCheck", |f| f.check(checks::generated, 10, "", 0)),
    row("FileCheck: generated, 500 lines", "FileCheck", |f| f.check(checks::generated, 500, "", 0)),
    row("FileCheck: generated, 50k lines", "FileCheck", |f| f.check(checks::generated, f.scaled(50_000), "", 0)),
    row("FileCheck: failing, 5k lines", "FileCheck", |f| f.check(checks::mismatched, f.scaled(5_000), "", 1)),
    row("FileCheck: literal and NOT, 50k lines", "FileCheck", |f| f.check(checks::literal, f.scaled(50_000), "", 0)),
    row("FileCheck: full lines, any case, 20k lines", "FileCheck", |f| f.check(checks::literal, f.scaled(20_000), "--match-full-lines --ignore-case", 0)),
    row("FileCheck: implicit NOT, 20k lines", "FileCheck", |f| f.check(checks::generated, f.scaled(20_000), "--implicit-check-not=undef", 0)),
    row("FileCheck: numeric, 20k lines", "FileCheck", |f| f.check(checks::numeric, f.scaled(20_000), "", 0)),
    row("FileCheck: regexes, 20k lines", "FileCheck", |f| f.check(checks::patterned, f.scaled(20_000), "", 0)),
    row("FileCheck: DAG, 1k lines", "FileCheck", |f| f.check(checks::unordered, f.scaled(1_000), "", 0)),
    row("FileCheck: -vv with input dump, 5k lines", "FileCheck", |f| f.check(checks::generated, f.scaled(5_000), "-vv --dump-input=always", 0)),
    row("test: one file", "lit", |f| f.suite(OPT_TEST, 1, Native)),
    row("test: 200 of opt and FileCheck", "lit", |f| f.suite(OPT_TEST, f.scaled(200), Native)),
    row("test: 500 of cat and FileCheck", "lit", |f| f.suite(TEXT_TEST, f.scaled(500), Native)),
    row("test: the same under lit.cfg.py", "lit", |f| f.suite(TEXT_TEST, f.scaled(500), Lit)),
    row("test: 200 of files and built-ins", "lit", |f| f.suite(FILES_TEST, f.scaled(200), Native)),
    row("test: cargo xtask test, nothing to build", "lit", |f| f.own_suite()),
    row("test: cargo xtask test, after an edit", "with nothing to build", |f| f.edit_and_test()),
    row("lint: 500 files", "lit --show-tests", |f| f.lint(f.scaled(500))),
    row("update: 100 lines", FLOOR, |f| f.update(100, "")),
    row("update: 50k lines", FLOOR, |f| f.update(f.scaled(50_000), "")),
    row("update: --check, 50k lines", FLOOR, |f| f.update(f.scaled(50_000), "--check")),
    row("update: assembly, 50k lines", "llc", |f| f.update_format(&formats::ASSEMBLY, 1, f.scaled(50_000))),
    row("update: assembly, 500 files", "llc", |f| f.update_format(&formats::ASSEMBLY, f.scaled(500), 40)),
    row("update: MIR, 50k lines", "llc", |f| f.update_format(&formats::MIR, 1, f.scaled(50_000))),
    row("update: MIR, 500 files", "llc", |f| f.update_format(&formats::MIR, f.scaled(500), 40)),
    row("update: analysis, 10k lines", "opt", |f| f.update_format(&formats::ANALYSIS, 1, f.scaled(10_000))),
    row("update: analysis, 500 files", "opt", |f| f.update_format(&formats::ANALYSIS, f.scaled(500), 40)),
    row("update: Clang, 10k lines", "clang, and its dump", |f| f.update_format(&formats::CLANG, 1, f.scaled(10_000))),
    row("update: Clang, 500 files", "clang, and its dump", |f| f.update_format(&formats::CLANG, f.scaled(500), 40)),
    row("update: MLIR, 50k lines", "mlir-opt", |f| f.update_format(&formats::MLIR, 1, f.scaled(50_000))),
    row("update: MLIR, 500 files", "mlir-opt", |f| f.update_format(&formats::MLIR, f.scaled(500), 40)),
    row("shader-opt: instcombine, 100 lines", "opt", |f| f.llvm_passes(100)),
    row("shader-opt: instcombine, 50k lines", "opt", |f| f.llvm_passes(f.scaled(50_000))),
    row("shader-opt: dxil, 10 statements", FLOOR, |f| f.passes(DXIL, modules::dxil_shader, 10)),
    row("shader-opt: dxil, 5k statements", FLOOR, |f| f.passes(DXIL, modules::dxil_shader, f.scaled(5_000))),
    row("shader-opt: dxil, 200 files in a batch", FLOOR, |f| f.batch(DXIL, f.scaled(200))),
    row("shader-opt: container, 10 statements", FLOOR, |f| f.passes(CONTAINER, modules::dxil_shader, 10)),
    row("shader-opt: container, 5k statements", FLOOR, |f| f.passes(CONTAINER, modules::dxil_shader, f.scaled(5_000))),
    row("shader-opt: container, 200 files in a batch", FLOOR, |f| f.batch(CONTAINER, f.scaled(200))),
    row("shader-opt: container from Clang 23, 10 statements", FLOOR, |f| f.clang23(CONTAINER, 10)),
    row("shader-opt: container from Clang 23, 5k statements", FLOOR, |f| f.clang23(CONTAINER, f.scaled(5_000))),
    row("shader-opt: expand and lower 100k calls", FLOOR, |f| f.passes(EXPAND_AND_LOWER, modules::intrinsic_calls, f.scaled(100_000))),
    row("shader-opt: spirv, 10 statements", "llc, on our result", |f| f.spirv(10)),
    row("shader-opt: spirv, 200 statements", "llc, on our result", |f| f.spirv(f.scaled(200))),
    row("shader-opt: SPIR-V, 10 casts", FLOOR, |f| f.passes(LEGALIZE, modules::pointer_casts, 10)),
    row("shader-opt: SPIR-V, 20k casts", FLOOR, |f| f.passes(LEGALIZE, modules::pointer_casts, f.scaled(20_000))),
    row("library: check, 500 lines", "FileCheck", |f| f.library("check check input", f.check(checks::generated, 500, "", 0)?)),
    row("library: check, 50k lines", "FileCheck", |f| f.library("check check input", f.check(checks::generated, f.scaled(50_000), "", 0)?)),
    row("library: run one test", "lit", |f| f.library("test suite", f.suite(TEXT_TEST, 1, Native)?)),
    row("library: dxil, 10 statements", FLOOR, |f| f.library("dxil input.ll", f.passes(DXIL, modules::dxil_shader, 10)?)),
];

const DXIL: &str = "-S -passes=dxil";
const CONTAINER: &str = "-filetype=obj -passes=dxil";
const EXPAND_AND_LOWER: &str = "-S -passes=dxil-intrinsic-expansion,dxil-op-lower";
const LEGALIZE: &str = "-S -passes=spirv-legalize-pointer-cast";

const OPT_TEST: &str = "; RUN: opt -S -passes=instsimplify %s | FileCheck %s\n";
const TEXT_TEST: &str = "; RUN: cat %s | FileCheck %s\n";
const FILES_TEST: &str = "; RUN: rm -rf %t && mkdir -p %t/copy && cd %t
; RUN: cat %s > copy/a.ll && echo '; end' >> copy/a.ll
; RUN: not diff %s copy/a.ll > /dev/null
; RUN: FileCheck %s --input-file copy/a.ll
; RUN: echo one | count 1
";
