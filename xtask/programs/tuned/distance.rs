fn edit_distance(a: &[u8], b: &[u8]) -> usize {
    let (mut previous, mut current): (Vec<usize>, _) =
        ((0..=b.len()).collect(), vec![0; b.len() + 1]);
    for row in 0..a.len() {
        current[0] = row + 1;
        for column in 0..b.len() {
            let replaced = previous[column] + usize::from(a[row] != b[column]);
            current[column + 1] = replaced
                .min(previous[column + 1] + 1)
                .min(current[column] + 1);
        }
        std::mem::swap(&mut previous, &mut current);
    }
    previous[b.len()]
}

fn knapsack(weights: &[u8], values: &[u8], capacity: usize) -> i64 {
    let mut best = vec![0; capacity + 1];
    for (&weight, &value) in weights.iter().zip(values) {
        let weight = weight as usize + 1;
        for room in (weight..=capacity).rev() {
            best[room] = best[room].max(best[room - weight] + value as i64);
        }
    }
    best[capacity]
}

fn sequence(mut state: u64, length: usize, symbols: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    for _ in 0..length {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        bytes.push(((state >> 33) % symbols) as u8);
    }
    bytes
}

fn main() {
    let distance = edit_distance(&sequence(1, 8000, 4), &sequence(2, 8000, 4));
    println!(
        "{distance} {}",
        knapsack(&sequence(3, 2000, 200), &sequence(4, 2000, 250), 40_000)
    );
}
