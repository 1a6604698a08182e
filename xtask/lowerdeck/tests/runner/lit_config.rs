//! Suites that are configured for lit.

use std::os::unix::process::CommandExt;

use rustix::process::{Pid, Signal, kill_process_group};

use crate::support::{LIT_CONFIG, Run, Suite, lit, llvm_tools, wait_until};

fn run(config: &str, files: &[(&str, &str)], args: &str) -> Run {
    let suite = Suite::new(files);
    suite.write("lit.cfg.py", format!("{LIT_CONFIG}{config}"));
    suite.run_command(&mut suite.lit_command(args))
}

#[test]
fn settings_and_local_files_apply() {
    let config = r"
from lit.TestingConfig import SubstituteCaptures
print('noise on stdout')
config.test_format = lit.formats.ShTest(preamble_commands=['echo first > %t'])
config.recursiveExpansionLimit = 3
config.substitutions += [
    ('%inner', lit_config.params['word']), ('%outer', '%inner'),
    (r'(?<!-)\bsame\b(?!-)', 'test'), (r'%twice<(\w+)>', SubstituteCaptures(r'\1\1')),
]";
    let files = [
        ("a.test", "RUN: count 1 < %t\nRUN: same %outer = %twice<ab>"),
        (
            "d/lit.local.cfg",
            "config.suffixes = ['.x']\nconfig.environment['A'] = '1'",
        ),
        ("d/b.x", "RUN: printenv A"),
        ("off/lit.local.cfg", "config.unsupported = True"),
        ("off/c.test", ""),
    ];
    run(config, &files, "test . -Dword=abab").ends(2, 0, 1);
}

#[test]
fn an_external_shell_has_the_built_in_tools() {
    let files = [
        (
            "it's $a.test",
            "RUN: x=$(echo hi)\nRUN: (echo $x) | FileCheck %s\nRUN: not false\nRUN: seq 2 | not count 1\nCHECK: hi",
        ),
        ("b.test", "RUN: true\nRUN: false | true\nRUN: true"),
    ];
    run(
        "config.test_format = lit.formats.ShTest(True)",
        &files,
        "test .",
    )
    .ends(1, 1, 0)
    .has("b.test:2: RUN: false | true");
}

#[test]
fn a_site_configuration_stands_for_its_sources() {
    let site = "import os
config.test_exec_root = os.path.dirname(__file__)
config.test_source_root = os.path.dirname(config.test_exec_root)
lit_config.load_config(config, config.test_source_root + '/lit.cfg.py')";
    let files = [
        ("build/lit.site.cfg.py", site),
        ("d/a.test", "RUN: echo %t && false"),
    ];
    run("", &files, "test build/d/a.test")
        .has("echo ~/suite/build/d/Output/a.test.tmp")
        .has("lowerdeck test build/d/a.test");
}

#[test]
fn a_parallelism_group_is_kept_apart() {
    let config = "lit_config.parallelism_groups['one'] = 1\nconfig.parallelism_group = 'one'";
    let text = "RUN: ln -s x %S/busy && sleep 0.1 && rm %S/busy";
    run(config, &[("a.test", text), ("b.test", text)], "test -j2 .").ends(2, 0, 0);
}

#[test]
fn lint_is_printed_but_changes_no_verdict() {
    let files = [("a.test", "RUN: true\n; CHECK: idle")];
    run("", &files, "test -s .")
        .ends(1, 0, 0)
        .has("a.test:2: warning: no FileCheck reads this file");
}

#[test]
fn other_formats_and_broken_files_are_named() {
    let files = [
        ("a.test", "RUN: true"),
        (
            "unit/lit.local.cfg",
            "import lit.formats\nconfig.test_format = lit.formats.GoogleTest('.', 'Tests')",
        ),
    ];
    run("", &files, "test .")
        .ends(1, 1, 0)
        .has("format `GoogleTest`, and lowerdeck runs only ShTest");
    run("undefined_name", &files, "test .")
        .exits(2)
        .has("NameError")
        .has("lit.cfg.py: lit could not evaluate");
}

#[test]
fn a_missing_python_or_lit_is_named() {
    let suite = Suite::new(&[
        ("lit.cfg", LIT_CONFIG),
        ("no-python", "#!/absent/python3\n"),
    ]);
    let run = |script| {
        suite.run_command(
            suite
                .command("test .")
                .env("LOWERDECK_LIT", suite.path(script)),
        )
    };
    run("absent").exits(2).has("absent`, which is no file");
    run("no-python")
        .exits(2)
        .has("a lit configuration needs Python");
    let launcher = std::fs::read_to_string(lit()).unwrap();
    let python = launcher.lines().next().unwrap();
    suite.write("no-lit", format!("{python} -S\nfrom lit import main"));
    run("no-lit").exits(2).has("needs Python's `lit` package");
}

#[test]
fn two_runs_of_a_test_take_turns() {
    let suite = Suite::new(&[
        ("lit.cfg", LIT_CONFIG),
        ("a.test", "RUN: ln -s x %t && sleep 0.3 && rm %t"),
    ]);
    let children = [(); 2].map(|()| suite.lit_command("test .").spawn().unwrap());
    for child in children {
        suite.finish(child).ends(1, 0, 0);
    }
}

#[test]
fn an_external_shell_still_gets_the_diff_and_the_annotation() {
    let config = format!("{LIT_CONFIG}config.test_format = lit.formats.ShTest(True)");
    let suite = Suite::new(&[
        ("lit.cfg", &config),
        ("a.test", "RUN: echo ret 0 | FileCheck %s\nCHECK: ret 1"),
    ]);
    let run = suite.run_command(suite.lit_command("test .").env("GITHUB_ACTIONS", "true"));
    run.has("--- expected").has("::error file=a.test,line=2,");
}

#[test]
fn an_external_shell_stops_on_set_e() {
    let files = [("a.test", "RUN: set -e\nRUN: false; true")];
    run(
        "config.test_format = lit.formats.ShTest(True)",
        &files,
        "test .",
    )
    .ends(0, 1, 0);
}

#[test]
fn excludes_are_names_and_not_paths() {
    let files = [("d/a.test", "RUN: false"), ("d/b.test", "RUN: false")];
    run("config.excludes = ['d/a.test', 'b.test']", &files, "test .")
        .ends(0, 1, 0)
        .has("d/a.test");
}

#[test]
fn the_default_time_limit_yields_to_the_configuration_and_the_flag() {
    let files = [("a.test", "RUN: true")];
    let limited = "lit_config.maxIndividualTestTime = 7";
    run("", &files, "test -a .").has("time limit: 600 s");
    run(limited, &files, "test -a .").has("time limit: 7 s");
    run(limited, &files, "test -a . --timeout 0").lacks("time limit");
}

#[test]
fn a_launcher_that_is_a_shell_script_gets_the_python_beside_it() {
    let suite = Suite::new(&[
        ("lit.cfg", LIT_CONFIG),
        ("my venv/lit", "#!/bin/sh\n"),
        ("my venv/python3", "#!/bin/sh\necho the right Python >&2"),
    ]);
    suite
        .run_command(suite.command("test .").env("PATH", suite.path("my venv")))
        .has("the right Python");
}

#[test]
fn llvms_own_set_up_works_and_its_filecheck_gets_a_diff() {
    let config = "
import lit.llvm
config.llvm_tools_dir = lit_config.params['tools']
lit.llvm.initialize(lit_config, config)
lit.llvm.llvm_config.use_default_substitutions()";
    let files = [
        (
            "a.test",
            "RUN: seq 2 | not grep 3 | count 0\nRUN: seq 2 | FileCheck %s\nCHECK: 2",
        ),
        (
            "b.test",
            "RUN: seq 2 | FileCheck %s\nCHECK: 1\nCHECK-NEXT: 3",
        ),
    ];
    let tools = llvm_tools();
    run(
        config,
        &files,
        &format!("test . '-Dtools={}'", tools.display()),
    )
    .ends(1, 1, 0)
    .has("/FileCheck ~/suite/b.test")
    .has("- 3 CHECK-NEXT")
    .lacks("stderr |");
}

#[test]
fn a_configuration_cleans_up_after_ctrl_c() {
    let config = format!("{LIT_CONFIG}import atexit, os\natexit.register(os.mkdir, 'cleaned')");
    let suite = Suite::new(&[
        ("lit.cfg", &config),
        ("a.test", "RUN: touch %S/started && sleep 100"),
    ]);
    let child = suite
        .lit_command("test .")
        .process_group(0)
        .spawn()
        .unwrap();
    wait_until("the test runs", || suite.path("started").exists());
    kill_process_group(Pid::from_child(&child), Signal::INT).unwrap();
    suite
        .finish(child)
        .exits(1)
        .has("0 passed, 0 failed, 1 skipped");
    assert!(suite.path("cleaned").exists());
}

#[test]
fn wrong_arguments_satisfy_not_as_in_lit() {
    run("", &[("a.test", "RUN: not diff -q %s %s")], "test .").ends(1, 0, 0);
}
