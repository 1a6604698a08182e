//! `split-file`: writes each `;--- name` part of a file into a folder.

use std::collections::HashMap;
use std::fs;

use bstr::ByteSlice;

use super::call::{Call, Failure, Outcome};
use super::flags::Flags;

pub(super) fn split_file(call: &mut Call<'_>) -> Outcome {
    let flags = Flags::parse(call.args, &["leading-lines", "no-leading-lines"])?;
    let [input, output] = flags.operands[..] else {
        return Failure::usage("takes an input file and an output folder");
    };
    let text = call.read(input)?;
    let parts = split(input, &text, flags.has(&["leading-lines"]))?;

    let folder = call.path(output);
    if folder.is_file() {
        fs::remove_file(&folder).map_err(Failure::about(output))?;
    }
    for (name, contents) in parts {
        let path = folder.join(name.trim_start_with(|c| c == '/').to_path_lossy());
        let parent = path.parent().unwrap_or(&folder);
        fs::create_dir_all(parent)
            .and_then(|()| fs::write(&path, contents))
            .map_err(Failure::about(path.display()))?;
    }
    Ok(())
}

type Parts<'a> = HashMap<&'a [u8], Vec<u8>>;

fn split<'a>(file: &str, text: &'a [u8], keep_line_numbers: bool) -> Outcome<Parts<'a>> {
    let first_line = text.lines_with_terminator().next().unwrap_or_default();
    let is_crlf = first_line.ends_with(b"\r\n");
    let ending: &[u8] = if is_crlf { b"\r\n" } else { b"\n" };
    let mut parts = Parts::new();
    let mut current = None;
    for (number, line) in (1..).zip(text.lines_with_terminator()) {
        let after_comment = line.strip_prefix(b"//").unwrap_or(&line[1..]);
        let Some(name) = after_comment.strip_prefix(b"--- ") else {
            if let Some(part) = current.and_then(|name| parts.get_mut(name)) {
                part.extend(line);
            }
            continue;
        };
        let name = name.lines().next().unwrap_or_default();
        let fail = |cause: &str| Err(Failure::Error(format!("{file}:{number}: error: {cause}")));
        if name.is_empty() {
            return fail("empty part name");
        }
        if name.trim_ascii() != name {
            return fail("part name cannot have leading or trailing space");
        }
        let padding = ending.repeat(if keep_line_numbers { number } else { 0 });
        if parts.insert(name, padding).is_some() {
            let marker = line.trim_ascii_end().as_bstr();
            return fail(&format!("'{marker}' occurs more than once"));
        }
        current = Some(name);
    }
    Ok(parts)
}
