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
    let parts = split(&text, flags.has(&["leading-lines"]))
        .map_err(|(line, message)| Failure::Error(format!("{input}:{line}: error: {message}")))?;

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

fn split(text: &[u8], keep_line_numbers: bool) -> Result<Parts<'_>, (usize, String)> {
    let ending: &[u8] = if text
        .lines_with_terminator()
        .next()
        .is_some_and(|line| line.ends_with(b"\r\n"))
    {
        b"\r\n"
    } else {
        b"\n"
    };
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
        if name.is_empty() {
            return Err((number, "empty part name".into()));
        }
        if name.trim_ascii() != name {
            return Err((
                number,
                "part name cannot have leading or trailing space".into(),
            ));
        }
        if parts
            .insert(
                name,
                ending.repeat(if keep_line_numbers { number } else { 0 }),
            )
            .is_some()
        {
            return Err((
                number,
                format!(
                    "'{}' occurs more than once",
                    line.trim_ascii_end().as_bstr()
                ),
            ));
        }
        current = Some(name);
    }
    Ok(parts)
}
