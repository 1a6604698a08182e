//! What the operands of a texture's ops mean.
//!
//! An op has room for the largest texture: `Sample` takes four coordinates and three offsets. A 2D
//! texture fills two of each, and the rest must be undefined. An intrinsic takes each as one vector.

use itertools::Itertools;

use super::Op;
use crate::dxil::model::resources::{Class, ResourceType};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Texture,
    Sampler,
    /// A position, and then the slice of an array.
    Coordinate,
    /// A position alone.
    Position,
    Offset,
    Ddx,
    Ddy,
    /// A mip level, or the sample of a multisampled texture.
    Level,
    /// A bias or a level of detail.
    Detail,
    /// What a texel is compared with.
    Reference,
    /// The finest level that may be read. It is optional.
    Clamp,
    Channel,
}

impl Role {
    /// How many operands in this role `texture` has.
    pub(crate) fn count(self, texture: ResourceType<'_>) -> u32 {
        let (kind, is_writable) = (texture.kind, texture.class == Class::Uav);
        match self {
            Self::Coordinate => kind.coordinates(),
            Self::Offset if kind.is_cube() || is_writable => 0,
            Self::Position | Self::Offset | Self::Ddx | Self::Ddy => kind.dimensions(),
            Self::Level if is_writable && !kind.is_multisampled() => 0,
            _ => 1,
        }
    }
}

impl Op {
    /// The role of each of the first operands, and its place among those in that role.
    pub(crate) fn operand_roles(&self) -> impl Iterator<Item = (Role, u32)> {
        let runs = self.class.roles.iter().dedup_with_count();
        runs.flat_map(|(count, &role)| (0..count as u32).map(move |lane| (role, lane)))
    }

    /// The first operand in `role`.
    pub(crate) fn place_of(&self, role: Role) -> Option<u32> {
        self.class
            .roles
            .iter()
            .position(|&it| it == role)
            .map(|it| it as u32)
    }

    /// Whether it takes a comparison sampler.
    pub(crate) fn compares(&self) -> bool {
        self.place_of(Role::Reference).is_some()
    }
}
