//! Source text to syntax trees.

pub mod ast;
mod lexer;

use crate::source::{Pos, fail};
use lalrpop_util::{ParseError, lalrpop_mod};

lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/syntax/grammar.rs"
);

pub fn parse(file: usize, text: &'static str) -> Vec<&'static ast::Item> {
    let (tokens, offset) = (lexer::lex(file, text).into_iter().map(Ok), text.len());
    match grammar::FileParser::new().parse(tokens) {
        Ok(items) => items,
        Err(ParseError::UnrecognizedToken {
            token: (at, _, end),
            ..
        }) => fail(at, format!("unexpected `{}`", &text[at.offset..end.offset])),
        Err(_) => fail(Pos { file, offset }, "unexpected end of file"),
    }
}
