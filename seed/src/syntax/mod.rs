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
    let tokens = lexer::lex(file, text).into_iter().map(Ok);
    grammar::FileParser::new()
        .parse(tokens)
        .unwrap_or_else(|error| match error {
            ParseError::UnrecognizedToken {
                token: (start, _, end),
                ..
            } => fail(
                start,
                format!("unexpected `{}`", &text[start.offset..end.offset]),
            ),
            _ => fail(
                Pos {
                    file,
                    offset: text.len(),
                },
                "unexpected end of file",
            ),
        })
}
