//! The attributes of functions. A function names a list, and a list names a group of attributes
//! for the function itself and one for each parameter.

use rustc_hash::FxHashMap;

use super::stream::Stream;
use crate::ir::{Attribute, AttributePlace, Function, Module};

const LIST: u32 = 2;
const GROUP: u32 = 3;

// The forms of attribute.
const FLAG: u64 = 0;
const KEY: u64 = 3;
const KEY_AND_VALUE: u64 = 4;

/// The attributes that mean something to a driver or a linker, with their numbers in LLVM 3.7.
const FLAGS: &[(&str, u64)] = &[
    ("noalias", 9),
    ("noduplicate", 12),
    ("noinline", 14),
    ("nounwind", 18),
    ("signext", 24),
    ("zeroext", 34),
    ("optnone", 37),
];
const READ_NONE: u64 = 20;
const READ_ONLY: u64 = 21;

pub(super) struct Attributes<'ir> {
    flags: FxHashMap<Attribute<'ir>, u64>,
    pub groups: Stream,
    pub lists: Stream,
    group_numbers: FxHashMap<Vec<u64>, u64>,
    list_numbers: FxHashMap<Vec<u64>, u64>,
}

impl<'ir> Attributes<'ir> {
    pub(super) fn new(module: &Module<'ir>) -> Self {
        let flags = FLAGS
            .iter()
            .map(|&(name, number)| (module.attribute(name, 0), number));
        let memory = [(false, READ_NONE), (true, READ_ONLY)]
            .map(|(reads, number)| (module.memory_attribute(reads), number));
        Self {
            flags: flags.chain(memory).collect(),
            groups: Stream::default(),
            lists: Stream::default(),
            group_numbers: FxHashMap::default(),
            list_numbers: FxHashMap::default(),
        }
    }

    /// The number of the function's list, from 1; 0 if it needs none.
    pub(super) fn list_of(&mut self, function: Function<'ir>) -> u64 {
        let parameters = (0..).zip(function.parameters());
        let parameters = parameters.map(|(index, _)| (AttributePlace::Parameter(index), index + 1));
        let places = [
            (AttributePlace::Function, u32::MAX),
            (AttributePlace::Return, 0),
        ];
        let groups = places.into_iter().chain(parameters);
        let groups =
            groups.filter_map(|(place, slot)| self.group(slot, &function.attributes(place)));
        let groups: Vec<_> = groups.collect();
        if groups.is_empty() {
            return 0;
        }
        let next = self.list_numbers.len() as u64 + 1;
        *self
            .list_numbers
            .entry(groups)
            .or_insert_with_key(|groups| {
                self.lists.record(LIST, groups);
                next
            })
    }

    fn group(&mut self, slot: u32, attributes: &[Attribute<'ir>]) -> Option<u64> {
        let mut operands: Vec<_> = attributes.iter().flat_map(|&it| self.encode(it)).collect();
        if operands.is_empty() {
            return None;
        }
        operands.insert(0, slot.into());
        let next = self.group_numbers.len() as u64 + 1;
        Some(
            *self
                .group_numbers
                .entry(operands)
                .or_insert_with_key(|operands| {
                    self.groups
                        .record(GROUP, &[&[next], &operands[..]].concat());
                    next
                }),
        )
    }

    /// Nothing, for an attribute that is left out.
    fn encode(&self, attribute: Attribute<'ir>) -> Vec<u64> {
        let text = |text: &str| text.bytes().chain([0]).map(u64::from).collect();
        match (self.flags.get(&attribute), attribute.as_pair()) {
            (Some(&number), _) => vec![FLAG, number],
            (_, Some((key, value))) if value.is_empty() => [vec![KEY], text(&key)].concat(),
            (_, Some((key, value))) => [vec![KEY_AND_VALUE], text(&key), text(&value)].concat(),
            // Such as `sret` and `byval`: DXIL has no calling convention for them to select, and
            // `dxil-canonicalize` has made the copies that `byval` stands for.
            _ => Vec::new(),
        }
    }
}
