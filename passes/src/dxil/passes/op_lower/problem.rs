//! Why a call cannot be lowered.

use crate::dxil::model::ops::{Role, Unavailable};
use crate::dxil::model::resources::Kind;
use crate::dxil::rewrite::expansions::has_expansion;
use crate::ir::Type;
use crate::pipeline::diagnostic::{DiagnosticKind, Problem};
use crate::read::spelling;

/// LLVM's tests match the messages that start with a capital.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CannotLower {
    #[error(transparent)]
    Op(#[from] Unavailable),
    #[error("Unsupported intrinsic {0} for DXIL lowering")]
    Intrinsic(String),
    #[error("Unsupported FPClassTest {0} for DXIL Op Lowering")]
    ClassTest(u32),
    #[error("Type mismatch between intrinsic and DXIL op")]
    Result { returned: String },
    #[error("Buffer {access} data must have at most 4 elements")]
    Lanes { access: &'static str },
    #[error("this call does not have the intrinsic's signature")]
    Signature,
    #[error("the {role:?} of this {kind:?} must have {count} lanes")]
    Texture { kind: Kind, role: Role, count: u32 },
    #[error("cannot tell which resource this handle stands for")]
    UnknownHandle,
    #[error("a resource handle escapes here")]
    EscapingHandle,
    #[error("the module has its own {0}, which differs from DXIL's")]
    Clash(String),
}

/// A struct that has the name of one of DXIL's.
impl From<Type<'_>> for CannotLower {
    fn from(impostor: Type<'_>) -> Self {
        Self::Clash(impostor.to_string())
    }
}

impl Problem for CannotLower {
    const KIND: DiagnosticKind = DiagnosticKind::Operation;

    fn help(&self) -> Option<String> {
        Some(match self {
            Self::Op(unavailable) => return unavailable.help(),
            Self::Intrinsic(name) => intrinsic_help(name),
            Self::ClassTest(_) => "ops test for NaN (3), infinite (516), finite (504) and normal \
                                   (264); dxil-intrinsic-expansion handles every other mask"
                .into(),
            Self::Signature | Self::Texture { .. } => return None,
            Self::Result { returned } => format!("the op returns {returned}"),
            Self::Lanes { .. } => "split the access into vectors of up to 4 lanes".into(),
            Self::UnknownHandle | Self::EscapingHandle => {
                "a handle must go straight from llvm.dx.resource.handlefrombinding to the \
                 resource's intrinsics; inline calls, and run dxil-forward-handle-accesses"
                    .into()
            }
            Self::Clash(_) => {
                "rename it; names that start with dx.op or dx.types are DXIL's".into()
            }
        })
    }

    fn precedes_place(&self) -> bool {
        matches!(self, Self::Intrinsic(_))
    }
}

fn intrinsic_help(name: &str) -> String {
    const CONSUMERS: &[(&str, &str)] = &[
        ("llvm.dx.resource.getpointer", "dxil-resource-access"),
        (
            "llvm.dx.resource.handlefromimplicitbinding",
            "dxil-resource-implicit-binding",
        ),
        ("llvm.memcpy", "dxil-mem-intrinsics"),
        ("llvm.memmove", "dxil-mem-intrinsics"),
        ("llvm.memset", "dxil-mem-intrinsics"),
    ];
    if ["llvm.dx.load.input", "llvm.dx.store.output"]
        .iter()
        .any(|it| name.starts_with(it))
    {
        return "stage inputs and outputs are not supported, since no signatures are written"
            .into();
    }
    let consumer = CONSUMERS
        .iter()
        .find(|row| name.starts_with(row.0))
        .map(|row| row.1);
    let earlier_pass =
        consumer.or_else(|| has_expansion(name).then_some("dxil-intrinsic-expansion"));
    earlier_pass
        .map(|pass| format!("run {pass} first"))
        .or_else(|| spelling::advice(name))
        .unwrap_or_else(|| "docs/dxil-ops.md lists the intrinsics that have a lowering".into())
}
