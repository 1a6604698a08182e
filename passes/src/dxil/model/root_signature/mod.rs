//! Root signatures: how an application hands a shader its resources.
//!
//! A front end lists one in `!dx.rootsignatures`. Final DXIL holds it as the bytes of the
//! container's `RTS0` part.

mod bytes;
mod front_end;

use super::resources::Class;
use crate::ir::{Metadata, Module};
pub(crate) use front_end::root_signatures;

/// As a count of registers, all the remaining ones. As an offset, right after the previous range.
pub(crate) const OPEN: u32 = u32::MAX;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct RootSignature {
    /// 1 for version 1.0, in which ranges and descriptors have no flags, and 2 for 1.1.
    pub version: u32,
    pub flags: u32,
    pub parameters: Vec<Parameter>,
    pub samplers: Vec<StaticSampler>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Parameter {
    /// The stage that sees it, or 0 for all.
    pub visibility: u32,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Body {
    Table(Vec<Range>),
    Constants {
        register: u32,
        space: u32,
        words: u32,
    },
    Descriptor {
        class: Class,
        register: u32,
        space: u32,
        flags: u32,
    },
}

/// Registers that a descriptor table binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub class: Class,
    pub count: u32,
    pub register: u32,
    pub space: u32,
    pub flags: u32,
    /// Of its first descriptor in the table.
    pub offset: u32,
}

/// The words of `D3D12_STATIC_SAMPLER_DESC`: filter, three address modes, bias, anisotropy,
/// comparison, border colour, least and greatest level of detail, register, space and visibility.
pub(crate) type StaticSampler = [u32; 13];

impl RootSignature {
    /// The node that holds it in final DXIL: one array of bytes.
    pub(crate) fn to_metadata<'ir>(&self, module: &Module<'ir>) -> Metadata<'ir> {
        let (byte, bytes) = (module.int(8), self.to_bytes());
        let bytes: Vec<_> = bytes
            .into_iter()
            .map(|it| byte.const_int(it.into()))
            .collect();
        let array = byte.array(bytes.len() as u64).const_aggregate(&bytes);
        module.metadata_node([Some(Metadata::constant(array))])
    }

    pub(super) fn from_metadata(node: Metadata<'_>) -> Option<Self> {
        let [array] = node.operands().try_into().ok()?;
        Self::from_bytes(array?.as_constant()?.as_bytes()?)
    }
}
