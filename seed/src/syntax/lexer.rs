//! Text to tokens. An f-string becomes its pieces, with the tokens of each hole between them.

use super::ast::{List, NUMBERS, Name, Operator};
use crate::ir::Arithmetic;
use crate::source::{Pos, fail, list, outside_subset, text};
use std::{collections::HashSet, sync::LazyLock};

#[derive(Clone, Copy, Debug)]
pub enum Token {
    /// A keyword or punctuation.
    Fixed(&'static str),
    Name(Name),
    Label(Name),
    LabelDefinition(Name),
    Integer((u64, Option<Name>)),
    Float((&'static str, Option<Name>)),
    Text(List<u8>),
    Bytes(List<u8>),
    Spec(&'static str),
    Compound(Operator),
}

const KEYWORDS_AND_PUNCTUATION: &str = "as assert break comptime const continue dyn else ensures \
    enum extern fn for from if impl in is let loop match move mut pub ref requires return static \
    struct test trait type unsafe use uses where while \
    ..= .. -> => == != <= >= && || << >> +% -% *% + - * / % & | ^ ! < > = . , ; : ? @ ( ) [ ] { }";
static FIXED: LazyLock<HashSet<&str>> =
    LazyLock::new(|| KEYWORDS_AND_PUNCTUATION.split(' ').collect());

#[derive(Default)]
struct Lexer {
    file: usize,
    source: &'static str,
    rest: &'static str,
    tokens: Vec<(Pos, Token, Pos)>,
}

pub fn lex(file: usize, source: &'static str) -> Vec<(Pos, Token, Pos)> {
    let mut lexer = Lexer::default();
    (lexer.file, lexer.source, lexer.rest) = (file, source, source);
    if lexer.eat("#!") {
        lexer.take_while(|c| c != '\n');
    }
    while lexer.skip_trivia() {
        lexer.token();
    }
    // Some walks follow a chain of operators or members from each of its links.
    let is_break = |it: &(Pos, Token, Pos)| matches!(it.1, Token::Fixed(";" | "," | "{" | "}"));
    if let Some(past) = lexer.tokens.split(is_break).find_map(|run| run.get(2000)) {
        outside_subset(past.0, "chains of over 2,000 tokens");
    }
    lexer.tokens
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn compound(symbol: &str) -> Option<Operator> {
    use Arithmetic::*;
    let all = [Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr];
    let op = |symbol| all.into_iter().find(|op| op.symbol() == symbol);
    let wrapping = symbol.strip_suffix('%').and_then(op);
    Some((wrapping.or(op(symbol))?, wrapping.is_none()))
}

impl Lexer {
    fn pos(&self) -> Pos {
        let (file, offset) = (self.file, self.source.len() - self.rest.len());
        Pos { file, offset }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let rest = self.rest.strip_prefix(prefix);
        rest.inspect(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'static str {
        let end = self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len());
        let taken;
        (taken, self.rest) = self.rest.split_at(end);
        taken
    }

    fn next(&mut self) -> char {
        let Some(c) = self.rest.chars().next() else {
            fail(self.pos(), "unexpected end of file")
        };
        self.rest = &self.rest[c.len_utf8()..];
        c
    }

    fn push(&mut self, start: Pos, token: Token) {
        self.tokens.push((start, token, self.pos()));
    }

    fn follows(&self, symbol: &str) -> bool {
        matches!(self.tokens.last(), Some((_, Token::Fixed(last), _)) if *last == symbol)
    }

    /// Skips spaces and comments, and tells whether any text is left.
    fn skip_trivia(&mut self) -> bool {
        let mut depth = 0;
        loop {
            self.take_while(|c| c.is_ascii_whitespace());
            if self.eat("/*") {
                depth += 1;
            } else if depth > 0 && self.eat("*/") {
                depth -= 1;
            } else if depth > 0 {
                self.next();
            } else if self.eat("//") {
                self.take_while(|c| c != '\n');
            } else {
                return !self.rest.is_empty();
            }
        }
    }

    fn token(&mut self) {
        let start = self.pos();
        let token = if self.eat("f\"") {
            return self.format_string(start);
        } else if self.eat("\"") {
            Token::Text(self.string())
        } else if self.eat("b\"") {
            Token::Bytes(self.string())
        } else if self.eat("b'") {
            self.character("u8")
        } else if self.rest.starts_with("r\"") || self.rest.starts_with("r#") {
            self.raw_string()
        } else if self.eat("'") {
            self.character_or_label()
        } else if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            self.number()
        } else if self.rest.starts_with(is_word) {
            self.word()
        } else {
            self.punctuation()
        };
        self.push(start, token);
    }

    fn word(&mut self) -> Token {
        match self.take_while(is_word) {
            word @ ("true" | "false") => Token::Integer(((word == "true").into(), Some("bool"))),
            // The value of `let ... else` may not end in a brace, which keeps the grammar LALR(1).
            "else" if !self.follows("}") => Token::Fixed("let else"),
            "mut" if self.follows("&") => Token::Fixed("& mut"),
            word if FIXED.contains(word) => Token::Fixed(word),
            word => Token::Name(word),
        }
    }

    fn punctuation(&mut self) -> Token {
        let mut prefixes = (1..=3).rev().filter_map(|length| self.rest.get(..length));
        let symbol = prefixes.find(|prefix| FIXED.contains(prefix));
        let symbol = symbol.unwrap_or_else(|| fail(self.pos(), "unexpected character"));
        self.eat(symbol);
        // In a block, any other `@` starts an intrinsic.
        let marks = ["derive", "repr", "inline", "cold"];
        match compound(symbol) {
            Some(operator) if self.eat("=") => Token::Compound(operator),
            _ if symbol == "@" && marks.iter().any(|mark| self.rest.starts_with(mark)) => {
                Token::Fixed("@ item")
            }
            _ => Token::Fixed(symbol),
        }
    }

    fn number(&mut self) -> Token {
        let start = self.pos();
        let prefixes = [("0x", 16), ("0o", 8), ("0b", 2), ("", 10)];
        let radix = prefixes.iter().find(|p| self.eat(p.0)).map_or(10, |p| p.1);
        let from = self.pos().offset;
        let digit = |c: char| c.is_digit(radix) || c == '_';
        let whole = self.take_while(digit);
        if radix == 10 && !self.follows(".") {
            let after_dot = self.rest.strip_prefix('.');
            let other = |c: char| c == '.' || c == '_' || c.is_ascii_alphabetic();
            if after_dot.is_some_and(|rest| !rest.starts_with(other)) {
                self.next();
                self.take_while(digit);
            }
            if self.eat("e") || self.eat("E") {
                let _ = self.eat("-") || self.eat("+");
                self.take_while(digit);
            }
        }
        let written = &self.source[from..self.pos().offset];
        let digits = written.replace('_', "");
        let suffix = Some(self.take_while(is_word)).filter(|suffix| !suffix.is_empty());
        if suffix.is_some_and(|suffix| !NUMBERS.split(' ').any(|known| known == suffix)) {
            fail(start, "unknown suffix on a number");
        }
        if written != whole || suffix.is_some_and(|suffix| suffix.starts_with('f')) {
            return Token::Float((text(&digits), suffix));
        }
        let value = u64::from_str_radix(&digits, radix);
        Token::Integer((value.unwrap_or_else(|error| fail(start, error)), suffix))
    }

    fn character_or_label(&mut self) -> Token {
        if !self.rest.starts_with(is_word) || self.rest[1..].starts_with('\'') {
            return self.character("char");
        }
        let name = self.take_while(is_word);
        match self.eat(":") {
            true => Token::LabelDefinition(name),
            false => Token::Label(name),
        }
    }

    fn character(&mut self, ty: Name) -> Token {
        let value = self.escape();
        if !self.eat("'") {
            fail(self.pos(), "expected `'`");
        }
        Token::Integer((value.into(), Some(ty)))
    }

    /// The next character, escaped or not.
    fn escape(&mut self) -> char {
        let start = self.pos();
        if !self.eat("\\") {
            return self.next();
        }
        let digits = match self.next() {
            'n' => return '\n',
            'r' => return '\r',
            't' => return '\t',
            '0' => return '\0',
            c @ ('\\' | '\'' | '"') => return c,
            'x' => String::from_iter([self.next(), self.next()]),
            'u' if self.eat("{") => (self.take_while(|c| c != '}'), self.next()).0.into(),
            _ => String::new(),
        };
        let code = u32::from_str_radix(&digits, 16).unwrap_or(u32::MAX);
        char::from_u32(code).unwrap_or_else(|| fail(start, "unknown escape"))
    }

    fn string_character(&mut self, bytes: &mut Vec<u8>) {
        if self.eat("\\\n") {
            self.take_while(|c| c.is_ascii_whitespace());
        } else if self.rest.starts_with("\\x") {
            bytes.push(self.escape() as u8);
        } else {
            bytes.extend(self.escape().encode_utf8(&mut [0; 4]).bytes());
        }
    }

    fn string(&mut self) -> List<u8> {
        let mut bytes = Vec::new();
        while !self.eat("\"") {
            self.string_character(&mut bytes);
        }
        list(bytes)
    }

    fn raw_string(&mut self) -> Token {
        self.next();
        let closer = format!("\"{}", self.take_while(|c| c == '#'));
        let (true, Some((body, rest))) = (self.eat("\""), self.rest.split_once(&closer)) else {
            fail(self.pos(), "unterminated raw string")
        };
        self.rest = rest;
        Token::Text(body.as_bytes())
    }

    fn format_string(&mut self, start: Pos) {
        self.push(start, Token::Fixed("f\""));
        let mut bytes = Vec::new();
        loop {
            if let Some(brace) = ["{{", "}}"].into_iter().find(|brace| self.eat(brace)) {
                bytes.push(brace.as_bytes()[0]);
            } else if !self.rest.starts_with(['{', '"']) {
                self.string_character(&mut bytes);
            } else {
                if !bytes.is_empty() {
                    self.push(start, Token::Text(list(bytes.drain(..))));
                }
                if self.next() == '"' {
                    return self.push(start, Token::Fixed("\""));
                }
                self.hole();
            }
        }
    }

    fn hole(&mut self) {
        self.push(self.pos(), Token::Fixed("{"));
        let mut depth = 0;
        while self.skip_trivia() && (depth > 0 || !self.rest.starts_with([':', '}'])) {
            depth += i32::from(self.rest.starts_with(['(', '[', '{']));
            depth -= i32::from(self.rest.starts_with([')', ']', '}']));
            self.token();
        }
        let start = self.pos();
        self.eat(":");
        let spec = self.take_while(|c| c != '}');
        self.next();
        self.push(start, Token::Spec(spec));
    }
}
