//! Discovery, without a configuration and with `lowerdeck.toml`.

use std::os::unix::fs::symlink;

use crate::support::Suite;

const PASSES: &str = "RUN: true";

#[test]
fn a_folder_needs_no_configuration() {
    let suite = Suite::new(&[
        ("a.ll", PASSES),
        ("d/b.c", PASSES),
        ("d/helper.c", "int x;"),
        ("notes.md", PASSES),
        ("Inputs/c.ll", ""),
        (".git/d.ll", ""),
    ]);
    assert_eq!(
        suite.run("test -j1 . d").ends(2, 0, 0).order(),
        ["a.ll", "d/b.c"]
    );
    suite.run("test notes.md").ends(1, 0, 0);
}

#[test]
fn finding_no_test_is_an_error() {
    let suite = Suite::new(&[("d/a.test", PASSES), ("empty/a.md", "")]);
    suite
        .run("test empty")
        .exits(2)
        .has("found no test in empty");
    suite
        .run("test d empty")
        .ends(1, 0, 0)
        .has("warning: found no test in empty");
    suite
        .run("test d absent")
        .exits(2)
        .has("cannot read absent");
    suite
        .run("test d --filter absent")
        .exits(2)
        .has("the filter leaves none");
}

#[test]
fn folders_inherit_and_override() {
    let outer = r#"
        name = "mine"
        suffixes = [".x"]
        excludes = ["left/out.x"]
        path = ["bin"]
        pass-environment = ["OUTSIDE"]
        environment = { PLACE = "outer" }
        substitutions = { "%is" = "test %place =", "%place" = "outer" }
        features = { shell = { program = "sh" }, gpu = { program = "absent-program" } }
    "#;
    let inner = "environment.PLACE = 'inner'\nsubstitutions.'%place' = 'inner'\nfeatures.gpu = true\npipefail = false";
    let suite = Suite::new(&[
        ("lowerdeck.toml", outer),
        (
            "bin/tool",
            "#!/bin/sh\ntest $PLACE = $1 -a $OUTSIDE = 1 -a -z \"$HIDDEN\"",
        ),
        ("a.x", "REQUIRES: shell, !gpu\nRUN: %is outer && tool outer"),
        ("left/out.x", ""),
        ("d/lowerdeck.toml", inner),
        (
            "d/e/b.x",
            "REQUIRES: shell, gpu\nRUN: false | %is inner && tool inner",
        ),
        ("off/lowerdeck.toml", "unsupported = true"),
        ("off/c.x", ""),
        ("own/lowerdeck.toml", "root = true"),
        ("own/d.test", "RUN: not printenv PLACE"),
    ]);
    let run = |args| suite.run_command(suite.command(args).env("OUTSIDE", "1").env("HIDDEN", "1"));
    run("test .")
        .ends(3, 0, 1)
        .has("mine :: d/e/b.x")
        .has("own :: d.test");
    run("test d/e/b.x").ends(1, 0, 0).has("mine :: d/e/b.x");
}

#[test]
fn a_tools_name_is_replaced_only_as_a_word() {
    let text = "RUN: echo opt spirv-opt /opt/a a.opt -opt opt-22 |FileCheck %s --match-full-lines
                CHECK: shader-opt -S spirv-opt /opt/a a.opt -opt opt-22";
    Suite::new(&[
        ("lowerdeck.toml", "substitutions.opt = 'shader-opt -S'"),
        ("a.test", text),
    ])
    .run("test .")
    .ends(1, 0, 0);
}

#[test]
fn a_setting_picks_external_tools() {
    let suite = Suite::new(&[
        ("bin/FileCheck", "#!/bin/sh\nexit 7"),
        ("a.test", "RUN: echo a | FileCheck %s\nCHECK: a"),
    ]);
    suite.run("test . --path bin").ends(1, 0, 0);
    suite
        .run("test . --path bin --external FileCheck")
        .ends(0, 1, 0)
        .has("exit status 7");
    suite.write("lowerdeck.toml", "external = ['FileCheck']");
    suite
        .run("test . --path bin")
        .ends(0, 1, 0)
        .has("exit status 7");
}

#[test]
fn mistakes_in_the_file_are_named() {
    let suite = Suite::new(&[("a.test", PASSES)]);
    for (text, message) in [
        (
            "\nsufixes = []",
            "lowerdeck.toml:2: unknown key `sufixes`; did you mean `suffixes`?",
        ),
        ("env = {}", "did you mean `environment`?"),
        ("zzz = 1", "the keys are root, name,"),
        ("timeout = -1", "`timeout` is a number of seconds"),
        ("features.a = 'yes'", "expected `true`, `false` or"),
        ("features.a = { progam = 'sh' }", "did you mean `program`?"),
        (
            "external = ['ls']",
            "`ls` is not one of the built-in commands",
        ),
        (
            "substitutions = { '%a' = '%b', '%b' = '%a' }",
            "defined by each other",
        ),
    ] {
        suite.write("lowerdeck.toml", text);
        suite.run("test .").exits(2).has(message);
    }
}

#[test]
fn a_loop_of_links_is_walked_once() {
    let suite = Suite::new(&[("d/a.test", PASSES), ("../elsewhere/b.test", PASSES)]);
    symlink("..", suite.path("d/up")).unwrap();
    symlink("../elsewhere", suite.path("linked")).unwrap();
    symlink("../suite", suite.path("linked/back")).unwrap();
    symlink("self.test", suite.path("self.test")).unwrap();
    suite
        .run("test .")
        .ends(2, 1, 0)
        .has("self.test: error: cannot read the test");
}

#[test]
fn nothing_is_written_into_the_suite() {
    let suite = Suite::new(&[(
        "a.test",
        "RUN: touch %t here && mktemp && mkdir -p d/e && chmod 0 d",
    )]);
    suite.run("test .").ends(1, 0, 0);
    assert_eq!(suite.path("").read_dir().unwrap().count(), 1);
    assert_eq!(suite.home.join("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn thousands_of_substitutions_expand_through_each_other() {
    let chain: String = (0..3000)
        .map(|n| format!("'%v{n}' = '%v{}'\n", n + 1))
        .collect();
    let suite = Suite::new(&[
        (
            "lowerdeck.toml",
            &format!("[substitutions]\n{chain}'%v3000' = 'end'"),
        ),
        ("d/lowerdeck.toml", "substitutions.'%first' = '%v0'"),
        ("d/a.test", "RUN: test %first = end"),
    ]);
    suite.run("test .").ends(1, 0, 0);
}
