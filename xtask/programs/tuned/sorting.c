#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint32_t key, serial; } Record;

static int by_key(const void *a, const void *b) {
    uint32_t x = ((const Record *)a)->key, y = ((const Record *)b)->key;
    return (x > y) - (x < y);
}

int main(void) {
    uint32_t count = 1500000;
    uint64_t state = 9, sum = 0;
    Record *records = malloc(count * sizeof *records);
    for (uint32_t serial = 0; serial < count; serial++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        records[serial] = (Record){state >> 32, serial};
    }
    qsort(records, count, sizeof *records, by_key);
    for (uint32_t i = 0; i < count; i++) sum = sum * 31 + records[i].key;
    printf("%lu\n", sum);
}
