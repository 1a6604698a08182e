//! Which calls a handle may come from, whatever the order in which the code runs.
//!
//! This is a flow-insensitive points-to analysis. Handles and places in memory are the nodes of a
//! graph. A store is an edge from a handle to a place, a load one from a place to a handle, and a phi or
//! a select one from each operand to its result. The bindings spread along the edges until nothing
//! changes. After `store %a, @pair[0]` and `store %b, @pair[1]`, a load of `@pair[0]` has the one source
//! `%a`, and a load of `@pair[%i]` has both.

use std::collections::{BTreeSet, VecDeque};

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Handles;
use crate::ir::{Call, Instruction, Module, Opcode, Type, Value};
use crate::memory::{Address, Resolver, scalars};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, ensure};
use crate::transform::types::holders_of;

const MAX_BINDINGS: usize = 1024;

/// The number of the binding for a handle that comes from outside the module.
const FOREIGN: u32 = u32::MAX;

#[derive(Debug, thiserror::Error)]
pub(super) enum BadHandle {
    #[error("cannot find the resource that this handle stands for")]
    NoSource,
    #[error("a handle cannot be passed to another module")]
    Escapes,
    #[error("the handle may belong to more than the limit of {MAX_BINDINGS} bindings")]
    TooManySources,
}

impl Problem for BadHandle {
    const KIND: DiagnosticKind = DiagnosticKind::Resource;

    fn help(&self) -> Option<String> {
        let help =
            "a handle must come from handlefrombinding, in this module and with a constant binding";
        matches!(self, Self::NoSource).then(|| help.to_owned())
    }
}

/// A handle, or some of the memory that holds handles of one type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node<'ir> {
    Handle(Value<'ir>),
    /// What is stored at one offset of a variable, or at a variable offset.
    Cell(Value<'ir>, Option<i64>, Type<'ir>),
    /// What is stored anywhere in a variable.
    Variable(Value<'ir>, Type<'ir>),
    /// What is stored through a pointer that may lead to several variables.
    Scattered(Type<'ir>),
    /// What is stored anywhere.
    Memory(Type<'ir>),
}

/// Where the handles at a node come from.
#[derive(Clone, PartialEq)]
struct Sources<'ir> {
    /// A call that makes the same handle as all of them.
    only: Option<Call<'ir>>,
    bindings: BTreeSet<u32>,
}

pub(super) struct Flow<'ir> {
    handles: Handles,
    /// The loads, phis, selects and freezes that give a handle.
    pub carriers: Vec<Instruction<'ir>>,
    /// The stores that may give a handle to a caller.
    pub escaping: Vec<Instruction<'ir>>,
    /// Each binding, with one call that creates a handle in it.
    creators: IndexMap<Vec<Value<'ir>>, Call<'ir>>,
    /// The place in the text of each creator and carrier.
    positions: FxHashMap<Value<'ir>, usize>,
    edges: FxHashMap<Node<'ir>, Vec<Node<'ir>>>,
    sources: FxHashMap<Node<'ir>, Sources<'ir>>,
    /// The nodes whose sources have yet to be passed on.
    pending: VecDeque<Node<'ir>>,
}

impl<'ir> Flow<'ir> {
    pub(super) fn of(module: &Module<'ir>, handles: Handles) -> Self {
        let (carriers, escaping, creators, positions, edges, sources, pending) = Default::default();
        let mut flow = Self {
            handles,
            carriers,
            escaping,
            creators,
            positions,
            edges,
            sources,
            pending,
        };
        let (mut resolver, is_handle) = (Resolver::new(module), handles.is_handle);
        let mut holds_handle = holders_of(is_handle);
        let (mut loads, mut overwritten) = (Vec::new(), FxHashSet::default());
        for (position, instruction) in module.instructions().enumerate() {
            let value = instruction.value();
            if instruction.opcode() == Opcode::Store {
                let address = resolver.resolve(instruction.operand(1));
                if is_handle(instruction.accessed_type()) {
                    flow.add_store(instruction, &address);
                } else if address.in_variable().is_none_or(|it| !holds_handle(it.ty))
                    || flow.may_overwrite_handle(module, instruction.accessed_type(), &address)
                {
                    overwritten.insert(address.base);
                }
            }
            if !is_handle(value.ty()) {
                continue;
            }
            flow.positions.insert(value, position);
            match instruction.opcode() {
                Opcode::Load => loads.push((instruction, resolver.resolve(instruction.operand(0)))),
                Opcode::Phi | Opcode::Select | Opcode::Freeze => {
                    for operand in instruction.operands().filter(|it| it.ty() == value.ty()) {
                        flow.add_edge(Node::Handle(operand), Node::Handle(value));
                    }
                }
                _ => {
                    flow.add_seed(value);
                    continue;
                }
            }
            flow.carriers.push(instruction);
        }
        for (load, address) in loads {
            flow.add_load(load, &address, overwritten.contains(&address.base));
        }
        flow.spread();
        flow
    }

    fn add_edge(&mut self, from: Node<'ir>, to: Node<'ir>) {
        self.edges.entry(from).or_default().push(to);
    }

    /// Notes a handle that comes from no other in the module.
    fn add_seed(&mut self, handle: Value<'ir>) {
        let only = (self.handles.as_creator)(handle);
        let number = only.map_or(FOREIGN, |creator| {
            self.creators
                .entry(self.handles.binding(creator))
                .or_insert(creator);
            self.binding_number(creator)
        });
        let (node, bindings) = (Node::Handle(handle), BTreeSet::from([number]));
        self.sources.insert(node, Sources { only, bindings });
        self.pending.push_back(node);
    }

    fn add_store(&mut self, store: Instruction<'ir>, address: &Address<'ir>) {
        let from = Node::Handle(store.operand(0));
        let (base, ty) = (address.base, store.accessed_type());
        if may_be_callers(store, base) {
            return self.escaping.push(store);
        }
        self.add_edge(from, Node::Memory(ty));
        if base.is_variable() {
            self.add_edge(from, Node::Cell(base, address.offset.as_constant(), ty));
            self.add_edge(from, Node::Variable(base, ty));
        } else {
            self.add_edge(from, Node::Scattered(ty));
        }
    }

    /// A variable that is `overwritten` by other types may hold a copy of any handle's bytes.
    fn add_load(&mut self, load: Instruction<'ir>, address: &Address<'ir>, overwritten: bool) {
        let (base, ty) = (address.base, load.ty());
        let from = match address.offset.as_constant() {
            _ if may_be_callers(load, base) => return self.add_seed(load.value()),
            _ if !base.is_variable() || overwritten => vec![Node::Memory(ty)],
            None => vec![Node::Variable(base, ty), Node::Scattered(ty)],
            at => vec![
                Node::Cell(base, at, ty),
                Node::Cell(base, None, ty),
                Node::Scattered(ty),
            ],
        };
        from.into_iter()
            .for_each(|from| self.add_edge(from, Node::Handle(load.value())));
    }

    /// Whether a store of some other type `ty` may put a handle's bytes where a handle is loaded from.
    fn may_overwrite_handle(
        &self,
        module: &Module<'ir>,
        ty: Type<'ir>,
        address: &Address<'ir>,
    ) -> bool {
        let (Some(place), Some(start)) = (address.in_variable(), address.offset.as_constant())
        else {
            return true;
        };
        if !(ty.has_fixed_size() && place.ty.has_fixed_size()) {
            return true;
        }
        let (layout, start) = (module.layout(), start.cast_unsigned());
        let bytes = start..start.saturating_add(layout.store_size(ty));
        scalars(layout, place.ty, bytes).any(|it| (self.handles.is_handle)(it.ty))
    }

    /// Ends because sources only grow.
    fn spread(&mut self) {
        let mut queued: FxHashSet<_> = self.pending.iter().copied().collect();
        while let Some(from) = self.pending.pop_front() {
            queued.remove(&from);
            let given = self.sources[&from].clone();
            for &to in self.edges.get(&from).into_iter().flatten() {
                let grew = match self.sources.get_mut(&to) {
                    Some(known) => known.absorb(&given),
                    None => self.sources.insert(to, given.clone()).is_none(),
                };
                if grew && queued.insert(to) {
                    self.pending.push_back(to);
                }
            }
        }
    }

    /// The bindings that `handle` may belong to, if a handle for each can be created anywhere.
    pub(super) fn bindings(&self, handle: Value<'ir>) -> Result<&BTreeSet<u32>, BadHandle> {
        let sources = self.sources.get(&Node::Handle(handle));
        let bindings = &sources.ok_or(BadHandle::NoSource)?.bindings;
        let is_constant = |&binding: &u32| {
            let known = self.creators.get_index(binding as usize);
            known.is_some_and(|(operands, _)| operands.iter().all(|it| it.is_constant()))
        };
        ensure(bindings.len() <= MAX_BINDINGS, BadHandle::TooManySources)?;
        ensure(bindings.iter().all(is_constant), BadHandle::NoSource)?;
        Ok(bindings)
    }

    /// The handle that `carrier` always gives, if it can be had there.
    pub(super) fn substitute(
        &self,
        module: &Module<'ir>,
        carrier: Instruction<'ir>,
    ) -> Option<Value<'ir>> {
        let only = self.sources.get(&Node::Handle(carrier.value()))?.only?;
        // The entry block runs once, and before all others.
        if Some(only.block()) == carrier.function().blocks().next()
            && self.positions[&only.value()] < self.positions[&carrier.value()]
        {
            return Some(only.value());
        }
        let b = module.in_place_of(carrier);
        only.all_args()
            .all(Value::is_constant)
            .then(|| b.copy(*only).value())
    }

    pub(super) fn binding_number(&self, creator: Call<'ir>) -> u32 {
        let number = self.creators.get_index_of(&self.handles.binding(creator));
        number.expect("each creator is a seed") as u32
    }

    /// How many low bits of a code number its binding.
    pub(super) fn binding_bits(&self) -> u32 {
        self.creators.len().next_power_of_two().ilog2()
    }

    pub(super) fn creator(&self, binding: u32) -> Call<'ir> {
        self.creators[binding as usize]
    }
}

impl Sources<'_> {
    /// Tells whether that changed anything.
    fn absorb(&mut self, other: &Self) -> bool {
        let before = (self.only, self.bindings.len());
        self.only = self.only.filter(|ours| {
            other
                .only
                .is_some_and(|it| it.operands().eq(ours.operands()))
        });
        // One past the limit says enough, and keeps the cost linear.
        if self.bindings.len() <= MAX_BINDINGS {
            self.bindings
                .extend(other.bindings.iter().take(MAX_BINDINGS + 1));
        }
        before != (self.only, self.bindings.len())
    }
}

/// Whether `access` may be to memory that the caller of an exported function passed in.
fn may_be_callers(access: Instruction<'_>, base: Value<'_>) -> bool {
    let mut parameters = access.function().parameters();
    !base.is_variable() && parameters.any(|it| it.ty().is_pointer())
}
