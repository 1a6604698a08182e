//! `spirv-legalize-resources`: declares resources in ways that a driver accepts.
//!
//! - `RWBuffer<int> Many[]` has 2^32 - 1 elements, and `llc` would declare them all. If the shader
//!   reaches no further than `Many[5]`, it gets six.
//! - `RWBuffer<int64_t2>` is an image of `i64`, but no format has two such lanes. It becomes an image
//!   of `i32`, whose four lanes the cast pass puts together.
//! - `llc` takes `A::Out` and `B::Out` for one resource, since both are named `Out`. The second
//!   becomes `Out.1`.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::ir::{AttributePlace, Call, Linkage, Module};
use crate::memory::upper_bound;
use crate::pipeline::diagnostic::Report;
use crate::spirv::model::{
    HANDLES, UNBOUNDED, as_creator, as_getpointer, creators, retype_handle, texel_lane,
};
use crate::transform::handles::{NAME_OPERAND, RANGE_OPERAND, resource_name};

/// An index that can be larger is taken to have no bound.
const MAX_INDEX: u64 = (1 << 16) - 1;

pub(crate) fn run<'ir>(module: &Module<'ir>, _: &mut Report) {
    let (mut bindings, mut names) = (IndexMap::<_, Vec<_>>::new(), FxHashSet::default());
    let calls = module.walk().filter_map(|it| as_creator(it.value()));
    for call in calls.filter(|it| it.arg_count() > NAME_OPERAND) {
        bindings
            .entry(HANDLES.binding(call))
            .or_default()
            .push(call);
    }
    for (number, creators) in bindings.values().enumerate() {
        if creators[0].operand(RANGE_OPERAND).as_u32() == Some(UNBOUNDED) {
            bound_array(module, creators);
        }
        let name = resource_name(creators[0]).unwrap_or_default();
        if name.is_empty() || !names.insert(name.clone()) {
            rename(module, creators, &format!("{name}.{number}"));
        }
    }
    for creator in creators(module) {
        if has_wide_texels(module, creator) {
            let of_words = creator.ty().with_target_type(module.int(32));
            retype_handle(module, creator, of_words);
        }
    }
}

fn rename<'ir>(module: &Module<'ir>, creators: &[Call<'ir>], name: &str) {
    let bytes: Vec<_> = name
        .bytes()
        .chain([0])
        .map(|it| module.int(8).const_int(it.into()))
        .collect();
    let ty = module.int(8).array(bytes.len() as u64);
    let text = module.add_variable(".str", ty, 0);
    text.set_initializer(ty.const_aggregate(&bytes));
    text.set_linkage(Linkage::Private);
    text.set_read_only(true);
    creators
        .iter()
        .for_each(|it| it.set_operand(NAME_OPERAND, text.value()));
}

fn bound_array<'ir>(module: &Module<'ir>, creators: &[Call<'ir>]) {
    let last = creators.iter().try_fold(0, |last, creator| {
        let bound = upper_bound(HANDLES.index(*creator))?;
        (bound <= MAX_INDEX).then(|| bound.max(last))
    });
    if let Some(last) = last {
        // An array of one would be declared as no array.
        let size = module.i32(last.max(1).cast_signed() + 1);
        creators
            .iter()
            .for_each(|it| it.set_operand(RANGE_OPERAND, size));
    }
}

/// The handle does not say how many lanes a texel has, but Clang marks each pointer with its size.
fn has_wide_texels<'ir>(module: &Module<'ir>, creator: Call<'ir>) -> bool {
    let has_two_lanes = |user| {
        as_getpointer(user)
            .and_then(|it| it.attribute_value(AttributePlace::Return, "dereferenceable"))
            == Some(16)
    };
    texel_lane(creator.ty()).is_some_and(|lane| {
        lane == module.double()
            || lane == module.int(64) && creator.users().into_iter().all(has_two_lanes)
    })
}
