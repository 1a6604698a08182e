//! The boolean expressions of `REQUIRES`, `UNSUPPORTED`, `XFAIL` and `%if`.

use std::collections::BTreeSet;

use super::{MAX_NESTING, pattern};

/// The names of the features that are present.
pub(crate) type Features = BTreeSet<String>;

/// An expression's value, and the plain names that it asked about.
#[derive(Debug)]
pub(crate) struct Evaluation<'a> {
    pub(crate) holds: bool,
    pub(crate) names: Vec<&'a str>,
}

/// Parses and evaluates `expression` in one go.
pub(crate) fn evaluate<'a>(
    expression: &'a str,
    features: &Features,
) -> Result<Evaluation<'a>, String> {
    let mut parser = Parser {
        rest: expression,
        features,
        names: Vec::new(),
    };
    let holds = parser.any(0).and_then(|holds| match parser.rest.trim() {
        "" => Ok(holds),
        _ => Err(parser.expected("`&&` or `||`")),
    });
    match holds {
        Ok(holds) => Ok(Evaluation {
            holds,
            names: parser.names,
        }),
        Err(problem) => Err(format!("{problem}, in `{}`", expression.trim())),
    }
}

struct Parser<'a, 'f> {
    rest: &'a str,
    features: &'f Features,
    names: Vec<&'a str>,
}

impl Parser<'_, '_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest
            .strip_prefix(token)
            .inspect(|rest| self.rest = rest)
            .is_some()
    }

    fn expected(&self, what: &str) -> String {
        match self.rest.trim() {
            "" => format!("expected {what} at the end"),
            rest => format!("expected {what} before `{rest}`"),
        }
    }

    fn any(&mut self, depth: usize) -> Result<bool, String> {
        let mut holds = self.all(depth)?;
        while self.eat("||") {
            holds |= self.all(depth)?;
        }
        Ok(holds)
    }

    fn all(&mut self, depth: usize) -> Result<bool, String> {
        let mut holds = self.operand(depth)?;
        while self.eat("&&") {
            holds &= self.operand(depth)?;
        }
        Ok(holds)
    }

    fn operand(&mut self, depth: usize) -> Result<bool, String> {
        if depth > MAX_NESTING {
            return Err(format!("the expression nests more than {MAX_NESTING} deep"));
        }
        if self.eat("!") {
            return Ok(!self.operand(depth + 1)?);
        }
        if !self.eat("(") {
            return self.name();
        }
        let holds = self.any(depth + 1)?;
        if self.eat(")") {
            Ok(holds)
        } else {
            Err(self.expected("`)`"))
        }
    }

    /// A name, of which any part may be a `{{regex}}`.
    fn name(&mut self) -> Result<bool, String> {
        let start = self.rest;
        let mut regex = String::new();
        loop {
            let rest = self
                .rest
                .trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-+=._".contains(c));
            regex += &fancy_regex::escape(&self.rest[..self.rest.len() - rest.len()]);
            self.rest = rest;
            let Some((inner, rest)) = rest
                .strip_prefix("{{")
                .and_then(|rest| rest.split_once("}}"))
            else {
                break;
            };
            regex += &format!("(?:{inner})");
            self.rest = rest;
        }
        match &start[..start.len() - self.rest.len()] {
            "" => Err(self.expected("a feature")),
            "true" => Ok(true),
            "false" => Ok(self.features.contains("false")),
            name if name.contains("{{") => {
                let regex = pattern::compile(&format!("^{regex}$"))?;
                let mut names = self.features.iter().map(String::as_str).chain(["true"]);
                Ok(names.any(|name| regex.is_match(name).unwrap_or(false)))
            }
            name => {
                self.names.push(name);
                Ok(self.features.contains(name))
            }
        }
    }
}
