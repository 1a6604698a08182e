//! DXIL's operations, as data. Lowering, its checks and `docs/dxil-ops.md` all read one table.

mod calls;
mod roles;
mod signature;
pub(crate) mod table;

use super::resources::{ATOMIC_COMPARE_EXCHANGE, KEEP, STORE_TEXEL};
use super::shader_flags::Flags;
use super::target::{Stage, Target, Version};
use crate::ir::Function;
use crate::pipeline::diagnostic::{DiagnosticKind, Problem};
pub(crate) use calls::{OpCall, is_op, op_calls};
pub(crate) use roles::Role;
pub(crate) use signature::{Class, Scalar, Shape, handle_for_lib};
use table::OPS;

/// What an op may do to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Memory {
    None,
    Read,
    /// It may write, or it talks to other threads, so that it must stay where it is.
    Any,
    /// Likewise, and all threads must reach the very same call, so that it must not be copied.
    Barrier,
}

/// An op, and one intrinsic that becomes it. An op has a row for each such intrinsic.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Op {
    pub code: u32,
    /// The name that LLVM's messages use.
    pub name: &'static str,
    pub class: &'static Class,
    /// The types that may stand for [`Shape::T`]; none if the op's function has no suffix.
    pub overloads: &'static [Scalar],
    pub memory: Memory,
    /// The first shader model that has it is 6.`since`.
    pub since: u32,
    /// Likewise, for its 64-bit overloads.
    pub wide_since: u32,
    /// The stages that have it; `None` for all.
    pub stages: Option<&'static [Stage]>,
    /// The shader flags that it can cause. Those about a resource depend on the one that it gets.
    pub flags: Flags,
    /// Whether the validator refuses an infinite constant as its operand.
    pub refuses_infinity: bool,
    /// The intrinsic, without overload suffixes.
    pub intrinsic: Option<&'static str>,
    /// In an op on a texture, the meanings of the intrinsic's arguments.
    pub arguments: &'static [Role],
    /// Operands that follow those of the intrinsic.
    pub constants: &'static [u8],
}

/// An op that the target does not have in the form asked for. LLVM's tests match these words.
#[derive(Debug, thiserror::Error)]
#[error("Cannot create {} operation: {cause}", op.name)]
pub(crate) struct Unavailable {
    pub op: &'static Op,
    pub cause: Cause,
}

/// What stands in an op's way.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("Invalid overload type")]
    Overload { found: String, is_vector: bool },
    #[error("Invalid overload type")]
    Operand { found: String, wanted: String },
    #[error("Invalid overload type")]
    TooWide(Scalar),
    #[error("No valid overloads for DXIL version {0}")]
    Version(Version),
    #[error("Invalid stage")]
    Stage(Stage),
}

impl Problem for Unavailable {
    const KIND: DiagnosticKind = DiagnosticKind::Operation;

    fn help(&self) -> Option<String> {
        let Op { name, .. } = self.op;
        Some(match &self.cause {
            Cause::Overload { found, is_vector } => format!(
                "{name} takes {}, and this call has {found}{}",
                alternatives(self.op.overloads),
                if *is_vector {
                    "; run scalarizer first"
                } else {
                    ""
                }
            ),
            Cause::Operand { found, wanted } => {
                format!("{name} takes {wanted}, and this call has {found}")
            }
            Cause::TooWide(found) => format!(
                "{name} takes {found} from shader model 6.{}",
                self.op.wide_since
            ),
            Cause::Version(_) => format!("{name} needs shader model 6.{}", self.op.since),
            Cause::Stage(stage) => format!(
                "{name} is for {} shaders, and this is {stage} code",
                alternatives(self.op.stages.unwrap_or_default())
            ),
        })
    }
}

/// "a, b or c"
pub(crate) fn alternatives(items: &[impl ToString]) -> String {
    let mut words: Vec<_> = items.iter().map(ToString::to_string).collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() {
        last
    } else {
        format!("{} or {last}", words.join(", "))
    }
}

impl Op {
    pub(crate) fn with_code(code: u32) -> Option<&'static Self> {
        OPS.iter().find(|op| op.code == code)
    }

    /// The op that `intrinsic`, given without overload suffixes, becomes.
    pub(crate) fn lowering(intrinsic: &str) -> Option<&'static Self> {
        OPS.iter().find(|op| op.intrinsic == Some(intrinsic))
    }

    /// Whether it may change the resource that it gets.
    pub(crate) fn writes(&self) -> bool {
        self.memory == Memory::Any
    }

    /// The name of the function to call, such as `dx.op.unary.f32`.
    pub(crate) fn function_name(&self, overload: Option<Scalar>) -> String {
        let class = self.class.name;
        match overload {
            Some(scalar) => format!("dx.op.{class}.{}", scalar.suffix()),
            None => format!("dx.op.{class}"),
        }
    }

    /// Checks that the target's shader model has this op with one of its overloads.
    pub(crate) fn check_model(
        &self,
        target: Target,
        overload: Option<Scalar>,
    ) -> Result<(), Cause> {
        match overload {
            _ if !target.at_least(self.since) => Err(Cause::Version(target.dxil_version)),
            Some(scalar) if scalar.bits() == 64 && !target.at_least(self.wide_since) => {
                Err(Cause::TooWide(scalar))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn check_stage(&self, stage: Stage) -> Result<(), Cause> {
        match self.stages {
            Some(stages) if !stages.contains(&stage) => Err(Cause::Stage(stage)),
            _ => Ok(()),
        }
    }
}

/// The intrinsics that LLVM 22 does not know, and that take more than a row of the table.
const NEWER_IRREGULAR: [&str; 5] = [
    ATOMIC_COMPARE_EXCHANGE,
    KEEP,
    STORE_TEXEL,
    "llvm.dx.resource.getdimensions.xy",
    "llvm.dx.resource.getdimensions.levels.xy",
];

/// The name of an intrinsic without its overload suffixes, be it one that LLVM 22 knows or a newer
/// one that has an op. Nothing has checked the signature of a newer one.
pub(crate) fn intrinsic_name(function: Function<'_>) -> Option<&'static str> {
    function.intrinsic_name().or_else(|| {
        let name = function.name();
        let known = OPS
            .iter()
            .filter_map(|op| op.intrinsic)
            .chain(NEWER_IRREGULAR);
        name.starts_with("llvm.").then(|| {
            known
                .filter(|it| is_overload_of(&name, it))
                .max_by_key(|it| it.len())
        })?
    })
}

pub(crate) fn is_overload_of(name: &str, intrinsic: &str) -> bool {
    name.strip_prefix(intrinsic)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The intrinsics whose calls on vectors mean the same call on each lane.
pub(crate) fn lanewise_intrinsics() -> impl Iterator<Item = &'static str> {
    let lanewise = OPS.iter().filter(|op| op.class.is_lanewise());
    lanewise.filter_map(|op| op.intrinsic)
}

/// The op that tests for the classes in a mask of `llvm.is.fpclass`.
pub(crate) fn class_test(mask: u32) -> Option<&'static Op> {
    match mask {
        classes::NAN => Some(&table::IS_NAN),
        classes::INFINITE => Some(&table::IS_INF),
        classes::FINITE => Some(&table::IS_FINITE),
        classes::NORMAL => Some(&table::IS_NORMAL),
        _ => None,
    }
}

/// The bits of a barrier's mode.
pub(crate) mod barrier {
    pub(crate) const SYNC_GROUP: u8 = 1;
    /// For UAVs, as all threads see them.
    pub(crate) const FENCE_DEVICE: u8 = 2;
    /// For UAVs, as the threads of the group see them.
    pub(crate) const FENCE_GROUP: u8 = 4;
    pub(crate) const FENCE_GROUP_SHARED: u8 = 8;
}

/// Masks of `llvm.is.fpclass`.
pub(crate) mod classes {
    pub(crate) const NAN: u32 = 0b00_0000_0011;
    pub(crate) const INFINITE: u32 = 0b10_0000_0100;
    pub(crate) const NORMAL: u32 = 0b01_0000_1000;
    pub(crate) const FINITE: u32 = 0b01_1111_1000;
    pub(crate) const NEGATIVE_ZERO: u32 = 0b00_0010_0000;
}
