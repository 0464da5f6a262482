struct Node {
    left: Option<Box<Node>>,
    right: Option<Box<Node>>,
}

fn build(depth: i64) -> Box<Node> {
    if depth == 0 {
        return Box::new(Node {
            left: None,
            right: None,
        });
    }
    Box::new(Node {
        left: Some(build(depth - 1)),
        right: Some(build(depth - 1)),
    })
}

fn count(node: &Node) -> i64 {
    match (&node.left, &node.right) {
        (Some(left), Some(right)) => 1 + count(left) + count(right),
        _ => 1,
    }
}

fn main() {
    let (kept, mut total) = (build(16), 0);
    for depth in (4..=16).step_by(4) {
        for _ in 0..1 << (21 - depth) {
            total += count(&build(depth));
        }
    }
    println!("{total} {}", count(&kept));
}
