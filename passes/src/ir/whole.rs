//! What LLVM does to a whole module: reading it, and running its own passes on it.

use std::ffi::{CString, c_char, c_void};
use std::io::{self, Write};
use std::sync::OnceLock;
use std::{ptr, slice};

use inkwell::context::Context;
use inkwell::module::Module;
use llvm_sys::core::{LLVMContextSetDiscardValueNames, LLVMLookupIntrinsicID};
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMGetErrorMessage};
use llvm_sys::error_handling::LLVMInstallFatalErrorHandler;
use llvm_sys::target_machine::LLVMDisposeTargetMachine;
use llvm_sys::transforms::pass_builder::*;

use super::ffi::gaps::{lowerdeck_lanewise_machine, lowerdeck_parse, lowerdeck_print};
use super::ffi::{borrowed_c_str, take_message, with_c_str};

/// Why LLVM could not read a module. Line and column count from 1, and are 0 for bitcode.
pub(crate) struct SyntaxError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

/// Reads text or bitcode. A module without a data layout gets that of its triple, or of `triple`.
pub(crate) fn parse<'ctx>(
    context: &'ctx Context,
    bytes: &[u8],
    name: &str,
    triple: Option<&str>,
) -> Result<Module<'ctx>, SyntaxError> {
    let terminated = [bytes, b"\0"].concat();
    let triple = triple.and_then(|triple| CString::new(triple).ok());
    let triple = triple
        .as_deref()
        .map_or(ptr::null(), |triple| triple.as_ptr());
    let (mut line, mut column, mut message) = (0, 0, ptr::null_mut());
    let raw = with_c_str(name, |name| unsafe {
        let data = terminated.as_ptr().cast();
        lowerdeck_parse(
            context.raw(),
            data,
            bytes.len(),
            name,
            triple,
            &mut line,
            &mut column,
            &mut message,
        )
    });
    if raw.is_null() {
        return Err(SyntaxError {
            line: line.try_into().unwrap_or(0),
            column: column.try_into().unwrap_or(0),
            message: unsafe { take_message(message) },
        });
    }
    // The new module belongs to `context`, and nothing else owns it.
    Ok(unsafe { Module::new(raw) })
}

/// The module as text, sooner than inkwell's `print_to_string` gives it.
pub fn print_module(module: &Module<'_>) -> Vec<u8> {
    let mut text = Vec::new();
    write_module(module, &mut text).expect("a vector takes any text");
    text
}

/// Prints in pieces, so that the text of a large module is never held whole.
pub(crate) fn write_module(module: &Module<'_>, output: &mut dyn Write) -> io::Result<()> {
    type Sink<'a> = (&'a mut dyn Write, io::Result<()>);

    extern "C" fn append(sink: *mut c_void, start: *const u8, size: usize) {
        // `sink` is the pair below, and LLVM passes a piece of its own buffer.
        let (output, result) = unsafe { &mut *sink.cast::<Sink<'_>>() };
        if result.is_ok() {
            *result = output.write_all(unsafe { slice::from_raw_parts(start, size) });
        }
    }

    let mut sink: Sink<'_> = (output, Ok(()));
    unsafe { lowerdeck_print(module.as_mut_ptr(), (&raw mut sink).cast(), append) };
    sink.1
}

/// inkwell's way to run passes needs a target machine, and no LLVM package has one for DXIL.
pub(super) fn run_llvm_passes(
    module: &Module<'_>,
    pipeline: &str,
    lanewise: &[&str],
) -> Result<(), String> {
    let id = |name: &&str| unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) };
    let ids: Vec<_> = lanewise.iter().map(id).collect();
    with_c_str(pipeline, |pipeline| unsafe {
        let machine = if ids.is_empty() {
            ptr::null_mut()
        } else {
            lowerdeck_lanewise_machine(ids.as_ptr(), ids.len())
        };
        let options = LLVMCreatePassBuilderOptions();
        let error = LLVMRunPasses(module.as_mut_ptr(), pipeline, machine, options);
        LLVMDisposeTargetMachine(machine);
        LLVMDisposePassBuilderOptions(options);
        if error.is_null() {
            return Ok(());
        }
        let message = LLVMGetErrorMessage(error);
        let text = borrowed_c_str(message).into_owned();
        LLVMDisposeErrorMessage(message);
        Err(text)
    })
}

/// Calls `handler` with the reason, in place of aborting, when LLVM meets an error that it
/// cannot return from. This holds for the whole process, and only the first call counts.
pub fn on_fatal_error(handler: fn(&str) -> !) {
    static HANDLER: OnceLock<fn(&str) -> !> = OnceLock::new();

    extern "C" fn forward(reason: *const c_char) {
        if let Some(handler) = HANDLER.get() {
            handler(&unsafe { borrowed_c_str(reason) });
        }
    }

    if HANDLER.set(handler).is_ok() {
        unsafe { LLVMInstallFatalErrorHandler(Some(forward)) }
    }
}

/// Makes LLVM leave the instructions that it creates in `context` from now on without names.
pub(crate) fn discard_new_names(context: &Context) {
    unsafe { LLVMContextSetDiscardValueNames(context.raw(), 1) }
}
