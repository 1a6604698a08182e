//! Installing packages from apt, Homebrew or conda-forge.

use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use xshell::{Cmd, Shell, cmd};

use super::llvm::homebrew_prefix;

#[derive(Clone, Copy)]
pub(crate) enum Source {
    Apt,
    Brew,
    Conda,
}

#[derive(Clone, Copy)]
pub(super) enum Need {
    /// LLVM, the libraries that it links, lit, and `spirv-val` too.
    Llvm,
    SpirvTools,
}

impl Source {
    pub(super) const ALL: [Self; 3] = [Self::Apt, Self::Brew, Self::Conda];

    pub(crate) fn named(name: &str) -> anyhow::Result<Self> {
        let source = Self::ALL.into_iter().find(|source| source.name() == name);
        source.with_context(|| {
            format!("cannot install from `{name}`; the sources are apt, brew and conda")
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Apt => "apt",
            Self::Brew => "brew",
            Self::Conda => "conda",
        }
    }

    fn packages(self, need: Need) -> &'static [&'static str] {
        match (self, need) {
            (_, Need::SpirvTools) => &["spirv-tools"],
            (Self::Apt, Need::Llvm) => &[
                "llvm-22-dev",
                "libpolly-22-dev",
                "libzstd-dev",
                "zlib1g-dev",
                "spirv-tools",
            ],
            (Self::Brew, Need::Llvm) => &["llvm@22", "lit", "spirv-tools"],
            (Self::Conda, Need::Llvm) => &[
                "llvmdev=22.1",
                "lit=22.1",
                "zlib",
                "zstd",
                "libxml2-devel",
                "libffi",
                "spirv-tools",
            ],
        }
    }

    /// Installs the packages, and returns where an LLVM from this source stands.
    fn install(self, shell: &Shell, need: Need) -> anyhow::Result<PathBuf> {
        let packages = self.packages(need);
        let run = |command: Cmd<'_>| {
            eprintln!("Installing {} with {}.", packages.join(", "), self.name());
            // Standard output is kept for the answer of the command that the user asked for.
            let status = std::process::Command::from(command)
                .stdout(io::stderr())
                .status()?;
            ensure!(status.success(), "it ended with {status}");
            Ok(())
        };
        match self {
            Self::Apt => {
                let sudo = prepare_apt(shell, packages)?;
                let install = ["install", "--yes", "--no-install-recommends"];
                run(apt_get(shell, sudo).args(install).args(packages))?;
                Ok("/usr/lib/llvm-22".into())
            }
            Self::Brew => {
                let brew = program(&["brew"])?;
                run(cmd!(shell, "{brew} install {packages...}"))?;
                homebrew_prefix(shell, "llvm@22").context("Homebrew has no llvm@22")
            }
            Self::Conda => {
                let conda = program(&["micromamba", "mamba", "conda"])?;
                let prefix = conda_prefix(need)?;
                run(cmd!(
                    shell,
                    "{conda} create --yes --quiet --prefix {prefix} --override-channels --channel conda-forge {packages...}"
                ))?;
                Ok(prefix)
            }
        }
    }

    /// What the user can type instead.
    fn command(self, need: Need) -> anyhow::Result<String> {
        let packages = self.packages(need).join(" ");
        Ok(match self {
            Self::Apt => format!("sudo apt-get install {packages}"),
            Self::Brew => format!("brew install {packages}"),
            Self::Conda => format!(
                "micromamba create --prefix {:?} --channel conda-forge {packages}",
                conda_prefix(need)?
            ),
        })
    }
}

/// Installs from the first source that works, and returns where an LLVM from there stands.
pub(super) fn from_any(shell: &Shell, need: Need, sources: &[Source]) -> anyhow::Result<PathBuf> {
    let mut attempts = String::new();
    for source in sources {
        match source.install(shell, need) {
            Ok(prefix) => return Ok(prefix),
            Err(error) => {
                let (name, command) = (source.name(), source.command(need)?);
                attempts += &format!("\n\n{name}: {error:#}\n    {command}");
            }
        }
    }
    let name = match need {
        Need::Llvm => "LLVM 22",
        Need::SpirvTools => "spirv-val",
    };
    bail!("cannot install {name}. Run one of these commands, then try again.{attempts}")
}

/// Where conda-forge's packages go: outside the checkout, to outlive `cargo clean`.
pub(super) fn conda_prefix(need: Need) -> anyhow::Result<PathBuf> {
    let cache = env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|cache| cache.is_absolute());
    let cache = cache
        .or_else(|| Some(env::home_dir()?.join(".cache")))
        .context("HOME is not set")?;
    Ok(cache.join("lowerdeck").join(match need {
        Need::Llvm => "llvm-22",
        Need::SpirvTools => "spirv-tools",
    }))
}

fn program(names: &[&str]) -> anyhow::Result<PathBuf> {
    let found = names.iter().find_map(|name| which::which(name).ok());
    found.with_context(|| format!("{} is not on PATH", names.join(" or ")))
}

fn apt_get(shell: &Shell, sudo: bool) -> Cmd<'_> {
    let env = if sudo {
        cmd!(shell, "sudo env")
    } else {
        cmd!(shell, "env")
    };
    env.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"])
}

/// Refreshes apt's lists and checks that they have the packages. Returns whether to use sudo.
fn prepare_apt(shell: &Shell, packages: &[&str]) -> anyhow::Result<bool> {
    program(&["apt-get"])?;
    let sudo = cmd!(shell, "id -u").read()? != "0";
    if sudo {
        program(&["sudo"])?;
        let question = format!("Install {} with sudo apt-get?", packages.join(", "));
        ensure!(user_agrees(&question)?, "sudo was not allowed");
    }
    // One unreachable third-party source fails the update, and need not fail the install.
    apt_get(shell, sudo)
        .arg("update")
        .ignore_status()
        .ignore_stdout()
        .run()?;
    for package in packages {
        let known = cmd!(shell, "apt-cache show {package}")
            .ignore_stderr()
            .read();
        ensure!(
            known.is_ok_and(|text| !text.is_empty()),
            "this system's sources have no {package}"
        );
    }
    Ok(sudo)
}

/// Asks on the terminal; without one, the answer is no.
fn user_agrees(question: &str) -> io::Result<bool> {
    let mut answer = String::new();
    if io::stdin().is_terminal() {
        eprint!("{question} Otherwise a way without root is tried. [y/N] ");
        io::stdin().read_line(&mut answer)?;
    }
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
