//! From text or bitcode to a module.

pub(crate) mod spelling;

use bstr::ByteSlice;
use inkwell::context::Context;
use inkwell::debug_info::debug_metadata_version;
use inkwell::module::Module;

use crate::{Error, ir};

/// LLVM's parser recurses into brackets, and would overflow the stack at some thousands.
const DEEPEST_NESTING: usize = 256;

/// How much of a long line an error shows, on each side of the place.
const EXCERPT_REACH: usize = 120;

/// Reads LLVM IR, as text or bitcode, the way that `opt` does. [`Pipeline::run`] verifies it.
///
/// `name` becomes the module's name, and `triple` replaces its own. A module that states no data
/// layout gets that of its triple.
///
/// [`Pipeline::run`]: crate::Pipeline::run
pub fn read_module<'ctx>(
    context: &'ctx Context,
    bytes: &[u8],
    name: &str,
    triple: Option<&str>,
) -> Result<Module<'ctx>, Error> {
    let bytes = match bytes {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => return Err(Error::Utf16),
        [0xEF, 0xBB, 0xBF, rest @ ..] => rest,
        _ => bytes,
    };
    let is_bitcode = bytes.starts_with(b"BC\xC0\xDE") || bytes.starts_with(b"\xDE\xC0\x17\x0B");
    if !is_bitcode {
        check_nesting(bytes).map_err(|error| located(error, bytes))?;
    }
    let module = ir::parse(context, bytes, name, triple).map_err(|error| {
        if is_bitcode {
            Error::Bitcode(error.message)
        } else {
            located(error, bytes)
        }
    })?;
    if module.get_debug_metadata_version() != debug_metadata_version() {
        module.strip_debug_info();
    }
    Ok(module)
}

fn check_nesting(text: &[u8]) -> Result<(), ir::SyntaxError> {
    let mut matters = [false; 256];
    b"\";()[]{}<>"
        .iter()
        .for_each(|&byte| matters[usize::from(byte)] = true);
    let (mut depth, mut quoted) = (0usize, false);
    for (index, line) in text.lines().enumerate() {
        for (column, byte) in line
            .iter()
            .enumerate()
            .filter(|&(_, &byte)| matters[usize::from(byte)])
        {
            match byte {
                b'"' => quoted = !quoted,
                _ if quoted => {}
                b';' => break,
                b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
                b'(' | b'[' | b'{' | b'<' if depth < DEEPEST_NESTING => depth += 1,
                b'(' | b'[' | b'{' | b'<' => {
                    let message =
                        format!("brackets nest deeper than the limit of {DEEPEST_NESTING}");
                    return Err(ir::SyntaxError {
                        line: index + 1,
                        column: column + 1,
                        message,
                    });
                }
                _ => {}
            }
        }
    }
    Ok(())
}

fn located(error: ir::SyntaxError, text: &[u8]) -> Error {
    let ir::SyntaxError {
        line,
        column,
        message,
    } = error;
    let source = text
        .split(|&byte| byte == b'\n')
        .nth(line.saturating_sub(1))
        .unwrap_or_default();
    let source = source.trim_ascii_end();
    let (before, after) = source.split_at(column.saturating_sub(1).min(source.len()));
    let help = spelling::advice(&String::from_utf8_lossy(after));
    let before = String::from_utf8_lossy(&before[before.len().saturating_sub(EXCERPT_REACH)..]);
    let after = String::from_utf8_lossy(&after[..after.len().min(EXCERPT_REACH)]);
    let indent: String = before
        .chars()
        .map(|c| if c == '\t' { c } else { ' ' })
        .collect();
    Error::Syntax {
        line,
        column,
        message,
        excerpt: format!("{before}{after}\n{indent}^"),
        help,
    }
}
