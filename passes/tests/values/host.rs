//! Lowering cases to DXIL's ops, and running the result with `lli`.

use std::fmt::Write;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use lowerdeck_passes::inkwell::context::Context;
use lowerdeck_passes::{Pipeline, read_module};

use crate::case::Case;
use crate::number::Scalar::Int;
use crate::number::Type;
use crate::ops;

/// Calls a case for each row of standard input, and writes the results out.
const DRIVER: &str = "
    declare i64 @read(i32, ptr, i64)
    declare i64 @write(i32, ptr, i64)

    define void @run(ptr %case, i64 %rows, i64 %in.size, i64 %out.size) {
    entry:
      %in = alloca [32 x i64]
      %out = alloca [32 x i64]
      br label %row
    row:
      %done = phi i64 [ 0, %entry ], [ %next, %row ]
      call i64 @read(i32 0, ptr %in, i64 %in.size)
      call void %case(ptr %in, ptr %out)
      call i64 @write(i32 1, ptr %out, i64 %out.size)
      %next = add i64 %done, 1
      %more = icmp ult i64 %next, %rows
      br i1 %more, label %row, label %end
    end:
      ret void
    }
";

/// Every lane of every result, row by row and case by case.
pub(crate) fn run(minor: u32, runs: &[(Vec<Vec<u64>>, Case)]) -> Vec<u64> {
    let mut shader = String::from("@memory = global [16 x i64] zeroinitializer\n");
    let mut calls = String::new();
    for (index, (rows, case)) in runs.iter().enumerate() {
        shader += &function(index, case);
        let size = |types: &[Type]| 8 * types.iter().flat_map(|it| it.scalars()).count();
        let (rows, args, results) = (rows.len(), size(&case.args), size(&case.results));
        let _ = writeln!(
            calls,
            "call void @run(ptr @case{index}, i64 {rows}, i64 {args}, i64 {results})"
        );
    }
    let code = for_host(&lowered(minor, &shader));
    let inputs = runs.iter().flat_map(|(rows, _)| rows).flatten();
    let bytes = interpret(
        &format!("{code}{DRIVER}define i32 @main() {{\n{calls}ret i32 0\n}}"),
        &inputs.flat_map(|it| it.to_ne_bytes()).collect::<Vec<_>>(),
    );
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&it| u64::from_ne_bytes(it))
        .collect()
}

/// The case's code, between loads of its arguments and stores of its results, a `u64` a lane.
fn function(index: usize, case: &Case) -> String {
    let mut text = format!(
        "{}\ndefine void @case{index}(ptr %in, ptr %out) {{\n",
        case.declaration
    );
    for (name, at, [ty, int, wide]) in slots("%a", &case.args) {
        let narrow = if int == wide { "bitcast" } else { "trunc" };
        let _ = writeln!(
            text,
            "{name}.at = getelementptr i64, ptr %in, i32 {at}
             {name}.wide = load {wide}, ptr {name}.at, align 8
             {name}.int = {narrow} {wide} {name}.wide to {int}
             {name} = bitcast {int} {name}.int to {ty}"
        );
    }
    let _ = writeln!(text, "{}", case.code);
    for (name, at, [ty, int, wide]) in slots("%r", &case.results) {
        let widen = if int == wide { "bitcast" } else { "zext" };
        let _ = writeln!(
            text,
            "{name}.at = getelementptr i64, ptr %out, i32 {at}
             {name}.int = bitcast {ty} {name} to {int}
             {name}.wide = {widen} {int} {name}.int to {wide}
             store {wide} {name}.wide, ptr {name}.at, align 8"
        );
    }
    text + "ret void\n}\n"
}

/// For each value: its name, its first slot, and its type as it is, as integers and as `i64`s.
fn slots(prefix: &str, types: &[Type]) -> Vec<(String, usize, [String; 3])> {
    let slot = |(index, ty): (usize, &Type)| {
        let at = types[..index].iter().flat_map(|it| it.scalars()).count();
        let forms =
            [ty.scalar, Int(ty.scalar.bits()), Int(64)].map(|it| it.by(ty.lanes).to_string());
        (format!("{prefix}{index}"), at, forms)
    };
    types.iter().enumerate().map(slot).collect()
}

fn lowered(minor: u32, shader: &str) -> String {
    let (context, triple) = (
        Context::create(),
        format!("dxil-pc-shadermodel6.{minor}-compute"),
    );
    let pipeline = Pipeline::parse("dxil-intrinsic-expansion,scalarizer,dxil-op-lower").unwrap();
    let module = read_module(&context, shader.as_bytes(), "cases", Some(&triple));
    let module = module.unwrap_or_else(|error| panic!("{error}"));
    pipeline
        .run(&module)
        .unwrap_or_else(|error| panic!("{error}"));
    module.print_to_string().to_string_lossy().into_owned()
}

/// Drops the target, and gives each op a body.
fn for_host(dxil: &str) -> String {
    let lines = dxil.lines().filter(|line| !line.starts_with("target "));
    let defined = lines.map(|line| match line.strip_prefix("declare ") {
        Some(declaration) => ops::define(declaration) + "\n",
        None => format!("{line}\n"),
    });
    defined.collect::<String>() + ops::BUFFERS
}

fn interpret(program: &str, input: &[u8]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let [program_path, input_path] = ["program.ll", "input"].map(|name| folder.path().join(name));
    fs::write(&program_path, program).unwrap();
    fs::write(&input_path, input).unwrap();
    let output = Command::new(Path::new(env!("LLVM_BINDIR")).join("lli"))
        .arg("-O0")
        .arg(program_path)
        .stdin(File::open(input_path).unwrap())
        .output()
        .expect("LLVM's lli should start");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}
