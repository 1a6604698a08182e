//! The table of types. It has more than the module does, since each pointer has a type of its own.

use rustc_hash::FxHashMap;

use super::stream::Stream;
use super::{Result, Unwritable};
use crate::dxil::model::pointees::Pointees;
use crate::ir::{Function, Global, Type, TypeKind, Value};

const COUNT: u32 = 1;
const VOID: u32 = 2;
const FLOAT: u32 = 3;
const DOUBLE: u32 = 4;
const OPAQUE: u32 = 6;
const INTEGER: u32 = 7;
const POINTER: u32 = 8;
const HALF: u32 = 10;
const ARRAY: u32 = 11;
const VECTOR: u32 = 12;
const LITERAL_STRUCT: u32 = 18;
const STRUCT_NAME: u32 = 19;
const NAMED_STRUCT: u32 = 20;
const FUNCTION: u32 = 21;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Record {
    code: u32,
    operands: Vec<u64>,
    name: Option<String>,
}

pub(super) struct Types<'a, 'ir> {
    pub pointees: &'a Pointees<'ir>,
    /// Each after those that it is made of.
    records: Vec<Record>,
    numbers: FxHashMap<Record, u64>,
    of_types: FxHashMap<Type<'ir>, u64>,
    of_functions: FxHashMap<Function<'ir>, u64>,
}

impl<'a, 'ir> Types<'a, 'ir> {
    pub(super) fn new(pointees: &'a Pointees<'ir>) -> Self {
        Self {
            pointees,
            records: Vec::new(),
            numbers: FxHashMap::default(),
            of_types: FxHashMap::default(),
            of_functions: FxHashMap::default(),
        }
    }

    /// The number of `ty`. A pointer inside it, as in `%dx.types.Handle`, points to bytes.
    pub(super) fn of(&mut self, ty: Type<'ir>) -> Result<u64> {
        if let Some(&number) = self.of_types.get(&ty) {
            return Ok(number);
        }
        let number = match ty.kind() {
            TypeKind::Void => self.add(VOID, vec![]),
            TypeKind::Half => self.add(HALF, vec![]),
            TypeKind::Float => self.add(FLOAT, vec![]),
            TypeKind::Double => self.add(DOUBLE, vec![]),
            TypeKind::Int { bits } => self.add(INTEGER, vec![bits.into()]),
            TypeKind::Pointer { address_space } => {
                let byte = self.add(INTEGER, vec![8]);
                self.add(POINTER, vec![byte, address_space.into()])
            }
            TypeKind::Array { .. } | TypeKind::Vector { .. } | TypeKind::Struct => {
                let members = ty.subtypes().into_iter().map(|it| self.of(it));
                let members = members.collect::<Result<_>>()?;
                self.aggregate(ty, members)
            }
            TypeKind::Target | TypeKind::Other => {
                return Err(Unwritable::Inexpressible(format!("the type {ty}")));
            }
        };
        self.of_types.insert(ty, number);
        Ok(number)
    }

    /// The number of a value's type, which for a pointer says what it points to.
    pub(super) fn of_value(&mut self, value: Value<'ir>) -> Result<u64> {
        let ty = value.ty();
        let Some(space) = ty.address_space() else {
            return self.of_data(value);
        };
        let pointee = match (value.as_function(), value.as_variable()) {
            (Some(function), _) => self.of_function(function),
            (_, Some(variable)) => self.of_contents(variable),
            _ => self.of(self.pointees.of(value)),
        }?;
        Ok(self.add(POINTER, vec![pointee, space.into()]))
    }

    pub(super) fn of_contents(&mut self, variable: Global<'ir>) -> Result<u64> {
        match variable.initializer() {
            Some(initializer) => self.of_value(initializer),
            None => self.of(variable.value_type()),
        }
    }

    /// The pointers in the list of constructors have the types of what they point to.
    fn of_data(&mut self, value: Value<'ir>) -> Result<u64> {
        let ty = value.ty();
        let lists_members = ty.is_aggregate() && value.is_constant() && value.operand_count() > 0;
        if !(lists_members && ty.contains(Type::is_pointer)) {
            return self.of(ty);
        }
        let members = value
            .operands()
            .map(|it| self.of_value(it))
            .collect::<Result<_>>()?;
        Ok(self.aggregate(ty, members))
    }

    pub(super) fn of_function(&mut self, function: Function<'ir>) -> Result<u64> {
        if let Some(&number) = self.of_functions.get(&function) {
            return Ok(number);
        }
        let is_variadic = 0;
        let mut operands = vec![is_variadic, self.of(function.return_type())?];
        for parameter in function.parameters() {
            operands.push(self.of_value(parameter)?);
        }
        let number = self.add(FUNCTION, operands);
        self.of_functions.insert(function, number);
        Ok(number)
    }

    /// An array, a vector or a struct like `ty`, of these members.
    fn aggregate(&mut self, ty: Type<'ir>, members: Vec<u64>) -> u64 {
        if ty.kind() != TypeKind::Struct {
            let code = if ty.is_vector() { VECTOR } else { ARRAY };
            return self.add(code, vec![ty.member_count(), members[0]]);
        }
        let name = ty.struct_name().map(String::from);
        let code = match name {
            _ if ty.is_opaque() => OPAQUE,
            Some(_) => NAMED_STRUCT,
            None => LITERAL_STRUCT,
        };
        let operands = [vec![ty.is_packed().into()], members].concat();
        self.add_record(Record {
            code,
            operands,
            name,
        })
    }

    fn add(&mut self, code: u32, operands: Vec<u64>) -> u64 {
        self.add_record(Record {
            code,
            operands,
            name: None,
        })
    }

    fn add_record(&mut self, record: Record) -> u64 {
        *self.numbers.entry(record).or_insert_with_key(|record| {
            self.records.push(record.clone());
            self.records.len() as u64 - 1
        })
    }

    pub(super) fn block(&self) -> Stream {
        let mut block = Stream::default();
        block.record(COUNT, &[self.records.len() as u64]);
        for Record {
            code,
            operands,
            name,
        } in &self.records
        {
            name.iter()
                .for_each(|name| block.text(STRUCT_NAME, &[], name));
            block.record(*code, operands);
        }
        block
    }
}
