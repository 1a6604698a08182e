//! Metadata: nodes, named lists and attachments.

use std::borrow::Cow;
use std::iter;

use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMMetadataReplaceAllUsesWith, LLVMTemporaryMDNode};
use llvm_sys::prelude::LLVMMetadataRef;

use super::ffi::gaps::lowerdeck_erase_named_metadata;
use super::ffi::{borrowed_text, filled, with_c_str};
use super::{Instruction, Module, Value};

/// The kind of `!dbg`.
const DEBUG_LOCATION: u32 = 0;

/// A node, a string or a constant, wrapped as a value, which is how the C API reads metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Metadata<'ir>(Value<'ir>);

impl<'ir> Metadata<'ir> {
    pub(crate) fn constant(constant: Value<'ir>) -> Self {
        assert!(constant.is_constant());
        Self(constant)
    }

    pub(crate) fn as_constant(self) -> Option<Value<'ir>> {
        self.0.is_constant().then_some(self.0)
    }

    pub(crate) fn as_u32(self) -> Option<u32> {
        self.0.as_u32()
    }

    pub(crate) fn as_str(self) -> Option<Cow<'ir, str>> {
        let mut length = 0;
        let start = unsafe { LLVMGetMDString(self.0.raw(), &mut length) };
        (!start.is_null()).then(|| unsafe { borrowed_text(start, length as usize) })
    }

    pub(crate) fn is_node(self) -> bool {
        self.0.is_a(LLVMIsAMDNode)
    }

    /// A node's operands, with `None` for `null`. Strings and constants have none.
    pub(crate) fn operands(self) -> Vec<Option<Self>> {
        if !self.is_node() {
            return Vec::new();
        }
        let count = unsafe { LLVMGetMDNodeNumOperands(self.0.raw()) };
        let raw = filled(count, |out| unsafe {
            LLVMGetMDNodeOperands(self.0.raw(), out)
        });
        raw.into_iter()
            .map(|operand| Value::maybe(operand).map(Self))
            .collect()
    }

    fn unwrapped(self) -> LLVMMetadataRef {
        let mut raw = unsafe { LLVMValueAsMetadata(self.0.raw()) };
        // Wrapping a node of one constant as a value strips the node.
        if self.0.is_a(LLVMIsAValueAsMetadata) {
            return unsafe { LLVMMDNodeInContext2(self.0.ty().context(), &mut raw, 1) };
        }
        raw
    }
}

impl<'ir> Module<'ir> {
    fn wrap_metadata(&self, raw: LLVMMetadataRef) -> Metadata<'ir> {
        Metadata(Value::new(unsafe {
            LLVMMetadataAsValue(self.context(), raw)
        }))
    }

    pub(crate) fn metadata_string(&self, text: &str) -> Metadata<'ir> {
        self.wrap_metadata(unsafe {
            LLVMMDStringInContext2(self.context(), text.as_ptr().cast(), text.len())
        })
    }

    pub(crate) fn metadata_node(
        &self,
        operands: impl IntoIterator<Item = Option<Metadata<'ir>>>,
    ) -> Metadata<'ir> {
        let unwrapped = |operand: Option<Metadata<'_>>| {
            operand.map_or(std::ptr::null_mut(), Metadata::unwrapped)
        };
        let mut operands: Vec<_> = operands.into_iter().map(unwrapped).collect();
        self.wrap_metadata(unsafe {
            LLVMMDNodeInContext2(self.context(), operands.as_mut_ptr(), operands.len())
        })
    }

    /// A distinct node of itself and `hint`, as `!llvm.loop` takes.
    pub(crate) fn loop_metadata(&self, hint: Metadata<'ir>) -> Metadata<'ir> {
        unsafe {
            let stand_in = LLVMTemporaryMDNode(self.context(), std::ptr::null_mut(), 0);
            let node =
                LLVMMDNodeInContext2(self.context(), [stand_in, hint.unwrapped()].as_mut_ptr(), 2);
            LLVMMetadataReplaceAllUsesWith(stand_in, node);
            self.wrap_metadata(node)
        }
    }

    pub(crate) fn named_metadata_names(&self) -> Vec<String> {
        let present =
            |node: llvm_sys::prelude::LLVMNamedMDNodeRef| (!node.is_null()).then_some(node);
        let first = present(unsafe { LLVMGetFirstNamedMetadata(self.raw()) });
        iter::successors(first, |&node| {
            present(unsafe { LLVMGetNextNamedMetadata(node) })
        })
        .map(|node| unsafe {
            let mut length = 0;
            borrowed_text(LLVMGetNamedMetadataName(node, &mut length), length).into_owned()
        })
        .collect()
    }

    /// The nodes of `!name`; none if the module lacks it.
    pub(crate) fn named_metadata(&self, name: &str) -> Vec<Metadata<'ir>> {
        let raw = with_c_str(name, |name| unsafe {
            let count = LLVMGetNamedMetadataNumOperands(self.raw(), name);
            filled(count, |out| {
                LLVMGetNamedMetadataOperands(self.raw(), name, out)
            })
        });
        raw.into_iter()
            .map(|node| Metadata(Value::new(node)))
            .collect()
    }

    pub(crate) fn add_named_metadata(&self, name: &str, node: Metadata<'ir>) {
        assert!(node.0.is_a(LLVMIsAMDNode));
        with_c_str(name, |name| unsafe {
            LLVMAddNamedMetadataOperand(self.raw(), name, node.0.raw())
        });
    }

    pub(crate) fn erase_named_metadata(&self, name: &str) {
        let node = unsafe { LLVMGetNamedMetadata(self.raw(), name.as_ptr().cast(), name.len()) };
        if !node.is_null() {
            unsafe { lowerdeck_erase_named_metadata(node) }
        }
    }

    /// The number of the attachment `!name`.
    pub(crate) fn metadata_kind(&self, name: &str) -> u32 {
        unsafe { LLVMGetMDKindIDInContext(self.context(), name.as_ptr().cast(), name.len() as u32) }
    }
}

impl<'ir> Instruction<'ir> {
    pub(crate) fn metadata(self, kind: u32) -> Option<Metadata<'ir>> {
        Value::maybe(unsafe { LLVMGetMetadata(self.raw(), kind) }).map(Metadata)
    }

    pub(crate) fn set_metadata(self, kind: u32, node: Option<Metadata<'ir>>) {
        assert!(node.is_none_or(|node| node.0.is_a(LLVMIsAMDNode)));
        unsafe {
            LLVMSetMetadata(
                self.raw(),
                kind,
                node.map_or(std::ptr::null_mut(), |node| node.0.raw()),
            )
        }
    }

    /// The kinds of all attachments but `!dbg`.
    pub(crate) fn metadata_kinds(self) -> Vec<u32> {
        unsafe {
            if LLVMHasMetadata(self.raw()) == 0 {
                return Vec::new();
            }
            let mut count = 0;
            let entries = LLVMInstructionGetAllMetadataOtherThanDebugLoc(self.raw(), &mut count);
            let kinds = (0..count as u32)
                .map(|index| LLVMValueMetadataEntriesGetKind(entries, index))
                // In spite of its name, that function lists `!dbg` too.
                .filter(|&kind| kind != DEBUG_LOCATION)
                .collect();
            LLVMDisposeValueMetadataEntries(entries);
            kinds
        }
    }
}
