//! Setting a benchmark up: its inputs in a temporary folder, and the two sides' commands.

use std::ffi::OsString;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use anyhow::Result;
use fastrand::Rng;
use tempfile::TempDir;

use super::checks::{self, Checked};
use super::formats::Format;
use super::modules;
use super::side::Side;
use crate::workspace::{Workspace, path_with};

/// What configures a suite for `lowerdeck`.
#[derive(PartialEq)]
pub(super) enum Configuration {
    Native,
    Lit,
}

pub(super) struct Fixture<'a> {
    workspace: &'a Workspace,
    folder: TempDir,
    scale: usize,
    seed: u64,
}

type Sides = Result<(Side, Side)>;

impl<'a> Fixture<'a> {
    pub(super) fn new(workspace: &'a Workspace, scale: usize, seed: u64) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        symlink(
            workspace.programs.join("shader-opt"),
            folder.path().join("opt"),
        )?;
        Ok(Self {
            workspace,
            folder,
            scale,
            seed,
        })
    }

    pub(super) fn scaled(&self, size: usize) -> usize {
        size * self.scale
    }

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
        let command = [format!("FileCheck check --input-file=input {flags}")];
        Ok((
            Side {
                exit_code,
                ..self.ours(&command)?
            },
            Side {
                exit_code,
                ..self.llvm(&command)?
            },
        ))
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
            self.write(
                &format!("suite/t{index}.ll"),
                &[run_lines, &checks, &input].concat(),
            )?;
        }
        self.write("suite/lit.cfg.py", LIT_CONFIGURATION)?;
        if configuration == Configuration::Native {
            self.write("suite/lowerdeck.toml", "suffixes = [\".ll\"]\n")?;
        }
        Ok((
            self.ours(&["lowerdeck test suite"])?,
            self.llvm(&["lit suite"])?,
        ))
    }

    pub(super) fn lint(&self, tests: usize) -> Sides {
        self.suite("; RUN: FileCheck %s < %s\n", tests, Configuration::Native)?;
        Ok((
            self.ours(&["lowerdeck lint suite"])?,
            self.llvm(&["lit --show-tests suite"])?,
        ))
    }

    /// lit runs `testsuite/` with our `shader-opt` and LLVM's FileCheck.
    pub(super) fn own_suite(&self) -> Sides {
        let root = self.workspace.shell.current_dir();
        let rest = format!(
            "config.test_source_root = {:?}\nconfig.available_features.add('spirv-tools')\n",
            root.join("testsuite")
        );
        self.write("suite/lit.cfg.py", &(LIT_CONFIGURATION.to_owned() + &rest))?;
        let first = [self.folder.path().to_owned()];
        let peer = self.side(
            &["lit suite"],
            first
                .into_iter()
                .chain(self.workspace.tools.folders())
                .chain([self.workspace.programs.clone()]),
        )?;
        Ok((
            Side {
                folder: root,
                ..self.side(&["cargo xtask test"], [])?
            },
            peer,
        ))
    }

    /// Changes one number in a pass, in a copy of the checkout, and runs the tests there.
    pub(super) fn edit_and_test(&self) -> Sides {
        let shell = &self.workspace.shell;
        // Under `target`, so that only the first run has to build everything.
        let copy = self.workspace.programs.with_file_name("edited");
        for file in shell
            .cmd("git")
            .arg("ls-files")
            .read()?
            .lines()
            .filter(|it| shell.path_exists(it))
        {
            let bytes = shell.read_binary_file(file)?;
            if shell.read_binary_file(copy.join(file)).ok().as_ref() != Some(&bytes) {
                shell.write_file(copy.join(file), bytes)?;
            }
        }
        let edit = "sed -i.old -e 's/= 8;/= 9;/;t' -e 's/= 9;/= 8;/' passes/src/transform/promote_locals.rs";
        let test = "env -u CARGO_TARGET_DIR cargo xtask test";
        shell.write_file(copy.join("edit.sh"), format!("{edit} && exec {test}\n"))?;
        let in_copy = |commands: &[&str]| -> Result<Side> {
            Ok(Side {
                folder: copy.clone(),
                ..self.side(commands, [])?
            })
        };
        let unchanged = in_copy(&[test])?;
        unchanged.time()?;
        Ok((in_copy(&["sh edit.sh"])?, unchanged))
    }

    pub(super) fn update(&self, lines: usize, flags: &str) -> Sides {
        let input = checks::generated(&mut self.rng(), lines).input;
        let test = format!("; RUN: opt -S -passes=verify %s | FileCheck %s\n{input}");
        self.write("input.ll", &input)?;
        let path = self.write("test.ll", &test)?;
        // The updater runs LLVM's opt, so that the ratio shows what it adds.
        let folders = || {
            self.workspace
                .tools
                .folders()
                .into_iter()
                .chain([self.workspace.programs.clone()])
        };
        let mut ours = self.side(&[format!("lowerdeck update test.ll {flags}")], folders())?;
        if flags.is_empty() {
            ours.restore = vec![(path, test)];
        } else {
            self.side(&["lowerdeck update test.ll"], folders())?
                .time()?;
        }
        Ok((ours, self.floor(&["input.ll"])?))
    }

    /// New tests of one format, on one thread, against the commands that LLVM's script would run.
    pub(super) fn update_format(&self, format: &Format, files: usize, lines: usize) -> Sides {
        let mut rng = self.rng();
        let (mut tests, mut commands) = (Vec::new(), Vec::new());
        for index in 0..files {
            let source = (format.source)(&mut rng, lines);
            let input = self.write(&format!("in/{index}.{}", format.suffix), &source)?;
            commands.extend(format.commands(&input));
            let test = format.run_line() + &source;
            tests.push((
                self.write(&format!("tests/{index}.{}", format.suffix), &test)?,
                test,
            ));
        }
        self.write(
            "tests/lowerdeck.toml",
            &format!("suffixes = [\".{}\"]", format.suffix),
        )?;
        let folders = self.workspace.tools.folders().into_iter();
        let folders = folders.chain([self.workspace.programs.clone()]);
        let ours = self.side(&["lowerdeck update -j1 tests"], folders)?;
        Ok((
            Side {
                restore: tests,
                ..ours
            },
            self.llvm(&commands)?,
        ))
    }

    pub(super) fn llvm_passes(&self, lines: usize) -> Sides {
        self.write("input.ll", &checks::generated(&mut self.rng(), lines).input)?;
        let command = ["opt -S -passes=instcombine<no-verify-fixpoint> input.ll"];
        Ok((self.ours(&command)?, self.llvm(&command)?))
    }

    pub(super) fn passes(
        &self,
        flags: &str,
        make: fn(&mut Rng, usize) -> String,
        size: usize,
    ) -> Sides {
        self.write("input.ll", &make(&mut self.rng(), size))?;
        Ok((
            self.ours(&[format!("shader-opt {flags} input.ll")])?,
            self.floor(&["input.ll"])?,
        ))
    }

    /// The floor cannot read Clang 23's text, so it gets the same shader without that data layout.
    pub(super) fn clang23(&self, flags: &str, statements: usize) -> Sides {
        const LAYOUT: &str =
            "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";
        let shader = modules::dxil_shader(&mut self.rng(), statements);
        self.write(
            "input.ll",
            &format!("target datalayout = \"{LAYOUT}\"\n{shader}"),
        )?;
        self.write("floor.ll", &shader)?;
        Ok((
            self.ours(&[format!("shader-opt {flags} input.ll")])?,
            self.floor(&["floor.ll"])?,
        ))
    }

    /// Against the run of `llc` that follows.
    pub(super) fn spirv(&self, statements: usize) -> Sides {
        self.write(
            "input.ll",
            &modules::vulkan_shader(&mut self.rng(), statements),
        )?;
        let ours = self.ours(&["shader-opt -passes=spirv input.ll -o legal.bc"])?;
        ours.time()?;
        Ok((
            ours,
            self.llvm(&["llc -filetype=obj legal.bc -o shader.spv"])?,
        ))
    }

    pub(super) fn batch(&self, flags: &str, files: usize) -> Sides {
        let mut rng = self.rng();
        let names: Vec<String> = (0..files).map(|index| format!("s{index}.ll")).collect();
        for name in &names {
            self.write(name, &modules::dxil_shader(&mut rng, 10))?;
        }
        let command = format!("shader-opt {flags} --out-dir out {}", names.join(" "));
        Ok((self.ours(&[command])?, self.floor(&names)?))
    }

    /// Puts a call to one of the libraries in place of our program.
    pub(super) fn library(&self, args: &str, (_, peer): (Side, Side)) -> Sides {
        let side = self.side(
            &[format!("repeat {args}")],
            [self.workspace.programs.join("examples")],
        )?;
        Ok((
            Side {
                times_itself: true,
                ..side
            },
            peer,
        ))
    }

    fn rng(&self) -> Rng {
        Rng::with_seed(self.seed)
    }

    fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.folder.path().join(name);
        self.workspace.shell.write_file(&path, text)?;
        Ok(path)
    }

    fn floor(&self, inputs: &[impl AsRef<str>]) -> Result<Side> {
        let commands: Vec<_> = inputs
            .iter()
            .map(|input| format!("opt -S -passes=verify {}", input.as_ref()))
            .collect();
        self.llvm(&commands)
    }

    fn ours(&self, commands: &[impl AsRef<str>]) -> Result<Side> {
        self.side(
            commands,
            [
                self.folder.path().to_owned(),
                self.workspace.programs.clone(),
            ],
        )
    }

    fn llvm(&self, commands: &[impl AsRef<str>]) -> Result<Side> {
        self.side(commands, self.workspace.tools.folders())
    }

    /// Commands of blank-separated words, whose programs are looked for in `folders` first.
    fn side(
        &self,
        commands: &[impl AsRef<str>],
        folders: impl IntoIterator<Item = PathBuf>,
    ) -> Result<Side> {
        let (path, folder) = (path_with(folders)?, self.folder.path().to_owned());
        let split = |command: &str| -> Result<Vec<OsString>> {
            let mut words: Vec<OsString> = command.split_whitespace().map(Into::into).collect();
            words[0] = which::which_in(&words[0], Some(&path), &folder)?.into();
            Ok(words)
        };
        let commands = commands
            .iter()
            .map(|command| split(command.as_ref()))
            .collect::<Result<_>>()?;
        Ok(Side {
            commands,
            folder,
            path,
            ..Side::default()
        })
    }
}

const LIT_CONFIGURATION: &str = "import os, lit.formats
config.name = 'bench'
config.suffixes = ['.ll']
config.test_format = lit.formats.ShTest()
config.test_exec_root = os.path.join(os.path.dirname(__file__), 'Output')
";
