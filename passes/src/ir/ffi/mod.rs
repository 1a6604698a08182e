//! Strings, lists and handle types, as the C API passes them.

pub(super) mod gaps;

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char, c_uint};

use bstr::ByteSlice;
use llvm_sys::core::LLVMDisposeMessage;

/// Declares a handle: a non-null pointer into LLVM that lives for `'ir`.
macro_rules! handle {
    ($(#[$doc:meta])* $visibility:vis $name:ident($target:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        $visibility struct $name<'ir>(std::ptr::NonNull<$target>, std::marker::PhantomData<&'ir ()>);

        impl $name<'_> {
            pub(super) fn maybe(raw: *mut $target) -> Option<Self> {
                std::ptr::NonNull::new(raw).map(|raw| Self(raw, std::marker::PhantomData))
            }

            #[track_caller]
            pub(super) fn new(raw: *mut $target) -> Self {
                Self::maybe(raw).expect(concat!("LLVM returned no ", stringify!($name)))
            }

            pub(super) fn raw(self) -> *mut $target {
                self.0.as_ptr()
            }
        }
    };
}

/// Declares a handle for a subclass, which has all the methods of its parent.
macro_rules! subclass {
    ($(#[$doc:meta])* $visibility:vis $name:ident($parent:ident)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility struct $name<'ir>(pub(super) $parent<'ir>);

        impl<'ir> std::ops::Deref for $name<'ir> {
            type Target = $parent<'ir>;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }
    };
}

pub(super) use {handle, subclass};

/// Calls `body` with `text` as a C string, which ends at the first NUL.
pub(super) fn with_c_str<R>(text: &str, body: impl FnOnce(*const c_char) -> R) -> R {
    match text.split('\0').next() {
        None | Some("") => body(c"".as_ptr()),
        Some(text) => body(CString::new(text).unwrap_or_default().as_ptr()),
    }
}

/// A slice of handles as the pointer and length that the C API takes. It never writes there.
pub(super) fn raw_parts<Handle, Target>(handles: &[Handle]) -> (*mut *mut Target, c_uint) {
    const { assert!(size_of::<Handle>() == size_of::<*mut Target>()) };
    (handles.as_ptr().cast_mut().cast(), handles.len() as c_uint)
}

/// The `count` pointers that `fill` writes.
pub(super) fn filled<T>(count: c_uint, fill: impl FnOnce(*mut *mut T)) -> Vec<*mut T> {
    let mut pointers = vec![std::ptr::null_mut(); count as usize];
    fill(pointers.as_mut_ptr());
    pointers
}

/// # Safety
/// `start` is null, or points to `length` bytes that stay unchanged for `'a`.
pub(super) unsafe fn borrowed_text<'a>(start: *const c_char, length: usize) -> Cow<'a, str> {
    if start.is_null() {
        return Cow::Borrowed("");
    }
    unsafe { std::slice::from_raw_parts(start.cast::<u8>(), length) }.to_str_lossy()
}

/// # Safety
/// `start` points to a C string that stays unchanged for `'a`.
pub(super) unsafe fn borrowed_c_str<'a>(start: *const c_char) -> Cow<'a, str> {
    unsafe { CStr::from_ptr(start) }.to_string_lossy()
}

/// # Safety
/// LLVM allocated `message` for the caller to dispose of.
pub(super) unsafe fn take_message(message: *mut c_char) -> String {
    let text = unsafe { borrowed_c_str(message) }.into_owned();
    unsafe { LLVMDisposeMessage(message) };
    text
}
