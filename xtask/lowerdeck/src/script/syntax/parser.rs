//! Builds the syntax tree from tokens.

use std::iter::Peekable;
use std::ops::Range;

use super::lexer::{self, Token};
use super::{Command, List, Pipeline, Redirect, When};

/// Parses one RUN line whose substitutions have been applied. An empty line is an empty list.
///
/// # Errors
///
/// A sentence that says what is missing.
pub fn parse(line: &str) -> Result<List, String> {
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

    fn expected(&mut self, what: &str) -> String {
        match self.tokens.peek() {
            Some((_, span)) => format!("expected {what} before `{}`", &self.line[span.clone()]),
            None => format!("expected {what} at the end of the line"),
        }
    }

    fn word(&mut self, what: &str) -> Result<(super::Word, Range<usize>), String> {
        match self
            .tokens
            .next_if(|(token, _)| matches!(token, Token::Word(word) if !word.text.is_empty()))
        {
            Some((Token::Word(word), span)) => Ok((word, span)),
            _ => Err(self.expected(what)),
        }
    }

    fn command(&mut self) -> Result<Command, String> {
        let (name, mut extent) = self.word("a command")?;
        let (mut words, mut redirects) = (vec![name], Vec::new());
        while let Some((token, span)) = self
            .tokens
            .next_if(|(token, _)| matches!(token, Token::Word(_) | Token::Redirect(..)))
        {
            extent.end = span.end;
            if let Token::Redirect(descriptor, kind) = token {
                let (target, span) = self.word("a file name")?;
                extent.end = span.end;
                redirects.push(Redirect {
                    descriptor,
                    kind,
                    target,
                });
            } else if let Token::Word(word) = token {
                words.push(word);
            }
        }
        Ok(Command {
            words,
            redirects,
            text: self.line[extent].to_owned(),
        })
    }
}
