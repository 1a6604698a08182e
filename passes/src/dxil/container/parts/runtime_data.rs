//! `RDAT`: a library's resources and functions, from which the runtime links pipelines.
//!
//! The part is a few tables. Their records name strings by offset in a pool of strings, and lists
//! by offset in a pool of lists.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Bytes, profile_word, resources};
use crate::dxil::model::entry_point::EntryPoint;
use crate::dxil::model::ops::table::{
    ANNOTATE_HANDLE, CREATE_HANDLE_FOR_LIB, RAW_BUFFER_LOAD, RAW_BUFFER_STORE,
};
use crate::dxil::model::ops::{OpCall, is_op, op_calls};
use crate::dxil::model::shader_flags::{self, Flags};
use crate::dxil::model::shader_info::ShaderInfo;
use crate::dxil::model::target::{Stage, Version};
use crate::ir::{Function, Global, Module};

const FORMAT_VERSION: u32 = 0x10;
const NO_LIST: u32 = u32::MAX;

// The kinds of piece.
const STRINGS: u32 = 1;
const LISTS: u32 = 2;
const RESOURCES: u32 = 3;
const FUNCTIONS: u32 = 4;

// A resource's flags.
const HAS_COUNTER: u32 = 1 << 1;
const RASTERIZER_ORDERED: u32 = 1 << 2;
const HAS_ATOMIC64: u32 = 1 << 4;

/// Work graphs' stage, which may do whatever a compute shader may.
const NODE_STAGE: u32 = 1 << 15;

pub(super) fn write<'ir>(module: &Module<'ir>, info: &ShaderInfo<'ir>) -> Vec<u8> {
    let (mut strings, mut lists) = (Pool::default(), Pool::default());
    let mut string = |text: &str| strings.add(text.bytes().chain([0]).collect());
    let mut list = |items: Option<Vec<u32>>| {
        items.map_or(NO_LIST, |it| {
            lists.add([vec![it.len() as u32], it].concat())
        })
    };
    string("");

    let (mut resource_records, mut used) = (Vec::new(), Uses::default());
    for (index, binding) in (0..).zip(resources(info)) {
        let (ty, flag) = (binding.ty, |is_set: bool, bit: u32| u32::from(is_set) * bit);
        let flags = flag(binding.has_counter, HAS_COUNTER)
            | flag(ty.rasterizer_ordered, RASTERIZER_ORDERED)
            | // The validator cannot trace an atomic op back to an array.
 flag(binding.has_atomic64 && binding.size == 1, HAS_ATOMIC64);
        let place = [binding.id, binding.space, binding.lower, binding.upper()];
        let kind = [ty.class as u32, ty.kind as u32];
        resource_records.push([&kind[..], &place, &[string(&binding.name), flags]].concat());
        binding
            .variable
            .into_iter()
            .for_each(|it| used.add(it, index));
    }

    let mut called = Uses::default();
    for callee in module.functions() {
        if callee.is_declaration() && callee.intrinsic_name().is_none() && !is_op(callee) {
            called.add(*callee, string(&callee.name()));
        }
    }

    let needs = needs_of_functions(module, info);
    let entries: FxHashMap<_, _> = info
        .entry_points
        .iter()
        .map(|it| (it.function, it))
        .collect();
    let function_records = module.definitions().map(|function| {
        let (name, entry) = (function.name(), entries.get(&function).copied());
        let mut record = vec![string(&name), string(unmangled(&name))];
        record.extend([&mut used, &mut called].map(|it| list(it.0.remove(&function))));
        record.extend(needs[&function].words(info, entry));
        record
    });
    let function_records: Vec<_> = function_records.collect();

    let pieces = [
        (STRINGS, strings.items),
        (RESOURCES, table(&resource_records)),
        (FUNCTIONS, table(&function_records)),
        (LISTS, Vec::from_words(lists.items)),
    ];
    let pieces = Vec::from_iter(pieces.iter().filter(|(_, data)| !data.is_empty()));
    let (mut part, mut body) = (
        Vec::from_words([FORMAT_VERSION, pieces.len() as u32]),
        Vec::new(),
    );
    let start = part.len() + 4 * pieces.len();
    for (kind, data) in pieces {
        part.put_words([(start + body.len()) as u32]);
        body.put_words([*kind]);
        body.put_sized(data);
    }
    part.extend(body);
    part
}

/// The count, the stride and the records; nothing if there are none.
fn table(records: &[Vec<u32>]) -> Vec<u8> {
    let header = records
        .first()
        .map(|first| [records.len() as u32, 4 * first.len() as u32]);
    Vec::from_words(header.into_iter().flatten().chain(records.concat()))
}

/// The runtime knows only Microsoft's mangling, in which `\01?f@@YAXXZ` is `f`.
fn unmangled(name: &str) -> &str {
    let mangled = name.strip_prefix("\u{1}?");
    mangled
        .and_then(|rest| rest.split('@').next())
        .unwrap_or(name)
}

/// Sequences laid end to end, each only once.
#[derive(Default)]
struct Pool<T> {
    items: Vec<T>,
    starts: FxHashMap<Vec<T>, u32>,
}

impl<T: Copy + Eq + Hash> Pool<T> {
    fn add(&mut self, sequence: Vec<T>) -> u32 {
        *self.starts.entry(sequence).or_insert_with_key(|sequence| {
            self.items.extend(sequence);
            (self.items.len() - sequence.len()) as u32
        })
    }
}

/// For each function, the numbers of the globals that it uses.
#[derive(Default)]
struct Uses<'ir>(FxHashMap<Function<'ir>, Vec<u32>>);

impl<'ir> Uses<'ir> {
    fn add(&mut self, global: Global<'ir>, number: u32) {
        for user in global.live_users().filter_map(|it| it.as_instruction()) {
            let numbers = self.0.entry(user.function()).or_default();
            if numbers.last() != Some(&number) {
                numbers.push(number);
            }
        }
    }
}

/// What a function needs of the pipeline that it is linked into.
#[derive(Clone, Copy, PartialEq)]
struct Needs {
    flags: Flags,
    /// A bit for each stage that it can run in.
    stages: u32,
    /// The least shader model is 6.`minor`.
    minor: u32,
}

fn needs_of_functions<'ir>(
    module: &Module<'ir>,
    info: &ShaderInfo<'ir>,
) -> FxHashMap<Function<'ir>, Needs> {
    let own = info.function_flags.iter().map(|(&function, &flags)| {
        (
            function,
            Needs {
                flags,
                stages: u32::MAX,
                minor: 0,
            },
        )
    });
    let mut needs: FxHashMap<_, _> = own.collect();
    for call in op_calls(module, |_| true) {
        needs
            .entry(call.function())
            .and_modify(|it| *it = it.and(Needs::of_op(call, info.validator)));
    }
    if info.validator.minor >= 8 {
        shader_flags::spread_to_callers(&mut needs, Needs::and);
    }
    needs
}

impl Needs {
    fn and(self, other: Self) -> Self {
        Self {
            flags: self.flags | other.flags,
            stages: self.stages & other.stages,
            minor: self.minor.max(other.minor),
        }
    }

    /// Older validators knew fewer of these rules, and the part must be as they would write it.
    fn of_op(call: OpCall<'_>, validator: Version) -> Self {
        use Stage::*;
        let op = call.op;
        let stages = match op.stages {
            _ if validator.minor < 8 && op.flags.contains(Flags::DERIVATIVES) => {
                mask(&[Library, Pixel])
            }
            _ if validator.minor >= 5 && shader_flags::needs_group(call) => {
                mask(&[Library, Compute, Mesh, Amplification])
            }
            Some(stages) => mask(stages),
            None => u32::MAX,
        };
        // The linker can translate these for an older shader model.
        let translated = [
            RAW_BUFFER_LOAD,
            RAW_BUFFER_STORE,
            CREATE_HANDLE_FOR_LIB,
            ANNOTATE_HANDLE,
        ];
        let minor = match op.code {
            _ if validator.minor >= 5
                && call.is_wide()
                && op.flags.contains(Flags::ATOMIC64_ON_TYPED) =>
            {
                op.wide_since
            }
            code if code == ANNOTATE_HANDLE.code && validator.minor == 6 => op.since,
            code if translated.iter().any(|it| it.code == code) => 0,
            _ => op.since,
        };
        Self {
            flags: Flags::empty(),
            stages,
            minor,
        }
    }

    /// A function's record, from its stage on.
    fn words(self, info: &ShaderInfo<'_>, entry: Option<&EntryPoint<'_>>) -> Vec<u32> {
        let (stage, wave_size) =
            entry.map_or((Stage::Library, None), |it| (it.stage, it.wave_size));
        let (mut flags, has_more) = (
            self.flags | info.flags & Flags::NATIVE_LOW_PRECISION,
            info.validator.minor >= 8,
        );
        let stages = match (entry, info.validator.minor) {
            (Some(_), _) => 1 << stage as u32,
            (None, ..5) => (1 << Stage::Mesh as u32) - 1,
            (None, ..8) => NODE_STAGE - 1,
            (None, _) => 2 * NODE_STAGE - 1,
        };
        let raised = [
            (
                flags.contains(Flags::LOW_PRECISION | Flags::NATIVE_LOW_PRECISION),
                2,
            ),
            (
                has_more && matches!(stage, Stage::RayGeneration | Stage::Intersection),
                3,
            ),
            (
                has_more && flags.contains(Flags::DERIVATIVES) && stage == Stage::Compute,
                6,
            ),
            (
                has_more && flags.intersects(Flags::ATOMIC64_ON_TYPED | Flags::ATOMIC64_ON_SHARED),
                6,
            ),
            (has_more && wave_size.is_some(), 6),
            (has_more && wave_size.is_some_and(|it| it.max != 0), 8),
        ];
        let minor = raised
            .iter()
            .filter(|it| it.0)
            .map(|it| it.1)
            .fold(self.minor, u32::max);
        if !has_more {
            flags -= Flags::OF_FUNCTIONS_ONLY;
        }
        let (features, [payload_bytes, attribute_bytes]) = (flags.features(), [0, 0]);
        let mut words = vec![
            stage as u32,
            payload_bytes,
            attribute_bytes,
            features as u32,
            (features >> 32) as u32,
            self.stages & stages,
            profile_word(stage, Version::new(6, minor)),
        ];
        if has_more {
            let [least, most] = wave_size.map_or([0, 0], |it| it.bounds());
            words.extend([least | most << 8, NO_LIST]);
        }
        words
    }
}

fn mask(stages: &[Stage]) -> u32 {
    let bits = stages.iter().map(|&stage| 1 << stage as u32).sum::<u32>();
    bits | if stages.contains(&Stage::Compute) {
        NODE_STAGE
    } else {
        0
    }
}
