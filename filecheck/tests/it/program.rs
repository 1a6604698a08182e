//! The `FileCheck` program.

use std::fs;
use std::io;
use std::process::{Command, Stdio};

use bstr::ByteSlice;
use tempfile::TempDir;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files
        .iter()
        .for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn program(folder: &TempDir, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_FileCheck"));
    command
        .current_dir(folder.path())
        .args(args)
        .env_remove("FILECHECK_OPTS")
        .stdin(Stdio::null());
    command
}

#[track_caller]
fn assert_ends(command: &mut Command, exit_code: i32, text: &str) {
    let output = command.output().unwrap();
    let printed = [output.stdout, output.stderr].concat();
    assert!(
        output.status.code() == Some(exit_code) && printed.contains_str(text),
        "{}: {}",
        output.status,
        printed.as_bstr()
    );
}

#[test]
fn it_has_a_version_and_a_help_with_examples() {
    let folder = folder(&[]);
    assert_ends(
        &mut program(&folder, &["--version"]),
        0,
        env!("CARGO_PKG_VERSION"),
    );
    assert_ends(&mut program(&folder, &["-help"]), 0, "EXAMPLES:");
    assert_ends(&mut program(&folder, &["--dump-input=help"]), 0, "X~~");
    assert_ends(&mut program(&folder, &[]), 2, "<check-file> not specified");
}

#[test]
fn either_file_can_be_the_standard_input() {
    let folder = folder(&[("my chéck", "CHECK: a"), ("input", "a")]);
    let open = |name| fs::File::open(folder.path().join(name)).unwrap();
    assert_ends(program(&folder, &["my chéck"]).stdin(open("input")), 0, "");
    assert_ends(
        program(&folder, &["-", "--input-file=input"]).stdin(open("my chéck")),
        0,
        "",
    );
    assert_ends(
        &mut program(&folder, &["my chéck"]),
        2,
        "'<stdin>' is empty",
    );
    assert_ends(
        &mut program(&folder, &["gone"]),
        2,
        "Could not open check file 'gone'",
    );
}

#[test]
fn options_come_from_the_environment_and_from_files() {
    let folder = folder(&[
        ("check", "A: [[V]]"),
        ("input", "x y"),
        ("args", "check\r\n'-DV=x y'\r\n"),
        ("loop", "@loop"),
    ]);
    let options = "--check-prefix=A --input-file input";
    assert_ends(
        program(&folder, &["@args"]).env("FILECHECK_OPTS", options),
        0,
        "",
    );
    assert_ends(
        &mut program(&folder, &["@loop"]),
        1,
        "limit of 1000 response files",
    );
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    let folder = folder(&[("check", "CHECK: a"), ("input", "b")]);
    let closed = || io::pipe().unwrap().1;
    let output = program(&folder, &["--help"])
        .stdout(closed())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
    assert_ends(
        program(&folder, &["check", "--input-file=input"]).stderr(closed()),
        1,
        "",
    );
}

#[test]
fn a_failure_in_a_large_file_tells_the_true_line() {
    let input = "some other line\n".repeat(300_000) + "begin\ntrap\nend\n";
    let folder = folder(&[
        ("check", "CHECK: begin\nCHECK-NEXT: end"),
        ("input", &input),
    ]);
    assert_ends(
        &mut program(&folder, &["check", "--input-file=input"]),
        1,
        "input:300003:1: note: 'next' match was here",
    );
}
