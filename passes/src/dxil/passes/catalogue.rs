//! Keeps `docs/dxil-ops.md` and the testsuite in step with the tables of ops and expansions.

use std::fs;

use expect_test::expect_file;

use super::op_lower::IRREGULAR;
use super::upgrade_intrinsics::UPGRADES;
use crate::dxil::model::ops::table::OPS;
use crate::dxil::model::ops::{Memory, Op, alternatives};
use crate::dxil::rewrite::expansions::expansions;
use itertools::Itertools;

const INTRODUCTION: &str = "\
<!-- Generated. Rewrite it with: UPDATE_EXPECT=1 cargo test -p lowerdeck-passes --lib catalogue -->

# Supported intrinsics and ops

What `dxil-intrinsic-expansion` and `dxil-op-lower` accept. [dxil-lowering.md](dxil-lowering.md) says
how they work. Ops take scalars, so `scalarizer` must run between the two.

An intrinsic that LLVM 22 does not know must be declared. Two would fail its verifier, and are renamed
as the module is read: `llvm.dx.all.memory.barrier` to `allmemory.barrier`, and `getpointer` with a
vector of coordinates to `gettexelpointer`.
";

fn op_row(op: &Op) -> String {
    let intrinsic = op
        .intrinsic
        .map_or_else(String::new, |name| format!("`{name}`"));
    let overloads: Vec<_> = op.overloads.iter().map(|it| it.suffix()).collect();
    let model = match op.wide_since {
        0 => format!("6.{}", op.since),
        wide => format!("6.{}; 6.{wide} for 64 bits", op.since),
    };
    let memory = match op.memory {
        Memory::None => "none",
        Memory::Read => "read",
        Memory::Any => "any",
        Memory::Barrier => "any; `noduplicate`",
    };
    let stages = op.stages.map_or_else(|| "all".to_owned(), alternatives);
    let (function, overloads) = (op.function_name(None), overloads.join(" "));
    let Op { code, name, .. } = op;
    format!(
        "| {code} | {name} | {intrinsic} | `{function}` | {overloads} | {model} | {stages} | {memory} |\n"
    )
}

fn page() -> String {
    let ops: String = OPS.iter().map(op_row).collect();
    let irregular = IRREGULAR
        .iter()
        .map(|(name, _, fate)| format!("| `{name}` | {fate} |\n"));
    let upgrades = UPGRADES
        .iter()
        .map(|(name, _, fate)| format!("| `{name}` | {fate} |\n"));
    let expansions = expansions()
        .sorted_by_key(|it| (it.intrinsic.starts_with("llvm.dx."), it.intrinsic))
        .map(|it| format!("| `{}` | {} |\n", it.intrinsic, it.condition.0));
    format!(
        "{INTRODUCTION}
## Ops

| Opcode | Op | Intrinsic | Function | Overloads | Shader model | Stages | Memory |
| --- | --- | --- | --- | --- | --- | --- | --- |
{ops}
## Intrinsics that take more than one row

| Intrinsic | Becomes |
| --- | --- |
| `llvm.dx.resource.handlefrombinding` | CreateHandle, or from shader model 6.6 CreateHandleFromBinding and AnnotateHandle; in a library, CreateHandleForLib |
| `llvm.dx.resource.nonuniformindex` | Its operand, and the non-uniform flag of each handle whose index depends on it |
{}
## Intrinsics that `dxil-upgrade-intrinsics` restates

| Intrinsic | Becomes |
| --- | --- |
{}
## Intrinsics that are expanded first

| Intrinsic | When |
| --- | --- |
{}",
        irregular.collect::<String>(),
        upgrades.collect::<String>(),
        expansions.collect::<String>(),
    )
}

#[test]
fn the_page_lists_the_tables() {
    expect_file!["../../../../docs/dxil-ops.md"].assert_eq(&page());
}

/// The check lines and the other lines of a pass's tests.
fn tests_of(pass: &str) -> (Vec<String>, Vec<String>) {
    let folder = format!("{}/../testsuite/{pass}", env!("CARGO_MANIFEST_DIR"));
    let files = fs::read_dir(folder)
        .unwrap()
        .map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
    let text: String = files.filter(|text| !text.contains("RUN: not ")).collect();
    text.lines()
        .map(|line| line.trim().to_owned())
        .partition(|line| line.starts_with(';'))
}

fn is_called(code: &[String], intrinsic: &str) -> bool {
    // Tests spell it `all.memory`, and the reader renames it.
    let callee = format!("@{}", intrinsic.replace("allmemory", "all.memory"));
    let mut calls = code.iter().filter(|line| line.contains("call "));
    calls.any(|line| {
        line.split_once(&callee)
            .is_some_and(|(_, rest)| rest.starts_with(['(', '.']))
    })
}

#[test]
fn every_op_has_a_test() {
    let (checks, code) = tests_of("dxil-op-lower");
    for op in OPS {
        let (function, opcode) = (op.function_name(None), format!("(i32 {}", op.code));
        let is_checked = |line: &String| {
            line.contains(&function)
                && line
                    .split_once(&opcode)
                    .is_some_and(|(_, rest)| rest.starts_with([',', ')']))
        };
        assert!(
            checks.iter().any(is_checked),
            "no test in testsuite/dxil-op-lower checks for {}",
            op.name
        );
    }
    let irregular = IRREGULAR.iter().map(|row| row.0);
    for intrinsic in OPS.iter().filter_map(|op| op.intrinsic).chain(irregular) {
        assert!(
            is_called(&code, intrinsic),
            "no test in testsuite/dxil-op-lower calls {intrinsic}"
        );
    }
}

#[test]
fn every_expansion_has_a_test() {
    let (_, code) = tests_of("dxil-intrinsic-expansion");
    for intrinsic in expansions().map(|row| row.intrinsic) {
        assert!(
            is_called(&code, intrinsic),
            "no test in testsuite/dxil-intrinsic-expansion calls {intrinsic}"
        );
    }
}
