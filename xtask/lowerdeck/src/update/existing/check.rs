//! A comment that holds a FileCheck directive and nothing else.

use std::borrow::Cow;

use lowerdeck_filecheck::directive::{Directive, Kind};

use crate::update::formats::llvm_ir::syntax::plain_name;
use crate::update::text::static_regex;

/// How a version 1 label matches everything between `define` and the name.
pub(crate) const ANY_HEAD: &str = "{{[^@]+}}";
pub(crate) const ATTRIBUTES_COMMENT: &str = "Function Attrs: ";
pub(crate) const FIXED_STACK: &str = "fixedStack:";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Check<'a> {
    pub prefix: &'a str,
    pub kind: Kind,
    pub pattern: &'a str,
    /// It has a form that LLVM's scripts do not know, such as `-COUNT-2` or `{LITERAL}`.
    pub is_foreign: bool,
    /// Several blanks follow the colon, as in the body of a generated block.
    pub is_padded: bool,
}

impl<'a> Check<'a> {
    /// Reads a comment whose first marker is already gone.
    pub(crate) fn parse(comment: &'a str) -> Option<Self> {
        let text = comment.trim_start_matches([';', '#', '/']);
        let directive = Directive::parse(text.trim_ascii_start())?;
        Some(Self {
            prefix: directive.prefix,
            kind: directive.kind,
            pattern: directive.pattern.trim_ascii_start(),
            is_foreign: text.len() < comment.len()
                || directive.suffix.trim_start_matches('-') != directive.kind.suffix(),
            is_padded: directive.pattern.starts_with("  "),
        })
    }

    /// Whether only a person writes such a check in a function's block.
    pub(crate) fn is_hand_written(&self) -> bool {
        self.is_foreign || matches!(self.kind, Kind::Not | Kind::Dag)
    }

    pub(crate) fn is_attributes(&self) -> bool {
        self.pattern.starts_with(ATTRIBUTES_COMMENT)
    }

    pub(crate) fn is_fixed_stack(&self) -> bool {
        self.pattern == FIXED_STACK
    }

    /// The function that this label names, with any regex that stands for a part of the name.
    pub(crate) fn function(&self) -> Option<(Cow<'a, str>, LabelStyle)> {
        let label = Some(self.pattern).filter(|_| self.kind == Kind::Label && !self.is_foreign)?;
        let label = label.split_once(ANY_HEAD).map_or(label, |(_, rest)| rest);
        if let Some(name) = label.strip_prefix("name: ") {
            let name = name.trim().trim_end_matches("{{$}}").trim_matches('\'');
            return Some((name.into(), LabelStyle::Mir));
        }
        let symbol = static_regex!(r#"(@|sym_name"? = )("[^"]*"|(\{\{.*?\}\}|[-a-zA-Z$._0-9])+)"#);
        if let Some(found) = symbol.find(label).filter(|_| !label.ends_with([':', '\''])) {
            let start = found.as_str().find(['@', '='])? + 1;
            let name = found.as_str()[start..].trim_start();
            return Some((plain_name(name), LabelStyle::Symbol));
        }
        // The regex that anchors a label is no part of the name.
        let anchor = static_regex!(r"^\{\{[\^ ].*?\}\}").find(label);
        let name = &label[anchor.map_or(0, |it| it.end())..];
        let name = name.trim_end_matches([':', '(']).trim_matches('\'');
        Some((plain_name(name), LabelStyle::Bare))
    }
}

/// How a label names its function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LabelStyle {
    /// `@f`, in IR and MLIR.
    Symbol,
    /// `name: f`.
    Mir,
    /// `f:` or `f(` in assembly, and `'f'` in an analysis.
    Bare,
}
