//! Builds the syntax tree from tokens.

use std::iter::Peekable;
use std::ops::Range;

use super::lexer::{self, Token};
use super::{Command, List, Pipeline, Redirect, SyntaxError, When, Word};
use crate::text::program_name;

/// Parses one RUN line whose substitutions have been applied. An empty line is an empty list.
///
/// # Errors
///
/// A quote is not closed, or a command or a file name is missing.
pub fn parse(line: &str) -> Result<List, SyntaxError> {
    let mut parser = Parser {
        line,
        tokens: lexer::tokens(line)?.into_iter().peekable(),
    };
    let mut list = List::default();
    let mut when = When::Always;
    while parser.tokens.peek().is_some() {
        let mut commands = vec![parser.command()?];
        while parser.eat(&Token::Pipe) {
            commands.push(parser.command()?);
        }
        let background = parser.eat(&Token::Background);
        list.pipelines.push(Pipeline {
            when,
            commands,
            background,
        });
        when = if background {
            When::Always
        } else {
            let Some((operator, _)) = parser.tokens.next() else {
                break;
            };
            if parser.tokens.peek().is_none() {
                return Err(parser.expected("a command"));
            }
            match operator {
                Token::And => When::AfterSuccess,
                Token::Or => When::AfterFailure,
                _ => When::Always,
            }
        };
    }
    Ok(list)
}

struct Parser<'a> {
    line: &'a str,
    tokens: Peekable<std::vec::IntoIter<(Token, Range<usize>)>>,
}

impl Parser<'_> {
    fn eat(&mut self, wanted: &Token) -> bool {
        self.tokens.next_if(|(token, _)| token == wanted).is_some()
    }

    fn expected(&mut self, what: &'static str) -> SyntaxError {
        let next = self.tokens.peek().map(|(_, span)| &self.line[span.clone()]);
        SyntaxError::Expected(what, next.map(String::from))
    }

    fn command(&mut self) -> Result<Command, SyntaxError> {
        let mut command = Command::default();
        let (name, mut extent) = self.word("a command", &mut command)?;
        command.words.push(name);
        while let Some((token, span)) = self
            .tokens
            .next_if(|(token, _)| matches!(token, Token::Word(..) | Token::Redirect(..)))
        {
            extent.end = span.end;
            if let Token::Redirect(descriptor, kind) = token {
                let (target, span) = self.word("a file name", &mut command)?;
                extent.end = span.end;
                command.redirects.push(Redirect {
                    descriptor,
                    kind,
                    target,
                });
            } else if let Token::Word(word, substitution) = token {
                let is_script = takes_script(&command.words);
                let substitution = substitution.filter(|found| !(found.is_quoted && is_script));
                command.substitution = command.substitution.or(substitution);
                command.words.push(word);
            }
        }
        command.text = self.line[extent].to_owned();
        Ok(command)
    }

    /// The next word of `command`, which cannot be empty.
    fn word(
        &mut self,
        what: &'static str,
        command: &mut Command,
    ) -> Result<(Word, Range<usize>), SyntaxError> {
        let is_word =
            |(token, _): &_| matches!(token, Token::Word(word, _) if !word.text.is_empty());
        let Some((Token::Word(word, substitution), span)) = self.tokens.next_if(is_word) else {
            return Err(self.expected(what));
        };
        command.substitution = command.substitution.or(substitution);
        Ok((word, span))
    }
}

/// Whether the word after these is a program for an interpreter, as after `sh -c` or `perl -e`.
fn takes_script(words: &[Word]) -> bool {
    let is_interpreter = |word: &Word| {
        let (name, others) = (program_name(&word.text), ["python", "perl", "ruby", "node"]);
        name.ends_with("sh") || others.iter().any(|start| name.starts_with(start))
    };
    let is_flag = |word: &Word| word.text.starts_with('-') && word.text.ends_with(['c', 'e']);
    words.last().is_some_and(is_flag) && words.iter().any(is_interpreter)
}
