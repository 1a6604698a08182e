//! Runs one case through our command line, or through LLVM's program.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs};

use bstr::BString;
use fastrand::Rng;
use lowerdeck_filecheck::command::{self, Host, Outcome, Source};

const CHECK_FILE: &str = "check.txt";

#[derive(Clone, Debug, Default)]
pub(crate) struct Case {
    pub(crate) args: Vec<String>,
    pub(crate) check: BString,
    pub(crate) input: BString,
    pub(crate) filecheck_opts: String,
}

pub(crate) fn case(check: impl AsRef<[u8]>, input: impl AsRef<[u8]>, args: &[&str]) -> Case {
    let args = args.iter().map(|&arg| arg.to_owned()).collect();
    Case {
        args,
        check: check.as_ref().into(),
        input: input.as_ref().into(),
        ..Case::default()
    }
}

struct InMemory<'a> {
    case: &'a Case,
    output: Vec<u8>,
}

impl Host for InMemory<'_> {
    fn open(&mut self, path: &Path) -> io::Result<Source<'_>> {
        if path == Path::new(CHECK_FILE) {
            Ok(self.case.check.as_slice().into())
        } else {
            Err(io::Error::from_raw_os_error(2))
        }
    }

    fn stdin(&mut self) -> io::Result<Source<'_>> {
        Ok(Source::from_reader(self.case.input.as_slice()))
    }

    fn stdout(&mut self) -> &mut dyn Write {
        &mut self.output
    }

    fn stderr(&mut self) -> &mut dyn Write {
        &mut self.output
    }

    fn filecheck_opts(&self) -> Option<OsString> {
        Some(self.case.filecheck_opts.clone().into())
    }
}

impl Case {
    /// The outcome, and all that was printed.
    pub(crate) fn run(&self) -> (Outcome, BString) {
        let args: Vec<_> = [CHECK_FILE]
            .into_iter()
            .chain(self.args.iter().map(String::as_str))
            .collect();
        let mut host = InMemory {
            case: self,
            output: Vec::new(),
        };
        (command::run(&args, &mut host), host.output.into())
    }

    /// LLVM's exit code and stderr, unless it crashes.
    pub(crate) fn run_llvm(&self) -> Option<(u8, BString)> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(CHECK_FILE), &self.check).unwrap();
        fs::write(folder.path().join("input"), &self.input).unwrap();
        // Its messages quote the name that it is called by.
        let output = Command::new("FileCheck")
            .env("PATH", &*LLVM_FOLDER)
            .env("FILECHECK_OPTS", &self.filecheck_opts)
            .arg(CHECK_FILE)
            .args(&self.args)
            .current_dir(folder.path())
            .stdin(fs::File::open(folder.path().join("input")).unwrap())
            .output()
            .unwrap();
        Some((output.status.code()?.try_into().ok()?, output.stderr.into()))
    }
}

static LLVM_FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let prefix = env::var_os("LLVM_SYS_221_PREFIX").map(PathBuf::from);
    let configured = prefix
        .into_iter()
        .flat_map(|prefix| [prefix.join("bin"), prefix.join("libexec/llvm")]);
    let system = Command::new("llvm-config-22").arg("--bindir").output().ok();
    configured
        .chain(system.map(|output| String::from_utf8_lossy(&output.stdout).trim().into()))
        .find(|folder| folder.join("FileCheck").is_file())
        .expect("these tests compare with LLVM 22's FileCheck: set LLVM_SYS_221_PREFIX, or put llvm-config-22 on PATH")
});

/// Calls `test` with the seeds from 0 to `rounds`. For a longer run, `FUZZ_SECONDS` gives the time
/// for each test and `FUZZ_SEED` the first seed.
pub(crate) fn for_seeds(rounds: u64, test: impl Fn(&mut Rng) + std::panic::RefUnwindSafe) {
    let number = |name| {
        env::var(name)
            .ok()
            .map(|value| value.parse::<u64>().expect("a number"))
    };
    let first = number("FUZZ_SEED").unwrap_or(0);
    let deadline = Instant::now() + Duration::from_secs(number("FUZZ_SECONDS").unwrap_or(0));
    let seeds = (first..).take_while(|&seed| seed < first + rounds || Instant::now() < deadline);
    let run = |&seed: &u64| {
        let result = std::panic::catch_unwind(|| test(&mut Rng::with_seed(seed)));
        assert!(result.is_ok(), "to see it again, set FUZZ_SEED={seed}");
    };
    eprintln!("tried {} seeds", seeds.inspect(run).count());
}
