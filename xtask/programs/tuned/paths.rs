#[derive(Clone, Copy)]
struct Edge {
    target: usize,
    cost: i64,
}

fn sift_in(heap: &mut Vec<Edge>, entry: Edge) {
    let mut at = heap.len();
    heap.push(entry);
    while at > 0 && heap[(at - 1) / 2].cost > entry.cost {
        heap[at] = heap[(at - 1) / 2];
        at = (at - 1) / 2;
    }
    heap[at] = entry;
}

fn take_least(heap: &mut Vec<Edge>) -> Option<Edge> {
    let last = heap.pop()?;
    if heap.is_empty() {
        return Some(last);
    }
    let (least, mut at) = (heap[0], 0);
    while 2 * at + 1 < heap.len() {
        let mut child = 2 * at + 1;
        if child + 1 < heap.len() && heap[child + 1].cost < heap[child].cost {
            child += 1;
        }
        if heap[child].cost >= last.cost {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    Some(least)
}

fn total_distance(graph: &[Vec<Edge>], start: usize) -> i64 {
    let mut distances = vec![i64::MAX; graph.len()];
    let mut heap = vec![Edge {
        target: start,
        cost: 0,
    }];
    distances[start] = 0;
    while let Some(Edge { target: node, cost }) = take_least(&mut heap) {
        if cost > distances[node] {
            continue;
        }
        for edge in &graph[node] {
            if cost + edge.cost < distances[edge.target] {
                distances[edge.target] = cost + edge.cost;
                sift_in(
                    &mut heap,
                    Edge {
                        target: edge.target,
                        cost: cost + edge.cost,
                    },
                );
            }
        }
    }
    distances
        .iter()
        .filter(|distance| **distance != i64::MAX)
        .sum()
}

fn main() {
    let (count, mut state) = (20_000, 7u64);
    let mut graph = vec![Vec::new(); count];
    for edges in &mut graph {
        for _ in 0..6 {
            state = state
                .wrapping_mul(6364136223846793005)
                .wrapping_add(1442695040888963407);
            edges.push(Edge {
                target: (state >> 33) as usize % count,
                cost: (state >> 20 & 1023) as i64 + 1,
            });
        }
    }
    println!(
        "{}",
        (0..50)
            .map(|start| total_distance(&graph, start))
            .sum::<i64>()
    );
}
