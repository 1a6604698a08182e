//! Global variables, and what functions share with them.

use llvm_sys::core::*;
use llvm_sys::{LLVMLinkage, LLVMVisibility};

use super::ffi::subclass;
use super::{Type, Value};

subclass! {
    /// A global variable or a function.
    pub Global(Value)
}

/// Who can refer to a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Linkage {
    /// Other modules can; this also stands for the weak and link-once kinds.
    External,
    Internal,
    Private,
}

impl<'ir> Global<'ir> {
    /// The type of the variable's contents, or the function's signature.
    pub fn value_type(self) -> Type<'ir> {
        Type::new(unsafe { LLVMGlobalGetValueType(self.raw()) })
    }

    /// Whether it has no body or no initialiser.
    pub fn is_declaration(self) -> bool {
        unsafe { LLVMIsDeclaration(self.raw()) != 0 }
    }

    pub(crate) fn linkage(self) -> Linkage {
        match unsafe { LLVMGetLinkage(self.raw()) } {
            LLVMLinkage::LLVMInternalLinkage => Linkage::Internal,
            LLVMLinkage::LLVMPrivateLinkage => Linkage::Private,
            _ => Linkage::External,
        }
    }

    /// Whether the linkage is `external`, and no weaker kind.
    pub(crate) fn has_plain_linkage(self) -> bool {
        unsafe { LLVMGetLinkage(self.raw()) == LLVMLinkage::LLVMExternalLinkage }
    }

    pub(crate) fn set_linkage(self, linkage: Linkage) {
        let linkage = match linkage {
            Linkage::External => LLVMLinkage::LLVMExternalLinkage,
            Linkage::Internal => LLVMLinkage::LLVMInternalLinkage,
            Linkage::Private => LLVMLinkage::LLVMPrivateLinkage,
        };
        unsafe { LLVMSetLinkage(self.raw(), linkage) }
    }

    /// Makes this visible to other modules.
    pub(crate) fn export(self) {
        self.set_linkage(Linkage::External);
        unsafe { LLVMSetVisibility(self.raw(), LLVMVisibility::LLVMDefaultVisibility) }
    }

    /// Whether this is a definition that other modules can see.
    pub(crate) fn is_exported(self) -> bool {
        self.linkage() == Linkage::External && !self.is_hidden() && !self.is_declaration()
    }

    pub(crate) fn is_hidden(self) -> bool {
        unsafe { LLVMGetVisibility(self.raw()) == LLVMVisibility::LLVMHiddenVisibility }
    }

    /// The stated alignment, or 0.
    pub(crate) fn alignment(self) -> u32 {
        unsafe { LLVMGetAlignment(self.raw()) }
    }

    pub(crate) fn set_alignment(self, bytes: u32) {
        assert!(bytes == 0 || bytes.is_power_of_two());
        unsafe { LLVMSetAlignment(self.raw(), bytes) }
    }

    /// What a variable holds at the start.
    pub fn initializer(self) -> Option<Value<'ir>> {
        Value::maybe(unsafe { LLVMGetInitializer(self.as_variable()?.raw()) })
    }

    pub(crate) fn set_initializer(self, constant: Value<'ir>) {
        assert!(self.as_variable().is_some() && constant.is_constant());
        assert_eq!(constant.ty(), self.value_type());
        unsafe { LLVMSetInitializer(self.raw(), constant.raw()) }
    }

    pub(crate) fn set_read_only(self, read_only: bool) {
        assert!(self.as_variable().is_some());
        unsafe { LLVMSetGlobalConstant(self.raw(), read_only.into()) }
    }

    /// Makes this variable like `model`, but for its name, type, initialiser and metadata.
    pub(crate) fn copy_properties(self, model: Self) {
        assert!(self.as_variable().is_some() && model.as_variable().is_some());
        let (to, from) = (self.raw(), model.raw());
        unsafe {
            LLVMSetLinkage(to, LLVMGetLinkage(from));
            LLVMSetVisibility(to, LLVMGetVisibility(from));
            LLVMSetUnnamedAddress(to, LLVMGetUnnamedAddress(from));
            LLVMSetGlobalConstant(to, LLVMIsGlobalConstant(from));
            LLVMSetExternallyInitialized(to, LLVMIsExternallyInitialized(from));
            LLVMSetAlignment(to, LLVMGetAlignment(from));
        }
    }
}
