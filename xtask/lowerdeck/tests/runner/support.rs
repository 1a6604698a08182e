//! A suite in a temporary folder, and the program to run it with.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub(crate) const LIT_CONFIG: &str = "
import lit.formats
config.name = 'suite'
config.suffixes = ['.test']
config.test_format = lit.formats.ShTest()
";

/// Holds `suite/`, and the `tmp/` and `cache/` of the runs in it.
pub(crate) struct Suite {
    _home: tempfile::TempDir,
    pub(crate) home: PathBuf,
}

pub(crate) struct Run {
    pub(crate) code: Option<i32>,
    /// Both outputs, with `~` for the suite's home.
    pub(crate) text: String,
}

impl Suite {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let suite = Self {
            home: home.path().canonicalize().unwrap(),
            _home: home,
        };
        fs::create_dir(suite.home.join("tmp")).unwrap();
        fs::create_dir(suite.path("")).unwrap();
        files
            .iter()
            .for_each(|(name, text)| suite.write(name, text));
        suite
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.home.join("suite").join(name)
    }

    /// A file that starts with `#!` becomes executable.
    pub(crate) fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, &text).unwrap();
        if text.as_ref().starts_with(b"#!") {
            fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        }
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `program`, in the suite's folder and with none of the caller's settings.
    pub(crate) fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.path(""))
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "HOME"))
            .env("TMPDIR", self.home.join("tmp"))
            .env("XDG_CACHE_HOME", self.home.join("cache"))
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub(crate) fn command(&self, args: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_lowerdeck"));
        command.args(shlex::split(args).unwrap());
        command
    }

    /// Like `command`, for a suite that is configured for lit.
    pub(crate) fn lit_command(&self, args: &str) -> Command {
        let mut command = self.command(args);
        command.env("LOWERDECK_LIT", lit());
        command
    }

    pub(crate) fn finish(&self, child: std::process::Child) -> Run {
        let output = child.wait_with_output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        Run {
            code: output.status.code(),
            text: text.replace(self.home.to_str().unwrap(), "~"),
        }
    }

    pub(crate) fn run_command(&self, command: &mut Command) -> Run {
        self.finish(command.spawn().unwrap())
    }

    pub(crate) fn run(&self, args: &str) -> Run {
        self.run_command(&mut self.command(args))
    }

    /// The verdicts in a JSON report, by path.
    pub(crate) fn verdicts(&self, report: &str) -> BTreeMap<String, String> {
        let report: serde_json::Value = serde_json::from_str(&self.read(report)).unwrap();
        let entry = |test: &serde_json::Value| {
            let name = test["name"].as_str().unwrap().split_once(" :: ").unwrap().1;
            (name.to_owned(), test["code"].as_str().unwrap().to_owned())
        };
        report["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(entry)
            .collect()
    }
}

impl Run {
    #[track_caller]
    pub(crate) fn has(&self, part: &str) -> &Self {
        assert!(self.text.contains(part), "no `{part}` in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub(crate) fn lacks(&self, part: &str) -> &Self {
        assert!(!self.text.contains(part), "`{part}` in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub(crate) fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}", self.text);
        self
    }

    /// Checks the closing line, and the exit status that goes with it.
    #[track_caller]
    pub(crate) fn ends(&self, passed: usize, failed: usize, skipped: usize) -> &Self {
        self.has(&format!(
            "{passed} passed, {failed} failed, {skipped} skipped\n"
        ))
        .exits((failed > 0).into())
    }

    /// The tests' paths, in the order of their lines.
    pub(crate) fn order(&self) -> Vec<&str> {
        self.text
            .lines()
            .filter_map(|line| Some(line.split_once(" :: ")?.1.split_once(" (")?.0))
            .collect()
    }
}

#[track_caller]
pub(crate) fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(
            start.elapsed() < Duration::from_secs(30),
            "gave up waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn llvm_folders() -> impl Iterator<Item = PathBuf> {
    let output = Command::new("llvm-config-22").arg("--bindir").output().ok();
    let packaged =
        output.map(|output| PathBuf::from(String::from_utf8_lossy(&output.stdout).trim()));
    let prefixed =
        std::env::var_os("LLVM_SYS_221_PREFIX").map(|prefix| Path::new(&prefix).join("bin"));
    prefixed.into_iter().chain(packaged)
}

/// LLVM's lit: beside LLVM's other programs, or on `PATH`, where Homebrew puts it.
pub(crate) fn lit() -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    llvm_folders()
        .chain(std::env::split_paths(&path))
        .map(|folder| folder.join("lit"))
        .find(|lit| lit.is_file())
        .expect("this test needs LLVM 22's lit: `cargo xtask test` installs it")
}

/// The folder of LLVM's own `FileCheck`, `not` and `count`.
pub(crate) fn llvm_tools() -> PathBuf {
    llvm_folders()
        .flat_map(|bin| [bin.with_file_name("libexec").join("llvm"), bin])
        .find(|folder| folder.join("FileCheck").is_file())
        .expect("this test needs LLVM 22's FileCheck: `cargo xtask test` installs it")
}

/// The folder of `opt` and `llvm-reduce`.
pub(crate) fn llvm_programs() -> PathBuf {
    llvm_folders()
        .find(|folder| folder.join("opt").is_file())
        .expect("this test needs LLVM 22's opt: `cargo xtask test` installs it")
}

/// A pseudo-terminal: the user's end, and the program's.
pub(crate) fn terminal() -> (fs::File, fs::File) {
    use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
    let user = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&user).and_then(|()| unlockpt(&user)).unwrap();
    let name = ptsname(&user, Vec::new()).unwrap().into_string().unwrap();
    (
        user.into(),
        fs::File::options()
            .read(true)
            .write(true)
            .open(name)
            .unwrap(),
    )
}
