//! What is raced against what.

use anyhow::Result;

use super::side::Side;
use super::track::{Configuration::*, Track};
use super::{checks, modules};

pub(super) struct Race {
    pub name: &'static str,
    pub peer: &'static str,
    /// Writes the inputs, and returns our side and the peer's.
    pub prepare: fn(&Track<'_>) -> Result<(Side, Side)>,
}

const fn race(
    name: &'static str,
    peer: &'static str,
    prepare: fn(&Track<'_>) -> Result<(Side, Side)>,
) -> Race {
    Race {
        name,
        peer,
        prepare,
    }
}

/// The floor for tools that LLVM's packages lack: reading, verifying and printing the input.
const FLOOR: &str = "opt -passes=verify";

#[rustfmt::skip]
pub(super) const RACES: &[Race] = &[
    race("FileCheck: generated, 10 lines", "FileCheck", |t| t.check(checks::generated, 10, "", 0)),
    race("FileCheck: generated, 500 lines", "FileCheck", |t| t.check(checks::generated, 500, "", 0)),
    race("FileCheck: generated, 50k lines", "FileCheck", |t| t.check(checks::generated, t.scaled(50_000), "", 0)),
    race("FileCheck: failing, 5k lines", "FileCheck", |t| t.check(checks::mismatched, t.scaled(5_000), "", 1)),
    race("FileCheck: literal and NOT, 50k lines", "FileCheck", |t| t.check(checks::literal, t.scaled(50_000), "", 0)),
    race("FileCheck: full lines, any case, 20k lines", "FileCheck", |t| t.check(checks::literal, t.scaled(20_000), "--match-full-lines --ignore-case", 0)),
    race("FileCheck: implicit NOT, 20k lines", "FileCheck", |t| t.check(checks::generated, t.scaled(20_000), "--implicit-check-not=undef", 0)),
    race("FileCheck: numeric, 20k lines", "FileCheck", |t| t.check(checks::numeric, t.scaled(20_000), "", 0)),
    race("FileCheck: regexes, 20k lines", "FileCheck", |t| t.check(checks::patterned, t.scaled(20_000), "", 0)),
    race("FileCheck: DAG, 1k lines", "FileCheck", |t| t.check(checks::unordered, t.scaled(1_000), "", 0)),
    race("FileCheck: -vv with input dump, 5k lines", "FileCheck", |t| t.check(checks::generated, t.scaled(5_000), "-vv --dump-input=always", 0)),
    race("test: one file", "lit", |t| t.suite(OPT_TEST, 1, Native)),
    race("test: 200 of opt and FileCheck", "lit", |t| t.suite(OPT_TEST, t.scaled(200), Native)),
    race("test: 500 of cat and FileCheck", "lit", |t| t.suite(TEXT_TEST, t.scaled(500), Native)),
    race("test: the same under lit.cfg.py", "lit", |t| t.suite(TEXT_TEST, t.scaled(500), Lit)),
    race("test: 200 of files and built-ins", "lit", |t| t.suite(FILES_TEST, t.scaled(200), Native)),
    race("test: cargo xtask test, nothing to build", "lit", |t| t.own_suite()),
    race("lint: 500 files", "lit --show-tests", |t| t.lint(t.scaled(500))),
    race("update: 100 lines", FLOOR, |t| t.update(100, "")),
    race("update: 50k lines", FLOOR, |t| t.update(t.scaled(50_000), "")),
    race("update: --check, 50k lines", FLOOR, |t| t.update(t.scaled(50_000), "--check")),
    race("shader-opt: instcombine, 100 lines", "opt", |t| t.llvm_passes(100)),
    race("shader-opt: instcombine, 50k lines", "opt", |t| t.llvm_passes(t.scaled(50_000))),
    race("shader-opt: dxil, 10 statements", FLOOR, |t| t.passes("dxil", modules::dxil_shader, 10)),
    race("shader-opt: dxil, 5k statements", FLOOR, |t| t.passes("dxil", modules::dxil_shader, t.scaled(5_000))),
    race("shader-opt: dxil, 200 files in one process", FLOOR, |t| t.batch(t.scaled(200))),
    race("shader-opt: expand and lower 100k calls", FLOOR, |t| t.passes(EXPAND_AND_LOWER, modules::intrinsic_calls, t.scaled(100_000))),
    race("shader-opt: SPIR-V, 10 casts", FLOOR, |t| t.passes(LEGALIZE, modules::pointer_casts, 10)),
    race("shader-opt: SPIR-V, 20k casts", FLOOR, |t| t.passes(LEGALIZE, modules::pointer_casts, t.scaled(20_000))),
    race("library: check, 500 lines", "FileCheck", |t| t.library("check check input", t.check(checks::generated, 500, "", 0)?)),
    race("library: check, 50k lines", "FileCheck", |t| t.library("check check input", t.check(checks::generated, t.scaled(50_000), "", 0)?)),
    race("library: run one test", "lit", |t| t.library("test suite", t.suite(TEXT_TEST, 1, Native)?)),
    race("library: dxil, 10 statements", FLOOR, |t| t.library("dxil input.ll", t.passes("dxil", modules::dxil_shader, 10)?)),
];

const EXPAND_AND_LOWER: &str = "dxil-intrinsic-expansion,dxil-op-lower";
const LEGALIZE: &str = "spirv-legalize-pointer-cast";

const OPT_TEST: &str = "; RUN: opt -S -passes=instsimplify %s | FileCheck %s\n";
const TEXT_TEST: &str = "; RUN: cat %s | FileCheck %s\n";
const FILES_TEST: &str = "; RUN: rm -rf %t && mkdir -p %t/copy && cd %t
; RUN: cat %s > copy/a.ll && echo '; end' >> copy/a.ll
; RUN: not diff %s copy/a.ll > /dev/null
; RUN: FileCheck %s --input-file copy/a.ll
; RUN: echo one | count 1
";
