//! Metadata: strings, constants and nodes, in one numbering.
//!
//! Each node is written after its operands, because dxil-spirv cannot follow a forward reference.
//! The names come last, because it counts their records as if they were nodes.

use rustc_hash::FxHashMap;

use super::Result;
use super::stream::Stream;
use super::values::Values;
use crate::dxil::model::metadata::{
    BRANCH_HINT, ENTRY_POINTS, IDENT, LOOP_HINT, NON_UNIFORM, PRECISE, RESOURCES, SHADER_MODEL,
    VALIDATOR_VERSION, VERSION,
};
use crate::ir::{Instruction, Metadata, Module};

const STRING: u32 = 1;
const CONSTANT: u32 = 2;
const NODE: u32 = 3;
const NAME: u32 = 4;
const DISTINCT_NODE: u32 = 5;
const KIND: u32 = 6;
const NAMED_NODE: u32 = 10;

const NAMED: [&str; 6] = [
    IDENT,
    VERSION,
    VALIDATOR_VERSION,
    SHADER_MODEL,
    RESOURCES,
    ENTRY_POINTS,
];
/// In the file, an attachment's kind is its place in this list.
const ATTACHED: [&str; 4] = [BRANCH_HINT, LOOP_HINT, NON_UNIFORM, PRECISE];

/// `dxil-verify` has checked the shape of all that is written here, so it is neither deep nor cyclic.
pub(super) struct Nodes<'ir> {
    block: Stream,
    named: Vec<(&'static str, Vec<u64>)>,
    /// The module's own numbers for [`ATTACHED`].
    kinds: [u32; ATTACHED.len()],
    /// The flag says that the node was written with itself as an extra first operand.
    numbers: FxHashMap<(Metadata<'ir>, bool), u64>,
}

pub(super) fn kinds() -> Stream {
    let mut block = Stream::default();
    (0..)
        .zip(ATTACHED)
        .for_each(|(number, name)| block.text(KIND, &[number], name));
    block
}

impl<'ir> Nodes<'ir> {
    pub(super) fn new(module: &Module<'ir>) -> Self {
        Self {
            block: Stream::default(),
            named: Vec::new(),
            kinds: ATTACHED.map(|name| module.metadata_kind(name)),
            numbers: FxHashMap::default(),
        }
    }

    pub(super) fn add_named(
        &mut self,
        module: &Module<'ir>,
        values: &mut Values<'_, 'ir>,
    ) -> Result<()> {
        for name in NAMED {
            let nodes = module.named_metadata(name).into_iter();
            let numbers = nodes
                .map(|it| self.add(it, false, values))
                .collect::<Result<Vec<_>>>()?;
            if !numbers.is_empty() {
                self.named.push((name, numbers));
            }
        }
        Ok(())
    }

    pub(super) fn into_block(mut self) -> Stream {
        for (name, numbers) in self.named {
            self.block.text(NAME, &[], name);
            self.block.record(NAMED_NODE, &numbers);
        }
        self.block
    }

    /// The kind and the number of each node on `instruction`, one after the other.
    pub(super) fn add_attached(
        &mut self,
        instruction: Instruction<'ir>,
        values: &mut Values<'_, 'ir>,
    ) -> Result<Vec<u64>> {
        let mut operands = Vec::new();
        for kind in instruction.metadata_kinds() {
            if let Some(index) = self.kinds.iter().position(|&it| it == kind)
                && let Some(node) = instruction.metadata(kind)
            {
                // Microsoft's compiler skips the first operand of a branch's hint, as of a loop's.
                let lacks_self = ATTACHED[index] == BRANCH_HINT && node.operands()[0] != Some(node);
                operands.extend([index as u64, self.add(node, lacks_self, values)?]);
            }
        }
        Ok(operands)
    }

    fn add(
        &mut self,
        item: Metadata<'ir>,
        adds_self: bool,
        values: &mut Values<'_, 'ir>,
    ) -> Result<u64> {
        if let Some(&number) = self.numbers.get(&(item, adds_self)) {
            return Ok(number);
        }
        if let Some(text) = item.as_str() {
            self.block.text(STRING, &[], &text);
        } else if let Some(constant) = item.as_constant() {
            let operands = [values.types.of_value(constant)?, values.constant(constant)?];
            self.block.record(CONSTANT, &operands);
        } else {
            let all = item.operands();
            let others = all
                .strip_prefix(&[Some(item)])
                .or(adds_self.then_some(&all));
            // An operand is its number plus one, and `null` is 0.
            let operands = others.unwrap_or(&all).iter().map(|operand| {
                operand.map_or(Ok(0), |it| {
                    self.add(it, false, values).map(|number| number + 1)
                })
            });
            let mut operands = operands.collect::<Result<Vec<_>>>()?;
            if others.is_some() {
                operands.insert(0, self.numbers.len() as u64 + 1);
            }
            self.block.record(
                if others.is_some() {
                    DISTINCT_NODE
                } else {
                    NODE
                },
                &operands,
            );
        }
        let number = self.numbers.len() as u64;
        self.numbers.insert((item, adds_self), number);
        Ok(number)
    }
}
