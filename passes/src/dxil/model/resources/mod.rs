//! The one analysis of resources: their types, their bindings, and which handle is which.

mod records;
mod types;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ops::{Op, is_overload_of, op_calls};
use crate::ir::{
    AttributePlace, Call, DataLayout, Function, Global, Module, Opcode, TypeKind, Value,
};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};
pub(crate) use crate::transform::handles::INDEX_OPERAND;
use crate::transform::handles::{Handles, resource_name};
use crate::transform::types::{TooComplex, check_complexity};
pub use types::{Class, Kind, ResourceType};
pub(crate) use types::{ElementType, is_handle};

pub(crate) const FROM_BINDING: &str = "llvm.dx.resource.handlefrombinding";
pub(crate) const FROM_IMPLICIT_BINDING: &str = "llvm.dx.resource.handlefromimplicitbinding";
pub(crate) const ATOMIC_BINOP: &str = "llvm.dx.resource.atomic.binop";
pub(crate) const ATOMIC_COMPARE_EXCHANGE: &str = "llvm.dx.resource.atomic.compare.exchange";
pub(crate) const GET_POINTER: &str = "llvm.dx.resource.getpointer";
/// What `getpointer` is called here when it takes several coordinates.
pub(crate) const GET_TEXEL_POINTER: &str = "llvm.dx.resource.gettexelpointer";
pub(crate) const LOAD_RAW: &str = "llvm.dx.resource.load.rawbuffer";
pub(crate) const STORE_RAW: &str = "llvm.dx.resource.store.rawbuffer";
pub(crate) const LOAD_TYPED: &str = "llvm.dx.resource.load.typedbuffer";
pub(crate) const STORE_TYPED: &str = "llvm.dx.resource.store.typedbuffer";
pub(crate) const LOAD_TEXEL: &str = "llvm.dx.resource.load.level";
pub(crate) const STORE_TEXEL: &str = "llvm.dx.resource.store.texture";
/// Ours, not LLVM's: a use of a handle that does nothing, and that no pass before op lowering removes.
pub(crate) const KEEP: &str = "llvm.dx.resource.keep";
const UPDATE_COUNTER: &str = "llvm.dx.resource.updatecounter";

pub(crate) const HANDLES: Handles = Handles {
    is_handle,
    is_writable: |ty| ResourceType::of(ty).is_some_and(|it| it.class == Class::Uav),
    as_creator,
    non_uniform_index: "llvm.dx.resource.nonuniformindex",
};

/// The size of an array of resources that takes all the remaining registers.
pub(crate) const UNBOUNDED: u32 = u32::MAX;

/// The space that stands for the descriptor heaps. Direct3D reserves it, so no resource is bound there.
pub(crate) const HEAP_SPACE: u32 = u32::MAX;

/// The mode of a sampler that compares.
pub(crate) const COMPARISON: u32 = 1;

/// A call that creates a handle, but for no resource that DXIL can declare.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadBinding {
    #[error("{0} is not a type of resource")]
    Type(String),
    #[error("a resource's space, register and range must be constants")]
    NotConstant,
    #[error("a resource's range runs past the last register")]
    Range,
    #[error(transparent)]
    Complex(#[from] TooComplex),
}

impl Problem for BadBinding {
    const KIND: DiagnosticKind = DiagnosticKind::Resource;

    fn help(&self) -> Option<String> {
        Some(match self {
            Self::Type(_) => r#"a handle has a type like target("dx.RawBuffer", i32, 1, 0)"#.into(),
            Self::NotConstant => "only the index into an array of resources may vary".into(),
            Self::Range => {
                "the range is 1 for one resource, and -1 or 0 for an unbounded array".into()
            }
            Self::Complex(_) => return None,
        })
    }
}

/// Two bindings that share a register. LLVM's tests match these words.
#[derive(Debug, thiserror::Error)]
#[error(
    "resource {} at register {} overlaps with resource {} at register {} in space {space}",
    first.0, first.1, second.0, second.1
)]
struct Overlap {
    first: (String, u32),
    second: (String, u32),
    space: u32,
}

impl Problem for Overlap {
    const KIND: DiagnosticKind = DiagnosticKind::Resource;
}

/// A resource, or an array of them, and its registers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binding<'ir> {
    /// Its place among the bindings of its class.
    pub id: u32,
    /// Its name in the source, which may be empty.
    pub name: String,
    /// What its handle's type says.
    pub ty: ResourceType<'ir>,
    /// Its register space.
    pub space: u32,
    /// The first register. Of an implicit binding, this is its order id instead.
    pub lower: u32,
    /// The number of registers, or `u32::MAX` for an unbounded array.
    pub size: u32,
    /// The bytes in one element, which is a structured buffer's stride, or in a whole cbuffer.
    pub bytes: u64,
    /// Whether the shader uses its counter.
    pub has_counter: bool,
    /// Whether a 64-bit atomic op works on it. Only known of final DXIL.
    pub(crate) has_atomic64: bool,
    /// The placeholder that its record names, once it has a record.
    pub(crate) variable: Option<Global<'ir>>,
    /// A call that increments its counter, and one that decrements it.
    pub(crate) counter_updates: [Option<Call<'ir>>; 2],
}

impl<'ir> Binding<'ir> {
    /// Reads a call to [`FROM_BINDING`] or [`FROM_IMPLICIT_BINDING`].
    pub(crate) fn read(call: Call<'ir>, layout: DataLayout<'ir>) -> Result<Self, BadBinding> {
        let ty =
            ResourceType::of(call.ty()).ok_or_else(|| BadBinding::Type(call.ty().to_string()))?;
        if let Some(contents) = ty.contents {
            check_complexity(contents.target_type(0).unwrap_or(contents))?;
        }
        let number = |index| call.operand(index).as_u32().ok_or(BadBinding::NotConstant);
        let (mut space, mut lower) = (number(0)?, number(1)?);
        // Clang 23 writes 0 where Clang 22 writes -1.
        let size = Some(number(2)?).filter(|&it| it != 0).unwrap_or(UNBOUNDED);
        let implicit = call.is_intrinsic(FROM_IMPLICIT_BINDING);
        if implicit {
            (space, lower) = (lower, space);
        }
        if !(implicit || size == UNBOUNDED || lower.checked_add(size - 1).is_some()) {
            return Err(BadBinding::Range);
        }
        Ok(Self {
            name: resource_name(call).unwrap_or_default(),
            space,
            lower,
            size,
            bytes: ty.size(layout),
            ..Self::heap(ty)
        })
    }

    /// A descriptor heap, seen as an array of `ty`.
    fn heap(ty: ResourceType<'ir>) -> Self {
        Self {
            id: 0,
            name: String::new(),
            ty,
            space: HEAP_SPACE,
            lower: 0,
            size: UNBOUNDED,
            bytes: 0,
            has_counter: false,
            has_atomic64: false,
            variable: None,
            counter_updates: [None; 2],
        }
    }

    pub(crate) fn is_heap(&self) -> bool {
        self.space == HEAP_SPACE
    }

    /// Its name and its first register, for messages.
    pub(crate) fn label(&self) -> String {
        let Self {
            name, lower, space, ..
        } = self;
        let register = format!(
            "{}{lower}, space{space}",
            ["t", "u", "b", "s"][self.ty.class as usize]
        );
        if self.is_heap() {
            "from the heap".into()
        } else if name.is_empty() {
            format!("at {register}")
        } else {
            format!("{name} ({register})")
        }
    }

    /// The last register.
    pub(crate) fn upper(&self) -> u32 {
        match self.size {
            UNBOUNDED => u32::MAX,
            size => self.lower.saturating_add(size - 1),
        }
    }

    /// The two words that `AnnotateHandle` takes.
    pub(crate) fn annotation(&self, layout: DataLayout<'ir>) -> [u32; 2] {
        let ty = self.ty;
        let alignment = match ty.contents {
            Some(it) if ty.kind == Kind::StructuredBuffer && it.kind() == TypeKind::Struct => {
                layout.abi_alignment(it)
            }
            _ => 1,
        };
        let compares = ty.kind == Kind::Sampler && ty.mode == COMPARISON;
        let first = ty.kind as u32
            | (alignment.ilog2() & 0xF) << 8
            | u32::from(ty.class == Class::Uav) << 12
            | u32::from(ty.rasterizer_ordered) << 13
            | u32::from(self.has_counter || compares) << 15;
        let second = match (ty.stored_element_type(), ty.kind) {
            (Some(element), _) => {
                element as u32 | (ty.lanes() & 0xFF) << 8 | (ty.samples & 0xFF) << 16
            }
            (_, Kind::FeedbackTexture2D | Kind::FeedbackTexture2DArray) => ty.mode,
            _ => self.bytes as u32,
        };
        [first, second]
    }
}

/// `value`, if it is a call to [`GET_POINTER`] or [`GET_TEXEL_POINTER`].
pub(crate) fn as_getpointer(value: Value<'_>) -> Option<Call<'_>> {
    value
        .as_call()
        .filter(|call| call.callee().is_some_and(is_getpointer))
}

pub(crate) fn is_getpointer(function: Function<'_>) -> bool {
    match function.intrinsic_name() {
        Some(name) => name == GET_POINTER,
        None => {
            is_overload_of(&function.name(), GET_TEXEL_POINTER)
                && function.parameters().count() > 1
                && function
                    .parameters()
                    .skip(1)
                    .all(|it| it.ty().is_int() && it.ty().bits() == Some(32))
        }
    }
}

/// Whether the object behind a call to [`GET_POINTER`] is one element, and not the whole buffer.
/// Clang says so by marking the result `dereferenceable`, as it does any reference.
pub(crate) fn names_one_element(pointer: Call<'_>) -> bool {
    pointer
        .attribute_value(AttributePlace::Return, "dereferenceable")
        .is_some()
}

/// `value`, if it is a call that creates a handle.
pub(crate) fn as_creator(value: Value<'_>) -> Option<Call<'_>> {
    let creates = |call: &Call<'_>| {
        call.is_intrinsic(FROM_BINDING) || call.is_intrinsic(FROM_IMPLICIT_BINDING)
    };
    value.as_call().filter(creates)
}

/// The resources of a module.
#[derive(Default)]
pub struct Resources<'ir> {
    /// Those that have registers come first, and then those from a heap.
    bindings: Vec<Binding<'ir>>,
    /// The index in `bindings` for each call that creates a handle.
    created: FxHashMap<Call<'ir>, usize>,
}

impl<'ir> Resources<'ir> {
    /// Finds the calls to `llvm.dx.resource.handlefrombinding`. Reports the malformed ones, and
    /// leaves them out.
    pub fn of(module: &Module<'ir>, report: &mut Report) -> Self {
        let mut creators = IndexMap::<_, Vec<_>>::new();
        for (order, call) in (0..).zip(module.intrinsic_calls(FROM_BINDING)) {
            match Binding::read(call, module.layout()) {
                Ok(mut binding) => {
                    // Handles from a heap may differ in their counters and modes, so each stands alone.
                    binding.id = if binding.is_heap() { order } else { 0 };
                    creators.entry(binding).or_default().push(call);
                }
                Err(problem) => report.error_at(call.instruction(), problem),
            }
        }
        creators.sort_by_cached_key(|it, _| {
            let (class, kind) = (it.ty.class, it.ty.kind);
            (it.is_heap(), class, it.space, it.lower, it.size, kind)
        });
        let mut resources = Self::default();
        let mut next_id = [0; Class::ALL.len()];
        for (index, (mut binding, calls)) in creators.into_iter().enumerate() {
            let id = &mut next_id[binding.ty.class as usize];
            binding.id = *id;
            *id += 1;
            resources.bindings.push(binding);
            resources
                .created
                .extend(calls.into_iter().map(|call| (call, index)));
        }
        resources.find_counters(module);
        resources.find_comparisons(module);
        resources
    }

    /// All that have registers, by class and then by space and register.
    pub fn bindings(&self) -> &[Binding<'ir>] {
        &self.bindings[..self.bindings.partition_point(|it| !it.is_heap())]
    }

    pub(crate) fn in_heaps(&self) -> &[Binding<'ir>] {
        &self.bindings[self.bindings().len()..]
    }

    /// The bindings of one class, in the order of their ids.
    pub(crate) fn of_class(&self, class: Class) -> impl Iterator<Item = &Binding<'ir>> {
        self.bindings()
            .iter()
            .filter(move |it| it.ty.class == class)
    }

    /// The binding of a call that creates a handle: [`FROM_BINDING`], or an op in final DXIL.
    pub(crate) fn created_by(&self, call: Call<'ir>) -> Option<&Binding<'ir>> {
        self.created.get(&call).map(|&index| &self.bindings[index])
    }

    /// The binding of a handle that comes straight from the call that creates it.
    pub fn of_handle(&self, handle: Value<'ir>) -> Option<&Binding<'ir>> {
        self.created_by(handle.as_call()?)
    }

    /// Reports the pairs of bindings that share a register. Of those that start within one binding,
    /// a few examples say enough.
    pub(crate) fn report_overlaps(&self, report: &mut Report) {
        const MAX_EXAMPLES: usize = 8;
        let mut sorted: Vec<_> = self.bindings().iter().collect();
        sorted.sort_by_key(|it| (it.ty.class, it.space, it.lower));

        for (index, first) in sorted.iter().enumerate() {
            let overlapping = sorted[index + 1..].iter().take_while(|next| {
                (next.ty.class, next.space) == (first.ty.class, first.space)
                    && next.lower <= first.upper()
            });
            for next in overlapping.take(MAX_EXAMPLES) {
                report.error(Overlap {
                    first: (first.name.clone(), first.lower),
                    second: (next.name.clone(), next.lower),
                    space: first.space,
                });
            }
        }
    }

    /// Clang 23 gives every sampler the default mode, so only its uses show that one compares.
    fn find_comparisons(&mut self, module: &Module<'ir>) {
        if !self.bindings.iter().any(|it| it.ty.kind == Kind::Sampler) {
            return;
        }
        let mut seen = FxHashSet::default();
        for call in op_calls(module, Op::compares) {
            for creator in creators(call.arg(1), &mut seen) {
                if let Some(&index) = self.created.get(&creator) {
                    self.bindings[index].ty.mode = COMPARISON;
                }
            }
        }
    }

    fn find_counters(&mut self, module: &Module<'ir>) {
        // One walk for each direction, so that a handle is visited twice at most.
        let mut seen = [FxHashSet::default(), FxHashSet::default()];
        for update in module.intrinsic_calls(UPDATE_COUNTER) {
            let down = update.operand(1).as_i64().is_some_and(|step| step < 0);
            for creator in creators(update.operand(0), &mut seen[usize::from(down)]) {
                if let Some(&index) = self.created.get(&creator) {
                    let binding = &mut self.bindings[index];
                    binding.has_counter = true;
                    binding.counter_updates[usize::from(down)] = Some(update);
                }
            }
        }
    }
}

/// The calls that `handle` may come from, through choices, leaving out what was `seen` before.
fn creators<'ir>(handle: Value<'ir>, seen: &mut FxHashSet<Value<'ir>>) -> Vec<Call<'ir>> {
    let (mut pending, mut calls) = (vec![handle], Vec::new());
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        if matches!(value.operation(), Some(Opcode::Phi | Opcode::Select)) {
            pending.extend(value.operands().filter(|it| it.ty() == handle.ty()));
        }
        calls.extend(value.as_call());
    }
    calls
}
