//! Whether a test runs here and is expected to fail: `REQUIRES`, `UNSUPPORTED` and `XFAIL`.

use std::borrow::Cow;
use std::fmt;

use super::directives::{Directive, Keyword};
use super::error::ScriptError;
use super::features::{self, Features};
use crate::suite::config::Config;
use crate::text::printable;

/// Why a test does not run here.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    /// This item of `REQUIRES` does not hold.
    Requires(String),
    /// This item of `UNSUPPORTED` holds.
    Unsupported(String),
    /// The configuration rules it out.
    Configuration,
    /// It is expected to fail, and the options leave such tests out.
    ExpectedFailure,
    /// lit ran the test, and gave this reason.
    Lit(String),
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Requires(condition) => write!(f, "requires {}", printable(condition)),
            Self::Unsupported(condition) => write!(f, "unsupported with {}", printable(condition)),
            Self::Configuration => f.write_str("switched off by the configuration"),
            Self::ExpectedFailure => f.write_str("expected to fail"),
            Self::Lit(reason) => f.write_str(&printable(reason)),
        }
    }
}

pub(super) fn expects_failure(
    conditions: &[Directive],
    config: &Config,
) -> Result<bool, ScriptError> {
    let features = with_triple(conditions, config);
    Ok(first(conditions, Keyword::Xfail, true, &features)?.is_some())
}

pub(super) fn reason_to_skip(
    conditions: &[Directive],
    config: &Config,
) -> Result<Option<Skip>, ScriptError> {
    let missing = |features: &Features| first(conditions, Keyword::Requires, false, features);
    let features = with_triple(conditions, config);
    let unsupported = first(conditions, Keyword::Unsupported, true, &features)?;
    let limit = &config.extras.limit_to_features;
    let is_outside_limit = !limit.is_empty() && missing(&(&config.features - limit))?.is_none();
    Ok(missing(&config.features)?
        .map(Skip::Requires)
        .or(unsupported.map(Skip::Unsupported))
        .or(is_outside_limit.then_some(Skip::Configuration)))
}

/// The features, and for an old lit the names in `conditions` that are part of the target triple.
fn with_triple<'a>(conditions: &[Directive], config: &'a Config) -> Cow<'a, Features> {
    let mut features = Cow::Borrowed(&config.features);
    if let Some(triple) = &config.extras.triple {
        let names = conditions.iter().flat_map(|it| features::names(&it.text));
        let in_triple = names.filter(|name| triple.contains(name));
        features.to_mut().extend(in_triple.map(String::from));
    }
    features
}

/// The first item of `keyword` whose value is `wanted`. The later ones must be well-formed too.
fn first(
    conditions: &[Directive],
    keyword: Keyword,
    wanted: bool,
    features: &Features,
) -> Result<Option<String>, ScriptError> {
    let mut found = None;
    for item in conditions.iter().filter(|item| item.keyword == keyword) {
        let holds = keyword == Keyword::Xfail && item.text == "*"
            || features::evaluate(&item.text, features)
                .map_err(|message| ScriptError::at(item.line, format!("{keyword}: {message}")))?
                .holds;
        if holds == wanted {
            found.get_or_insert_with(|| item.text.clone());
        }
    }
    Ok(found)
}
