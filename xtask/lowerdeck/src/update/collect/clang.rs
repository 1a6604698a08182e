//! Asks Clang where a source file defines its functions, and which symbols they become.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::output::check_args;
use super::{is_named, pipelines, word};
use crate::script::Script;
use crate::syntax::{Command, Redirect, RedirectKind};
use crate::update::error::{Cause, Result};
use crate::update::existing::source::{Role, Source};

/// A function that the test defines.
#[derive(Clone)]
pub(crate) struct Definition {
    /// The line of its name, counting only the user's own lines, which new checks do not move.
    pub line: usize,
    /// As it is written.
    pub name: String,
    pub symbol: String,
    /// LLVM's script does not find it: it comes from a macro, or shares its line with another.
    pub script_misses_it: bool,
}

pub(crate) fn is_clang(command: &Command) -> bool {
    let program = &command.words[0].text;
    is_named(program, "clang") || is_named(program, "clang++")
}

pub(crate) fn emits_ir(command: &Command) -> bool {
    is_clang(command) && command.words.iter().any(|word| word.text == "-emit-llvm")
}

/// Makes each compilation that feeds FileCheck dump its syntax tree into `folder` too, and returns
/// the files. The dump is one more stage of the pipeline, so both run at once.
pub(super) fn add_dumps(script: &mut Script<'_>, folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for commands in pipelines(script) {
        if emits_ir(&commands[0]) && commands.iter().any(|it| check_args(it).is_some()) {
            // A file, since the tree of a large header can take gigabytes.
            let file = folder.join(format!("{}.json", files.len()));
            commands.insert(0, dump_command(commands[0].clone(), &file));
            files.push(file);
        }
    }
    files
}

fn dump_command(mut compiler: Command, file: &Path) -> Command {
    let flags = match compiler.words.iter().any(|word| word.text == "-cc1") {
        true => "-fsyntax-only -o - -ast-dump=json",
        false => "-w -fsyntax-only -o - -Xclang -ast-dump=json",
    };
    let words = &mut compiler.words;
    words.extend(flags.split(' ').map(|flag| word(flag.into())));
    // Code generation may be what gives the diagnostics that `-verify` expects.
    while let Some(index) = words.iter().position(|it| it.text.starts_with("-verify")) {
        let is_passed_on = words[index - 1].text == "-Xclang";
        words.drain(index - usize::from(is_passed_on)..=index);
    }
    compiler
        .redirects
        .retain(|redirect| redirect.kind == RedirectKind::Read);
    compiler.redirects.push(Redirect {
        descriptor: None,
        kind: RedirectKind::Write,
        target: word(file.display().to_string()),
    });
    compiler
}

/// A declaration in the syntax tree.
#[derive(Default)]
struct Node {
    kind: String,
    name: String,
    mangled_name: Option<String>,
    loc: Location,
    /// Those of a scope, such as a namespace.
    members: Vec<Node>,
    /// It is a function with a body.
    is_defined: bool,
}

#[rustfmt::skip]
const SCOPES: [&str; 6] = [
    "TranslationUnitDecl", "NamespaceDecl", "LinkageSpecDecl", "ExportDecl", "CXXRecordDecl", INSTANCE,
];
const INSTANCE: &str = "ClassTemplateSpecializationDecl";
#[rustfmt::skip]
const FUNCTIONS: [&str; 5] = [
    "FunctionDecl", "CXXMethodDecl", "CXXConstructorDecl", "CXXDestructorDecl", "CXXConversionDecl",
];

// By hand, because the kind decides how deep to read. Statements make up most of the tree, and
// nest too deeply for anything but skipping.
impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Node {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a node")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        #[derive(Deserialize)]
        struct Child {
            #[serde(default)]
            kind: String,
        }
        while let Some(key) = map.next_key::<&str>()? {
            match key {
                "kind" => self.kind = map.next_value()?,
                "name" => self.name = map.next_value()?,
                "mangledName" => self.mangled_name = map.next_value()?,
                "loc" => self.loc = map.next_value()?,
                "inner" if SCOPES.contains(&&*self.kind) => self.members = map.next_value()?,
                "inner" if FUNCTIONS.contains(&&*self.kind) => {
                    let children: Vec<Child> = map.next_value()?;
                    self.is_defined = children.iter().any(|child| child.kind.ends_with("Stmt"));
                }
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(self)
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    offset: Option<usize>,
    /// Missing if the location before it in the dump is on the same line.
    line: Option<usize>,
    included_from: Option<IgnoredAny>,
    expansion_loc: Option<Box<Location>>,
}

/// The functions of `text`, from the dumps in `files`.
pub(super) fn definitions(files: &[PathBuf], text: &str) -> Result<Vec<Definition>> {
    let mut reader = Reader::new(text);
    // A command after `||` may not have run.
    for file in files.iter().filter(|file| file.exists()) {
        let json = std::fs::read(file).map_err(Cause::SyntaxTree)?;
        // An offloading driver compiles the file several times.
        for unit in serde_json::Deserializer::from_slice(&json).into_iter() {
            reader.read(&unit.map_err(|error| Cause::SyntaxTree(error.into()))?);
        }
    }
    Ok(reader.found)
}

struct Reader<'t> {
    source: Source<'t>,
    /// For each line, its offset, and how many of the user's own lines are above it.
    lines: Vec<(usize, usize)>,
    found: Vec<Definition>,
}

impl<'t> Reader<'t> {
    fn new(text: &'t str) -> Self {
        let source = Source::parse(text);
        let (mut lines, mut next) = (Vec::new(), (0, 0));
        for (line, whole) in source.lines.iter().zip(text.split_inclusive('\n')) {
            lines.push(next);
            next.0 += whole.len();
            next.1 += usize::from(matches!(line.role, Role::Text));
        }
        Self {
            source,
            lines,
            found: Vec::new(),
        }
    }

    fn read(&mut self, scope: &Node) {
        for node in &scope.members {
            // The methods of a template's instance stand where that is instantiated.
            let place = if scope.kind == INSTANCE { scope } else { node };
            if node.is_defined && place.loc.included_from.is_none() {
                self.found.extend(self.definition(node, place));
            }
            self.read(node);
        }
    }

    fn definition(&self, function: &Node, place: &Node) -> Option<Definition> {
        let lines = &self.source.lines;
        let has_name = |&it: &usize| {
            lines
                .get(it)
                .is_some_and(|it| it.text.contains(&place.name))
        };
        let stated = place.loc.line.and_then(|line| line.checked_sub(1));
        let stated = stated.filter(has_name);
        let index = stated.or_else(|| {
            // A method with no line of its own is mostly an implicit one, which gets no checks.
            let location = place.loc.expansion_loc.as_deref().unwrap_or(&place.loc);
            let is_own = location.included_from.is_none() && function.kind == "FunctionDecl";
            let offset = location.offset.filter(|_| is_own)?;
            let next = self.lines.partition_point(|&(start, _)| start <= offset);
            next.checked_sub(1)
        })?;
        let symbol = function.mangled_name.as_ref().unwrap_or(&function.name);
        Some(Definition {
            line: self.lines[index].1,
            name: function.name.clone(),
            symbol: symbol.clone(),
            script_misses_it: stated.is_none(),
        })
    }
}
