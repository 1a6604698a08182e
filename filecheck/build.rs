//! Links the optimised `FileCheck` program statically where that is seen to work.
//!
//! Loading shared libraries takes longer than a typical check does. Cargo can ask for static linking
//! only for a whole build, which would reach every other program of the workspace and cannot be
//! packaged, so this script puts the static libraries in the place of the shared ones that rustc
//! names. The library, and whoever depends on it, links as usual.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The libraries that rustc links on GNU/Linux, and a linker script to stand for each.
const STAND_INS: [(&str, &str); 7] = [
    ("c", "GROUP(-l:libc.a -l:libgcc_eh.a -l:libgcc.a)"),
    ("gcc_s", "INPUT(-l:libgcc_eh.a)"),
    ("m", "INPUT(-l:libm.a)"),
    ("dl", "INPUT(-l:libdl.a)"),
    ("pthread", "INPUT(-l:libpthread.a)"),
    ("rt", "INPUT(-l:librt.a)"),
    ("util", "INPUT(-l:libutil.a)"),
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let target = env::var("TARGET")?;
    if !target.ends_with("-linux-gnu")
        || target != env::var("HOST")?
        || env::var("PROFILE")? != "release"
    {
        return Ok(());
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for (name, script) in STAND_INS {
        fs::write(out.join(format!("lib{name}.so")), script)?;
    }
    let search = format!("-L{}", out.display());
    // Written through a mapping, which only lld can be asked for, the file is cached in larger pages.
    let all = ["-static", "-no-pie", &search, "-Wl,--mmap-output-file"];
    for args in [&all[..], &all[..3]] {
        if links_and_unwinds(&out, args)? {
            args.iter()
                .for_each(|arg| println!("cargo::rustc-link-arg-bins={arg}"));
            break;
        }
    }
    Ok(())
}

/// Tries the arguments on a small program, with the linker and the flags of this build.
fn links_and_unwinds(out: &Path, args: &[&str]) -> Result<bool, Box<dyn Error>> {
    let (source, program) = (out.join("probe.rs"), out.join("probe"));
    fs::write(
        &source,
        "fn main() { assert!(std::panic::catch_unwind(|| panic!()).is_err()) }",
    )?;
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.arg(&source).arg("-o").arg(&program);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS")?.split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(args.iter().map(|arg| format!("-Clink-arg={arg}")));
    let succeeds =
        |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    Ok(succeeds(&mut rustc) && succeeds(&mut Command::new(program)))
}
