const WINDOW: usize = 32768;
const LONGEST: usize = 258;

enum Token {
    Literal(u8),
    Copy { distance: u16, length: u16 },
}

fn sample(size: usize) -> Vec<u8> {
    let words = [
        "the ", "willow ", "bends ", "over ", "a ", "slow ", "river ", "and ", "reeds ",
        "whisper ", "at ", "dusk.\n",
    ];
    let (mut text, mut state) = (Vec::new(), 1u64);
    while text.len() < size {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        for byte in words[(state >> 33) as usize % 12].bytes() {
            text.push(byte);
        }
    }
    text
}

fn hash_at(text: &[u8], at: usize) -> usize {
    (text[at] as usize * 961 + text[at + 1] as usize * 31 + text[at + 2] as usize) & 4095
}

fn compress(text: &[u8]) -> Vec<Token> {
    let (mut heads, mut earlier) = (vec![-1i32; 4096], vec![-1i32; text.len()]);
    let (mut tokens, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let (mut best, mut distance) = (0, 0);
        if at + 3 <= text.len() {
            let limit = LONGEST.min(text.len() - at);
            let (mut candidate, mut tries) = (heads[hash_at(text, at)], 0);
            while candidate >= 0 && at - (candidate as usize) < WINDOW && tries < 24 {
                let (from, mut length) = (candidate as usize, 0);
                while length < limit && text[from + length] == text[at + length] {
                    length += 1;
                }
                if length > best {
                    (best, distance) = (length, at - from);
                }
                candidate = earlier[from];
                tries += 1;
            }
        }
        tokens.push(if best >= 3 {
            Token::Copy {
                distance: distance as u16,
                length: best as u16,
            }
        } else {
            Token::Literal(text[at])
        });
        for _ in 0..if best >= 3 { best } else { 1 } {
            if at + 3 <= text.len() {
                let hash = hash_at(text, at);
                earlier[at] = heads[hash];
                heads[hash] = at as i32;
            }
            at += 1;
        }
    }
    tokens
}

fn expand(tokens: &[Token]) -> Vec<u8> {
    let mut text = Vec::new();
    for token in tokens {
        match *token {
            Token::Literal(byte) => text.push(byte),
            Token::Copy { distance, length } => {
                for _ in 0..length {
                    text.push(text[text.len() - distance as usize]);
                }
            }
        }
    }
    text
}

fn main() {
    let text = sample(8_000_000);
    let tokens = compress(&text);
    println!("{} {}", tokens.len(), u8::from(expand(&tokens) == text));
}
