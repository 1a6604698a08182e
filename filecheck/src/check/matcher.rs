//! One directive against one range of the input.

use std::ops::Range;

use super::miss::Miss;
use super::variables::Variables;
use crate::limits::Exceeded;
use crate::numeric::{EvalError, Number, evaluate};
use crate::parse::tables::{Checks, Directive, Kind, NumericMatch, Part, Variable};
use crate::regex::{Anchor, Program, Searcher};

/// A group of the last search whose text matters.
#[derive(Clone, Copy)]
pub(crate) struct Capture {
    pub(crate) part: Part,
    /// The variable that gets the text.
    pub(crate) variable: Option<Variable>,
    /// Whether the search accepted any word in place of the part's value.
    pub(crate) loose: bool,
    group: u32,
}

/// One byte or block of a pattern. The diff matches a pattern word by word, as slices of these.
#[derive(Clone, Copy)]
pub(crate) enum Atom {
    Byte(u8),
    /// A part that matches by its regex or, if it has none, any word.
    Hole(Part),
}

pub(crate) struct Matcher<'a> {
    pub(crate) checks: &'a Checks,
    pub(crate) input: &'a [u8],
    variables: Variables<'a>,
    searcher: Searcher<'a>,
    program: Program,
    captures: Vec<Capture>,
    errors: Vec<(EvalError, Part)>,
    digits: Vec<u8>,
    operands: Vec<Option<Number>>,
}

impl<'a> Matcher<'a> {
    pub(crate) fn new(checks: &'a Checks, input: &'a [u8]) -> Self {
        let variables = Variables::new(checks);
        let searcher = Searcher::new(input, checks.options.ignore_case);
        let (program, captures, errors, digits, operands) = Default::default();
        Self {
            checks,
            input,
            variables,
            searcher,
            program,
            captures,
            errors,
            digits,
            operands,
        }
    }

    /// Finds the directive's first match in `range`, and gives its variables their values.
    #[inline]
    pub(crate) fn find(
        &mut self,
        directive: &Directive,
        range: Range<usize>,
    ) -> Result<Range<usize>, Miss> {
        if self.is_plain_text(directive) {
            self.captures.clear();
            return self
                .searcher
                .find_text(self.checks.text(directive.pattern), range)
                .ok_or(Miss::NotFound);
        }
        let found = self.search(directive, range, |_| false)?;
        self.bind().map_err(Miss::Exceeded)?;
        Ok(found)
    }

    /// Whether a plain text search will do. A `CHECK-DAG` needs a program, as its group's key.
    fn is_plain_text(&self, directive: &Directive) -> bool {
        let options = &self.checks.options;
        directive.parts.is_empty()
            && !directive.pattern.is_empty()
            && directive.kind != Kind::Dag
            && !(options.ignore_case || options.match_full_lines)
    }

    /// Finds a match and changes no variable. Any word may stand for the value of a `loose` part.
    pub(crate) fn search(
        &mut self,
        directive: &Directive,
        range: Range<usize>,
        loose: impl Fn(Part) -> bool,
    ) -> Result<Range<usize>, Miss> {
        self.reset();
        match directive.kind {
            Kind::End => return Ok(range.end..range.end),
            Kind::Empty => {
                self.program.push_lines(b"\n");
                self.program.push_anchor(Anchor::LineEnd);
                return self.run(range).map(|newline| newline.end..newline.end);
            }
            _ => self.push_directive(directive, loose),
        }
        if self.errors.is_empty() {
            self.run(range)
        } else {
            Err(Miss::of_values(self.checks, self.errors.drain(..)))
        }
    }

    /// Whether `atoms` match all of `range`.
    pub(crate) fn fits(&mut self, atoms: &[Atom], range: Range<usize>) -> bool {
        self.reset();
        self.program.push_anchor(Anchor::LineStart);
        for &atom in atoms {
            match atom {
                Atom::Byte(byte) => self.program.push_lines(&[byte]),
                Atom::Hole(part @ Part::Reuse { .. }) => self.push_loose(part),
                Atom::Hole(part) => self.push_part(part, &|_| true),
            }
        }
        self.run(range.clone()).is_ok_and(|found| found == range)
    }

    /// Gives variables what the last search captured.
    pub(crate) fn bind(&mut self) -> Result<(), Exceeded> {
        for capture in &self.captures {
            let text = &self.input[self.searcher.capture(capture.group)];
            match capture.variable {
                Some(Variable::String(id)) => self.variables.set_string(id, text),
                Some(Variable::Number(id)) => {
                    let format = self.checks.block(capture.part).map(|block| block.format);
                    self.variables
                        .set_number(id, format.unwrap_or_default().read(text)?);
                }
                None => {}
            }
        }
        Ok(())
    }

    /// What the last search captured, from the left.
    pub(crate) fn captures(&self) -> impl Iterator<Item = (Capture, Range<usize>)> {
        self.captures
            .iter()
            .map(|capture| (*capture, self.searcher.capture(capture.group)))
    }

    /// The regex of the last search, with its variables filled in.
    pub(super) fn program(&self) -> &Program {
        &self.program
    }

    /// The text that a part stands for at present, if it is fixed text or has a value.
    pub(crate) fn value(&mut self, part: Part) -> Option<&[u8]> {
        match part {
            Part::Text(span) => Some(self.checks.text(span)),
            Part::Use { variable, .. } | Part::Reuse { variable, .. } => {
                self.variables.string(variable)
            }
            Part::Numeric { block, at } => {
                self.write_number(block, at).ok().map(|()| &*self.digits)
            }
            Part::Regex { .. } | Part::Define { .. } => None,
        }
    }

    /// Forgets local variables, under `--enable-var-scope`.
    pub(crate) fn end_scope(&mut self) {
        self.variables.end_scope();
    }

    fn reset(&mut self) {
        self.program.reset(self.checks.options.ignore_case);
        self.captures.clear();
    }

    fn run(&mut self, range: Range<usize>) -> Result<Range<usize>, Miss> {
        self.searcher
            .find(&self.program, range)
            .map_err(Miss::Exceeded)?
            .ok_or(Miss::NotFound)
    }

    fn push_directive(&mut self, directive: &Directive, loose: impl Fn(Part) -> bool) {
        let checks = self.checks;
        let full_line = checks.is_full_line(directive);
        let padded = full_line && !checks.options.strict_whitespace;
        if full_line {
            self.program.push_anchor(Anchor::LineStart);
        }
        if padded {
            self.program.push_spaces();
        }
        match checks.parts(directive) {
            [] => self.program.push_text(checks.text(directive.pattern)),
            parts => parts.iter().for_each(|&part| self.push_part(part, &loose)),
        }
        if padded {
            self.program.push_spaces();
        }
        if full_line {
            self.program.push_anchor(Anchor::LineEnd);
        } else if self.program.is_empty() {
            // Only empty values are left, and LLVM matches an empty regex nowhere.
            self.program.push_dead_end();
        }
    }

    #[inline]
    fn push_part(&mut self, part: Part, loose: &impl Fn(Part) -> bool) {
        let checks = self.checks;
        match part {
            // Only a flag can hold a newline.
            Part::Text(span) if span.start() < checks.sources.file_start => {
                self.program.push_lines(checks.text(span))
            }
            Part::Text(span) => self.program.push_text(checks.text(span)),
            Part::Regex { regex, grouped } => {
                let group = grouped.then(|| self.program.open_group());
                checks.regex(regex).append_to(&mut self.program);
                group.inspect(|&group| self.program.close_group(group));
            }
            Part::Define { variable, regex } => {
                self.capturing(part, Some(Variable::String(variable)), false, |this| {
                    regex.inspect(|&regex| checks.regex(regex).append_to(&mut this.program));
                });
            }
            Part::Reuse { group, .. } => self
                .program
                .push_backreference(group + self.loose_groups_before(group)),
            _ if loose(part) && checks.substituted(part).is_some() => self.push_loose(part),
            Part::Use { variable, at } => {
                self.variables.substituting_at(at);
                match self.variables.string(variable) {
                    Some(value) => self.program.push_lines(value),
                    None => self
                        .errors
                        .push((EvalError::Undefined { id: variable, at }, part)),
                }
            }
            Part::Numeric { block, at } => match checks.definition(part) {
                None => self.push_number(block, at),
                variable => {
                    self.capturing(part, variable, false, |this| this.push_number(block, at))
                }
            },
        }
    }

    /// Loose parts add groups that the parser did not number. This counts those before `group`.
    fn loose_groups_before(&self, group: u32) -> u32 {
        let is_extra =
            |capture: &&Capture| capture.loose && self.checks.definition(capture.part).is_none();
        let extras = self.captures.iter().filter(is_extra);
        extras.fold(0, |count, extra| {
            count + u32::from(extra.group <= group + count)
        })
    }

    /// Captures any word, for the variable that the part defines or else for the one that it is.
    fn push_loose(&mut self, part: Part) {
        let is_alone = self.checks.ops(part).len() <= 1;
        let used = self.checks.uses(part).next().filter(|_| is_alone);
        self.capturing(part, self.checks.definition(part).or(used), true, |this| {
            this.program.push_word()
        });
    }

    fn capturing(
        &mut self,
        part: Part,
        variable: Option<Variable>,
        loose: bool,
        body: impl FnOnce(&mut Self),
    ) {
        let group = self.program.open_group();
        body(self);
        self.program.close_group(group);
        self.captures.push(Capture {
            part,
            variable,
            loose,
            group,
        });
    }

    fn push_number(&mut self, block: u32, at: u32) {
        if let NumericMatch::Any(regex) = self.checks.numeric(block).matches {
            return self.checks.regex(regex).append_to(&mut self.program);
        }
        match self.write_number(block, at) {
            Ok(()) => self.program.push_text(&self.digits),
            Err(errors) => {
                let part = Part::Numeric { block, at };
                self.errors.extend(errors.into_iter().map(|it| (it, part)));
            }
        }
    }

    /// Puts the value of a numeric block into `digits`.
    fn write_number(&mut self, block: u32, at: u32) -> Result<(), Vec<EvalError>> {
        self.variables.substituting_at(at);
        let ops = self.checks.ops(Part::Numeric { block, at });
        let number = evaluate(ops, |id| self.variables.number(id), &mut self.operands)?;
        self.digits.clear();
        self.checks
            .numeric(block)
            .format
            .write(&number, &mut self.digits)
            .ok_or_else(|| vec![EvalError::Overflow])
    }
}
