//! Finding and starting lit's Python, and the tests that only it can run.

use std::os::unix::process::CommandExt;

use rustix::process::{Pid, Signal, kill_process_group};

use crate::lit_config::run;
use crate::support::{LIT_CONFIG, Suite, lit, wait_until};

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
