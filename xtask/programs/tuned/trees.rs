struct Node {
    key: i64,
    height: i64,
    left: Tree,
    right: Tree,
}
type Tree = Option<Box<Node>>;

fn height(tree: &Tree) -> i64 {
    tree.as_ref().map_or(0, |node| node.height)
}

fn measure(node: &mut Node) {
    node.height = 1 + height(&node.left).max(height(&node.right));
}

fn lean(node: &Node) -> i64 {
    height(&node.left) - height(&node.right)
}

fn rotate_right(mut node: Box<Node>) -> Box<Node> {
    let mut top = node.left.take().unwrap();
    node.left = top.right.take();
    measure(&mut node);
    top.right = Some(node);
    measure(&mut top);
    top
}

fn rotate_left(mut node: Box<Node>) -> Box<Node> {
    let mut top = node.right.take().unwrap();
    node.right = top.left.take();
    measure(&mut node);
    top.left = Some(node);
    measure(&mut top);
    top
}

fn insert(tree: Tree, key: i64) -> Box<Node> {
    let Some(mut node) = tree else {
        return Box::new(Node {
            key,
            height: 1,
            left: None,
            right: None,
        });
    };
    if key < node.key {
        node.left = Some(insert(node.left.take(), key));
    } else if key > node.key {
        node.right = Some(insert(node.right.take(), key));
    }
    measure(&mut node);
    if lean(&node) > 1 {
        if lean(node.left.as_ref().unwrap()) < 0 {
            node.left = Some(rotate_left(node.left.take().unwrap()));
        }
        return rotate_right(node);
    }
    if lean(&node) < -1 {
        if lean(node.right.as_ref().unwrap()) > 0 {
            node.right = Some(rotate_right(node.right.take().unwrap()));
        }
        return rotate_left(node);
    }
    node
}

fn contains(mut tree: &Tree, key: i64) -> bool {
    while let Some(node) = tree {
        if key == node.key {
            return true;
        }
        tree = if key < node.key {
            &node.left
        } else {
            &node.right
        };
    }
    false
}

fn sum(tree: &Tree) -> i64 {
    tree.as_ref()
        .map_or(0, |node| sum(&node.left) + node.key + sum(&node.right))
}

fn main() {
    let (mut tree, mut state, mut found): (Tree, u64, i64) = (None, 3, 0);
    for round in 0..1_500_000 {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        let key = (state >> 47) as i64;
        if round % 3 == 0 {
            tree = Some(insert(tree, key));
        } else {
            found += i64::from(contains(&tree, key));
        }
    }
    println!("{found} {} {}", height(&tree), sum(&tree));
}
