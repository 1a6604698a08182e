//! Regex text to a tree.

use super::bracket;
use super::byte_set::ByteSet;
use super::error::Error;
use super::program::{Anchor, UNBOUNDED};
use crate::limits;
use crate::text::cursor::Cursor;

/// The largest bound that POSIX requires, and that LLVM allows.
const LARGEST_BOUND: u64 = 255;

pub(super) enum Node {
    Byte(u8),
    Set(ByteSet),
    Anchor(Anchor),
    Backreference(u32),
    Group(u32, Box<Node>),
    Sequence(Vec<Node>),
    Alternatives(Vec<Node>),
    Repeat { node: Box<Node>, min: u32, max: u32 },
}

/// Returns the tree and the number of groups in it.
pub(super) fn parse(source: &[u8], ignore_case: bool) -> Result<(Node, u32), Error> {
    let cursor = Cursor::new(source, 0..source.len());
    let mut parser = Parser {
        cursor,
        ignore_case,
        groups: 0,
        open: Vec::new(),
    };
    Ok((parser.alternatives()?, parser.groups))
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    ignore_case: bool,
    groups: u32,
    /// The groups around the cursor.
    open: Vec<u32>,
}

impl Parser<'_> {
    fn alternatives(&mut self) -> Result<Node, Error> {
        let first = self.sequence()?;
        if !self.cursor.sees("|") {
            return Ok(first);
        }
        let mut all = vec![first];
        while self.cursor.eat("|") {
            all.push(self.sequence()?);
        }
        Ok(Node::Alternatives(all))
    }

    fn sequence(&mut self) -> Result<Node, Error> {
        let mut nodes = Vec::new();
        while let Some(byte) = self.cursor.peek() {
            if byte == b'|' || (byte == b')' && !self.open.is_empty()) {
                break;
            }
            let atom = self.atom()?;
            nodes.extend(self.repeated(atom)?);
        }
        if nodes.is_empty() {
            Err(Error::Empty)
        } else {
            Ok(Node::Sequence(nodes))
        }
    }

    fn atom(&mut self) -> Result<Node, Error> {
        if self.sees_repeat() {
            return Err(Error::Repetition);
        }
        Ok(match self.cursor.bump().ok_or(Error::Empty)? {
            b'(' => self.group()?,
            b')' => return Err(Error::Parentheses),
            b'^' => Node::Anchor(Anchor::LineStart),
            b'$' => Node::Anchor(Anchor::LineEnd),
            b'.' => Node::Set(ByteSet::NOT_NEWLINE),
            b'[' if self.cursor.eat("[:<:]]") => Node::Anchor(Anchor::WordStart),
            b'[' if self.cursor.eat("[:>:]]") => Node::Anchor(Anchor::WordEnd),
            b'[' => Node::Set(bracket::parse(&mut self.cursor, self.ignore_case)?),
            b'\\' => match self.cursor.bump().ok_or(Error::Escape)? {
                digit @ b'1'..=b'9' => self.backreference(u32::from(digit - b'0'))?,
                byte => self.byte(byte),
            },
            byte => self.byte(byte),
        })
    }

    fn byte(&self, byte: u8) -> Node {
        Node::Byte(if self.ignore_case {
            byte.to_ascii_lowercase()
        } else {
            byte
        })
    }

    fn backreference(&self, group: u32) -> Result<Node, Error> {
        if group > self.groups || self.open.contains(&group) {
            return Err(Error::Backreference);
        }
        Ok(Node::Backreference(group))
    }

    fn group(&mut self) -> Result<Node, Error> {
        if self.open.len() == limits::NESTING {
            return Err(Error::TooDeep);
        }
        self.groups += 1;
        let number = self.groups;
        self.open.push(number);
        let inner = match self.cursor.peek() {
            None | Some(b')') => Node::Sequence(Vec::new()),
            Some(_) => self.alternatives()?,
        };
        self.open.pop();
        if self.cursor.eat(")") {
            Ok(Node::Group(number, Box::new(inner)))
        } else {
            Err(Error::Parentheses)
        }
    }

    fn sees_repeat(&self) -> bool {
        matches!(
            self.cursor.rest(),
            [b'*' | b'+' | b'?', ..] | [b'{', b'0'..=b'9', ..]
        )
    }

    /// Applies the repeat that follows `atom`, if any. Nothing is left of `a{0}`.
    fn repeated(&mut self, atom: Node) -> Result<Option<Node>, Error> {
        if !self.sees_repeat() {
            return Ok(Some(atom));
        }
        if matches!(atom, Node::Anchor(Anchor::LineStart)) {
            return Err(Error::Repetition);
        }
        let (min, max) = match self.cursor.bump() {
            Some(b'*') => (0, UNBOUNDED),
            Some(b'+') => (1, UNBOUNDED),
            Some(b'?') => (0, 1),
            _ => self.bounds()?,
        };
        Ok((max > 0).then(|| Node::Repeat {
            node: Box::new(atom),
            min,
            max,
        }))
    }

    fn bounds(&mut self) -> Result<(u32, u32), Error> {
        let min = self.bound()?;
        let max = match (self.cursor.eat(","), self.cursor.peek()) {
            (false, _) => min,
            (true, Some(b'0'..=b'9')) => self.bound()?,
            (true, _) => UNBOUNDED,
        };
        if min <= max && self.cursor.eat("}") {
            Ok((min, max))
        } else if min > max || self.cursor.rest().contains(&b'}') {
            Err(Error::Bound)
        } else {
            Err(Error::Braces)
        }
    }

    fn bound(&mut self) -> Result<u32, Error> {
        let bound = self
            .cursor
            .decimal()
            .filter(|&bound| bound <= LARGEST_BOUND);
        Ok(bound.ok_or(Error::Bound)? as u32)
    }
}
