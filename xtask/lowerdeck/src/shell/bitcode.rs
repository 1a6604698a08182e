//! Detects bitcode as FileCheck's input. It holds names as plain text, so checks pass by accident.

use std::fs::{self, File};
use std::path::Path;

use bstr::ByteSlice;
use lowerdeck_filecheck::command;

use super::stage::Stage;
use super::streams::Input;
use crate::unix::files::first_bytes;

/// Of bitcode, and of the wrapper around it on Apple's targets.
const MAGIC: [[u8; 4]; 2] = [*b"BC\xC0\xDE", *b"\xDE\xC0\x17\x0B"];

/// Whether the FileCheck of `stage` would read bitcode, and does not check for just that.
pub(super) fn reaches(stage: &Stage<'_>, piped: &Input, folder: &Path) -> bool {
    let Ok(invocation) = command::parse(&stage.args[1..]) else {
        return false;
    };
    let start = match (invocation.input_file, &stage.streams.stdin, piped) {
        (Some(name), ..) => Some(folder.join(name))
            .filter(|path| path.is_file())
            .and_then(|path| first_bytes(&File::open(path).ok()?)),
        (_, Some(file), _) | (_, _, Input::File(file)) => first_bytes(file),
        (_, _, Input::Bytes(bytes)) => bytes.get_ref().first_chunk().copied(),
    };
    let checks = || fs::read(folder.join(invocation.check_file?)).ok();
    start.is_some_and(|start| MAGIC.contains(&start))
        && !checks().is_some_and(|text| looks_for_magic(&text))
}

/// As `CHECK: BC` and `CHECK: {{^}}BC` do.
fn looks_for_magic(checks: &[u8]) -> bool {
    checks.split_str(":").skip(1).any(|pattern| {
        let rest = pattern
            .trim_start_with(|c| " \t{^}".contains(c))
            .strip_prefix(b"BC");
        rest.is_some_and(|rest| !rest.first().is_some_and(u8::is_ascii_alphanumeric))
    })
}
