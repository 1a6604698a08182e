//! Attributes of functions and calls.

use std::borrow::Cow;

use llvm_sys::core::*;
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMAttributeReturnIndex, LLVMOpaqueAttributeRef};

use super::ffi::gaps::lowerdeck_attribute_list;
use super::ffi::{borrowed_text, filled, handle};
use super::{Call, Function, Module, Type, Value};

handle! {
    /// A built-in attribute such as `nounwind`, or a string one such as `"hlsl.shader"="compute"`.
    pub(crate) Attribute(LLVMOpaqueAttributeRef)
}

/// What an attribute describes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum AttributePlace {
    Function,
    Return,
    Parameter(u32),
}

impl AttributePlace {
    fn index(self) -> u32 {
        match self {
            Self::Function => LLVMAttributeFunctionIndex,
            Self::Return => LLVMAttributeReturnIndex,
            Self::Parameter(index) => index + 1,
        }
    }
}

fn kind_of(name: &str) -> u32 {
    unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) }
}

impl<'ir> Attribute<'ir> {
    /// Whether this is the built-in attribute `name`.
    pub(crate) fn is(self, name: &str) -> bool {
        self.kind() == Some(kind_of(name))
    }

    fn kind(self) -> Option<u32> {
        unsafe {
            (LLVMIsStringAttribute(self.raw()) == 0).then(|| LLVMGetEnumAttributeKind(self.raw()))
        }
    }

    /// The number in a built-in attribute such as `align 4`.
    pub(crate) fn as_number(self) -> Option<u64> {
        unsafe {
            (LLVMIsEnumAttribute(self.raw()) != 0).then(|| LLVMGetEnumAttributeValue(self.raw()))
        }
    }

    /// The type in an attribute such as `byval(i32)`.
    pub(crate) fn as_type(self) -> Option<Type<'ir>> {
        let raw = self.raw();
        unsafe {
            (LLVMIsTypeAttribute(raw) != 0).then(|| Type::new(LLVMGetTypeAttributeValue(raw)))
        }
    }

    /// An attribute such as `byval(i32)`, with another type.
    pub(crate) fn with_type(self, ty: Type<'ir>) -> Self {
        assert!(self.as_type().is_some());
        Self::new(unsafe {
            LLVMCreateTypeAttribute(ty.context(), LLVMGetEnumAttributeKind(self.raw()), ty.raw())
        })
    }

    /// The key and value of a string attribute.
    pub(crate) fn as_pair(self) -> Option<(Cow<'ir, str>, Cow<'ir, str>)> {
        let (mut key_length, mut value_length) = (0, 0);
        self.kind().is_none().then(|| unsafe {
            let key = LLVMGetStringAttributeKind(self.raw(), &mut key_length);
            let value = LLVMGetStringAttributeValue(self.raw(), &mut value_length);
            (
                borrowed_text(key, key_length as usize),
                borrowed_text(value, value_length as usize),
            )
        })
    }
}

/// A set of built-in attributes, which is quicker to ask than their names are.
pub(crate) struct AttributeKinds(Vec<u32>);

impl AttributeKinds {
    pub(crate) fn named<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        Self(names.map(kind_of).collect())
    }

    pub(crate) fn contains(&self, attribute: Attribute<'_>) -> bool {
        attribute.kind().is_some_and(|kind| self.0.contains(&kind))
    }
}

impl<'ir> Module<'ir> {
    pub(crate) fn string_attribute(&self, key: &str, value: &str) -> Attribute<'ir> {
        let [(key, key_length), (value, value_length)] =
            [key, value].map(|it| (it.as_ptr().cast(), it.len() as u32));
        Attribute::new(unsafe {
            LLVMCreateStringAttribute(self.context(), key, key_length, value, value_length)
        })
    }

    /// The built-in attribute `name`; `value` is 0 for one that takes none.
    pub(crate) fn attribute(&self, name: &str, value: u64) -> Attribute<'ir> {
        let kind = kind_of(name);
        assert!(kind != 0, "LLVM has no attribute {name}");
        Attribute::new(unsafe { LLVMCreateEnumAttribute(self.context(), kind, value) })
    }

    /// `memory(read)` if `reads`, else `memory(none)`.
    pub(crate) fn memory_attribute(&self, reads: bool) -> Attribute<'ir> {
        // Two bits, of which the low one is for reading, for each of LLVM 22's six kinds of memory.
        self.attribute("memory", if reads { 0b0101_0101_0101 } else { 0 })
    }
}

impl<'ir> Value<'ir> {
    /// The type in `sret` or `byval`, if this is a parameter that has one.
    pub(crate) fn stated_pointee(self) -> Option<Type<'ir>> {
        let function = Function::maybe(
            self.is_argument()
                .then(|| unsafe { LLVMGetParamParent(self.raw()) })?,
        )?;
        let index = function.parameters().position(|it| it == self)?;
        function
            .attributes(AttributePlace::Parameter(index as u32))
            .into_iter()
            .find_map(Attribute::as_type)
    }
}

impl Call<'_> {
    /// The number in a built-in attribute such as `align 4`.
    pub(crate) fn attribute_value(self, place: AttributePlace, name: &str) -> Option<u64> {
        self.attributes(place)
            .into_iter()
            .find(|it| it.is(name))?
            .as_number()
    }

    /// A number that two calls share exactly if they have the same attributes.
    pub(crate) fn attribute_list(self) -> usize {
        unsafe { lowerdeck_attribute_list(self.raw()) }
    }

    /// The `align` attribute of an argument, or else 1.
    pub(crate) fn arg_alignment(self, index: u32) -> u32 {
        let stated = self.attribute_value(AttributePlace::Parameter(index), "align");
        stated.map_or(1, |bytes| bytes.min(1 << 31) as u32)
    }
}

/// The C API has one set of functions for declarations and a like set for calls.
macro_rules! attribute_methods {
    ($holder:ident($arity:ident): $count:ident, $list:ident, $add:ident, $remove_enum:ident, $remove_string:ident) => {
        impl<'ir> $holder<'ir> {
            pub(crate) fn attributes(self, place: AttributePlace) -> Vec<Attribute<'ir>> {
                let count = unsafe { $count(self.raw(), place.index()) };
                let raw = filled(count, |out| unsafe {
                    $list(self.raw(), place.index(), out)
                });
                raw.into_iter().map(Attribute::new).collect()
            }

            /// A snapshot of the attributes at every place.
            pub(crate) fn all_attributes(
                self,
            ) -> impl Iterator<Item = (AttributePlace, Attribute<'ir>)> {
                let parameters = (0..unsafe { $arity(self.raw()) }).map(AttributePlace::Parameter);
                let places = [AttributePlace::Function, AttributePlace::Return]
                    .into_iter()
                    .chain(parameters);
                places.flat_map(move |place| {
                    self.attributes(place)
                        .into_iter()
                        .map(move |it| (place, it))
                })
            }

            pub(crate) fn retain_attributes(self, keep: impl Fn(Attribute<'ir>) -> bool) {
                for (place, attribute) in self.all_attributes().filter(|it| !keep(it.1)) {
                    self.remove_attribute(place, attribute);
                }
            }

            pub(crate) fn add_attribute(self, place: AttributePlace, attribute: Attribute<'ir>) {
                unsafe { $add(self.raw(), place.index(), attribute.raw()) }
            }

            pub(crate) fn remove_attribute(self, place: AttributePlace, attribute: Attribute<'ir>) {
                let mut length = 0;
                match attribute.kind() {
                    Some(kind) => unsafe { $remove_enum(self.raw(), place.index(), kind) },
                    None => unsafe {
                        let key = LLVMGetStringAttributeKind(attribute.raw(), &mut length);
                        $remove_string(self.raw(), place.index(), key, length);
                    },
                }
            }
        }
    };
}

attribute_methods!(Function(LLVMCountParams): LLVMGetAttributeCountAtIndex, LLVMGetAttributesAtIndex,
    LLVMAddAttributeAtIndex, LLVMRemoveEnumAttributeAtIndex, LLVMRemoveStringAttributeAtIndex);
attribute_methods!(Call(LLVMGetNumArgOperands): LLVMGetCallSiteAttributeCount, LLVMGetCallSiteAttributes,
    LLVMAddCallSiteAttribute, LLVMRemoveCallSiteEnumAttribute, LLVMRemoveCallSiteStringAttribute);

impl<'ir> Function<'ir> {
    /// Whether the function has the built-in attribute `name`.
    pub fn has_attribute(self, name: &str) -> bool {
        !unsafe {
            LLVMGetEnumAttributeAtIndex(self.raw(), LLVMAttributeFunctionIndex, kind_of(name))
        }
        .is_null()
    }

    /// The value of the function's string attribute `key`. An entry point has `hlsl.shader`.
    pub fn string_attribute(self, key: &str) -> Option<Cow<'ir, str>> {
        let (place, length) = (LLVMAttributeFunctionIndex, key.len() as u32);
        let raw = unsafe {
            LLVMGetStringAttributeAtIndex(self.raw(), place, key.as_ptr().cast(), length)
        };
        Some(Attribute::maybe(raw)?.as_pair()?.1)
    }
}
