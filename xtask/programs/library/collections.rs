use crate::harness::{numbers, sizes, time, words};
use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet, VecDeque};
use std::hint::black_box;

/// The sum of `work` on each piece.
fn pieces<T>(items: &[T], size: usize, mut work: impl FnMut(&[T]) -> u64) -> u64 {
    items
        .chunks(size)
        .fold(0, |total, piece| total.wrapping_add(work(piece)))
}

pub fn maps() {
    let (keys, names) = (numbers(200_000), words(100_000, 20_000));
    for (label, size) in sizes(20, 200_000) {
        time(&format!("insert integers, {label}"), || {
            pieces(&keys, size, |keys| {
                let mut map = HashMap::<u64, u64>::new();
                for key in keys {
                    map.insert(*key, 1);
                }
                map.len() as u64
            })
        });
        let map: HashMap<u64, u64> = keys[..size]
            .iter()
            .map(|key| (key % (size as u64 * 2), *key))
            .collect();
        let probes: Vec<u64> = keys
            .iter()
            .rev()
            .map(|key| key % (size as u64 * 2))
            .collect();
        time(&format!("look up integers, {label}"), || {
            probes
                .iter()
                .filter(|key| map.get(key).is_some_and(|value| value & 1 == 0))
                .count()
        });
        time(&format!("count words, {label}"), || {
            pieces(&names, size, |names| {
                let mut counts = HashMap::<&str, u64>::new();
                for name in names {
                    *counts.entry(name).or_insert(0) += 1;
                }
                counts.values().map(|count| count * count).sum()
            })
        });
        time(&format!("set insert and remove, {label}"), || {
            let mut set = HashSet::new();
            for key in &probes {
                if !set.remove(key) {
                    set.insert(*key);
                }
            }
            set.len()
        });
        time(&format!("iterate, {label}"), || {
            (0..400_000 / size).fold(0u64, |total, _| {
                black_box(&map)
                    .iter()
                    .fold(total, |total, (key, value)| total.wrapping_add(key ^ value))
            })
        });
    }
}

pub fn sorted_maps() {
    let (keys, names) = (numbers(100_000), words(50_000, 20_000));
    for (label, size) in sizes(20, 100_000) {
        time(&format!("insert integers, {label}"), || {
            pieces(&keys, size, |keys| {
                let mut map = BTreeMap::<u64, u64>::new();
                for key in keys {
                    map.insert(*key, 1);
                }
                map.len() as u64
            })
        });
        let probes: Vec<u64> = keys.iter().map(|key| key % (size as u64 * 2)).collect();
        let map: BTreeMap<u64, u64> = probes[..size].iter().map(|key| (*key, *key)).collect();
        time(&format!("look up integers, {label}"), || {
            probes
                .iter()
                .filter(|key| map.contains_key(&(*key ^ 1)))
                .count()
        });
        time(&format!("count words, {label}"), || {
            pieces(&names, size, |names| {
                let mut counts = BTreeMap::<&str, u64>::new();
                for name in names {
                    *counts.entry(name).or_insert(0) += 1;
                }
                counts.values().map(|count| count * count).sum()
            })
        });
        time(&format!("insert and remove, {label}"), || {
            let mut map = BTreeMap::<u64, u64>::new();
            for key in &probes {
                if map.remove(key).is_none() {
                    map.insert(*key, 1);
                }
            }
            map.len()
        });
        time(&format!("ranges, {label}"), || {
            probes[..20_000]
                .iter()
                .map(|key| {
                    map.range(*key..key + 30)
                        .map(|(_, value)| value)
                        .sum::<u64>()
                })
                .sum::<u64>()
        });
    }
}

pub fn queues() {
    let keys = numbers(200_000);
    for (label, size) in sizes(20, 100_000) {
        time(&format!("deque as a window, {label}"), || {
            let (mut deque, mut total) = (VecDeque::new(), 0u64);
            for key in &keys {
                deque.push_back(*key);
                if deque.len() > size {
                    total = total.wrapping_add(deque.pop_front().unwrap());
                }
            }
            total
        });
        time(&format!("deque fill and walk, {label}"), || {
            pieces(&keys, size, |keys| {
                let mut deque = VecDeque::new();
                for key in keys {
                    deque.push_front(*key);
                }
                deque
                    .iter()
                    .fold(0, |total, key| total.wrapping_mul(3).wrapping_add(*key))
            })
        });
        time(&format!("heap, {label}"), || {
            pieces(&keys[..100_000], size, |keys| {
                let (mut heap, mut total) = (BinaryHeap::new(), 0u64);
                for key in keys {
                    heap.push(*key);
                }
                while let Some(key) = heap.pop() {
                    total = total.wrapping_mul(3).wrapping_add(key);
                }
                total
            })
        });
    }
}
