//! `mkdir` and `rm`.

use std::path::Path;
use std::{fs, io};

use super::call::{Call, Failure, Outcome};
use super::flags::Flags;
use crate::unix::temp_dir::remove_tree;

pub(super) fn mkdir(call: &mut Call<'_>) -> Outcome {
    let flags = Flags::parse(call.args, &["p"])?;
    for_each_operand(call, &flags, |path| {
        // An existing folder is no error: lit suites keep `%t` from one run to the next.
        if flags.has(&["p"]) || path.is_dir() {
            fs::create_dir_all(path)
        } else {
            fs::create_dir(path)
        }
    })
}

pub(super) fn rm(call: &mut Call<'_>) -> Outcome {
    let flags = Flags::parse(call.args, &["f", "r", "R", "recursive"])?;
    for_each_operand(call, &flags, |path| match path.symlink_metadata() {
        Err(_) if flags.has(&["f"]) => Ok(()),
        Ok(file) if file.is_dir() && flags.has(&["r", "R", "recursive"]) => remove_tree(path),
        _ => fs::remove_file(path),
    })
}

/// Goes on after a failure, and reports them all.
fn for_each_operand(
    call: &mut Call<'_>,
    flags: &Flags<'_>,
    act: impl Fn(&Path) -> io::Result<()>,
) -> Outcome {
    if flags.operands.is_empty() {
        return Failure::usage("missing operand");
    }
    let mut failures = Vec::new();
    for &name in &flags.operands {
        // An empty name joined to the current folder would stand for that folder.
        let path = if name.is_empty() {
            name.into()
        } else {
            call.path(name)
        };
        failures.extend(act(&path).err().map(|cause| format!("{name}: {cause}")));
    }
    if failures.is_empty() {
        Ok(())
    } else {
        Err(Failure::Error(failures.join("\n")))
    }
}
