struct Record {
    key: u32,
    _serial: u32,
}

fn main() {
    let (mut records, mut state) = (Vec::new(), 9u64);
    for serial in 0..1_500_000 {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        records.push(Record {
            key: (state >> 32) as u32,
            _serial: serial,
        });
    }
    records.sort_by_key(|record| record.key);
    println!(
        "{}",
        records.iter().fold(0u64, |sum, record| sum
            .wrapping_mul(31)
            .wrapping_add(record.key as u64))
    );
}
