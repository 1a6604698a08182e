//! Parameters that point to the first of several scalars, as `inout float4` does.
//!
//! The validator takes a `float*` for the address of one `float`, and refuses a constant step from
//! it. So such a parameter becomes a pointer to an array:
//!
//! ```text
//! getelementptr float, ptr %v, i32 3    =>    getelementptr [4 x float], ptr %v, i32 0, i32 3
//! ```

use itertools::Itertools;

use crate::ir::{AttributePlace, Function, Module, Opcode};

pub(super) fn index_as_arrays<'ir>(module: &Module<'ir>, function: Function<'ir>) {
    for (index, parameter) in (0..).zip(function.parameters()) {
        let steps = parameter.users_that(Opcode::Gep).into_iter();
        let steps = steps.filter_map(|it| Some((it, it.as_gep()?)));
        let steps: Vec<_> = steps
            .filter(|(_, gep)| gep.base == parameter && gep.indices.len() == 1)
            .collect();
        let element = steps
            .iter()
            .map(|(_, gep)| gep.source)
            .all_equal_value()
            .ok();
        let Some(element) = element.filter(|it| it.bits() >= Some(8)) else {
            continue;
        };
        // The caller's array is as long as the front end says, even if only its start is used.
        let attributes = function.attributes(AttributePlace::Parameter(index));
        let bytes = attributes
            .iter()
            .find(|it| it.is("dereferenceable"))
            .and_then(|it| it.as_number());
        let stated = bytes.unwrap_or(0) / module.layout().alloc_size(element);
        let reached = steps
            .iter()
            .filter_map(|(_, gep)| u32::try_from(gep.indices[0].as_i64()?).ok());
        let lengths = reached.map(|last| u64::from(last) + 1);
        let array = element.array(lengths.fold(stated.max(1), u64::max));
        for (old, gep) in steps {
            let (b, indices) = (module.before(old), [module.i32(0), gep.indices[0]]);
            old.replace_keeping_name(b.gep(array, parameter, &indices, gep.inbounds));
        }
    }
}
