//! Types, and how to take them apart.

use std::borrow::Cow;
use std::fmt;

use llvm_sys::core::*;
use llvm_sys::prelude::LLVMContextRef;
use llvm_sys::{LLVMType, LLVMTypeKind};
use rustc_hash::FxHashSet;

use super::ffi::gaps::lowerdeck_is_scalable;
use super::ffi::{borrowed_c_str, filled, handle, raw_parts, take_message};

handle! {
    /// A type. Equal types are the same object.
    pub Type(LLVMType)
}

/// The outermost shape of a type, for `match`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are those that the IR prints")]
pub enum TypeKind<'ir> {
    Void,
    Int {
        bits: u32,
    },
    Half,
    Float,
    Double,
    Pointer {
        address_space: u32,
    },
    Vector {
        element: Type<'ir>,
        lanes: u32,
    },
    Array {
        element: Type<'ir>,
        length: u64,
    },
    Struct,
    /// `target("name", ...)`
    Target,
    /// Anything that no shader has: scalable vectors, other floats, labels, tokens and so on.
    Other,
}

impl<'ir> Type<'ir> {
    /// Its outermost shape.
    // Most callers ask for one shape, and once inlined, that is one comparison.
    #[inline(always)]
    pub fn kind(self) -> TypeKind<'ir> {
        use LLVMTypeKind::*;
        let raw = self.raw();
        unsafe {
            match LLVMGetTypeKind(raw) {
                LLVMVoidTypeKind => TypeKind::Void,
                LLVMIntegerTypeKind => TypeKind::Int {
                    bits: LLVMGetIntTypeWidth(raw),
                },
                LLVMHalfTypeKind => TypeKind::Half,
                LLVMFloatTypeKind => TypeKind::Float,
                LLVMDoubleTypeKind => TypeKind::Double,
                LLVMPointerTypeKind => TypeKind::Pointer {
                    address_space: LLVMGetPointerAddressSpace(raw),
                },
                LLVMVectorTypeKind => TypeKind::Vector {
                    element: Type::new(LLVMGetElementType(raw)),
                    lanes: LLVMGetVectorSize(raw),
                },
                LLVMArrayTypeKind => TypeKind::Array {
                    element: Type::new(LLVMGetElementType(raw)),
                    length: LLVMGetArrayLength2(raw),
                },
                LLVMStructTypeKind => TypeKind::Struct,
                LLVMTargetExtTypeKind => TypeKind::Target,
                _ => TypeKind::Other,
            }
        }
    }

    fn is(self, kind: LLVMTypeKind) -> bool {
        unsafe { LLVMGetTypeKind(self.raw()) == kind }
    }

    pub(crate) fn is_void(self) -> bool {
        self.is(LLVMTypeKind::LLVMVoidTypeKind)
    }

    pub(crate) fn is_int(self) -> bool {
        self.is(LLVMTypeKind::LLVMIntegerTypeKind)
    }

    /// Whether this is `half`, `float` or `double`.
    pub(crate) fn is_float(self) -> bool {
        matches!(
            self.kind(),
            TypeKind::Half | TypeKind::Float | TypeKind::Double
        )
    }

    /// Whether `fadd` takes it: a float of any kind, even one that no shader has, or a vector of them.
    pub(super) fn is_floating(self) -> bool {
        use LLVMTypeKind::*;
        let others = [
            LLVMBFloatTypeKind,
            LLVMX86_FP80TypeKind,
            LLVMFP128TypeKind,
            LLVMPPC_FP128TypeKind,
        ];
        self.scalar().is_float() || others.into_iter().any(|kind| self.scalar().is(kind))
    }

    pub(crate) fn is_pointer(self) -> bool {
        self.is(LLVMTypeKind::LLVMPointerTypeKind)
    }

    pub(crate) fn is_vector(self) -> bool {
        self.is(LLVMTypeKind::LLVMVectorTypeKind)
    }

    /// Whether this is an array or a struct.
    pub(crate) fn is_aggregate(self) -> bool {
        matches!(self.kind(), TypeKind::Array { .. } | TypeKind::Struct)
    }

    pub(crate) fn is_sized(self) -> bool {
        unsafe { LLVMTypeIsSized(self.raw()) != 0 }
    }

    pub(crate) fn has_fixed_size(self) -> bool {
        self.is_sized() && !unsafe { lowerdeck_is_scalable(self.raw()) }
    }

    /// The width of an integer, `half`, `float` or `double`.
    pub(crate) fn bits(self) -> Option<u32> {
        match self.kind() {
            TypeKind::Int { bits } => Some(bits),
            TypeKind::Half => Some(16),
            TypeKind::Float => Some(32),
            TypeKind::Double => Some(64),
            _ => None,
        }
    }

    pub(crate) fn address_space(self) -> Option<u32> {
        match self.kind() {
            TypeKind::Pointer { address_space } => Some(address_space),
            _ => None,
        }
    }

    /// The number of lanes, if this is a vector.
    pub fn lanes(self) -> Option<u32> {
        match self.kind() {
            TypeKind::Vector { lanes, .. } => Some(lanes),
            _ => None,
        }
    }

    /// A vector's element, or else the type itself.
    pub fn scalar(self) -> Self {
        match self.kind() {
            TypeKind::Vector { element, .. } => element,
            _ => self,
        }
    }

    /// An array's element, or else the type itself.
    pub(crate) fn element_or_self(self) -> Self {
        match self.kind() {
            TypeKind::Array { element, .. } => element,
            _ => self,
        }
    }

    /// `scalar`, with as many lanes as this type has.
    pub(crate) fn with_scalar(self, scalar: Self) -> Self {
        self.lanes().map_or(scalar, |lanes| scalar.vector(lanes))
    }

    pub(crate) fn vector(self, lanes: u32) -> Self {
        Type::new(unsafe { LLVMVectorType(self.raw(), lanes) })
    }

    pub(crate) fn array(self, length: u64) -> Self {
        Type::new(unsafe { LLVMArrayType2(self.raw(), length) })
    }

    /// The type of a function that returns this type.
    pub(crate) fn function(self, parameters: &[Self]) -> Self {
        let (parameters, count) = raw_parts(parameters);
        Type::new(unsafe { LLVMFunctionType(self.raw(), parameters, count, 0) })
    }

    /// The number of lanes, elements or fields; 0 for any other type.
    pub(crate) fn member_count(self) -> u64 {
        match self.kind() {
            TypeKind::Vector { lanes, .. } => lanes.into(),
            TypeKind::Array { length, .. } => length,
            TypeKind::Struct => unsafe { LLVMCountStructElementTypes(self.raw()) }.into(),
            _ => 0,
        }
    }

    /// The type that a GEP index selects: any index of a vector or an array, or a struct's field.
    pub fn member(self, index: u64) -> Option<Self> {
        match self.kind() {
            TypeKind::Vector { element, .. } | TypeKind::Array { element, .. } => Some(element),
            TypeKind::Struct if index < self.member_count() => {
                Type::maybe(unsafe { LLVMStructGetTypeAtIndex(self.raw(), index as u32) })
            }
            _ => None,
        }
    }

    /// The types that this one is made of: an element, fields, or a result and parameters.
    pub(crate) fn subtypes(self) -> Vec<Self> {
        let count = unsafe { LLVMGetNumContainedTypes(self.raw()) };
        let raw = filled(count, |out| unsafe { LLVMGetSubtypes(self.raw(), out) });
        raw.into_iter().map(Type::new).collect()
    }

    /// Whether this is a `target(...)` type, or has one inside.
    pub(crate) fn holds_target_type(self) -> bool {
        self.contains(|ty| ty.kind() == TypeKind::Target)
    }

    /// Whether `test` holds for this type, or for an element, lane or field at any depth.
    pub(crate) fn contains(self, test: impl Fn(Self) -> bool) -> bool {
        if !self.is_aggregate() {
            return test(self) || self.is_vector() && test(self.scalar());
        }
        let (mut pending, mut seen) = (vec![self], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            if test(ty) {
                return true;
            }
            if (ty.is_aggregate() || ty.is_vector()) && seen.insert(ty) {
                pending.extend(ty.subtypes());
            }
        }
        false
    }

    pub(crate) fn is_packed(self) -> bool {
        self.kind() == TypeKind::Struct && unsafe { LLVMIsPackedStruct(self.raw()) != 0 }
    }

    pub(crate) fn struct_name(self) -> Option<Cow<'ir, str>> {
        let named =
            self.kind() == TypeKind::Struct && unsafe { LLVMIsLiteralStruct(self.raw()) == 0 };
        let name = named.then(|| unsafe { LLVMGetStructName(self.raw()) })?;
        (!name.is_null()).then(|| unsafe { borrowed_c_str(name) })
    }

    /// The name of a `target("name", ...)` type.
    pub fn target_name(self) -> Option<Cow<'ir, str>> {
        (self.kind() == TypeKind::Target)
            .then(|| unsafe { borrowed_c_str(LLVMGetTargetExtTypeName(self.raw())) })
    }

    /// The `index`th type parameter of a `target(...)` type.
    pub(crate) fn target_type(self, index: u32) -> Option<Self> {
        let raw = self.raw();
        (self.kind() == TypeKind::Target
            && index < unsafe { LLVMGetTargetExtTypeNumTypeParams(raw) })
        .then(|| Type::new(unsafe { LLVMGetTargetExtTypeTypeParam(raw, index) }))
    }

    /// This `target(...)` type with `contents` as its one type parameter.
    pub(crate) fn with_target_type(self, contents: Self) -> Self {
        assert!(self.target_type(0).is_some() && self.target_type(1).is_none());
        let mut numbers: Vec<_> = (0..).map_while(|index| self.target_int(index)).collect();
        let (start, count) = (numbers.as_mut_ptr(), numbers.len() as u32);
        Type::new(unsafe {
            let name = LLVMGetTargetExtTypeName(self.raw());
            LLVMTargetExtTypeInContext(self.context(), name, &mut contents.raw(), 1, start, count)
        })
    }

    /// The `index`th integer parameter of a `target(...)` type.
    pub(crate) fn target_int(self, index: u32) -> Option<u32> {
        let raw = self.raw();
        (self.kind() == TypeKind::Target
            && index < unsafe { LLVMGetTargetExtTypeNumIntParams(raw) })
        .then(|| unsafe { LLVMGetTargetExtTypeIntParam(raw, index) })
    }

    pub(super) fn context(self) -> LLVMContextRef {
        unsafe { LLVMGetTypeContext(self.raw()) }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // LLVM would print a named struct's whole definition.
        match self.struct_name() {
            Some(name) => write!(f, "%{name}"),
            None => f.write_str(&unsafe { take_message(LLVMPrintTypeToString(self.raw())) }),
        }
    }
}

impl fmt::Debug for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
