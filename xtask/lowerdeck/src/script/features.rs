//! The boolean expressions of `REQUIRES`, `UNSUPPORTED`, `XFAIL` and `%if`.

use std::collections::BTreeSet;

use super::error::{MAX_NESTING, Malformed};
use super::pattern;
use super::syntax::SyntaxError;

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
) -> Result<Evaluation<'a>, Malformed> {
    let mut parser = Parser {
        expression,
        rest: expression,
        features,
        names: Vec::new(),
    };
    let holds = parser.any(0)?;
    if !parser.rest.trim().is_empty() {
        return Err(parser.expected("`&&` or `||`"));
    }
    let names = parser.names;
    Ok(Evaluation { holds, names })
}

/// The plain names in `expression`, unless it is malformed.
pub(crate) fn names(expression: &str) -> Vec<&str> {
    evaluate(expression, &Features::new()).map_or(Vec::new(), |it| it.names)
}

struct Parser<'a, 'f> {
    expression: &'a str,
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

    fn expected(&self, what: &'static str) -> Malformed {
        let next = Some(self.rest.trim().to_owned()).filter(|rest| !rest.is_empty());
        let error = SyntaxError::Expected(what, next);
        Malformed::Syntax(error, self.expression.trim().to_owned())
    }

    fn any(&mut self, depth: usize) -> Result<bool, Malformed> {
        let mut holds = self.all(depth)?;
        while self.eat("||") {
            holds |= self.all(depth)?;
        }
        Ok(holds)
    }

    fn all(&mut self, depth: usize) -> Result<bool, Malformed> {
        let mut holds = self.operand(depth)?;
        while self.eat("&&") {
            holds &= self.operand(depth)?;
        }
        Ok(holds)
    }

    fn operand(&mut self, depth: usize) -> Result<bool, Malformed> {
        if depth > MAX_NESTING {
            return Err(Malformed::TooDeep("the expression"));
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
    fn name(&mut self) -> Result<bool, Malformed> {
        let start = self.rest;
        let mut regex = String::new();
        loop {
            let is_plain = |c: char| c.is_ascii_alphanumeric() || "-+=._".contains(c);
            let rest = self.rest.trim_start_matches(is_plain);
            regex += &fancy_regex::escape(&self.rest[..self.rest.len() - rest.len()]);
            self.rest = rest;
            let block = rest.strip_prefix("{{").and_then(|it| it.split_once("}}"));
            let Some((inner, rest)) = block else {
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
