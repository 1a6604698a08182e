//! Files as people save them, and everything that can go wrong around a write.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::{Suite, wait_until};
use crate::tools::{ADD, RUN, suite, update, update_well};

fn new_test() -> (Suite, String) {
    let test = format!("{RUN}{ADD}");
    (suite(&[("a.ll", &test)]), test)
}

fn files(suite: &Suite) -> Vec<String> {
    let entries = fs::read_dir(suite.path("")).unwrap();
    entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect()
}

#[test]
fn line_ends_and_a_bom_change_nothing() {
    let (suite, test) = new_test();
    update_well(&suite, "");
    let clean = suite.read("a.ll");
    let saved = |text: &str| {
        [
            text.replace('\n', "\r\n"),
            format!("\u{feff}{text}"),
            text.replace('\n', "\r"),
            text.trim_end().to_owned(),
            text.replace('\n', " \t\n"),
        ]
    };
    for text in saved(&test) {
        suite.write("a b/é.ll", text);
        update(&suite, "'a b'").exits(0);
        assert_eq!(suite.read("a b/é.ll"), clean);
    }
    for text in saved(&clean) {
        suite.write("a.ll", text);
        update(&suite, "a.ll --check").exits(0);
    }
}

#[test]
fn other_encodings_are_named() {
    let (suite, test) = new_test();
    suite.write(
        "a.ll",
        format!("\u{feff}{test}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    for args in ["a.ll", ".", ". --check"] {
        update(&suite, args).exits(1).has("UTF-16");
    }
    suite.write("a.ll", [test.as_bytes(), b"; caf\xe9\n"].concat());
    update(&suite, "a.ll")
        .exits(1)
        .has("a.ll:6: error: this line is not UTF-8");
}

#[test]
fn permissions_and_links_stay() {
    let (suite, _) = new_test();
    fs::set_permissions(suite.path("a.ll"), Permissions::from_mode(0o750)).unwrap();
    symlink("a.ll", suite.path("link.ll")).unwrap();
    symlink(".", suite.path("loop")).unwrap();
    update(&suite, ".").exits(0);
    assert!(suite.path("link.ll").is_symlink());
    assert!(suite.read("link.ll").contains("CHECK-LABEL"));
    assert_eq!(
        fs::metadata(suite.path("a.ll"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o750
    );

    symlink("self.ll", suite.path("self.ll")).unwrap();
    update(&suite, ".")
        .exits(1)
        .has("self.ll: error: cannot read")
        .has("2 up to date");
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let (suite, test) = new_test();
    fs::set_permissions(suite.path("a.ll"), Permissions::from_mode(0o444)).unwrap();
    update(&suite, "a.ll")
        .exits(1)
        .has("a.ll: error: cannot write the file: it is read-only");
    assert_eq!(suite.read("a.ll"), test);
}

/// A limit on the size of files makes the write fail half-way, or with SIGXFSZ kills the writer.
#[test]
fn a_full_disk_or_a_kill_in_mid_write_damages_nothing() {
    let functions: String = (0..50)
        .map(|n| ADD.replace("@f", &format!("@f{n}")))
        .collect();
    let test = format!("{RUN}{functions}");
    let suite = suite(&[("a.ll", &test)]);
    let limited = |trap: &str| {
        let script = format!("{trap} ulimit -c 0; ulimit -f 8; exec \"$0\" update --path ../bin .");
        suite.run_command(suite.program("sh").args([
            "-c",
            &script,
            env!("CARGO_BIN_EXE_lowerdeck"),
        ]))
    };
    limited("trap '' XFSZ;")
        .exits(1)
        .has("cannot write the file");
    assert_eq!((suite.read("a.ll"), files(&suite).len()), (test.clone(), 1));
    assert_eq!(limited("").code, None);
    assert_eq!(suite.read("a.ll"), test);
    update(&suite, ".").exits(0).has("1 updated\n");
}

#[test]
fn an_edit_during_the_update_is_kept() {
    let test = format!("{RUN}; RUN: echo '; Typed meanwhile.' >> %s\n{ADD}");
    let suite = suite(&[("a.ll", &test)]);
    update(&suite, "a.ll")
        .exits(1)
        .has("edited during the update");
    assert_eq!(suite.read("a.ll"), test + "; Typed meanwhile.\n");
    assert_eq!(files(&suite), ["a.ll"]);
}

#[test]
fn two_updates_at_once_agree() {
    let test = format!("{RUN}{ADD}");
    let names: Vec<_> = (0..20).map(|n| format!("{n}.ll")).collect();
    let suite = suite(
        &names
            .iter()
            .map(|name| (name.as_str(), test.as_str()))
            .collect::<Vec<_>>(),
    );
    let children = [(); 2].map(|()| suite.command("update --path ../bin .").spawn().unwrap());
    children
        .into_iter()
        .for_each(|child| _ = suite.finish(child).exits(0));
    update(&suite, ". --check").has("0 stale, 20 up to date");
    assert_eq!(files(&suite).len(), 20);
}

#[test]
fn an_interrupt_writes_nothing() {
    let test = format!("{RUN}; RUN: touch %S/../started; sleep 60\n{ADD}");
    let suite = suite(&[("a.ll", &test)]);
    let child = suite.command("update --path ../bin a.ll").spawn().unwrap();
    wait_until("the RUN line starts", || suite.path("../started").exists());
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&child),
        rustix::process::Signal::INT,
    )
    .unwrap();
    suite.finish(child).exits(1).has("0 updated; interrupted");
    assert_eq!(suite.read("a.ll"), test);
}

#[test]
fn a_tool_that_hangs_times_out() {
    let suite = suite(&[("a.ll", "; RUN: sleep 60 | FileCheck %s\n")]);
    update(&suite, "a.ll --timeout 0.1")
        .exits(1)
        .has("timed out");
}

#[test]
fn too_many_lines_are_refused() {
    let suite = suite(&[(
        "a.ll",
        "; RUN: head -c 5000001 /dev/zero | tr -c x '\\n' | FileCheck %s\n",
    )]);
    update(&suite, "a.ll")
        .exits(1)
        .has("limit of 5000000 lines");
}
