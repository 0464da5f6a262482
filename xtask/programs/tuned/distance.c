#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static long min(long a, long b) { return a < b ? a : b; }
static long max(long a, long b) { return a > b ? a : b; }

static long edit_distance(const uint8_t *a, long rows, const uint8_t *b, long columns) {
    long *previous = malloc((columns + 1) * sizeof(long)), *current = calloc(columns + 1, sizeof(long));
    for (long column = 0; column <= columns; column++) previous[column] = column;
    for (long row = 0; row < rows; row++) {
        current[0] = row + 1;
        for (long column = 0; column < columns; column++) {
            long replaced = previous[column] + (a[row] != b[column]);
            current[column + 1] = min(min(replaced, previous[column + 1] + 1), current[column] + 1);
        }
        long *spare = previous;
        previous = current;
        current = spare;
    }
    return previous[columns];
}

static long knapsack(const uint8_t *weights, const uint8_t *values, long count, long capacity) {
    long *best = calloc(capacity + 1, sizeof(long));
    for (long item = 0; item < count; item++) {
        long weight = weights[item] + 1, value = values[item];
        for (long room = capacity; room >= weight; room--) best[room] = max(best[room], best[room - weight] + value);
    }
    return best[capacity];
}

static uint8_t *sequence(uint64_t state, long length, uint64_t symbols) {
    uint8_t *bytes = malloc(length);
    for (long i = 0; i < length; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        bytes[i] = (state >> 33) % symbols;
    }
    return bytes;
}

int main(void) {
    long distance = edit_distance(sequence(1, 8000, 4), 8000, sequence(2, 8000, 4), 8000);
    printf("%ld %ld\n", distance, knapsack(sequence(3, 2000, 200), sequence(4, 2000, 250), 2000, 40000));
}
