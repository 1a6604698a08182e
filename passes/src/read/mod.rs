//! From text or bitcode to a module.

mod llvm23;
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
/// layout gets that of its triple. The text of a DXIL module may also be Clang 23's.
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
    let parse = |bytes: &[u8]| ir::parse(context, bytes, name, triple);
    let module = match parse(bytes) {
        Ok(module) => module,
        Err(error) if is_bitcode => return Err(bad_bitcode(error.message)),
        // The parser stops at the data layout, before it has added anything to the context.
        Err(error) if line_of(&error, bytes).is_some_and(llvm23::is_its_layout) => {
            let text = llvm23::respell(bytes).map_err(|error| located(error, bytes))?;
            parse(&text).map_err(|error| located_in_respelled(error, &text))?
        }
        Err(error) => return Err(located(error, bytes)),
    };
    spelling::rename_newer_intrinsics(&module);
    if module.get_debug_metadata_version() != debug_metadata_version() {
        module.strip_debug_info();
    }
    Ok(module)
}

/// LLVM's message ends by naming the producer, as in `(Producer: 'LLVM23.1.3' ...)`.
fn bad_bitcode(message: String) -> Error {
    let major = |version: &str| version.split('.').next()?.parse::<u32>().ok();
    match message
        .split_once("Producer: 'LLVM")
        .and_then(|it| major(it.1))
    {
        Some(major @ 23..) => Error::NewerBitcode(major),
        _ => Error::Bitcode(message),
    }
}

fn line_of<'a>(error: &ir::SyntaxError, text: &'a [u8]) -> Option<&'a [u8]> {
    text.lines().nth(error.line.saturating_sub(1))
}

fn located_in_respelled(error: ir::SyntaxError, text: &[u8]) -> Error {
    let mut error = located(error, text);
    if let Error::Syntax { help, .. } = &mut error {
        help.get_or_insert_with(|| {
            "this is LLVM 23's text, shown as it was respelled for LLVM 22; write this line as LLVM \
             22 does, with arrays for the vectors in a struct"
                .into()
        });
    }
    error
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
    let source = line_of(&error, text).unwrap_or_default().trim_ascii_end();
    let ir::SyntaxError {
        line,
        column,
        message,
    } = error;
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
