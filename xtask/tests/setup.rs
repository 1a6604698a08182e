//! Finding LLVM, on a made-up machine whose PATH holds only what a test puts there.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

struct Machine(tempfile::TempDir);

/// Whether the command succeeded, and all that it printed, with `~` for the machine's folder.
type Run = (bool, String);

impl Machine {
    fn new() -> Self {
        let machine = Self(tempfile::tempdir().unwrap());
        machine.write("checkout/.cargo/config.toml", "");
        machine
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// An LLVM in the folder `name`, with `spirv-val` beside its programs.
    fn install(&self, name: &str, version: &str) {
        let prefix = self.path(name).display().to_string();
        let script = format!(
            "#!/bin/sh
test $1 = --link-static && echo libLLVMCore.a -lm && exit
printf '%s\\n' {version} {prefix} {prefix}/include {prefix}/lib"
        );
        self.write(&format!("{name}/bin/llvm-config"), &script);
        for file in [
            "bin/spirv-val",
            "include/llvm/IR/Module.h",
            "lib/libLLVMCore.a",
        ] {
            self.write(&format!("{name}/{file}"), "");
        }
    }

    /// `variables` name paths on this machine.
    fn xtask(&self, args: &[&str], variables: &[(&str, &str)]) -> Run {
        let defaults = [
            ("PATH", "empty"),
            ("HOME", "home"),
            ("CARGO_MANIFEST_DIR", "checkout/xtask"),
        ];
        let variables = defaults.iter().chain(variables);
        let output = Command::new(env!("CARGO_BIN_EXE_xtask"))
            .args(args)
            .env_clear()
            .envs(variables.map(|(name, path)| (name, self.path(path))))
            .output()
            .unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (
            output.status.success(),
            text.replace(self.0.path().to_str().unwrap(), "~"),
        )
    }
}

#[track_caller]
fn assert_fails((succeeded, text): Run, parts: &[&str]) {
    assert!(!succeeded, "{text}");
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

// One test, since a script cannot be run while another thread's child holds it open for writing.
#[test]
fn llvm_is_found_remembered_or_refused_with_the_reason() {
    let machine = Machine::new();
    machine.install("old", "14.0.6");
    machine.install("new", "22.1.8");
    let record = machine.path("checkout/.cargo/llvm.toml");

    let advice = [
        "is LLVM 14.0.6",
        "sudo apt-get install llvm-22-dev",
        "brew install llvm@22",
        "micromamba create",
    ];
    assert_fails(machine.xtask(&["setup"], &[("PATH", "old/bin")]), &advice);
    let chosen = |prefix| [("LLVM_SYS_221_PREFIX", prefix)];
    assert_fails(
        machine.xtask(&["setup"], &chosen("old")),
        &["LLVM_SYS_221_PREFIX must name an LLVM 22"],
    );
    assert_fails(
        machine.xtask(&["setup", "apt"], &chosen("new")),
        &["unset it first"],
    );
    assert!(machine.xtask(&["setup"], &chosen("new")).0);
    assert!(!record.exists(), "the user's choice is not recorded");

    let found = (true, "~/new/bin\n".to_owned());
    assert_eq!(machine.xtask(&["path"], &[("PATH", "new/bin")]), found);
    let recorded: toml::Table = fs::read_to_string(record).unwrap().parse().unwrap();
    assert_eq!(
        recorded["env"]["LLVM_SYS_221_PREFIX"].as_str(),
        machine.path("new").to_str()
    );
    let described = (
        true,
        "LLVM 22.1.8 is in ~/new\nspirv-val is in ~/new/bin\n".to_owned(),
    );
    assert_eq!(machine.xtask(&["setup"], &[("PATH", "old/bin")]), described);

    for file in ["lib/libLLVMCore.a", "include/llvm/IR/Module.h"] {
        fs::remove_file(machine.path("new").join(file)).unwrap();
        let name = file.split_once('/').unwrap().1;
        assert_fails(
            machine.xtask(&["setup"], &[]),
            &[&format!("{name} is missing")],
        );
    }

    assert_fails(
        machine.xtask(&["tset"], &[]),
        &["there is no command `tset`", "Usage:"],
    );
    assert_fails(
        machine.xtask(&["setup", "yum"], &[]),
        &["the sources are apt, brew and conda"],
    );
    assert_fails(
        machine.xtask(&["bench", "absent"], &[]),
        &["no benchmark's name contains `absent`"],
    );
    assert_fails(machine.xtask(&["bench", "--scale", "0"], &[]), &["--scale"]);
}
