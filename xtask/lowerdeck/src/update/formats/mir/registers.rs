//! Captures numbered virtual registers, each under the name of the opcode that defines it.
//!
//! ```text
//! %1:_(s32) = G_CONSTANT i32 7      [[C:%[0-9]+]]:_(s32) = G_CONSTANT i32 7
//! %2:_(s32) = nsw G_ADD %0, %1      [[ADD:%[0-9]+]]:_(s32) = nsw G_ADD %0, [[C]]
//! ```

use std::borrow::Cow;
use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::update::counter::Counter;
use crate::update::draft::writer::ends_in_keyword;
use crate::update::text::{numbered_name, static_regex};

/// An instruction up to its opcode, if all that it defines are numbered registers.
const DEFINITION: &str = r"(?x) ^\ *
    (  (dead\ |undef\ )* %[0-9]+ (\.[a-z0-9_]+)? (:[a-z0-9_]+)? (\([<>a-z0-9\ ]+\))? (,\ )?  )+
    \ =\ ([a-z][-a-z]+\ )* [A-Zt][A-Za-z0-9_]+";

const SHORT_NAMES: [(&str, &str); 11] = [
    ("IMPLICIT_DEF", "DEF"),
    ("GLOBAL_VALUE", "GV"),
    ("CONSTANT", "C"),
    ("FCONSTANT", "C"),
    ("MERGE_VALUES", "MV"),
    ("UNMERGE_VALUES", "UV"),
    ("INTRINSIC", "INT"),
    ("INTRINSIC_W_SIDE_EFFECTS", "INT"),
    ("INSERT_VECTOR_ELT", "IVEC"),
    ("EXTRACT_VECTOR_ELT", "EVEC"),
    ("SHUFFLE_VECTOR", "SHUF"),
];

/// The patterns for the lines of a function. No variable is named like one of `prefixes`.
pub(super) fn capture<'l>(
    body: &'l [Cow<'_, str>],
    prefixes: &'l [&str],
) -> impl Iterator<Item = String> {
    let mut names = FxHashMap::<&str, String>::default();
    let mut counts = Counter::default();
    body.iter().map(move |line| {
        let definition = static_regex!(DEFINITION)
            .find(line)
            .map_or("", |it| it.as_str());
        let opcode = definition.rsplit(' ').next().unwrap_or_default();
        let (mut pattern, mut copied) = (String::with_capacity(2 * line.len()), 0);
        let sigils = memchr::memchr_iter(b'%', line.as_bytes());
        for span in sigils.filter_map(|start| numbered_name(line, start)) {
            let register = &line[span.clone()];
            let is_defined = span.start < definition.len();
            if is_defined && !names.contains_key(register) {
                let stem = stem(opcode);
                names.insert(register, name(stem, counts.add(stem), prefixes));
            }
            if let Some(name) = names.get(register) {
                let regex = if is_defined { ":%[0-9]+" } else { "" };
                pattern.extend([&line[copied..span.start], "[[", name, regex, "]]"]);
                copied = span.end;
            }
        }
        pattern + &line[copied..]
    })
}

fn stem(opcode: &str) -> &str {
    let stem = opcode.strip_prefix("G_").unwrap_or(opcode);
    // LLVM's script means to cut off the suffix, but keeps as many characters as that has.
    if opcode.ends_with("_PSEUDO") {
        return stem.get(.."_PSEUDO".len()).unwrap_or(stem);
    }
    SHORT_NAMES
        .iter()
        .find(|(long, _)| *long == stem)
        .map_or(stem, |(_, short)| short)
}

/// The name of the register that follows `count` others of this stem.
fn name(stem: &str, count: usize, prefixes: &[&str]) -> String {
    let mut name = stem.to_owned();
    if stem.ends_with(|last: char| last.is_ascii_digit()) {
        name.push('_');
    }
    if count > 0 {
        _ = write!(name, "{count}");
    }
    while prefixes.contains(&&*name) || ends_in_keyword(&name) {
        name.push('_');
    }
    name
}
