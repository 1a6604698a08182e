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
        .has("echo build/d/Output/a.test.tmp")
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
fn a_broken_configuration_is_named() {
    let files = [("a.test", "RUN: true")];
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
    run("lit_config.maxIndividualTestTime = 0", &files, "test -a .")
        .ends(1, 0, 0)
        .lacks("time limit");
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
    .has("/FileCheck b.test")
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

#[test]
fn a_configuration_gets_the_real_standard_library() {
    let config = "
import shutil, subprocess, sys
assert 'run' in vars(sys.modules['subprocess']) and 'which' in vars(sys.modules['shutil'])
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(4) as pool:
    config.available_features.update(pool.map(lambda name: subprocess.getoutput('echo ' + name), 'abcd'))";
    run(
        config,
        &[("a.test", "REQUIRES: a, b, c, d\nRUN: true")],
        "test .",
    )
    .ends(1, 0, 0);
}

#[test]
fn a_compiled_pattern_keeps_its_flags() {
    let config =
        "import re\nconfig.substitutions.append((re.compile('y e s', re.I | re.X), 'true'))";
    run(config, &[("a.test", "RUN: YES")], "test .").ends(1, 0, 0);
}

#[test]
fn an_xfail_test_has_to_start() {
    let files = [
        ("a.test", "XFAIL: *\nRUN: false > %t"),
        ("Output", "a file"),
    ];
    run("", &files, "test .").ends(0, 1, 0).has("cannot create");
}

#[test]
fn a_command_substitution_cannot_satisfy_not() {
    let files = [
        ("a.test", "RUN: not grep \"$(echo a)\" %s"),
        ("b.test", "RUN: echo \"$(CC)\" `a`"),
    ];
    run("", &files, "test .")
        .ends(1, 1, 0)
        .has("FAIL: suite :: a.test")
        .has("no command substitution");
}

#[test]
fn a_filecheck_in_the_background_is_waited_for() {
    let config = format!(
        "config.substitutions.append(('%check', '{}/FileCheck'))",
        llvm_tools().display()
    );
    let files = [(
        "a.test",
        "RUN: sh -c 'sleep 2.2; echo b' | %check %s &\nRUN: true\nCHECK: a",
    )];
    run(&config, &files, "test .")
        .ends(0, 1, 0)
        .has("a.test:1: RUN")
        .has("failed in the background");
}

#[test]
fn a_change_to_lits_runner_reaches_every_test() {
    let patch = "
import lit.Test, lit.TestRunner
plain = lit.TestRunner.executeShTest
def strict(*args):
    result = plain(*args)
    return lit.Test.Result(lit.Test.FAIL, 'found a leak') if 'leak' in result.output else result
lit.TestRunner.executeShTest = strict";
    let files = [
        ("a.test", "RUN: echo leak"),
        ("b.test", "RUN: true"),
        ("c.test", "XFAIL: *\nRUN: echo leak"),
        ("d.test", "REQUIRES: true && !true\nRUN: false"),
        ("e/lit.local.cfg", patch),
    ];
    run("", &files, "test .")
        .ends(2, 1, 1)
        .has("lit | found a leak")
        .has("XFAIL: suite :: c.test")
        .has("skipped: Test requires");
}

#[test]
fn an_extended_format_runs_in_lit_within_our_time_limit() {
    let config = "
import os
class Twice(lit.formats.ShTest):
    def execute(self, test, lit_config):
        if 'crash' in test.getFullName():
            os._exit(1)
        test.config.substitutions.append(('%mode', 'true'))
        return super().execute(test, lit_config)
config.test_format = Twice()";
    let suite = Suite::new(&[
        ("lit.cfg", &format!("{LIT_CONFIG}{config}")),
        ("a.test", "RUN: %mode"),
        ("crash.test", ""),
        ("slow.test", "RUN: sh -c 'echo $$ > %S/pid; exec sleep 100'"),
    ]);
    suite
        .run_command(&mut suite.lit_command("test a.test"))
        .ends(1, 0, 0);
    suite
        .run_command(&mut suite.lit_command("test . --timeout 2"))
        .ends(1, 2, 0)
        .has("UNRESOLVED: suite :: crash.test")
        .has("TIMEOUT: suite :: slow.test");
    let pid = Pid::from_raw(suite.read("pid").trim().parse().unwrap()).unwrap();
    wait_until("the process is gone", || {
        rustix::process::test_kill_process(pid).is_err()
    });
}

#[test]
fn googletest_programs_are_run_and_can_be_rerun() {
    let program = |failures: &str, code: u8| {
        format!(
            r#"#!/bin/sh
test "$1" = --gtest_list_tests && exec printf 'Math.\n  Adds\n'
echo '{{"testsuites": [{{"name": "Math", "testsuite": [{{"name": "Adds", "result": "COMPLETED"{failures}}}]}}]}}' > "${{GTEST_OUTPUT#json:}}"
printf '[ RUN      ] Math.Adds\n[  FAILED  ] Math.Adds\n'
exit {code}"#
        )
    };
    let suite = Suite::new(&[
        (
            "lit.cfg",
            &format!("{LIT_CONFIG}config.test_format = lit.formats.GoogleTest('.', 'Tests')"),
        ),
        ("d/GoodTests", &program("", 0)),
        (
            "d/BadTests",
            &program(r#", "failures": [{"failure": "1 + 1 is 3"}]"#, 1),
        ),
    ]);
    let run = |args| suite.run_command(&mut suite.lit_command(args));
    run("test .")
        .ends(1, 1, 0)
        .has("1 + 1 is 3")
        .has("lowerdeck test d/BadTests/0/1");
    run("test d/BadTests/0/1").ends(0, 1, 0);
    run("test d/GoodTests").ends(1, 0, 0);
    run("test d/AbsentTests")
        .exits(2)
        .has("cannot read d/AbsentTests");
    run("lint .").exits(0);
    assert_eq!(suite.path("d").read_dir().unwrap().count(), 2);
}

/// The installed lit stands in for lit 15, with the three differences put back before we look.
#[test]
fn an_older_lit_is_followed() {
    let launcher = std::fs::read_to_string(lit()).unwrap().replace(
        "from lit.main import main",
        "import re, lit, lit.TestRunner, lit.BooleanExpression
lit.__versioninfo__ = (15, 0, 0)
lit.TestRunner.applySubstitutions = lambda lines, pairs: [re.sub(*pairs[0], line) for line in lines]
lit.BooleanExpression.BooleanExpression.evaluate = lambda string, variables, triple: None
from lit.main import main",
    );
    let config = r"
config.target_triple = 'x86_64-linux-gnu'
config.substitutions.append((r'%twice<(\w+)>', r'\1\1'))";
    let suite = Suite::new(&[
        ("old-lit", &launcher),
        ("lit.cfg", &format!("{LIT_CONFIG}{config}")),
        ("a.test", "RUN: test %T/a.test.tmp = %t"),
        ("b.test", "RUN: test %twice<a> = aa"),
        ("c.test", "XFAIL: arm, x86 && linux\nRUN: false"),
        ("d.test", "UNSUPPORTED: -gnu\nRUN: false"),
    ]);
    let run = |lit| suite.run_command(suite.command("test .").env("LOWERDECK_LIT", lit));
    run(suite.path("old-lit")).ends(3, 0, 1).lacks("warning");
    run(lit()).ends(0, 4, 0);
}

#[test]
fn a_build_folder_within_the_sources_is_not_walked_for_ever() {
    let site = "import os
config.test_exec_root = os.path.dirname(__file__)
config.test_source_root = os.path.dirname(config.test_exec_root)
lit_config.load_config(config, config.test_source_root + '/lit.cfg.py')";
    let files = [("build/lit.site.cfg.py", site), ("a.test", "RUN: true")];
    run("", &files, "test build").ends(1, 0, 0);
}

#[test]
fn filecheck_gets_the_diff_in_bash_however_it_is_spelled() {
    let real = llvm_tools().join("FileCheck").display().to_string();
    let config = format!("{LIT_CONFIG}config.test_format = lit.formats.ShTest(True)");
    let lower_case = "#!/bin/sh\necho \"$1:3: error: no match\" >&2; exit 1";
    let suite = Suite::new(&[("lit.cfg", &config), ("bin/filecheck", lower_case)]);
    let run = |commands: &str| {
        suite.write(
            "a.test",
            format!("RUN: true\nRUN: {commands}\nCHECK: ret 1"),
        );
        suite.run_command(&mut suite.lit_command("test . --path bin"))
    };
    for command in [
        format!("(echo note >&2; echo ret 0) | {real} %s"),
        format!("echo note >&2; echo ret 0 > %t; {real} %s --input-file %t"),
        "(echo note >&2; echo ret 0) | filecheck %s".into(),
    ] {
        let run = run(&command);
        run.ends(0, 1, 0)
            .has("- 3 CHECK   | ret 1")
            .has("stderr | note")
            .lacks("stderr | a.test");
    }
    run(&format!(
        "echo ret 1 | {real} %s && ! echo ret 0 | {real} %s"
    ))
    .ends(1, 0, 0);
    run(&format!("echo ret 0 | {real} %s || ls absent"))
        .ends(0, 1, 0)
        .lacks("+++ actual");
}
