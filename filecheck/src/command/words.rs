//! The arguments that come from `FILECHECK_OPTS` and from `@file`.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::io;
use std::path::Path;

use bstr::ByteSlice;

use super::arguments::UsageError;
use super::flags::os_string;
use super::host::Host;
use crate::limits;
use crate::text::BOM;

/// All arguments of a run: those of `FILECHECK_OPTS` first, and each `@file` replaced by its words.
pub(super) fn expand<'a>(
    args: &[&'a OsStr],
    host: &mut dyn Host,
) -> Result<Vec<Cow<'a, [u8]>>, UsageError> {
    let mut pending: Vec<Cow<'a, [u8]>> = args
        .iter()
        .rev()
        .map(|arg| arg.as_encoded_bytes().into())
        .collect();
    pending.extend(split(host.filecheck_opts().unwrap_or_default().as_encoded_bytes()).rev());
    let (mut words, mut files) = (Vec::with_capacity(pending.len()), 0);
    while let Some(word) = pending.pop() {
        let Some(name) = word.strip_prefix(b"@") else {
            words.push(word);
            continue;
        };
        let refuse = |cause| {
            let name = name.as_bstr();
            UsageError(vec![format!("FileCheck: cannot read '{name}': {cause}")])
        };
        files += 1;
        if files > limits::RESPONSE_FILES {
            return Err(refuse(format!(
                "past the limit of {} response files; does it name itself?",
                limits::RESPONSE_FILES
            )));
        }
        let file = host.open(Path::new(&os_string(name)));
        match file.and_then(|file| file.read_raw(limits::CHECK_FILE_BYTES)) {
            Ok(text) => pending.extend(split(text.strip_prefix(BOM).unwrap_or(&text)).rev()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => words.push(word),
            Err(error) => return Err(refuse(error.to_string())),
        }
    }
    Ok(words)
}

/// Splits at whitespace. Unlike in a shell, a backslash escapes within single quotes too, and `#`
/// starts no comment.
fn split<'a>(text: &[u8]) -> impl DoubleEndedIterator<Item = Cow<'a, [u8]>> + use<'a> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<Vec<u8>>, None);
    let mut bytes = text.iter().copied();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => word
                .get_or_insert_default()
                .push(bytes.next().unwrap_or(byte)),
            _ if quote == Some(byte) => quote = None,
            b'"' | b'\'' if quote.is_none() => {
                quote = Some(byte);
                word.get_or_insert_default();
            }
            b' ' | b'\t' | b'\r' | b'\n' if quote.is_none() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(byte),
        }
    }
    words.into_iter().chain(word).map(Cow::Owned)
}
