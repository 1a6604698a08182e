//! Compiles the few functions that LLVM's C API lacks, and tunes how `shader-opt` is linked.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let llvm_config = env::var_os("DEP_LLVM_22_CONFIG_PATH").ok_or(
        "LLVM 22 was not found: set LLVM_SYS_221_PREFIX to its folder, or put llvm-config-22 on \
         PATH. In a checkout, `cargo xtask setup` installs it.",
    )?;

    let sources = ["src/ir/ffi/gaps.cpp", "src/ir/ffi/lanewise.cpp"];
    for source in sources {
        println!("cargo::rerun-if-changed={source}");
    }
    let mut build = cc::Build::new();
    build
        .cpp(true)
        .std("c++17")
        .flag("-fno-rtti")
        .flag("-fno-exceptions")
        .warnings(false)
        .include(answer(Command::new(&llvm_config).arg("--includedir"))?)
        .files(sources)
        .try_compile("lowerdeck_gaps")?;

    // The tests run `lli`.
    let programs = answer(Command::new(&llvm_config).arg("--bindir"))?;
    println!("cargo::rustc-env=LLVM_BINDIR={programs}");

    // An LLVM from conda-forge needs the zlib and C++ runtime that stand beside it.
    println!(
        "cargo::rustc-link-arg=-Wl,-rpath,{}",
        env::var("DEP_LLVM_22_LIBDIR")?
    );
    if env::var("TARGET")?.ends_with("-linux-gnu") {
        shorten_start_up(build.try_get_compiler()?.to_command())?;
    }
    Ok(())
}

/// Spares `shader-opt` the relocation of LLVM and the loading of libstdc++, which would be
/// much of its time on a typical test. Programs that use the library are linked as usual.
fn shorten_start_up(mut compiler: Command) -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    println!("cargo::rustc-link-arg-bins=-no-pie");
    // LLVM registers its options in 600 constructors. Side by side, they take few page faults.
    println!("cargo::rustc-link-arg-bins=-Wl,-z,keep-text-section-prefix");

    // llvm-sys asks for `-lstdc++`, so offer the linker a folder that has only the archive.
    let archive = answer(compiler.arg("-print-file-name=libstdc++.a"))?;
    if Path::new(&archive).is_absolute() {
        let folder = out.join("static");
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("libstdc++.a"), fs::read(archive)?)?;
        println!("cargo::rustc-link-arg-bins=-L{}", folder.display());
    }
    Ok(())
}

fn answer(command: &mut Command) -> Result<String, Box<dyn Error>> {
    Ok(String::from_utf8(command.output()?.stdout)?
        .trim()
        .to_owned())
}
