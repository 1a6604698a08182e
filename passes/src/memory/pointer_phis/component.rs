//! Phis and selects of pointers that feed each other, and the integers that can stand for them.
//!
//! A merged pointer is `base + shift + step * count`. Which base, the inputs of its expression, and
//! `count` are merged as integers. The shift is a constant for each merge and base, and the step is
//! as large as can be, so a pointer that walks an array of structs still names its field:
//!
//! ```llvm
//! %p = phi ptr [ @items + 4, %entry ], [ %p + 12, %loop ]
//! ```
//!
//! has shift 4 and step 12, and `%count = phi i32 [ 0, %entry ], [ %count + 1, %loop ]`.
//!
//! To find them, each node of the graph of bases and merges gets a *level*: its constant distance from
//! one base, along a spanning tree. What the other edges and the variable offsets add beyond that must
//! be a multiple of the step, so the step is their greatest common divisor.

use std::iter::zip;

use indexmap::IndexSet;
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::rematerialize::BaseExpr;
use crate::ir::{Builder, Instruction, Module, Opcode, Value};
use crate::memory::error::MAX_OBJECTS;
use crate::memory::{Address, MemoryError, Offset};

/// A phi or a select, with what it chooses between.
pub(super) struct Merge<'ir> {
    pub instruction: Instruction<'ir>,
    pub sources: Vec<Address<'ir>>,
}

/// The position of each of `merges`.
pub(super) fn numbers<'ir>(merges: &[Merge<'ir>]) -> FxHashMap<Value<'ir>, usize> {
    let values = merges.iter().map(|it| it.instruction.value());
    values.zip(0..).collect()
}

/// One choice of a merge. Nodes are numbered: the merges first, then the bases.
struct Edge<'ir> {
    from: usize,
    /// The values of the expression's inputs, on an edge from a base.
    inputs: Vec<Value<'ir>>,
    offset: Offset<'ir>,
}

pub(super) struct Component<'ir> {
    merges: Vec<Instruction<'ir>>,
    /// For each merge, its choices; `None` for an undefined one.
    edges: Vec<Vec<Option<Edge<'ir>>>>,
    bases: IndexSet<BaseExpr<'ir>>,
    /// For each merge, the bases that reach it.
    reaching: Vec<Vec<usize>>,
    /// For each node. The shift from a base to a merge is the difference of theirs.
    levels: Vec<i64>,
    step: i64,
    input_count: usize,
    /// For each merge, the integers that stand for it: base, count, then inputs.
    integers: Vec<Vec<Instruction<'ir>>>,
}

const BASE: usize = 0;
const COUNT: usize = 1;
const INPUTS: usize = 2;

impl<'ir> Component<'ir> {
    pub(super) fn new(merges: &[Merge<'ir>]) -> Result<Self, MemoryError> {
        let (numbers, mut bases) = (numbers(merges), IndexSet::new());
        let mut edge = |source: &Address<'ir>| {
            let (from, inputs) = match numbers.get(&source.base) {
                Some(&merge) => (merge, Vec::new()),
                None if source.base.is_undefined() => return Ok(None),
                None => {
                    let (expression, inputs) =
                        BaseExpr::of(source.base).ok_or(MemoryError::NoObject)?;
                    (merges.len() + bases.insert_full(expression).0, inputs)
                }
            };
            let offset = source.offset.clone();
            Ok(Some(Edge {
                from,
                inputs,
                offset,
            }))
        };
        let edges = merges
            .iter()
            .map(|merge| merge.sources.iter().map(&mut edge).collect());
        let edges = edges.collect::<Result<Vec<Vec<_>>, MemoryError>>()?;
        if bases.len() > MAX_OBJECTS {
            return Err(MemoryError::TooManyObjects);
        }
        let inputs = edges.iter().flatten().flatten().map(|it| it.inputs.len());
        let mut component = Self {
            merges: merges.iter().map(|merge| merge.instruction).collect(),
            input_count: inputs.max().unwrap_or(0),
            reaching: vec![Vec::new(); merges.len()],
            levels: Vec::new(),
            step: 0,
            integers: Vec::new(),
            edges,
            bases,
        };
        component.find_reaching();
        component.find_step();
        Ok(component)
    }

    fn all_edges(&self) -> impl Iterator<Item = (usize, &Edge<'ir>)> {
        let merges = self.edges.iter().enumerate();
        merges.flat_map(|(to, edges)| edges.iter().flatten().map(move |edge| (to, edge)))
    }

    fn find_reaching(&mut self) {
        let mut users = vec![Vec::new(); self.merges.len() + self.bases.len()];
        self.all_edges()
            .for_each(|(to, edge)| users[edge.from].push(to));
        for base in 0..self.bases.len() {
            let mut pending = users[self.merges.len() + base].clone();
            while let Some(merge) = pending.pop() {
                if self.reaching[merge].last() != Some(&base) {
                    self.reaching[merge].push(base);
                    pending.extend(&users[merge]);
                }
            }
        }
    }

    /// Levels account for the constants on a spanning tree. The step has to divide the rest.
    fn find_step(&mut self) {
        let mut neighbours = vec![Vec::new(); self.merges.len() + self.bases.len()];
        for (to, edge) in self.all_edges() {
            neighbours[edge.from].push((to, edge.offset.constant));
            neighbours[to].push((edge.from, edge.offset.constant.wrapping_neg()));
        }
        let mut levels = vec![None; neighbours.len()];
        // From a base, so that a loop counts from its start.
        let mut pending = vec![(neighbours.len() - 1, 0i64)];
        while let Some((node, level)) = pending.pop() {
            if levels[node].is_none() {
                levels[node] = Some(level);
                let edges = neighbours[node].iter().rev();
                pending.extend(edges.map(|&(to, by)| (to, level.wrapping_add(by))));
            }
        }
        self.levels = levels.into_iter().map(Option::unwrap_or_default).collect();
        let rests = self.all_edges().map(|(to, edge)| self.rest(to, edge));
        let sizes = rests.flat_map(|rest| [rest.step(), rest.constant.wrapping_abs().max(0)]);
        self.step = sizes.fold(0, |step, size| step.gcd(&size));
    }

    /// What an edge adds beyond the levels of its ends.
    fn rest(&self, to: usize, edge: &Edge<'ir>) -> Offset<'ir> {
        edge.offset.clone() + self.levels[edge.from].wrapping_sub(self.levels[to])
    }

    /// Builds the integer phis and selects, whether or not they turn out to be used.
    pub(super) fn build_integers(&mut self, module: &Module<'ir>) {
        let width = INPUTS + self.input_count;
        for &merge in &self.merges {
            let b = module.before(merge);
            let integer = |_| match merge.opcode() {
                Opcode::Phi => b.phi(b.int(32)),
                _ => b.select_instruction(merge.operand(0), b.i32(0), b.i32(0)),
            };
            self.integers.push((0..width).map(integer).collect());
        }
        for (to, integers) in self.integers.iter().enumerate() {
            if self.merges[to].opcode() == Opcode::Select {
                for (operand, edge) in (1..).zip(&self.edges[to]) {
                    let values = self.carried(&module.before(integers[0]), to, edge.as_ref());
                    zip(integers, values).for_each(|(it, value)| it.set_operand(operand, value));
                }
                continue;
            }
            let carried = |b: &Builder<'_, 'ir>, position: usize, _| {
                self.carried(b, to, self.edges[to][position].as_ref())
            };
            for (values, block) in self.merges[to].map_incoming(module, carried) {
                zip(integers, values).for_each(|(phi, value)| phi.add_incoming(value, block));
            }
        }
    }

    /// The integers that come along an edge.
    fn carried(
        &self,
        b: &Builder<'_, 'ir>,
        to: usize,
        edge: Option<&Edge<'ir>>,
    ) -> Vec<Value<'ir>> {
        let (int, step) = (b.int(32), self.step.max(1));
        let mut values = vec![int.zero(); INPUTS + self.input_count];
        let Some(edge) = edge else { return values };
        match self.integers.get(edge.from) {
            Some(integers) => values = integers.iter().map(|it| it.value()).collect(),
            None => values[BASE] = b.i32((edge.from - self.merges.len()) as u32),
        }
        for (value, &input) in values[INPUTS..].iter_mut().zip(&edge.inputs) {
            *value = b.zext(input, int);
        }
        let count = Offset::index(values[COUNT], step as u64) + self.rest(to, edge);
        values[COUNT] = count.build(b, step, int);
        values
    }

    pub(super) fn integers(&self) -> impl Iterator<Item = Instruction<'ir>> {
        self.integers.iter().flatten().copied()
    }

    /// The bases that a merge may point into, each with its number.
    pub(super) fn bases(&self, merge: usize) -> impl Iterator<Item = (usize, &BaseExpr<'ir>)> {
        self.reaching[merge]
            .iter()
            .map(|&base| (base, &self.bases[base]))
    }

    /// The number of the base that a merge points into.
    pub(super) fn selector(&self, merge: usize) -> Value<'ir> {
        self.integers[merge][BASE].value()
    }

    /// Builds a merge's pointer, given its base.
    pub(super) fn address(&self, b: &Builder<'_, 'ir>, merge: usize, base: usize) -> Address<'ir> {
        let integers: Vec<_> = self.integers[merge].iter().map(|it| it.value()).collect();
        let shift = self.levels[merge].wrapping_sub(self.levels[self.merges.len() + base]);
        Address {
            base: self.bases[base].build(b, &integers[INPUTS..]),
            offset: Offset::opaque(integers[COUNT], self.step) + shift,
        }
    }
}
