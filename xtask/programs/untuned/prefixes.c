#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint32_t children[26]; bool is_word; } Node;
typedef struct { Node *nodes; long len, capacity; } Trie;

static void insert(Trie *trie, const uint8_t *word, long length) {
    long at = 0;
    for (long i = 0; i < length; i++) {
        int branch = word[i] - 'a';
        if (!trie->nodes[at].children[branch]) {
            trie->nodes[at].children[branch] = trie->len;
            if (trie->len == trie->capacity) trie->nodes = realloc(trie->nodes, (trie->capacity *= 2) * sizeof(Node));
            trie->nodes[trie->len++] = (Node){0};
        }
        at = trie->nodes[at].children[branch];
    }
    trie->nodes[at].is_word = true;
}

static long longest(const Trie *trie, const uint8_t *text, long length) {
    long at = 0, best = 0;
    for (long i = 0; i < length && (at = trie->nodes[at].children[text[i] - 'a']); i++) {
        if (trie->nodes[at].is_word) best = i + 1;
    }
    return best;
}

int main(void) {
    long size = 6000000, total = 0;
    uint8_t *text = malloc(size);
    uint64_t state = 11;
    for (long i = 0; i < size; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        uint64_t a = (state >> 33) % 26, b = (state >> 50) % 26;
        text[i] = 'a' + (a < b ? a : b);
    }
    Trie trie = {calloc(1, sizeof(Node)), 1, 1};
    for (long word = 0; word < 4000; word++) insert(&trie, text + word * 9, 3 + word % 6);
    for (long start = 0; start < size; start++) total += longest(&trie, text + start, size - start);
    printf("%ld %ld\n", trie.len, total);
}
