//! Each benchmark: its work, and the LLVM tool that it is compared with.

use super::fixture::Fixture;
use super::workloads::Configuration::{Lit, Native};
use super::workloads::Sides;
use super::{checks, formats, modules};

/// The name of the work, the name of the peer, and the function that sets both sides up.
type Benchmark = (&'static str, &'static str, fn(&Fixture<'_>) -> Sides);

/// The peer for tools that LLVM's packages lack. It only reads, verifies and prints the input.
const VERIFY: &str = "opt -passes=verify";

#[rustfmt::skip]
pub(super) const BENCHMARKS: &[Benchmark] = &[
    ("FileCheck: generated, 10 lines", "FileCheck", |f| f.check(checks::generated, 10, "", 0)),
    ("FileCheck: generated, 500 lines", "FileCheck", |f| f.check(checks::generated, 500, "", 0)),
    ("FileCheck: generated, 50k lines", "FileCheck", |f| f.check(checks::generated, f.scaled(50_000), "", 0)),
    ("FileCheck: failing, 5k lines", "FileCheck", |f| f.check(checks::mismatched, f.scaled(5_000), "", 1)),
    ("FileCheck: literal and NOT, 50k lines", "FileCheck", |f| f.check(checks::literal, f.scaled(50_000), "", 0)),
    ("FileCheck: full lines, any case, 20k lines", "FileCheck", |f| f.check(checks::literal, f.scaled(20_000), "--match-full-lines --ignore-case", 0)),
    ("FileCheck: implicit NOT, 20k lines", "FileCheck", |f| f.check(checks::generated, f.scaled(20_000), "--implicit-check-not=undef", 0)),
    ("FileCheck: numeric, 20k lines", "FileCheck", |f| f.check(checks::numeric, f.scaled(20_000), "", 0)),
    ("FileCheck: regexes, 20k lines", "FileCheck", |f| f.check(checks::patterned, f.scaled(20_000), "", 0)),
    ("FileCheck: DAG, 1k lines", "FileCheck", |f| f.check(checks::unordered, f.scaled(1_000), "", 0)),
    ("FileCheck: -vv with input dump, 5k lines", "FileCheck", |f| f.check(checks::generated, f.scaled(5_000), "-vv --dump-input=always", 0)),
    ("test: one file", "lit", |f| f.suite(OPT_TEST, 1, Native)),
    ("test: 200 of opt and FileCheck", "lit", |f| f.suite(OPT_TEST, f.scaled(200), Native)),
    ("test: 500 of cat and FileCheck", "lit", |f| f.suite(TEXT_TEST, f.scaled(500), Native)),
    ("test: the same under lit.cfg.py", "lit", |f| f.suite(TEXT_TEST, f.scaled(500), Lit)),
    ("test: 200 of files and built-ins", "lit", |f| f.suite(FILES_TEST, f.scaled(200), Native)),
    ("test: cargo xtask test, nothing to build", "lit", |f| f.own_suite()),
    ("test: cargo xtask test, after an edit", "with nothing to build", |f| f.edit_and_test()),
    ("lint: 500 files", "lit --show-tests", |f| f.lint(f.scaled(500))),
    ("update: 100 lines", VERIFY, |f| f.update(100, "")),
    ("update: 50k lines", VERIFY, |f| f.update(f.scaled(50_000), "")),
    ("update: --check, 50k lines", VERIFY, |f| f.update(f.scaled(50_000), "--check")),
    ("update: assembly, 50k lines", "llc", |f| f.update_format(&formats::ASSEMBLY, 1, f.scaled(50_000))),
    ("update: assembly, 500 files", "llc", |f| f.update_format(&formats::ASSEMBLY, f.scaled(500), 40)),
    ("update: MIR, 50k lines", "llc", |f| f.update_format(&formats::MIR, 1, f.scaled(50_000))),
    ("update: MIR, 500 files", "llc", |f| f.update_format(&formats::MIR, f.scaled(500), 40)),
    ("update: analysis, 10k lines", "opt", |f| f.update_format(&formats::ANALYSIS, 1, f.scaled(10_000))),
    ("update: analysis, 500 files", "opt", |f| f.update_format(&formats::ANALYSIS, f.scaled(500), 40)),
    ("update: Clang, 10k lines", "clang, and its dump", |f| f.update_format(&formats::CLANG, 1, f.scaled(10_000))),
    ("update: Clang, 500 files", "clang, and its dump", |f| f.update_format(&formats::CLANG, f.scaled(500), 40)),
    ("update: MLIR, 50k lines", "mlir-opt", |f| f.update_format(&formats::MLIR, 1, f.scaled(50_000))),
    ("update: MLIR, 500 files", "mlir-opt", |f| f.update_format(&formats::MLIR, f.scaled(500), 40)),
    ("shader-opt: instcombine, 100 lines", "opt", |f| f.llvm_passes(100)),
    ("shader-opt: instcombine, 50k lines", "opt", |f| f.llvm_passes(f.scaled(50_000))),
    ("shader-opt: dxil, 10 statements", VERIFY, |f| f.passes(DXIL, modules::dxil_shader, 10)),
    ("shader-opt: dxil, 5k statements", VERIFY, |f| f.passes(DXIL, modules::dxil_shader, f.scaled(5_000))),
    ("shader-opt: dxil, 200 files in a batch", VERIFY, |f| f.batch(DXIL, f.scaled(200))),
    ("shader-opt: container, 10 statements", VERIFY, |f| f.passes(CONTAINER, modules::dxil_shader, 10)),
    ("shader-opt: container, 5k statements", VERIFY, |f| f.passes(CONTAINER, modules::dxil_shader, f.scaled(5_000))),
    ("shader-opt: container, 200 files in a batch", VERIFY, |f| f.batch(CONTAINER, f.scaled(200))),
    ("shader-opt: container from Clang 23, 10 statements", VERIFY, |f| f.clang23(CONTAINER, 10)),
    ("shader-opt: container from Clang 23, 5k statements", VERIFY, |f| f.clang23(CONTAINER, f.scaled(5_000))),
    ("shader-opt: expand and lower 100k calls", VERIFY, |f| f.passes(EXPAND_AND_LOWER, modules::intrinsic_calls, f.scaled(100_000))),
    ("shader-opt: spirv, 10 statements", "llc, on our result", |f| f.spirv(10)),
    ("shader-opt: spirv, 200 statements", "llc, on our result", |f| f.spirv(f.scaled(200))),
    ("shader-opt: SPIR-V, 10 casts", VERIFY, |f| f.passes(LEGALIZE, modules::pointer_casts, 10)),
    ("shader-opt: SPIR-V, 20k casts", VERIFY, |f| f.passes(LEGALIZE, modules::pointer_casts, f.scaled(20_000))),
    ("library: check, 500 lines", "FileCheck", |f| f.library("check check input", f.check(checks::generated, 500, "", 0)?)),
    ("library: check, 50k lines", "FileCheck", |f| f.library("check check input", f.check(checks::generated, f.scaled(50_000), "", 0)?)),
    ("library: run one test", "lit", |f| f.library("test suite", f.suite(TEXT_TEST, 1, Native)?)),
    ("library: dxil, 10 statements", VERIFY, |f| f.library("dxil input.ll", f.passes(DXIL, modules::dxil_shader, 10)?)),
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
