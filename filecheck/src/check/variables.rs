//! The values of variables during one check.

use crate::numeric::Number;
use crate::parse::tables::{Checks, LINE_VARIABLE, Variable};

pub(super) struct Variables<'a> {
    checks: &'a Checks,
    strings: Vec<Option<&'a [u8]>>,
    numbers: Vec<Option<Number>>,
    /// The variables that have got a value since the last label, if labels end their scope.
    in_scope: Vec<Variable>,
    /// An offset on the line that `@LINE` stands for.
    line_at: Option<usize>,
}

impl<'a> Variables<'a> {
    /// Starts with the values of `-D`.
    pub(super) fn new(checks: &'a Checks) -> Self {
        let tables = &checks.tables;
        let mut variables = Self {
            checks,
            strings: vec![None; tables.string_names.len()],
            numbers: vec![None; tables.number_names.len()],
            in_scope: Vec::new(),
            line_at: None,
        };
        for (id, value) in (0..).zip(&tables.defined_strings) {
            if let Some(value) = value {
                variables.set_string(id, checks.text(*value));
            }
        }
        for (id, value) in (0..).zip(&tables.defined_numbers) {
            if let Some(value) = value {
                variables.set_number(id, value.clone());
            }
        }
        variables
    }

    pub(super) fn string(&self, id: u32) -> Option<&'a [u8]> {
        self.strings[id as usize]
    }

    #[inline]
    pub(super) fn number(&self, id: u32) -> Option<Number> {
        match id {
            LINE_VARIABLE => Some(Number::Small(
                self.checks.sources.file_line(self.line_at?)? as i64
            )),
            _ => self.numbers[id as usize].clone(),
        }
    }

    pub(super) fn set_string(&mut self, id: u32, value: &'a [u8]) {
        if self.strings[id as usize].replace(value).is_none()
            && self.checks.options.enable_var_scope
        {
            self.in_scope.push(Variable::String(id));
        }
    }

    pub(super) fn set_number(&mut self, id: u32, value: Number) {
        if self.numbers[id as usize].replace(value).is_none()
            && self.checks.options.enable_var_scope
        {
            self.in_scope.push(Variable::Number(id));
        }
    }

    /// Notes where a value is being filled in. An implicit pattern has no line, so there `@LINE`
    /// stays that of the last directive with a value, as in LLVM.
    pub(super) fn substituting_at(&mut self, at: u32) {
        if at as usize >= self.checks.sources.file_start {
            self.line_at = Some(at as usize);
        }
    }

    /// Forgets the variables whose name does not start with `$`, if labels end their scope.
    pub(super) fn end_scope(&mut self) {
        self.line_at
            .take_if(|_| self.checks.options.enable_var_scope);
        for variable in self.in_scope.drain(..) {
            match variable {
                _ if self.checks.name(variable).starts_with(b"$") => {}
                Variable::String(id) => self.strings[id as usize] = None,
                Variable::Number(id) => self.numbers[id as usize] = None,
            }
        }
    }
}
