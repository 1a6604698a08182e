//! A regex's tree to instructions.
//!
//! LLVM settles captures piece by piece from the left, each piece as long as the whole match
//! allows. A piece is an atom, a repeat or a set of alternatives; plain parentheses make none, and
//! `x{2,3}` counts as `x x? x`. The code keeps that shape.

use super::byte_set::ByteSet;
use super::error::Error;
use super::program::{FirstBytes, Inst, Program, UNBOUNDED};
use super::syntax::{self, Node};
use crate::limits;

/// One compiled block: what stands in `{{...}}`, or after the colon of a capture.
pub(crate) struct Regex {
    source: Box<[u8]>,
    program: Program,
}

impl Regex {
    pub(crate) fn new(source: &[u8], ignore_case: bool) -> Result<Self, Error> {
        let (tree, groups) = syntax::parse(source, ignore_case)?;
        let program = Program {
            groups,
            first_bytes: first_bytes(&tree),
            ..Program::default()
        };
        let mut compiler = Compiler {
            program,
            in_piece: false,
            joinable: false,
        };
        compiler.node(&tree)?;
        let is_backslash = |byte: &&u8| **byte == b'\\';
        if let Some(before) = source.strip_suffix(b"{")
            && before.iter().rev().take_while(is_backslash).count() % 2 == 0
        {
            compiler.program.open_brace = Some(compiler.program.text.len());
        }
        Ok(Self {
            source: source.into(),
            program: compiler.program,
        })
    }

    pub(crate) fn source(&self) -> &[u8] {
        &self.source
    }

    pub(crate) fn groups(&self) -> u32 {
        self.program.groups
    }

    pub(crate) fn append_to(&self, line: &mut Program) {
        line.append(&self.program);
    }
}

fn first_bytes(node: &Node) -> FirstBytes {
    match node {
        Node::Byte(byte) => FirstBytes::of(ByteSet::of(*byte)),
        Node::Set(set) => FirstBytes::of(*set),
        Node::Anchor(_) => FirstBytes::default(),
        Node::Backreference(_) => FirstBytes::ANY,
        Node::Repeat { node, min: 0, .. } => FirstBytes {
            may_be_empty: true,
            ..first_bytes(node)
        },
        Node::Group(_, node) | Node::Repeat { node, .. } => first_bytes(node),
        Node::Sequence(nodes) => nodes
            .iter()
            .map(first_bytes)
            .fold(FirstBytes::default(), FirstBytes::then),
        Node::Alternatives(nodes) => nodes
            .iter()
            .map(first_bytes)
            .fold(FirstBytes::of(ByteSet::default()), FirstBytes::or),
    }
}

struct Compiler {
    program: Program,
    /// Whether a `Gather` is open. They do not nest.
    in_piece: bool,
    /// Whether no jump leads to the next instruction.
    joinable: bool,
}

impl Compiler {
    fn node(&mut self, node: &Node) -> Result<(), Error> {
        if self.here() + self.program.text.len() / 8 > limits::REGEX_INSTRUCTIONS {
            return Err(Error::TooLarge);
        }
        match node {
            Node::Byte(byte) => self.byte(*byte),
            Node::Set(set) => self.run(*set, 1, 1),
            Node::Anchor(anchor) => self.program.push_anchor(*anchor),
            Node::Backreference(group) => {
                self.program.referenced.push(*group);
                self.program.code.push(Inst::Backreference(*group));
            }
            Node::Group(group, inner) => {
                self.program.code.push(Inst::Save(2 * group));
                self.node(inner)?;
                self.program.close_group(*group);
            }
            Node::Sequence(nodes) => nodes.iter().try_for_each(|node| self.node(node))?,
            Node::Alternatives(nodes) => self.piece(|this| this.alternatives(nodes))?,
            Node::Repeat { node, min, max } => match **node {
                Node::Byte(byte) => self.run(ByteSet::of(byte), *min, *max),
                Node::Set(set) => self.run(set, *min, *max),
                _ => self.repeat(node, *min, *max)?,
            },
        }
        Ok(())
    }

    fn here(&self) -> usize {
        self.program.code.len()
    }

    fn byte(&mut self, byte: u8) {
        let start = self.program.text.len();
        self.program.text.push(byte);
        match self.program.code.last_mut() {
            Some(Inst::Text { end, .. }) if self.joinable => *end += 1,
            _ => self.program.code.push(Inst::Text {
                start,
                end: start + 1,
            }),
        }
        self.joinable = true;
        if byte == b'\n' {
            self.program.first_multiline = Some(0);
        }
    }

    fn run(&mut self, set: ByteSet, min: u32, max: u32) {
        self.program.code.push(Inst::Run { set, min, max });
        if set.contains(b'\n') {
            self.program.first_multiline = Some(0);
        }
    }

    /// Emits an instruction that leads past what `body` emits.
    fn skipping(
        &mut self,
        inst: fn(u32) -> Inst,
        body: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let start = self.here();
        self.program.code.push(inst(0));
        body(self)?;
        self.program.code[start] = inst((self.here() - start) as u32);
        self.joinable = false;
        Ok(())
    }

    fn piece(&mut self, body: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        if self.in_piece {
            return body(self);
        }
        self.skipping(Inst::Gather, |this| {
            this.in_piece = true;
            body(this)?;
            this.in_piece = false;
            this.program.code.push(Inst::Yield);
            Ok(())
        })
    }

    fn alternatives(&mut self, nodes: &[Node]) -> Result<(), Error> {
        let Some((last, others)) = nodes.split_last() else {
            return Ok(());
        };
        let mut exits = Vec::new();
        for node in others {
            self.skipping(Inst::Fork, |this| {
                this.node(node)?;
                exits.push(this.here());
                this.program.code.push(Inst::Jump(0));
                Ok(())
            })?;
        }
        self.node(last)?;
        for exit in exits {
            self.program.code[exit] = Inst::Jump((self.here() - exit) as i32);
        }
        self.joinable = false;
        Ok(())
    }

    fn repeat(&mut self, node: &Node, min: u32, max: u32) -> Result<(), Error> {
        if min == 0 {
            return self.optional(|this| this.repeat(node, 1, max));
        }
        for _ in 1..min {
            self.node(node)?;
        }
        if max == UNBOUNDED {
            return self.piece(|this| this.one_or_more(node));
        }
        for _ in min..max {
            self.optional(|this| this.node(node))?;
        }
        self.node(node)
    }

    fn optional(&mut self, body: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        self.piece(|this| this.skipping(Inst::Fork, body))
    }

    /// The fork stands before the body, where a capture inside cannot make the search forget it.
    /// That is what ends a loop whose body matches nothing.
    fn one_or_more(&mut self, node: &Node) -> Result<(), Error> {
        self.program.code.push(Inst::Jump(2));
        let fork = self.here();
        self.skipping(Inst::Fork, |this| {
            this.node(node)?;
            this.program
                .code
                .push(Inst::Jump(fork as i32 - this.here() as i32));
            Ok(())
        })
    }
}
