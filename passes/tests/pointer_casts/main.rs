//! Random shaders compute the same on the host before and after `spirv-legalize-pointer-cast`,
//! and `llc` then compiles them. `SEEDS=100..200` tries others.

mod accesses;
mod bad_input;
mod pointers;
mod shader;
mod types;

use std::fmt::Write;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use lowerdeck_passes::inkwell::context::Context;
use lowerdeck_passes::{Pipeline, read_module};
use shader::{FIRST_OUTPUT, Shaders};

const SHADERS_IN_A_MODULE: u32 = 8;

#[test]
fn random_shaders_keep_their_meaning() {
    for seed in seeds(0..8) {
        let (before, shaders) = module(seed);
        let after = legalized(&before);
        let [want, got] = [("before", &before), ("after", &after)].map(|(name, text)| {
            run(
                &["lli", "-O0"],
                &save(seed, name, &for_host(text, &shaders)),
            )
        });
        assert_eq!(want.len(), 4 * shaders.outputs as usize);
        let difference = want.iter().zip(&got).position(|(want, got)| want != got);
        let word = difference.map(|byte| FIRST_OUTPUT as usize + byte / 4);
        assert!(
            want == got,
            "seed {seed}: word {word:?} differs; see {}",
            folder().display()
        );
        assert!(
            legalized(&after) == transformed(&after, "verify"),
            "seed {seed}: a second run changed the module"
        );
    }
}

#[test]
fn random_shaders_compile() {
    for seed in seeds(0..1) {
        let path = save(seed, "spirv", &legalized(&module(seed).0));
        let binary = path.with_extension("spv");
        fs::write(
            &binary,
            run(&["llc", "-O0", "-filetype=obj", "-o", "-"], &path),
        )
        .unwrap();
        // `llc` lays out some of these buffers in ways that Vulkan rejects, with or without casts.
        let flags = ["--target-env", "vulkan1.3", "--skip-block-layout"];
        let validator = Path::new(option_env!("SPIRV_TOOLS_DIR").unwrap_or("")).join("spirv-val");
        let verdict = Command::new(validator)
            .args(flags)
            .arg(&binary)
            .output()
            .expect("spirv-val should be installed");
        let findings = String::from_utf8_lossy(&verdict.stderr);
        assert!(verdict.status.success(), "{}: {findings}", binary.display());
    }
}

fn seeds(usual: Range<u64>) -> Range<u64> {
    std::env::var("SEEDS").map_or(usual, |range| {
        let (start, end) = range.split_once("..").expect("SEEDS should be a range");
        start.parse().unwrap()..end.parse().unwrap()
    })
}

fn module(seed: u64) -> (String, Shaders) {
    let mut shaders = Shaders::new(seed);
    (0..SHADERS_IN_A_MODULE).for_each(|number| shaders.shader(number));
    let head = "target triple = \"spirv-unknown-vulkan\"";
    (
        format!("{head}\n{}{}", shaders.declarations, shaders.code),
        shaders,
    )
}

fn legalized(text: &str) -> String {
    transformed(text, "spirv-legalize-pointer-cast")
}

fn transformed(text: &str, passes: &str) -> String {
    let context = Context::create();
    let module = read_module(&context, text.as_bytes(), "random.ll", None).unwrap();
    let pipeline = Pipeline::parse(passes).unwrap();
    pipeline
        .run(&module)
        .unwrap_or_else(|error| panic!("{error}"));
    module.to_string()
}

/// Makes each buffer a global, and adds a `main` that runs the shaders and prints their outputs.
fn for_host(text: &str, shaders: &Shaders) -> String {
    let (mut program, mut buffers) = (String::new(), String::new());
    for line in text
        .lines()
        .filter(|it| !it.starts_with("target") && !it.starts_with("declare"))
    {
        let (result, _) = line.trim().split_once(" = ").unwrap_or_default();
        if line.contains("handlefrombinding") {
            if result != "%words" {
                writeln!(
                    buffers,
                    "@{} = global [4096 x i8] undef, align 64",
                    &result[1..]
                )
                .unwrap();
            }
        } else if let Some((_, call)) = line.split_once("[0 x ") {
            let (element, arguments) = call.split_once("], 12, 1) %").unwrap();
            let arguments = arguments.trim_end_matches(')');
            writeln!(
                program,
                "{result} = getelementptr {element}, ptr addrspace(11) @{arguments}"
            )
            .unwrap();
        } else {
            writeln!(program, "{line}").unwrap();
        }
    }
    let inputs: Vec<_> = shaders
        .inputs
        .iter()
        .map(|&word| format!("i32 {}", word as i32))
        .collect();
    let calls: Vec<_> = (0..SHADERS_IN_A_MODULE)
        .map(|it| format!("call void @shader{it}()"))
        .collect();
    let (count, inputs, calls) = (inputs.len(), inputs.join(", "), calls.join("\n"));
    let bytes = 4 * shaders.outputs;
    // The host's `memcpy` takes no pointers from other address spaces.
    let program = format!(
        "{program}{buffers}
        @words = global {{ [{count} x i32], [{words} x i32] }} {{ [{count} x i32] [{inputs}], [{words} x i32] zeroinitializer }}
        declare i64 @write(i32, ptr, i64)
        define i32 @main() {{
          {calls}
          call i64 @write(i32 1, ptr getelementptr (i32, ptr @words, i32 {FIRST_OUTPUT}), i64 {bytes})
          ret i32 0
        }}",
        words = FIRST_OUTPUT + shaders.outputs,
    );
    [0, 3, 10, 11].iter().fold(program, |text, space| {
        text.replace(&format!("addrspace({space})"), "")
    })
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("pointer-casts")
}

fn save(seed: u64, name: &str, text: &str) -> PathBuf {
    let path = folder().join(format!("{seed}.{name}.ll"));
    fs::create_dir_all(folder()).unwrap();
    fs::write(&path, text).unwrap();
    path
}

/// The output of one of LLVM's programs.
fn run(command: &[&str], file: &Path) -> Vec<u8> {
    let program = Path::new(env!("LLVM_BINDIR")).join(command[0]);
    let output = Command::new(program)
        .args(&command[1..])
        .arg(file)
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{}: {errors}", file.display());
    output.stdout
}
