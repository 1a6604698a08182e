//! The attributes that DXIL has.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::target::{Version, validator_version};
use crate::ir::{Attribute, AttributeKinds, Call, Module};

pub(crate) const DENORMAL_MODE: &str = "fp32-denorm-mode";

/// The built-in attributes that LLVM 3.7 has, in today's spelling.
static OLD_ATTRIBUTES: LazyLock<AttributeKinds> = LazyLock::new(|| {
    AttributeKinds::named(
        "align alignstack alwaysinline builtin byval captures cold convergent dereferenceable \
         dereferenceable_or_null inalloca inlinehint inreg jumptable memory minsize naked nest \
         noalias nobuiltin noduplicate noimplicitfloat noinline nonlazybind nonnull noredzone \
         noreturn nounwind optnone optsize readnone readonly returned returns_twice safestack \
         sanitize_address sanitize_memory sanitize_thread signext sret ssp sspreq sspstrong \
         uwtable zeroext"
            .split(' '),
    )
});

/// Tells the attributes that DXIL has from those that it lacks.
pub(crate) struct KnownAttributes {
    /// With validation switched off, attributes that start with `exp-` are allowed.
    experimental: bool,
    /// For each list of attributes that a call had, whether all are known.
    lists: FxHashMap<usize, bool>,
}

impl KnownAttributes {
    pub(crate) fn of(module: &Module<'_>) -> Self {
        Self {
            experimental: validator_version(module) == Some(Version::new(0, 0)),
            lists: FxHashMap::default(),
        }
    }

    /// Whether all the attributes of `call` are known.
    pub(crate) fn covers(&mut self, call: Call<'_>) -> bool {
        let list = call.attribute_list();
        self.lists.get(&list).copied().unwrap_or_else(|| {
            let is_known = call.all_attributes().all(|(_, it)| self.contains(it));
            *self.lists.entry(list).or_insert(is_known)
        })
    }

    pub(crate) fn contains(&self, attribute: Attribute<'_>) -> bool {
        let Some((key, value)) = attribute.as_pair() else {
            return OLD_ATTRIBUTES.contains(attribute);
        };
        key == DENORMAL_MODE && matches!(&*value, "any" | "ftz" | "preserve")
            || key == "waveops-include-helper-lanes"
            || self.experimental && key.starts_with("exp-")
    }
}
