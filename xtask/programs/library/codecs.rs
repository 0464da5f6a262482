use crate::harness::{numbers, sizes, time};
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

fn noise() -> Vec<u8> {
    numbers(500_000)
        .into_iter()
        .map(|number| number as u8)
        .collect()
}

pub fn digests() {
    let bytes = noise();
    for (label, size) in sizes(40, bytes.len()) {
        time(&format!("digest, {label}"), || {
            bytes
                .chunks(size)
                .map(|piece| Sha256::digest(piece).into())
                .collect::<Vec<[u8; 32]>>()
        });
    }
}

pub fn armour() {
    let bytes = noise();
    for (label, size) in sizes(40, bytes.len()) {
        let encode = || {
            bytes
                .chunks(size)
                .map(|piece| BASE64_STANDARD.encode(piece))
                .collect::<Vec<_>>()
        };
        let texts = encode();
        time(&format!("encode, {label}"), encode);
        time(&format!("decode, {label}"), || {
            texts
                .iter()
                .map(|text| BASE64_STANDARD.decode(text).unwrap())
                .collect::<Vec<_>>()
        });
    }
}
