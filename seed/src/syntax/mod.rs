//! Source text to syntax trees.

pub mod ast;
mod lexer;
pub mod sugar;

use crate::source::{Pos, fail};
use lalrpop_util::{ParseError, lalrpop_mod};

lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/syntax/grammar.rs"
);

pub fn parse(file: usize, text: &'static str) -> Vec<ast::Decl> {
    let (tokens, offset) = (lexer::lex(file, text).into_iter().map(Ok), text.len());
    match grammar::FileParser::new().parse(tokens) {
        Ok(items) => items,
        Err(ParseError::UnrecognizedToken { token, .. }) => {
            let written = &text[token.0.offset..token.2.offset];
            fail(token.0, format!("unexpected `{written}`"))
        }
        Err(_) => fail(Pos { file, offset }, "unexpected end of file"),
    }
}
