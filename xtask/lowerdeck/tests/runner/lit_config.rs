//! What a lit configuration can set.

use crate::support::{LIT_CONFIG, Run, Suite, llvm_tools};

/// Runs `args` on a suite of `files`, whose configuration ends with `config`.
pub(crate) fn run(config: &str, files: &[(&str, &str)], args: &str) -> Run {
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
fn a_compiled_pattern_keeps_its_flags() {
    let config =
        "import re\nconfig.substitutions.append((re.compile('y e s', re.I | re.X), 'true'))";
    run(config, &[("a.test", "RUN: YES")], "test .").ends(1, 0, 0);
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
