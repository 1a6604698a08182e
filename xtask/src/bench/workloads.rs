//! Each kind of benchmark: the inputs that it writes, and the commands of its two sides.

use std::path::PathBuf;

use anyhow::Result;
use fastrand::Rng;

use super::checks::{self, Checked};
use super::fixture::Fixture;
use super::formats::Format;
use super::modules;
use super::side::Side;

/// Our side, and the peer's.
pub(super) type Sides = Result<(Side, Side)>;

/// What configures a suite for `lowerdeck`.
#[derive(PartialEq)]
pub(super) enum Configuration {
    Native,
    Lit,
}

/// Reads, verifies and prints a file: the least that any tool must do with it.
const VERIFY: &str = "opt -S -passes=verify";

const LIT_CONFIGURATION: &str = "import os, lit.formats
config.name = 'bench'
config.suffixes = ['.ll']
config.test_format = lit.formats.ShTest()
config.test_exec_root = os.path.join(os.path.dirname(__file__), 'Output')
";

impl Fixture<'_> {
    pub(super) fn check(
        &self,
        make: fn(&mut Rng, usize) -> Checked,
        lines: usize,
        flags: &str,
        exit_code: i32,
    ) -> Sides {
        let text = make(&mut self.rng(), lines);
        self.write("check", &text.checks)?;
        self.write("input", &text.input)?;
        let command = format!("FileCheck check --input-file=input {flags}");
        let (mut ours, mut peer) = (self.ours(&command)?, self.llvm(&command)?);
        (ours.exit_code, peer.exit_code) = (exit_code, exit_code);
        Ok((ours, peer))
    }

    pub(super) fn suite(
        &self,
        run_lines: &str,
        tests: usize,
        configuration: Configuration,
    ) -> Sides {
        let mut rng = self.rng();
        for index in 0..tests {
            let lines = rng.usize(10..100);
            let Checked { input, checks } = checks::generated(&mut rng, lines);
            let test = [run_lines, &checks, &input].concat();
            self.write(&format!("suite/t{index}.ll"), &test)?;
        }
        self.write("suite/lit.cfg.py", LIT_CONFIGURATION)?;
        if configuration == Configuration::Native {
            self.write("suite/lowerdeck.toml", "suffixes = [\".ll\"]\n")?;
        }
        Ok((self.ours("lowerdeck test suite")?, self.llvm("lit suite")?))
    }

    pub(super) fn lint(&self, tests: usize) -> Sides {
        self.suite("; RUN: FileCheck %s < %s\n", tests, Configuration::Native)?;
        let ours = self.ours("lowerdeck lint suite")?;
        Ok((ours, self.llvm("lit --show-tests suite")?))
    }

    /// lit runs `testsuite/` with our `shader-opt` and LLVM's FileCheck.
    pub(super) fn own_suite(&self) -> Sides {
        let root = self.workspace.shell.current_dir();
        let rest = format!("config.test_source_root = {:?}\n", root.join("testsuite"));
        self.write("suite/lit.cfg.py", &(LIT_CONFIGURATION.to_owned() + &rest))?;
        let mut folders = vec![self.folder.path().to_owned()];
        folders.extend(self.workspace.tools.folders());
        folders.push(self.workspace.programs.clone());
        let ours = self.in_folder(root, "cargo xtask test")?;
        Ok((ours, self.side("lit suite", folders)?))
    }

    /// Changes one number in a pass, in a copy of the checkout, and runs the tests there.
    pub(super) fn edit_and_test(&self) -> Sides {
        let shell = &self.workspace.shell;
        // Under `target`, so that only the first run has to build everything.
        let copy = self.workspace.programs.with_file_name("edited");
        let files = shell.cmd("git").arg("ls-files").read()?;
        for file in files.lines().filter(|file| shell.path_exists(file)) {
            let bytes = shell.read_binary_file(file)?;
            if shell.read_binary_file(copy.join(file)).ok().as_ref() != Some(&bytes) {
                shell.write_file(copy.join(file), bytes)?;
            }
        }
        let edit = "sed -i.old -e 's/= 8;/= 9;/;t' -e 's/= 9;/= 8;/' passes/src/transform/promote_locals.rs";
        let test = "env -u CARGO_TARGET_DIR cargo xtask test";
        shell.write_file(copy.join("edit.sh"), format!("{edit} && exec {test}\n"))?;
        let unchanged = self.in_folder(copy.clone(), test)?;
        unchanged.time()?;
        Ok((self.in_folder(copy, "sh edit.sh")?, unchanged))
    }

    /// The updater runs LLVM's `opt`, so that the ratio shows what it adds.
    pub(super) fn update(&self, lines: usize, flags: &str) -> Sides {
        let input = checks::generated(&mut self.rng(), lines).input;
        let test = format!("; RUN: {VERIFY} %s | FileCheck %s\n{input}");
        self.write("input.ll", &input)?;
        let path = self.write("test.ll", &test)?;
        let mut ours = self.mixed(&format!("lowerdeck update test.ll {flags}"))?;
        if flags.is_empty() {
            ours.restore = vec![(path, test)];
        } else {
            self.mixed("lowerdeck update test.ll")?.time()?;
        }
        Ok((ours, self.verify("input.ll")?))
    }

    /// New tests of one format, on one thread, against the commands that LLVM's script would run.
    pub(super) fn update_format(&self, format: &Format, files: usize, lines: usize) -> Sides {
        let mut ours = self.mixed("lowerdeck update -j1 tests")?;
        let (mut rng, mut commands, suffix) = (self.rng(), String::new(), format.suffix);
        for index in 0..files {
            let source = (format.source)(&mut rng, lines);
            let input = self.write(&format!("in/{index}.{suffix}"), &source)?;
            for command in format.commands {
                commands += &format!("{command} {}\n", input.display());
            }
            let test = format.run_line() + &source;
            let path = self.write(&format!("tests/{index}.{suffix}"), &test)?;
            ours.restore.push((path, test));
        }
        let configuration = format!("suffixes = [\".{suffix}\"]");
        self.write("tests/lowerdeck.toml", &configuration)?;
        Ok((ours, self.llvm(&commands)?))
    }

    pub(super) fn llvm_passes(&self, lines: usize) -> Sides {
        self.write("input.ll", &checks::generated(&mut self.rng(), lines).input)?;
        let command = "opt -S -passes=instcombine<no-verify-fixpoint> input.ll";
        Ok((self.ours(command)?, self.llvm(command)?))
    }

    pub(super) fn passes(
        &self,
        flags: &str,
        make: fn(&mut Rng, usize) -> String,
        size: usize,
    ) -> Sides {
        self.write("input.ll", &make(&mut self.rng(), size))?;
        let ours = self.ours(&format!("shader-opt {flags} input.ll"))?;
        Ok((ours, self.verify("input.ll")?))
    }

    /// LLVM 22 cannot read Clang 23's data layout, so the peer gets the shader without it.
    pub(super) fn clang23(&self, flags: &str, statements: usize) -> Sides {
        const LAYOUT: &str =
            "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";
        let shader = modules::dxil_shader(&mut self.rng(), statements);
        let with_layout = format!("target datalayout = \"{LAYOUT}\"\n{shader}");
        self.write("input.ll", &with_layout)?;
        self.write("peer.ll", &shader)?;
        let ours = self.ours(&format!("shader-opt {flags} input.ll"))?;
        Ok((ours, self.verify("peer.ll")?))
    }

    /// Against the run of `llc` that follows.
    pub(super) fn spirv(&self, statements: usize) -> Sides {
        let shader = modules::vulkan_shader(&mut self.rng(), statements);
        self.write("input.ll", &shader)?;
        let ours = self.ours("shader-opt -passes=spirv input.ll -o legal.bc")?;
        ours.time()?;
        Ok((ours, self.llvm("llc -filetype=obj legal.bc -o shader.spv")?))
    }

    pub(super) fn batch(&self, flags: &str, files: usize) -> Sides {
        let mut rng = self.rng();
        let (mut ours, mut peer) = (format!("shader-opt {flags} --out-dir out"), String::new());
        for name in (0..files).map(|index| format!("s{index}.ll")) {
            self.write(&name, &modules::dxil_shader(&mut rng, 10))?;
            ours += &format!(" {name}");
            peer += &format!("{VERIFY} {name}\n");
        }
        Ok((self.ours(&ours)?, self.llvm(&peer)?))
    }

    /// Puts a call to one of the libraries in place of our program.
    pub(super) fn library(&self, args: &str, (_, peer): (Side, Side)) -> Sides {
        let examples = self.workspace.programs.join("examples");
        let mut ours = self.side(&format!("repeat {args}"), [examples])?;
        ours.times_itself = true;
        Ok((ours, peer))
    }

    fn verify(&self, file: &str) -> Result<Side> {
        self.llvm(&format!("{VERIFY} {file}"))
    }

    fn in_folder(&self, folder: PathBuf, command: &str) -> Result<Side> {
        let side = self.side(command, [])?;
        Ok(Side { folder, ..side })
    }
}
