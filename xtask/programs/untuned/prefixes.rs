#[derive(Default)]
struct Node {
    children: [u32; 26],
    is_word: bool,
}

struct Trie {
    nodes: Vec<Node>,
}

impl Trie {
    fn insert(&mut self, word: &[u8]) {
        let mut at = 0;
        for letter in word {
            let branch = (letter - b'a') as usize;
            if self.nodes[at].children[branch] == 0 {
                self.nodes[at].children[branch] = self.nodes.len() as u32;
                self.nodes.push(Node::default());
            }
            at = self.nodes[at].children[branch] as usize;
        }
        self.nodes[at].is_word = true;
    }

    fn longest(&self, text: &[u8]) -> usize {
        let (mut at, mut best) = (0, 0);
        for (index, letter) in text.iter().enumerate() {
            at = self.nodes[at].children[(letter - b'a') as usize] as usize;
            if at == 0 {
                break;
            }
            if self.nodes[at].is_word {
                best = index + 1;
            }
        }
        best
    }
}

fn main() {
    let (mut text, mut state) = (Vec::new(), 11u64);
    for _ in 0..6_000_000 {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        text.push(b'a' + ((state >> 33) % 26).min((state >> 50) % 26) as u8);
    }
    let mut trie = Trie {
        nodes: vec![Node::default()],
    };
    for word in 0..4000 {
        trie.insert(&text[word * 9..word * 9 + 3 + word % 6]);
    }
    let total: usize = (0..text.len())
        .map(|start| trie.longest(&text[start..]))
        .sum();
    println!("{} {total}", trie.nodes.len());
}
