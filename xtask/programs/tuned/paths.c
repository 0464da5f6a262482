#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { long target, cost; } Edge;
typedef struct { Edge *data; long len, capacity; } Edges;

static void push(Edges *list, Edge edge) {
    if (list->len == list->capacity) list->data = realloc(list->data, (list->capacity = list->capacity ? list->capacity * 2 : 4) * sizeof edge);
    list->data[list->len++] = edge;
}

static void sift_in(Edges *heap, Edge entry) {
    long at = heap->len;
    push(heap, entry);
    for (; at > 0 && heap->data[(at - 1) / 2].cost > entry.cost; at = (at - 1) / 2) heap->data[at] = heap->data[(at - 1) / 2];
    heap->data[at] = entry;
}

static Edge take_least(Edges *heap) {
    Edge least = heap->data[0], last = heap->data[--heap->len];
    long at = 0;
    while (2 * at + 1 < heap->len) {
        long child = 2 * at + 1;
        if (child + 1 < heap->len && heap->data[child + 1].cost < heap->data[child].cost) child++;
        if (heap->data[child].cost >= last.cost) break;
        heap->data[at] = heap->data[child];
        at = child;
    }
    heap->data[at] = last;
    return least;
}

static long total_distance(const Edges *graph, long count, long start) {
    long *distances = malloc(count * sizeof *distances), total = 0;
    for (long i = 0; i < count; i++) distances[i] = LONG_MAX;
    Edges heap = {0};
    push(&heap, (Edge){start, 0});
    distances[start] = 0;
    while (heap.len > 0) {
        Edge next = take_least(&heap);
        if (next.cost > distances[next.target]) continue;
        for (long i = 0; i < graph[next.target].len; i++) {
            Edge edge = graph[next.target].data[i];
            if (next.cost + edge.cost < distances[edge.target]) {
                distances[edge.target] = next.cost + edge.cost;
                sift_in(&heap, (Edge){edge.target, next.cost + edge.cost});
            }
        }
    }
    for (long i = 0; i < count; i++) if (distances[i] != LONG_MAX) total += distances[i];
    free(distances);
    free(heap.data);
    return total;
}

int main(void) {
    long count = 20000, total = 0;
    uint64_t state = 7;
    Edges *graph = calloc(count, sizeof *graph);
    for (long node = 0; node < count; node++) {
        for (int i = 0; i < 6; i++) {
            state = state * 6364136223846793005u + 1442695040888963407u;
            push(&graph[node], (Edge){(state >> 33) % count, (state >> 20 & 1023) + 1});
        }
    }
    for (long start = 0; start < 50; start++) total += total_distance(graph, count, start);
    printf("%ld\n", total);
}
