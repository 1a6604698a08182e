//! Compiles the few functions that LLVM's C API lacks, against the LLVM that llvm-sys found.

use std::{env, error::Error, process::Command};

fn main() -> Result<(), Box<dyn Error>> {
    let llvm_config = env::var_os("DEP_LLVM_22_CONFIG_PATH").ok_or(
        "LLVM 22 was not found: set LLVM_SYS_221_PREFIX to its folder, or put llvm-config-22 on \
         PATH. In a checkout, `cargo xtask setup` installs it.",
    )?;
    let include = Command::new(llvm_config).arg("--includedir").output()?;

    println!("cargo::rerun-if-changed=src/ir/gaps.cpp");
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .flag("-fno-rtti")
        .flag("-fno-exceptions")
        .warnings(false)
        .include(String::from_utf8(include.stdout)?.trim())
        .file("src/ir/gaps.cpp")
        .try_compile("lowerdeck_gaps")?;
    Ok(())
}
