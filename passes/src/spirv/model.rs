//! How LLVM's IR spells Vulkan's resources and storage classes.

use crate::ir::{Call, Function, Module, Type, Value};
use crate::transform::handles::Handles;

pub(super) const GET_POINTER: &str = "llvm.spv.resource.getpointer";

/// The size of an array of resources that has none.
pub(super) const UNBOUNDED: u32 = u32::MAX;

/// Address spaces.
pub(super) mod space {
    pub(crate) const WORKGROUP: u32 = 3;
    pub(crate) const STORAGE_BUFFER: u32 = 11;
    pub(crate) const UNIFORM: u32 = 12;
    pub(crate) const PUSH_CONSTANT: u32 = 13;
    /// Function, Input, Output and Private, of which each thread has its own.
    pub(crate) const UNSHARED: [u32; 4] = [0, 7, 8, 10];
}

const UNIFORM_CLASS: u32 = 2;

pub(super) const HANDLES: Handles = Handles {
    is_handle,
    is_writable: |ty| cbuffer_contents(ty).is_none(),
    as_creator,
    non_uniform_index: "llvm.spv.resource.nonuniformindex",
};

pub(super) fn is_entry_point(function: Function<'_>) -> bool {
    function.string_attribute("hlsl.shader").is_some()
}

pub(super) fn is_handle(ty: Type<'_>) -> bool {
    buffer_contents(ty).is_some() || texel_lane(ty).is_some()
}

/// What a storage buffer or a cbuffer holds.
pub(super) fn buffer_contents(handle: Type<'_>) -> Option<Type<'_>> {
    (handle.target_name()? == "spirv.VulkanBuffer").then(|| handle.target_type(0))?
}

pub(super) fn cbuffer_contents(handle: Type<'_>) -> Option<Type<'_>> {
    buffer_contents(handle).filter(|_| handle.target_int(0) == Some(UNIFORM_CLASS))
}

/// The scalar of an image, which is what a typed buffer is.
pub(super) fn texel_lane(handle: Type<'_>) -> Option<Type<'_>> {
    matches!(&*handle.target_name()?, "spirv.Image" | "spirv.SignedImage")
        .then(|| handle.target_type(0))?
}

/// A call that makes a handle, for a resource or for a buffer's counter.
pub(super) fn as_creator(value: Value<'_>) -> Option<Call<'_>> {
    let creates = value.called_intrinsic().is_some_and(creates_handles);
    value.as_call().filter(|_| creates)
}

pub(super) fn creators<'ir>(module: &Module<'ir>) -> Vec<Call<'ir>> {
    let callees = module.intrinsics(creates_handles);
    callees.flat_map(Function::calls).collect()
}

fn creates_handles(intrinsic: &str) -> bool {
    intrinsic.starts_with("llvm.spv.resource.") && intrinsic.contains("handlefrom")
}

pub(super) fn as_getpointer(value: Value<'_>) -> Option<Call<'_>> {
    value.as_call().filter(|it| it.is_intrinsic(GET_POINTER))
}

/// Makes `creator` anew for a handle of type `ty`, and the calls that take the handle. Gives the
/// new `getpointer`s. Any other use of the old handle stays.
pub(super) fn retype_handle<'ir>(
    module: &Module<'ir>,
    creator: Call<'ir>,
    ty: Type<'ir>,
) -> Vec<Call<'ir>> {
    let recreate = |old: Call<'ir>, overloads: &[Type<'ir>], args: Vec<Value<'ir>>| {
        let callee = module.intrinsic(old.called_intrinsic()?, overloads);
        let new = module.before(*old).call(callee, &args);
        old.all_attributes()
            .for_each(|(place, it)| new.add_attribute(place, it));
        new.take_name(old.value());
        Some(new)
    };
    let Some(handle) = recreate(creator, &[ty], creator.all_args().collect()) else {
        return Vec::new();
    };
    let mut pointers = Vec::new();
    for old in creator
        .users()
        .into_iter()
        .filter_map(|it| as_getpointer(it).or(as_creator(it)))
    {
        let args = [handle.value()].into_iter().chain(old.all_args().skip(1));
        if let Some(new) = recreate(old, &[old.ty(), ty], args.collect()) {
            old.replace_and_erase(new.value());
            pointers.extend(as_getpointer(new.value()));
        }
    }
    if !creator.is_used() {
        creator.erase();
    }
    pointers
}

/// Whether `ty` is an integer of a width that SPIR-V lacks.
pub(super) fn is_odd_integer(ty: Type<'_>) -> bool {
    ty.is_int() && !matches!(ty.bits(), Some(1 | 8 | 16 | 32 | 64))
}
