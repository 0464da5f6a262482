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

/// Gives the items of the module, and those inside functions, innermost first.
pub fn parse(file: usize, text: &'static str) -> (Vec<&'static ast::Item>, Vec<ast::Local>) {
    let (tokens, offset) = (lexer::lex(file, text).into_iter().map(Ok), text.len());
    let mut locals = Vec::new();
    match grammar::FileParser::new().parse(&mut locals, tokens) {
        Ok(items) => (items, locals),
        Err(ParseError::UnrecognizedToken {
            token: (at, _, end),
            ..
        }) => fail(at, format!("unexpected `{}`", &text[at.offset..end.offset])),
        Err(_) => fail(Pos { file, offset }, "unexpected end of file"),
    }
}
