#include <stdio.h>
#include <stdlib.h>

typedef struct Node { struct Node *left, *right; } Node;

static Node *build(long depth) {
    Node *node = malloc(sizeof *node);
    node->left = depth ? build(depth - 1) : NULL;
    node->right = depth ? build(depth - 1) : NULL;
    return node;
}

static long count(const Node *node) { return node->left && node->right ? 1 + count(node->left) + count(node->right) : 1; }

static void release(Node *node) {
    if (node->left) release(node->left);
    if (node->right) release(node->right);
    free(node);
}

int main(void) {
    Node *kept = build(16);
    long total = 0;
    for (long depth = 4; depth <= 16; depth += 4) {
        for (long round = 0; round < 1L << (21 - depth); round++) {
            Node *tree = build(depth);
            total += count(tree);
            release(tree);
        }
    }
    printf("%ld %ld\n", total, count(kept));
    release(kept);
}
