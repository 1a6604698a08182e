//! What a module is compiled for: shader model, DXIL version, stage and entry points.

use std::fmt;

use super::metadata::{VALIDATOR_VERSION, as_numbers};
use crate::ir::{Function, Module};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem};

/// A shader model, a DXIL version or a validator version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Version {
    pub major: u32,
    pub minor: u32,
}

impl Version {
    pub(crate) const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }

    fn parse(text: &str) -> Option<Self> {
        let (major, minor) = text.split_once('.').unwrap_or((text, "0"));
        Some(Self::new(major.parse().ok()?, minor.parse().ok()?))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// A kind of shader, numbered as in DXIL's metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    Pixel,
    Vertex,
    Geometry,
    Hull,
    Domain,
    Compute,
    Library,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    Mesh,
    Amplification,
}

/// Each stage in order, with its name in a triple and the profile that compiles it.
const STAGES: [(Stage, &str, &str); 15] = [
    (Stage::Pixel, "pixel", "ps"),
    (Stage::Vertex, "vertex", "vs"),
    (Stage::Geometry, "geometry", "gs"),
    (Stage::Hull, "hull", "hs"),
    (Stage::Domain, "domain", "ds"),
    (Stage::Compute, "compute", "cs"),
    (Stage::Library, "library", "lib"),
    (Stage::RayGeneration, "raygeneration", "lib"),
    (Stage::Intersection, "intersection", "lib"),
    (Stage::AnyHit, "anyhit", "lib"),
    (Stage::ClosestHit, "closesthit", "lib"),
    (Stage::Miss, "miss", "lib"),
    (Stage::Callable, "callable", "lib"),
    (Stage::Mesh, "mesh", "ms"),
    (Stage::Amplification, "amplification", "as"),
];

impl Stage {
    /// The stage as a triple or an `hlsl.shader` attribute spells it.
    pub(crate) fn parse(name: &str) -> Option<Self> {
        STAGES.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    /// The stage of an entry point; `None` for any other function.
    pub(crate) fn of_entry(function: Function<'_>) -> Option<Self> {
        Self::parse(&function.string_attribute(ENTRY_ATTRIBUTE)?)
    }

    /// The stage that DXIL's metadata gives this number.
    pub(crate) fn with_number(number: u32) -> Option<Self> {
        STAGES.get(number as usize).map(|row| row.0)
    }

    /// The short name in `!dx.shaderModel`.
    pub(crate) fn profile(self) -> &'static str {
        STAGES[self as usize].2
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(STAGES[*self as usize].1)
    }
}

/// What the triple says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Target {
    pub shader_model: Version,
    pub dxil_version: Version,
    pub stage: Stage,
}

/// A triple that does not describe a DXIL shader.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadTriple {
    #[error("the module has no target triple")]
    Missing,
    #[error("the triple '{0}' is not for DXIL")]
    Architecture(String),
    #[error("the triple '{0}' names no shader model from 6.0 to {NEWEST_MODEL}")]
    ShaderModel(String),
    #[error("the triple '{0}' names no shader stage")]
    Stage(String),
    /// LLVM's test matches all of its own message, so this one quotes it.
    #[error(
        "the triple '{0}' names no shader stage, and the stage decides which ops there are \
         (opt calls this \"LLVM ERROR: {1}: Unknown Compilation Target Shader Stage specified\")"
    )]
    NoStage(String, Version),
}

impl Problem for BadTriple {
    const KIND: DiagnosticKind = DiagnosticKind::Target;

    fn help(&self) -> Option<String> {
        Some("give one like dxil-pc-shadermodel6.6-compute, in the file or with -mtriple".into())
    }
}

const NEWEST_MODEL: Version = Version::new(6, 9);
/// `lib_6_x`, as a user and as Clang spell it.
const OPEN_MODELS: [&str; 2] = ["shadermodel6.x", "shadermodel6.15"];
/// The variable that lists the functions which run before any other.
pub(crate) const CONSTRUCTORS: &str = "llvm.global_ctors";
const ENTRY_ATTRIBUTE: &str = "hlsl.shader";

impl Target {
    /// Whether a module may call the function `name` without defining it.
    pub(crate) fn provides(self, name: &str) -> bool {
        self.stage == Stage::Library || name.starts_with("dx.op.")
    }

    pub(crate) fn of(module: &Module<'_>) -> Result<Self, BadTriple> {
        Self::parse(&module.triple(), || validator_version(module))
    }

    /// As [`Target::of`], but a triple without a stage does not pass for a library's.
    pub(crate) fn with_stage(module: &Module<'_>) -> Result<Self, BadTriple> {
        let (target, triple) = (Self::of(module)?, module.triple());
        if triple.split('-').any(|part| Stage::parse(part).is_some()) {
            Ok(target)
        } else {
            Err(BadTriple::NoStage(triple.into_owned(), target.dxil_version))
        }
    }

    /// An open shader model stands for the newest that the `validator` knows.
    fn parse(triple: &str, validator: impl Fn() -> Option<Version>) -> Result<Self, BadTriple> {
        if triple.is_empty() {
            return Err(BadTriple::Missing);
        }
        let mut parts = triple.split('-');
        let stated_version = match parts.next().and_then(|arch| arch.strip_prefix("dxil")) {
            Some("") => Some(None),
            Some(suffix) => suffix.strip_prefix('v').and_then(Version::parse).map(Some),
            None => None,
        }
        .ok_or_else(|| BadTriple::Architecture(triple.to_owned()))?;
        let model = parts
            .find(|part| part.starts_with("shadermodel"))
            .unwrap_or_default();
        let is_open = OPEN_MODELS.contains(&model);
        let shader_model = if is_open {
            let known = validator()
                .filter(|it| it.major == 1)
                .map(|it| Version::new(6, it.minor));
            Some(known.map_or(NEWEST_MODEL, |it| it.min(NEWEST_MODEL)))
        } else {
            model.strip_prefix("shadermodel").and_then(Version::parse)
        }
        .filter(|model| (Version::new(6, 0)..=NEWEST_MODEL).contains(model))
        .ok_or_else(|| BadTriple::ShaderModel(triple.to_owned()))?;
        // Passes that have no use for the stage do without one.
        let stage = parts
            .next()
            .map_or(Some(Stage::Library), Stage::parse)
            .ok_or_else(|| BadTriple::Stage(triple.to_owned()))?;
        Ok(Self {
            shader_model,
            dxil_version: stated_version
                .filter(|_| !is_open)
                .unwrap_or(Version::new(1, shader_model.minor)),
            stage,
        })
    }

    /// Whether the shader model is 6.`minor` or later.
    pub(crate) fn at_least(self, minor: u32) -> bool {
        self.shader_model >= Version::new(6, minor)
    }
}

/// The version in `!dx.valver`.
pub(crate) fn validator_version(module: &Module<'_>) -> Option<Version> {
    let [major, minor] = as_numbers(*module.named_metadata(VALIDATOR_VERSION).first()?)?;
    Some(Version::new(major, minor))
}

/// Whether `function` is marked as an entry point, be its stage a known one or not.
pub(crate) fn is_entry_point(function: Function<'_>) -> bool {
    function.string_attribute(ENTRY_ATTRIBUTE).is_some()
}

/// The entry points, in the order of the text.
pub(crate) fn entry_points<'ir>(module: &Module<'ir>) -> Vec<Function<'ir>> {
    let mut functions = module.functions();
    functions.retain(|&function| !function.is_declaration() && is_entry_point(function));
    functions
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(triple: &str) -> String {
        match Target::parse(triple, || None) {
            Ok(it) => format!("{} {} {}", it.shader_model, it.dxil_version, it.stage),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn reads_triples() {
        for (triple, expected) in [
            ("dxil-pc-shadermodel6.3-library", "6.3 1.3 library"),
            ("dxilv1.5-unknown-shadermodel6.2-mesh", "6.2 1.5 mesh"),
            ("dxil--shadermodel6.x-pixel", "6.9 1.9 pixel"),
            ("dxil-pc-shadermodel6", "6.0 1.0 library"),
            ("", "the module has no target triple"),
            ("x86_64", "the triple 'x86_64' is not for DXIL"),
            (
                "dxil-shadermodel5.1",
                "the triple 'dxil-shadermodel5.1' names no shader model from 6.0 to 6.9",
            ),
            (
                "dxil-shadermodel6-gnu",
                "the triple 'dxil-shadermodel6-gnu' names no shader stage",
            ),
        ] {
            assert_eq!(summary(triple), expected);
        }
    }

    #[test]
    fn the_table_of_stages_is_in_order() {
        for (index, row) in STAGES.iter().enumerate() {
            assert_eq!(row.0 as usize, index);
        }
    }
}
