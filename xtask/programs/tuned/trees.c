#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Node { long key, height; struct Node *left, *right; } Node;

static long height(const Node *node) { return node ? node->height : 0; }
static long lean(const Node *node) { return height(node->left) - height(node->right); }
static void measure(Node *node) { node->height = 1 + (lean(node) > 0 ? height(node->left) : height(node->right)); }

static Node *rotate_right(Node *node) {
    Node *top = node->left;
    node->left = top->right;
    measure(node);
    top->right = node;
    measure(top);
    return top;
}

static Node *rotate_left(Node *node) {
    Node *top = node->right;
    node->right = top->left;
    measure(node);
    top->left = node;
    measure(top);
    return top;
}

static Node *insert(Node *node, long key) {
    if (!node) {
        node = malloc(sizeof *node);
        *node = (Node){key, 1, NULL, NULL};
        return node;
    }
    if (key < node->key) node->left = insert(node->left, key);
    else if (key > node->key) node->right = insert(node->right, key);
    measure(node);
    if (lean(node) > 1) {
        if (lean(node->left) < 0) node->left = rotate_left(node->left);
        return rotate_right(node);
    }
    if (lean(node) < -1) {
        if (lean(node->right) > 0) node->right = rotate_right(node->right);
        return rotate_left(node);
    }
    return node;
}

static int contains(const Node *node, long key) {
    while (node && key != node->key) node = key < node->key ? node->left : node->right;
    return node != NULL;
}

static long sum(const Node *node) { return node ? sum(node->left) + node->key + sum(node->right) : 0; }

static void release(Node *node) {
    if (!node) return;
    release(node->left);
    release(node->right);
    free(node);
}

int main(void) {
    Node *tree = NULL;
    uint64_t state = 3;
    long found = 0;
    for (long round = 0; round < 1500000; round++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        long key = state >> 47;
        if (round % 3 == 0) tree = insert(tree, key);
        else found += contains(tree, key);
    }
    printf("%ld %ld %ld\n", found, height(tree), sum(tree));
    release(tree);
}
