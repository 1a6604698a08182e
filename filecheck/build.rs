//! Shortens the start of the `FileCheck` program, which takes longer than a typical check does.
//! The library, and whoever depends on it, links as usual.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        // Nothing to relocate, and the unwinder is linked in so that libgcc_s need not be loaded.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
    }
}
