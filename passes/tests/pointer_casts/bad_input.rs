//! Whatever the input, the pass gives a verified module or a diagnostic.

use std::fs;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use lowerdeck_passes::inkwell::context::Context;
use lowerdeck_passes::{Error, Pipeline, read_module};

/// The pass's first message, if it refuses `text`. `Err` if `text` is not valid IR.
fn refusal(text: &str) -> Result<Option<String>, Error> {
    let context = Context::create();
    let module = read_module(&context, text.as_bytes(), "bad.ll", None)?;
    match Pipeline::parse("spirv-legalize-pointer-cast")?.run(&module) {
        Err(Error::Refused(diagnostics)) => Ok(Some(diagnostics[0].message())),
        Err(error @ Error::BrokenOutput { .. }) => panic!("{error}\n{text}"),
        other => other.map(|()| None),
    }
}

#[track_caller]
fn check_limit(declarations: &str, code: &str, limit: &str) {
    let text = format!("{declarations}\ndefine void @main(i1 %c) {{\n{code}\nret void\n}}");
    let message = refusal(&text)
        .unwrap()
        .expect("the module should be refused");
    assert!(message.contains(limit), "{message}");
}

fn lines(count: u32, line: impl Fn(u32, u32) -> String) -> String {
    (1..=count).map(|it| line(it, it - 1) + "\n").collect()
}

#[test]
fn deep_types_are_refused() {
    let types = lines(300, |this, last| format!("%T{this} = type {{ %T{last} }}"));
    let declarations = format!("%T0 = type {{ i32 }}\n{types}@deep = global %T300 undef");
    check_limit(&declarations, "store float 1.0, ptr @deep", "256 levels");
}

#[test]
fn too_many_branches_are_refused() {
    let types = lines(28, |this, last| {
        format!("%T{this} = type {{ %T{last}, %T{last} }}")
    });
    let doubling = format!("%T0 = type {{ i32 }}\n{types}@fields = global %T28 undef");
    let wide = format!("@fields = global {{ i32{} }} undef", ", i32".repeat(40_000));
    let code = "%i = load i32, ptr @fields
        %at = getelementptr i32, ptr @fields, i32 %i
        store i32 1, ptr %at";
    check_limit(&doubling, code, "2048 branches");
    check_limit(&wide, code, "2048 branches");
}

#[test]
fn too_many_objects_are_refused() {
    let globals = lines(1025, |this, _| format!("@g{this} = global i32 0"));
    let selects = lines(1025, |this, last| {
        format!("%p{this} = select i1 %c, ptr %p{last}, ptr @g{this}")
    });
    check_limit(
        &globals,
        &format!("%p0 = alloca i32\n{selects}"),
        "1024 choices",
    );
}

#[test]
fn exponential_inlining_is_refused() {
    let functions = lines(40, |this, last| {
        let call = format!("call void @f{last}(ptr %q)");
        let body = format!("%q = getelementptr i8, ptr %p, i32 1\n{call}\n{call}\nret void");
        format!("define internal void @f{this}(ptr %p) {{\n{body}\n}}")
    });
    let declarations = format!("declare void @f0(ptr)\n{functions}");
    check_limit(
        &declarations,
        "call void @f40(ptr null)",
        "4000000 instructions",
    );
}

#[test]
fn wide_integers_are_refused() {
    check_limit(
        "@words = global [64 x i32] undef",
        "store i2048 0, ptr @words",
        "bytes of i2048",
    );
}

#[test]
fn stress_modules() {
    for seed in 0..20 {
        let stress = Path::new(env!("LLVM_BINDIR")).join("llvm-stress");
        let output = Command::new(stress)
            .arg(format!("-seed={seed}"))
            .output()
            .unwrap();
        assert!(output.status.success());
        refusal(str::from_utf8(&output.stdout).unwrap()).unwrap();
    }
}

#[test]
fn mutated_tests() {
    const CHANGES: &[(&str, &[&str])] = &[
        (
            "x i32]",
            &[
                "x i1]",
                "x i24]",
                "x {}]",
                "x ptr]",
                "x <3 x i16>]",
                "x [0 x i8]]",
            ],
        ),
        ("x float>", &["x i1>", "x double>", "x bfloat>"]),
        ("[4 x", &["[0 x", "[1 x", "[4611686018427387904 x"]),
        (
            "getelementptr i8",
            &["getelementptr {}", "getelementptr <vscale x 2 x i8>"],
        ),
        (
            "i32 4",
            &[
                "i32 -1",
                "i32 2147483647",
                "i64 -9223372036854775808",
                "i32 poison",
            ],
        ),
        (
            "store i32 1",
            &[
                "store i1 1",
                "store i128 1",
                "store {} undef",
                "store ptr null",
            ],
        ),
        ("entry:", &["unreachable\nentry:"]),
    ];
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../testsuite/spirv-legalize-pointer-cast");
    let mut paths: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|it| it.unwrap().path())
        .collect();
    paths.retain(|path| path.is_file());
    paths.sort();
    let mut rng = Rng::with_seed(1);
    let mutants = (0..600).map(|_| {
        let text = fs::read_to_string(rng.choice(&paths).unwrap()).unwrap();
        (0..3).fold(text, |text, _| {
            let (old, new) = rng.choice(CHANGES).unwrap();
            text.replace(old, rng.choice(*new).unwrap())
        })
    });
    let valid = mutants.filter(|text| refusal(text).is_ok()).count();
    assert!(valid > 300, "only {valid} mutants reached the pass");
}
