//! What the `target("dx...")` type of a handle says about its resource.

use crate::ir::{DataLayout, Type, TypeKind};

/// The four kinds of register, numbered as in DXIL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names are DXIL's")]
pub enum Class {
    Srv,
    Uav,
    CBuffer,
    Sampler,
}

impl Class {
    pub(crate) const ALL: [Self; 4] = [Self::Srv, Self::Uav, Self::CBuffer, Self::Sampler];
}

/// The shape of a resource, numbered as in DXIL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names are DXIL's")]
pub enum Kind {
    Texture1D = 1,
    Texture2D,
    Texture2DMS,
    Texture3D,
    TextureCube,
    Texture1DArray,
    Texture2DArray,
    Texture2DMSArray,
    TextureCubeArray,
    TypedBuffer,
    RawBuffer,
    StructuredBuffer,
    CBuffer,
    Sampler,
    FeedbackTexture2D = 17,
    FeedbackTexture2DArray,
}

impl Kind {
    /// Those of a position in a texture, which in a cube is a direction; 0 for anything else.
    pub(crate) fn dimensions(self) -> u32 {
        use Kind::*;
        match self {
            Texture1D | Texture1DArray => 1,
            Texture2D | Texture2DArray | Texture2DMS | Texture2DMSArray => 2,
            Texture3D | TextureCube | TextureCubeArray => 3,
            _ => 0,
        }
    }

    /// The numbers that name a place: a position and a slice, or an index and an offset.
    pub(crate) fn coordinates(self) -> u32 {
        use Kind::*;
        match self {
            TypedBuffer | RawBuffer => 1,
            StructuredBuffer => 2,
            Texture1DArray | Texture2DArray | Texture2DMSArray | TextureCubeArray => {
                self.dimensions() + 1
            }
            _ => self.dimensions(),
        }
    }

    pub(crate) fn is_cube(self) -> bool {
        matches!(self, Self::TextureCube | Self::TextureCubeArray)
    }

    pub(crate) fn is_multisampled(self) -> bool {
        matches!(self, Self::Texture2DMS | Self::Texture2DMSArray)
    }

    /// The kind of SRV or UAV that a record gives this number.
    pub(super) fn with_number(number: u32) -> Option<Self> {
        use Kind::*;
        let others = [
            Texture2DMS,
            Texture2DMSArray,
            TypedBuffer,
            RawBuffer,
            StructuredBuffer,
            FeedbackTexture2D,
            FeedbackTexture2DArray,
        ];
        let mut views = SINGLE_SAMPLED.iter().copied().chain(others);
        views.find(|&kind| kind as u32 == number)
    }
}

/// The scalar of a typed buffer or a texture, numbered as in DXIL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ElementType {
    I1 = 1,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl ElementType {
    pub(super) fn with_number(number: u32) -> Option<Self> {
        use ElementType::*;
        let all = [I1, I16, U16, I32, U32, I64, U64, F16, F32, F64];
        all.into_iter().find(|&it| it as u32 == number)
    }

    pub(crate) fn of(scalar: Type<'_>, signed: bool) -> Option<Self> {
        Some(match (scalar.kind(), signed) {
            (TypeKind::Int { bits: 1 }, _) => Self::I1,
            (TypeKind::Int { bits: 16 }, true) => Self::I16,
            (TypeKind::Int { bits: 16 }, false) => Self::U16,
            (TypeKind::Int { bits: 32 }, true) => Self::I32,
            (TypeKind::Int { bits: 32 }, false) => Self::U32,
            (TypeKind::Int { bits: 64 }, true) => Self::I64,
            (TypeKind::Int { bits: 64 }, false) => Self::U64,
            (TypeKind::Half, _) => Self::F16,
            (TypeKind::Float, _) => Self::F32,
            (TypeKind::Double, _) => Self::F64,
            _ => return None,
        })
    }
}

/// A handle type, decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceType<'ir> {
    /// Its kind of register.
    pub class: Class,
    /// Its shape.
    pub kind: Kind,
    /// One element, or a cbuffer's layout. Raw buffers, samplers and feedback textures have none.
    /// It has a size, unless it is a `target("dx.Layout")`.
    pub contents: Option<Type<'ir>>,
    /// Only typed buffers and textures have one.
    pub(crate) element_type: Option<ElementType>,
    pub(crate) rasterizer_ordered: bool,
    /// Of a multisampled texture; otherwise 0.
    pub(crate) samples: u32,
    /// A sampler's mode or a feedback texture's type; otherwise 0.
    pub(crate) mode: u32,
}

impl<'ir> ResourceType<'ir> {
    /// `None` if `handle` is not a well-formed handle type.
    pub(crate) fn of(handle: Type<'ir>) -> Option<Self> {
        use Kind::*;
        let number = |index| handle.target_int(index);
        let flag = |index| number(index).map(|value| value != 0);
        let dimension = |index, allowed: &[Kind]| {
            let wanted = number(index)?;
            allowed.iter().copied().find(|&kind| kind as u32 == wanted)
        };
        let view = || Some(if flag(0)? { Class::Uav } else { Class::Srv });
        let typed = |kind| {
            let contents = handle.target_type(0)?;
            Some(Self {
                contents: Some(contents),
                element_type: Some(ElementType::of(contents.scalar(), flag(2)?)?),
                ..Self::plain(view()?, kind)
            })
        };
        Some(match handle.target_name()?.strip_prefix("dx.")? {
            "RawBuffer" => {
                let element = handle.target_type(0)?;
                let is_raw = matches!(element.kind(), TypeKind::Void | TypeKind::Int { bits: 8 });
                let kind = if is_raw { RawBuffer } else { StructuredBuffer };
                (is_raw || element.has_fixed_size()).then_some(Self {
                    contents: (!is_raw).then_some(element),
                    rasterizer_ordered: flag(1)?,
                    ..Self::plain(view()?, kind)
                })?
            }
            "TypedBuffer" => Self {
                rasterizer_ordered: flag(1)?,
                ..typed(TypedBuffer)?
            },
            "Texture" => Self {
                rasterizer_ordered: flag(1)?,
                ..typed(dimension(3, SINGLE_SAMPLED)?)?
            },
            "MSTexture" => Self {
                samples: number(1)?,
                ..typed(dimension(3, &[Texture2DMS, Texture2DMSArray])?)?
            },
            "FeedbackTexture" => Self {
                mode: number(0)?,
                ..Self::plain(
                    Class::Uav,
                    dimension(1, &[FeedbackTexture2D, FeedbackTexture2DArray])?,
                )
            },
            "CBuffer" => {
                let layout = handle.target_type(0)?;
                (layout.has_fixed_size() || stated_size(layout).is_some()).then_some(Self {
                    contents: Some(layout),
                    ..Self::plain(Class::CBuffer, CBuffer)
                })?
            }
            "Sampler" => Self {
                mode: number(0)?,
                ..Self::plain(Class::Sampler, Sampler)
            },
            _ => return None,
        })
    }

    pub(super) fn plain(class: Class, kind: Kind) -> Self {
        Self {
            class,
            kind,
            contents: None,
            element_type: None,
            rasterizer_ordered: false,
            samples: 0,
            mode: 0,
        }
    }

    /// The bytes in one element, which is a structured buffer's stride, or in a whole cbuffer.
    pub(crate) fn size(self, layout: DataLayout<'ir>) -> u64 {
        self.contents.map_or(0, |contents| {
            stated_size(contents).map_or_else(|| layout.alloc_size(contents), u64::from)
        })
    }

    /// The bytes that one step of `getpointer`'s index stands for.
    pub(crate) fn index_unit(self, layout: DataLayout<'ir>) -> u64 {
        match self.kind {
            Kind::RawBuffer | Kind::CBuffer => 1,
            _ => self.size(layout),
        }
    }

    /// The element type in its record. No format has 64-bit channels, so those are pairs of `u32`.
    pub(crate) fn stored_element_type(self) -> Option<ElementType> {
        use ElementType::*;
        self.element_type.map(|it| {
            if matches!(it, I64 | U64 | F64) {
                U32
            } else {
                it
            }
        })
    }

    /// The lanes of one element; 1 unless it is a vector.
    pub(crate) fn lanes(self) -> u32 {
        self.contents.and_then(Type::lanes).unwrap_or(1)
    }
}

const SINGLE_SAMPLED: &[Kind] = &[
    Kind::Texture1D,
    Kind::Texture2D,
    Kind::Texture3D,
    Kind::TextureCube,
    Kind::Texture1DArray,
    Kind::Texture2DArray,
    Kind::TextureCubeArray,
];

/// The size of a `target("dx.Layout", struct, size, offsets...)`.
fn stated_size(layout: Type<'_>) -> Option<u32> {
    (layout.target_name()? == "dx.Layout").then(|| layout.target_int(0))?
}

/// Whether `ty` is the type of a resource handle.
pub(crate) fn is_handle(ty: Type<'_>) -> bool {
    ResourceType::of(ty).is_some()
}
