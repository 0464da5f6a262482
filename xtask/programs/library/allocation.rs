use crate::harness::{numbers, sizes, time, words};

struct Tree {
    branches: Option<(Box<Tree>, Box<Tree>)>,
}

fn grow(depth: usize) -> Box<Tree> {
    Box::new(Tree {
        branches: (depth > 0).then(|| (grow(depth - 1), grow(depth - 1))),
    })
}

fn count(tree: &Tree) -> usize {
    tree.branches
        .as_ref()
        .map_or(1, |(left, right)| 1 + count(left) + count(right))
}

pub fn run() {
    let (keys, names) = (numbers(200_000), words(100_000, 20_000));
    for (label, depth) in sizes(4, 16) {
        time(&format!("trees of boxes, {label}"), || {
            (0..1 << (16 - depth))
                .map(|_| count(&grow(depth)))
                .sum::<usize>()
        });
    }
    for (label, size) in sizes(20, 200_000) {
        time(&format!("push, {label}"), || {
            keys.chunks(size)
                .map(|keys| {
                    let mut items = Vec::new();
                    for key in keys {
                        items.push(*key);
                    }
                    items[keys[0] as usize % keys.len()] >> 32
                })
                .sum::<u64>()
        });
        time(&format!("collect, {label}"), || {
            keys.chunks(size)
                .map(|keys| {
                    let items: Vec<u64> = keys.iter().map(|key| key >> 32).collect();
                    items[keys[0] as usize % keys.len()]
                })
                .sum::<u64>()
        });
        time(&format!("clone strings, {label}"), || {
            names
                .chunks(size)
                .map(|names| names.to_vec()[names[0].len()].len())
                .sum::<usize>()
        });
    }
    for (label, size) in sizes(200, 200_000) {
        time(&format!("buffers of mixed sizes, {label}"), || {
            let mut live = vec![Vec::new(); 256];
            for key in &keys[..20_000] {
                let mut buffer = Vec::with_capacity(1 + (key >> 8) as usize % size);
                buffer.push(*key as u8);
                live[*key as u8 as usize] = buffer;
            }
            live
        });
    }
}
