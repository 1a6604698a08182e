//! Makes each file of `testsuite/` one case of `cargo test` and cargo-nextest.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Completion, Failed, Trial};
use lowerdeck::{Options, Presentation, Test};

fn main() -> anyhow::Result<ExitCode> {
    // Tests run in process groups of their own, which Ctrl-C would not reach.
    lowerdeck::catch_interrupts()?;
    let shader_opt = Path::new(env!("CARGO_BIN_EXE_shader-opt"));
    let llvm = Path::new(env!("LLVM_BINDIR"));
    let folders = [
        shader_opt.parent(),
        Some(llvm),
        option_env!("SPIRV_TOOLS_DIR").map(Path::new),
    ];
    let options = Options {
        path: folders.into_iter().flatten().map(PathBuf::from).collect(),
        ..Options::default()
    };

    let suite = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("testsuite");
    // Failures name their files from here, as `cargo xtask test` takes them.
    std::env::set_current_dir(suite.join(".."))?;
    let tests = lowerdeck::discover(&[suite], &options)?.tests;
    anyhow::ensure!(!tests.is_empty(), "testsuite/ has no tests");

    let trials = tests.into_iter().map(|test| {
        Trial::ignorable_test(
            test.relative_path().to_string_lossy().into_owned(),
            move || run(&test),
        )
    });
    Ok(libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code())
}

fn run(test: &Test) -> Result<Completion, Failed> {
    let outcome = test.run();
    if lowerdeck::is_interrupted() {
        return Err("interrupted".into());
    }
    if outcome.verdict.is_failure() {
        let presentation = Presentation {
            command: "cargo xtask".into(),
            ..Presentation::default()
        };
        Err(outcome.render(test, &presentation).into())
    } else if outcome.verdict.is_skip() {
        Ok(Completion::ignored())
    } else {
        Ok(Completion::Completed)
    }
}
