//! Makes an input from the samples. Most changes swap like for like, since an input that is nearly
//! right gets furthest.

use fastrand::Rng;
use std::ops::Range;

const LONGEST_INPUT: usize = 1 << 17;
/// How many tokens away a variable or a statement is sought.
const REACH: usize = 80;

const NUMBERS: &str = "0 0 1 1 2 3 4 7 8 16 31 32 63 64 127 128 255 256 65535 65536 1073741824 \
    2147483647 2147483648 4294967295 4294967296 9223372036854775807 9223372036854775808 \
    18446744073709551615 18446744073709551616 -1 -128 -2147483648 -9223372036854775808 1e999 0.5";

#[rustfmt::skip]
const AWKWARD: &[&[u8]] = &[
    b"\0", b"\t", b"\n", b"\r", b"\r\n", b"\"", b"'", b"\\", b"\\u", b"%", b"{", b"}", b"(", b")",
    b"[", b"]", b"/*", b"*/", b"//", b"r#\"", b"f\"{", b"\xff", b"\xc3", b"\xc3\xa9", b"\xe2\x80\xa8",
    b"\xef\xbb\xbf", b"\xf0\x9f\x98\x80", b" /* note */ ", b" // note\n", b"\n/// note\n", b"\n\n",
];

/// A word may take the place of another in its group.
const ALIKE: &[&str] = &[
    "i8 i16 i32 i64 u8 u16 u32 u64 f32 f64",
    "int bool char str String () ! Self",
    "add sub mul div rem and or xor shl shr",
    "eq ne lt le gt ge",
    "+ - * / % & | ^ << >> +%",
    "< <= > >= ==",
    "+= -= *= /= %= ^= <<=",
    "true false",
    "&& ||",
    "break continue return",
];
const GROUPS_OF_TYPES: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Space,
    Number,
    Small,
    Capital,
    /// An IR value, slot or position, by its first byte.
    Marked(u8),
    Operator,
    Other,
}

type Token = (Kind, Range<usize>);
/// A range of the sample, and what takes its place.
type Edit = (Range<usize>, Vec<u8>);

/// A sample, cut roughly into the tokens of any of the languages.
pub struct Sample {
    bytes: Vec<u8>,
    tokens: Vec<Token>,
}

fn token_at(bytes: &[u8], start: usize) -> Token {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let is_operator = |byte: &u8| b"+-*/%&|^<>=".contains(byte);
    let is_counted = bytes.get(start + 1).is_some_and(u8::is_ascii_digit);
    let (kind, goes_on): (Kind, fn(&u8) -> bool) = match bytes[start] {
        b'!' if is_counted => (Kind::Space, |byte| matches!(byte, b'0'..=b':')),
        mark @ (b'%' | b'$' | b'b') if is_counted => (Kind::Marked(mark), is_word),
        b'0'..=b'9' => (Kind::Number, is_word),
        b'A'..=b'Z' => (Kind::Capital, is_word),
        b'a'..=b'z' | b'_' => (Kind::Small, is_word),
        byte if byte.is_ascii_whitespace() => (Kind::Space, u8::is_ascii_whitespace),
        byte if is_operator(&byte) => (Kind::Operator, is_operator),
        _ => (Kind::Other, |byte| byte & 0xc0 == 0x80),
    };
    let length = bytes[start + 1..].iter().take_while(|b| goes_on(b)).count();
    (kind, start..start + 1 + length)
}

impl Sample {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        let (bytes, mut tokens, mut at) = (bytes.into(), Vec::new(), 0);
        while at < bytes.len() {
            let token = token_at(&bytes, at);
            at = token.1.end;
            tokens.extend((token.0 != Kind::Space).then_some(token));
        }
        Sample { bytes, tokens }
    }

    pub fn has_tokens(&self) -> bool {
        !self.tokens.is_empty()
    }

    fn text(&self, token: usize) -> &[u8] {
        &self.bytes[self.tokens[token].1.clone()]
    }

    fn line(&self, token: usize) -> Range<usize> {
        let (at, is_end) = (self.tokens[token].1.start, |byte: &u8| *byte == b'\n');
        let (before, after) = self.bytes.split_at(at);
        let start = before.iter().rposition(is_end).map_or(0, |end| end + 1);
        start..at + after.iter().position(is_end).map_or(after.len(), |n| n + 1)
    }

    /// A token with the brackets that follow it, or else just the token.
    fn phrase(&self, token: usize) -> Range<usize> {
        let (mut depth, mut last) = (0, token);
        for next in token..self.tokens.len() {
            match self.text(next) {
                b"(" | b"[" | b"{" => depth += 1,
                b")" | b"]" | b"}" if depth > 0 => depth -= 1,
                _ if depth == 0 && next > token => break,
                _ => {}
            }
            last = next;
        }
        self.tokens[token].1.start..self.tokens[last].1.end
    }

    /// A token near this one: of that kind, if one turns up.
    fn near(&self, token: usize, kind: Kind, random: &mut Rng) -> usize {
        let reach = 1 << random.usize(3..10);
        let around = token.saturating_sub(reach)..self.tokens.len().min(token + reach);
        let mut tries = std::iter::repeat_with(|| random.usize(around.clone())).take(30);
        let found = tries.find(|&other| other != token && self.tokens[other].0 == kind);
        found.unwrap_or(token)
    }

    /// The type, if the token is where the IR defines a value.
    fn defined_type(&self, token: usize) -> Option<&[u8]> {
        let is_value = self.tokens[token].0 == Kind::Marked(b'%') && token + 2 < self.tokens.len();
        (is_value && self.text(token + 2) == b"=").then(|| self.text(token + 1))
    }

    /// Has the next operand of the IR be an earlier value of the same type.
    fn swap_operand(&self, token: usize, random: &mut Rng) -> Option<Edit> {
        let is_read = |at: &usize| {
            self.tokens[*at].0 == Kind::Marked(b'%') && self.defined_type(*at).is_none()
        };
        let operand = (token..self.tokens.len()).take(30).find(is_read)?;
        let earlier = (0..operand).rev().take_while(|at| self.text(*at) != b"fn");
        let values = earlier.filter_map(|at| Some((self.text(at), self.defined_type(at)?)));
        let (name, ty) = values.clone().find(|value| value.0 == self.text(operand))?;
        let alike = values
            .filter(|value| value.1 == ty && value.0 != name)
            .skip(1);
        let (other, _) = alike.take(1 << random.usize(..4)).last()?;
        Some((self.tokens[operand].1.clone(), other.to_vec()))
    }

    /// The names that `let` declares near a token.
    fn locals(&self, token: usize) -> Vec<&[u8]> {
        let around = token.saturating_sub(REACH).max(1)..self.tokens.len().min(token + REACH);
        let is_declared = |at: &usize| {
            matches!(self.text(at - 1), b"let" | b"mut")
                && self.tokens[*at].0 == Kind::Small
                && self.text(*at) != b"mut"
        };
        around.filter(is_declared).map(|at| self.text(at)).collect()
    }

    /// Has the next mention of a local variable name another.
    fn swap_local(&self, token: usize, random: &mut Rng) -> Option<Edit> {
        let locals = self.locals(token);
        let mut following = (token..self.tokens.len()).take(REACH);
        let mention = following.find(|at| locals.contains(&self.text(*at)))?;
        let others = Vec::from_iter(locals.iter().filter(|name| **name != self.text(mention)));
        Some((
            self.tokens[mention].1.clone(),
            random.choice(others)?.to_vec(),
        ))
    }

    /// The next line that is a whole statement of a body.
    fn statement(&self, token: usize) -> Option<Range<usize>> {
        let ends = (token..self.tokens.len())
            .take(REACH)
            .filter(|at| self.text(*at) == b";");
        ends.map(|end| self.line(end)).find(|line| {
            let text = &self.bytes[line.clone()];
            let count = |among: &[u8]| text.iter().filter(|byte| among.contains(byte)).count();
            text.starts_with(b" ") && count(b"([{") == count(b")]}")
        })
    }

    /// Drops a statement or repeats it nearby, which upsets moves and borrows and not the grammar.
    fn move_statement(&self, token: usize, random: &mut Rng) -> Option<Edit> {
        let statement = self.statement(token)?;
        if random.usize(..3) == 0 {
            return Some((statement, Vec::new()));
        }
        let later = self.statement(token + random.usize(..REACH / 2))?;
        Some((later.end..later.end, self.bytes[statement].to_vec()))
    }

    /// A change that is likely to be parsed.
    fn gentle_edit(&self, random: &mut Rng) -> Edit {
        let token = random.usize(..self.tokens.len());
        let fitting = match random.usize(..4) {
            0 => self
                .swap_operand(token, random)
                .or_else(|| self.swap_local(token, random)),
            1 => self
                .swap_operand(token, random)
                .or_else(|| self.move_statement(token, random)),
            _ => None,
        };
        fitting.unwrap_or_else(|| match random.bool() {
            true => self.swap_alike(token, random),
            false => self.swap_number(token, random),
        })
    }

    fn swap_number(&self, token: usize, random: &mut Rng) -> Edit {
        let mut around = (token..self.tokens.len()).chain(0..token);
        let number = around
            .find(|at| self.tokens[*at].0 == Kind::Number)
            .unwrap_or(token);
        let small = random.u8(..10).to_string().into();
        let value = if random.bool() {
            small
        } else {
            word_of(NUMBERS, random)
        };
        (self.tokens[number].1.clone(), value)
    }

    fn edit(&self, other: &Sample, random: &mut Rng) -> Edit {
        let token = random.usize(..self.tokens.len());
        let (kind, range) = self.tokens[token].clone();
        let (near, far) = (
            self.near(token, kind, random),
            random.usize(..other.tokens.len()),
        );
        let (at, before) = (random.usize(..self.bytes.len()), range.start..range.start);
        let own = |range: Range<usize>| self.bytes[range].to_vec();
        let line_start = || self.line(token).start..self.line(token).start;
        match random.usize(..32) {
            0..6 => (range, self.text(near).to_vec()),
            6..10 => (self.phrase(token), own(self.phrase(near))),
            10..13 => self.swap_number(token, random),
            13..16 => self.swap_alike(token, random),
            16..18 => (self.line(token), Vec::new()),
            18..20 => (line_start(), own(self.line(near))),
            20 => (line_start(), other.bytes[other.line(far)].to_vec()),
            21..23 => {
                let far = other.near(far, kind, random);
                (self.phrase(token), other.bytes[other.phrase(far)].to_vec())
            }
            23 => (self.phrase(token), Vec::new()),
            24 => (range, Vec::new()),
            25 => (before, [other.text(far), b" "].concat()),
            26 => {
                let last = (self.tokens.len() - 1).min(token + random.usize(..4));
                let times = [1, 1, 1, 2, 3, 70, 300, 3000][random.usize(..8)];
                (
                    before,
                    own(range.start..self.tokens[last].1.end).repeat(times),
                )
            }
            27..29 => (before, AWKWARD[random.usize(..AWKWARD.len())].to_vec()),
            29 => (at..at, AWKWARD[random.usize(..AWKWARD.len())].to_vec()),
            30 => (at..at + 1, vec![random.u8(..)]),
            _ if random.bool() => (at..self.bytes.len(), Vec::new()),
            _ => (at..at + 1, Vec::new()),
        }
    }

    /// Changes the next token that is in a group.
    fn swap_alike(&self, token: usize, random: &mut Rng) -> Edit {
        let first_group = if random.usize(..4) == 0 {
            0
        } else {
            GROUPS_OF_TYPES
        };
        for next in (token..self.tokens.len()).take(40) {
            let text = self.text(next);
            let (kind, range) = &self.tokens[next];
            // An operator with no space after it is a prefix, and has no like.
            let is_infix = *kind == Kind::Operator && self.bytes.get(range.end) == Some(&b' ');
            if !is_infix && !matches!(kind, Kind::Small | Kind::Capital) {
                continue;
            }
            let has = |group: &&&str| group.as_bytes().split(|b| *b == b' ').any(|w| w == text);
            // Types are so common that they would crowd out the rest.
            if let Some(group) = ALIKE[first_group..].iter().find(has) {
                return (self.tokens[next].1.clone(), word_of(group, random));
            }
        }
        self.swap_number(token, random)
    }

    /// `other` lends its tokens.
    pub fn mutate_text(&self, other: &Sample, random: &mut Rng) -> Vec<u8> {
        let count = [1, 1, 1, 1, 2, 2, 3, 6][random.usize(..8)];
        let is_gentle = random.bool();
        let edit = |_| {
            if is_gentle {
                self.gentle_edit(random)
            } else {
                self.edit(other, random)
            }
        };
        let mut edits: Vec<_> = (0..count).map(edit).collect();
        edits.sort_by_key(|(range, _)| range.start);
        let (mut input, mut at) = (Vec::with_capacity(self.bytes.len()), 0);
        for (range, replacement) in edits {
            if range.start >= at {
                input.extend_from_slice(&self.bytes[at..range.start]);
                input.extend_from_slice(&replacement);
                at = range.end;
            }
        }
        input.extend_from_slice(&self.bytes[at..]);
        input.truncate(LONGEST_INPUT);
        input
    }

    /// Changes numbers where they lie, so that the offsets in the file stay true.
    pub fn mutate_binary(&self, random: &mut Rng) -> Vec<u8> {
        let mut input = self.bytes.clone();
        for _ in 0..random.usize(1..6) {
            let size = [1, 1, 2, 4, 4, 8, 8][random.usize(..7)];
            let field = &mut input[random.usize(..self.bytes.len() / size) * size..][..size];
            let top = 1u64 << (8 * size - 1);
            let nearby = u64::from(field[0]).wrapping_add_signed(random.i64(-4..5));
            let values = [
                0,
                nearby,
                random.u64(..64),
                top - 1,
                top,
                u64::MAX,
                random.u64(..),
            ];
            field.copy_from_slice(&values[random.usize(..values.len())].to_le_bytes()[..size]);
        }
        if random.usize(..20) == 0 {
            input.truncate(random.usize(..input.len()));
        }
        input
    }
}

fn word_of(words: &str, random: &mut Rng) -> Vec<u8> {
    let words: Vec<&str> = words.split(' ').collect();
    words[random.usize(..words.len())].into()
}

#[test]
fn a_seed_decides_the_inputs_and_nearly_all_are_new() {
    let sample = Sample::new("fn main() {\n    let x: u8 = twice(1 + 2);\n    println(x);\n}\n");
    let inputs = |seed| {
        let mut random = Rng::with_seed(seed);
        Vec::from_iter((0..200).map(|_| sample.mutate_text(&sample, &mut random)))
    };
    assert_eq!(inputs(1), inputs(1));
    assert_ne!(inputs(1), inputs(2));
    assert!(inputs(1).iter().filter(|it| **it != sample.bytes).count() > 180);
}
