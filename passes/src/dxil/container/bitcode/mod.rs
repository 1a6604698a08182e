//! Writing final DXIL as the bitcode of LLVM 3.7, which is what drivers read.
//!
//! Records refer to types and values by number, and the tables that define those numbers come
//! first in the file. So each table is a block of its own that grows on demand, and the blocks are
//! put in order at the end.
//!
//! Debug information, lifetime markers, module flags and hints about aliasing are left out.

mod attributes;
mod function;
mod metadata;
mod stream;
mod types;
mod values;

use super::Unwritable;
use crate::dxil::model::pointees::Pointees;
use crate::dxil::model::target::CONSTRUCTORS;
use crate::ir::{Function, Global, Linkage, Module};
use attributes::Attributes;
use metadata::Nodes;
use stream::{Stream, alignment};
use types::Types;
use values::Values;

type Result<T> = std::result::Result<T, Unwritable>;

const MAGIC: &[u8] = b"BC\xC0\xDE";
const TRIPLE: &str = "dxil-ms-dx";
const DATA_LAYOUT: &str =
    "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";

mod block {
    pub(super) const MODULE: u32 = 8;
    pub(super) const ATTRIBUTE_LISTS: u32 = 9;
    pub(super) const ATTRIBUTE_GROUPS: u32 = 10;
    pub(super) const CONSTANTS: u32 = 11;
    pub(super) const FUNCTION: u32 = 12;
    pub(super) const NAMES: u32 = 14;
    pub(super) const METADATA: u32 = 15;
    pub(super) const ATTACHMENTS: u32 = 16;
    pub(super) const TYPES: u32 = 17;
}

mod record {
    pub(super) const VERSION: u32 = 1;
    pub(super) const TRIPLE: u32 = 2;
    pub(super) const DATA_LAYOUT: u32 = 3;
    pub(super) const VARIABLE: u32 = 7;
    pub(super) const FUNCTION: u32 = 8;
    /// In the block of names.
    pub(super) const NAME: u32 = 1;
}

mod linkage {
    pub(super) const EXTERNAL: u64 = 0;
    pub(super) const APPENDING: u64 = 2;
    pub(super) const INTERNAL: u64 = 3;
}

pub(super) fn write(module: &Module<'_>) -> Result<Vec<u8>> {
    // The validator refuses a variable that nothing uses. Outside a library, that includes the
    // placeholders of resources, whose records then name `undef`, as in Microsoft's compiler.
    let mut variables = module.variables();
    variables.retain(|it| !it.is_dead() || is_constructor_list(*it));
    let mut functions = module.functions();
    functions.retain(|it| it.intrinsic_name().is_none());
    let globals = Vec::from_iter(
        variables
            .iter()
            .copied()
            .chain(functions.iter().map(|it| **it)),
    );

    let pointees = Pointees::new(module);
    let mut values = Values::new(Types::new(&pointees), &globals);
    let mut attributes = Attributes::new(module);
    let mut records = Vec::new();
    for &variable in &variables {
        records.push((record::VARIABLE, variable_record(variable, &mut values)?));
    }
    for &function in &functions {
        let list = attributes.list_of(function);
        records.push((
            record::FUNCTION,
            function_record(function, list, &mut values)?,
        ));
    }
    let mut nodes = Nodes::new(module);
    nodes.add_named(module, &mut values)?;
    let bodies = module
        .definitions()
        .map(|it| function::Body::collect(it, &mut values, &mut nodes));
    let bodies = bodies.collect::<Result<Vec<_>>>()?;
    // Only now are all constants numbered, and the values of a body come after them.
    let bodies = bodies.iter().map(|body| body.write(&mut values));
    let bodies = bodies.collect::<Result<Vec<_>>>()?;

    let mut out = Stream::default();
    // Version 1 gives operands as distances from the instruction.
    out.record(record::VERSION, &[1]);
    out.block(block::ATTRIBUTE_GROUPS, attributes.groups);
    out.block(block::ATTRIBUTE_LISTS, attributes.lists);
    out.block(block::TYPES, values.types.block());
    out.text(record::TRIPLE, &[], TRIPLE);
    out.text(record::DATA_LAYOUT, &[], DATA_LAYOUT);
    records
        .iter()
        .for_each(|(code, operands)| out.record(*code, operands));
    out.block(block::CONSTANTS, values.constants);
    out.block(block::METADATA, nodes.into_block());
    out.block(block::METADATA, metadata::kinds());
    out.block(block::NAMES, names(&globals));
    bodies
        .into_iter()
        .for_each(|body| out.block(block::FUNCTION, body));

    let mut file = Stream::default();
    file.block(block::MODULE, out);
    Ok([MAGIC, &file.into_bytes()].concat())
}

fn is_constructor_list(variable: Global<'_>) -> bool {
    variable.name() == CONSTRUCTORS
}

fn variable_record<'ir>(variable: Global<'ir>, values: &mut Values<'_, 'ir>) -> Result<Vec<u64>> {
    /// Says that the first operand is the type of the contents, not of the pointer.
    const EXPLICIT_TYPE: u64 = 2;
    let space = variable.ty().address_space().unwrap_or(0);
    // Microsoft's compiler only declares groupshared memory.
    let initializer = variable
        .initializer()
        .filter(|it| space == 0 || !it.is_undefined());
    let linkage = match initializer {
        None => linkage::EXTERNAL,
        Some(_) if is_constructor_list(variable) => linkage::APPENDING,
        Some(_) => linkage::INTERNAL,
    };
    let (ty, section) = (values.types.of_contents(variable)?, 0);
    Ok(vec![
        ty,
        u64::from(space) << 2 | EXPLICIT_TYPE | u64::from(variable.is_read_only()),
        initializer.map_or(Ok(0), |it| values.constant(it).map(|number| number + 1))?,
        linkage,
        alignment(variable.alignment()),
        section,
    ])
}

fn function_record<'ir>(
    function: Function<'ir>,
    attributes: u64,
    values: &mut Values<'_, 'ir>,
) -> Result<Vec<u64>> {
    let linkage = match function.linkage() {
        Linkage::External => linkage::EXTERNAL,
        Linkage::Internal | Linkage::Private => linkage::INTERNAL,
    };
    let (ty, convention) = (values.types.of_function(function)?, 0);
    let mut record = vec![
        ty,
        convention,
        function.is_declaration().into(),
        linkage,
        attributes,
    ];
    // No alignment, section, visibility, collector, `unnamed_addr` or prologue.
    record.extend([0; 6]);
    Ok(record)
}

fn names(globals: &[Global<'_>]) -> Stream {
    let mut block = Stream::default();
    for (number, name) in (0..).zip(globals.iter().map(|it| it.name())) {
        if !name.is_empty() {
            block.text(record::NAME, &[number], &name);
        }
    }
    block
}
