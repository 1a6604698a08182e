//! `--help`, `--version` and `--dump-input=help`.

use super::flags::{Action, FLAGS, Flag};

pub(super) const VERSION: &str = concat!(
    "FileCheck (Lowerdeck) ",
    env!("CARGO_PKG_VERSION"),
    ", a drop-in for that of LLVM version 22\n"
);

const INTRODUCTION: &str = "\
Checks that a text matches the CHECK lines of a file.

USAGE: FileCheck [options] <check-file>

OPTIONS:
";

const CONCLUSION: &str = "
Any option takes one dash or two. More options are read from FILECHECK_OPTS,
and from each @FILE argument.

DIRECTIVES:
  CHECK: text          matches after the last match
  CHECK-NEXT: text     matches on the next line; CHECK-EMPTY: wants it empty
  CHECK-SAME: text     matches on the same line
  CHECK-NOT: text      does not match before the next match
  CHECK-DAG: text      matches in any order with the CHECK-DAG lines around it
  CHECK-LABEL: text    starts a block that is checked on its own
  CHECK-COUNT-3: text  matches three times

  In text, {{regex}} is a POSIX regex, [[X:regex]] captures and [[X]] reuses;
  [[#N:]] captures a number and [[#N+1]] computes one. CHECK{LITERAL}: has none.

EXAMPLES:
  opt -S -passes=instcombine test.ll | FileCheck test.ll
  FileCheck test.ll --input-file=out.ll --check-prefixes=CHECK,X86 --diff
  FileCheck test.ll -DWIDTH=32 --implicit-check-not=warning: < out.ll

The exit code is 0 for a match, 1 for a mismatch or a bad option, and 2 for any
other error.
";

pub(super) const DUMP_HELP: &str = "\
The input dump shows the input, with what each directive did below its lines.

  12:        line 12 of the input; its newline shows as one more space
  next:7     the CHECK-NEXT on line 7 of the check file
  not:imp2   the second --implicit-check-not
  check:7'1  one of several results of a directive, counted from 0

  ^~~        a match (with -v)
  !~~        a match that is wrong: forbidden, on the wrong line, or discarded
             because it overlaps another of its CHECK-DAG group (with -vv)
  X~~        a range that was searched in vain; for a CHECK-NOT that is a
             success (with -vv)
  ?          the text that is most like a pattern that was not found
  ...        three lines with a dot stand for lines that are left out

With colour, green is a success, red an error, magenta a near miss and cyan a
discarded match. With -v, text that nothing matched has a cyan background.

--dump-input says when to dump, --dump-input-filter which lines, and
--dump-input-context how many lines around them. To see everything in a test
that someone else runs:

  FILECHECK_OPTS='--dump-input-filter=all -vv --color'
";

pub(super) fn help() -> String {
    let usage = |flag: &Flag| match flag.action {
        Action::Text(value, _) | Action::Checked(value, _) => {
            format!("{}={value}", flag.with_dashes())
        }
        Action::Joined(value, _) => format!("{}{value}", flag.with_dashes()),
        Action::Switch(_) | Action::Query(_) => flag.with_dashes(),
    };
    let listed = || FLAGS.iter().filter(|flag| !flag.help.is_empty());
    let width = listed().map(|flag| usage(flag).len()).max().unwrap_or(0);
    let rows: String = listed()
        .map(|flag| format!("  {:width$}  {}\n", usage(flag), flag.help))
        .collect();
    [INTRODUCTION, &rows, CONCLUSION].concat()
}
