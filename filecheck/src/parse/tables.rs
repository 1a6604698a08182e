//! A parsed check file. Everything stands in a few flat tables, since generated files have tens of
//! thousands of lines and an allocation for each would take longer than matching it.

use std::ops::Range;

use crate::numeric::{Format, Number, Op};
use crate::options::Options;
use crate::regex::Regex;
use crate::text::Span;
use crate::text::sources::Sources;

/// The numeric variable `@LINE`.
pub(crate) const LINE_VARIABLE: u32 = 0;
/// What messages call the prefix of an `--implicit-check-not`.
pub(crate) const IMPLICIT_PREFIX: &str = "IMPLICIT-CHECK";

/// How a directive matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Anywhere after the previous match.
    Plain,
    /// On the next line.
    Next,
    /// On the same line.
    Same,
    /// The next line is empty.
    Empty,
    /// Nowhere between its neighbours' matches.
    Not,
    /// In any order with the `-DAG` lines beside it.
    Dag,
    /// First, to divide the input into blocks.
    Label,
    /// The end of the input, which closes the last `CHECK-NOT` or `CHECK-DAG` lines.
    #[doc(hidden)]
    End,
}

impl Kind {
    /// The kinds that have a suffix.
    pub(crate) const SUFFIXED: [Self; 6] = [
        Self::Next,
        Self::Same,
        Self::Not,
        Self::Dag,
        Self::Label,
        Self::Empty,
    ];

    /// Such as `NEXT`, without the hyphen.
    pub const fn suffix(self) -> &'static str {
        match self {
            Self::Plain | Self::End => "",
            Self::Next => "NEXT",
            Self::Same => "SAME",
            Self::Empty => "EMPTY",
            Self::Not => "NOT",
            Self::Dag => "DAG",
            Self::Label => "LABEL",
        }
    }

    /// Whether it matches in order, and so ends the `CHECK-NOT` and `CHECK-DAG` lines before it.
    pub(crate) fn is_ordered(self) -> bool {
        !matches!(self, Self::Not | Self::Dag)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Directive {
    pub(crate) kind: Kind,
    /// Whether it has `{LITERAL}`.
    pub(crate) literal: bool,
    /// Where its prefix starts.
    pub(crate) start: u32,
    pub(crate) pattern: Span,
    /// Its range of [`Tables::parts`], which is empty for a fixed string.
    pub(crate) parts: Span,
    /// How often it must match.
    pub(crate) count: u32,
    /// An index into [`Tables::prefixes`].
    pub(crate) prefix: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Part {
    Text(Span),
    /// `{{regex}}`. LLVM puts it in parentheses, which take a group's number, if a bar follows
    /// anywhere on the line.
    Regex {
        regex: u32,
        grouped: bool,
    },
    /// `[[NAME:regex]]`
    Define {
        variable: u32,
        regex: Option<u32>,
    },
    /// `[[NAME]]`, and where the name stands.
    Use {
        variable: u32,
        at: u32,
    },
    /// `[[NAME]]` on the line that defines it.
    Reuse {
        variable: u32,
        group: u32,
    },
    /// `[[#...]]`, as an index into [`Tables::numerics`], and where its text stands.
    Numeric {
        block: u32,
        at: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Variable {
    String(u32),
    Number(u32),
}

/// Shared by all parts that are spelled the same.
#[derive(Debug)]
pub(crate) struct NumericBlock {
    /// What stands between `[[#` and `]]`, in the first of them.
    pub(crate) span: Span,
    pub(crate) format: Format,
    pub(crate) defines: Option<u32>,
    pub(crate) matches: NumericMatch,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum NumericMatch {
    /// Any number, by this regex.
    Any(u32),
    /// The value of this range of [`Tables::ops`].
    Expression(Span),
}

#[derive(Default)]
pub(crate) struct Tables {
    /// The implicit patterns, then the directives of the file.
    pub(crate) directives: Vec<Directive>,
    pub(crate) parts: Vec<Part>,
    pub(crate) regexes: Vec<Regex>,
    pub(crate) numerics: Vec<NumericBlock>,
    pub(crate) ops: Vec<Op>,
    pub(crate) prefixes: Vec<String>,
    /// The name of each string variable.
    pub(crate) string_names: Vec<Span>,
    /// The name of each numeric variable. That of `@LINE` is empty.
    pub(crate) number_names: Vec<Span>,
    /// The values that `-D` gives, by variable.
    pub(crate) defined_strings: Vec<Option<Span>>,
    pub(crate) defined_numbers: Vec<Option<Number>>,
}

impl Directive {
    /// One without a pattern yet.
    pub(super) fn new(kind: Kind, prefix: usize, start: usize) -> Self {
        Self {
            kind,
            literal: false,
            start: start as u32,
            pattern: Span::new(start..start),
            parts: Span::default(),
            count: 1,
            prefix: prefix as u32,
        }
    }
}

impl Tables {
    /// The name of a variable. `text` is that of the [`Sources`].
    pub(super) fn name<'a>(&self, text: &'a [u8], variable: Variable) -> &'a [u8] {
        match variable {
            Variable::String(id) => &text[self.string_names[id as usize].range()],
            Variable::Number(LINE_VARIABLE) => b"@LINE",
            Variable::Number(id) => &text[self.number_names[id as usize].range()],
        }
    }
}

pub(crate) struct Checks {
    pub(crate) sources: Sources,
    pub(crate) tables: Tables,
    pub(crate) options: Options,
}

impl Checks {
    pub(crate) fn text(&self, span: Span) -> &[u8] {
        &self.sources.bytes()[span.range()]
    }

    pub(crate) fn directive(&self, index: usize) -> &Directive {
        &self.tables.directives[index]
    }

    /// The indices of the implicit patterns.
    pub(crate) fn implicit(&self) -> Range<usize> {
        0..self.sources.implicit.len()
    }

    /// The indices of the file's directives.
    pub(crate) fn explicit(&self) -> Range<usize> {
        self.sources.implicit.len()..self.tables.directives.len()
    }

    pub(crate) fn parts(&self, directive: &Directive) -> &[Part] {
        &self.tables.parts[directive.parts.range()]
    }

    /// The parts of a directive, where a fixed string counts as one.
    pub(crate) fn all_parts(&self, directive: &Directive) -> impl Iterator<Item = Part> {
        let parts = self.parts(directive);
        let fixed = parts.is_empty().then_some(Part::Text(directive.pattern));
        parts.iter().copied().chain(fixed)
    }

    pub(crate) fn regex(&self, id: u32) -> &Regex {
        &self.tables.regexes[id as usize]
    }

    pub(crate) fn numeric(&self, id: u32) -> &NumericBlock {
        &self.tables.numerics[id as usize]
    }

    pub(crate) fn name(&self, variable: Variable) -> &[u8] {
        self.tables.name(self.sources.bytes(), variable)
    }

    /// The block of a part that is numeric.
    pub(crate) fn block(&self, part: Part) -> Option<&NumericBlock> {
        match part {
            Part::Numeric { block, .. } => Some(self.numeric(block)),
            _ => None,
        }
    }

    /// The operations of a part, which has none unless it is a numeric expression.
    pub(crate) fn ops(&self, part: Part) -> &[Op] {
        match self.block(part).map(|block| block.matches) {
            Some(NumericMatch::Expression(ops)) => &self.tables.ops[ops.range()],
            _ => &[],
        }
    }

    /// The variable that a part defines.
    pub(crate) fn definition(&self, part: Part) -> Option<Variable> {
        match part {
            Part::Define { variable, .. } => Some(Variable::String(variable)),
            _ => self.block(part)?.defines.map(Variable::Number),
        }
    }

    pub(crate) fn definitions(&self, directive: &Directive) -> impl Iterator<Item = Variable> {
        self.parts(directive)
            .iter()
            .filter_map(|&part| self.definition(part))
    }

    /// The variables whose values a part stands for.
    pub(crate) fn uses(&self, part: Part) -> impl Iterator<Item = Variable> {
        let string = match part {
            Part::Use { variable, .. } => Some(Variable::String(variable)),
            _ => None,
        };
        let numbers = self.ops(part).iter().filter_map(|op| match op {
            Op::Variable { id, .. } => Some(Variable::Number(*id)),
            _ => None,
        });
        string.into_iter().chain(numbers)
    }

    /// The name or expression of a part that is replaced by a value before the search.
    pub(crate) fn substituted(&self, part: Part) -> Option<&[u8]> {
        match part {
            Part::Use { variable, .. } => Some(self.name(Variable::String(variable))),
            Part::Numeric { block, .. } if !self.ops(part).is_empty() => {
                Some(self.text(self.numeric(block).span))
            }
            _ => None,
        }
    }

    /// A part as it is written.
    pub(crate) fn spelling(&self, part: Part) -> Vec<u8> {
        let name = |variable| self.name(Variable::String(variable));
        match part {
            Part::Text(span) => self.text(span).to_vec(),
            Part::Regex { regex, .. } => [b"{{", self.regex(regex).source(), b"}}"].concat(),
            Part::Define { variable, regex } => {
                let regex = regex.map_or(&[][..], |regex| self.regex(regex).source());
                [b"[[", name(variable), b":", regex, b"]]"].concat()
            }
            Part::Use { variable, .. } | Part::Reuse { variable, .. } => {
                [b"[[", name(variable), b"]]"].concat()
            }
            Part::Numeric { block, .. } => {
                [b"[[#", self.text(self.numeric(block).span), b"]]"].concat()
            }
        }
    }

    /// Whether the directive must cover a whole line.
    pub(crate) fn is_full_line(&self, directive: &Directive) -> bool {
        self.options.match_full_lines
            && !directive.literal
            && !matches!(directive.kind, Kind::Not | Kind::Empty)
    }

    pub(crate) fn prefix(&self, directive: &Directive) -> &str {
        self.tables
            .prefixes
            .get(directive.prefix as usize)
            .map_or(IMPLICIT_PREFIX, String::as_str)
    }

    /// The directive as messages name it, such as `CHECK-NEXT`.
    pub(crate) fn title(&self, directive: &Directive) -> String {
        let prefix = self.prefix(directive);
        let modifier = if directive.literal { "{LITERAL}" } else { "" };
        match directive.kind {
            Kind::End => "implicit EOF".to_owned(),
            Kind::Plain if directive.count > 1 => format!("{prefix}-COUNT{modifier}"),
            Kind::Plain => format!("{prefix}{modifier}"),
            kind => format!("{prefix}-{}{modifier}", kind.suffix()),
        }
    }
}
