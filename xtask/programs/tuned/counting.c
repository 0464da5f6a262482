#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t key; long count; } Slot;
typedef struct { Slot *slots; long len, capacity; } Map;

/* A slot whose count is zero is empty. */
static Slot *find(const Map *map, uint64_t key) {
    uint64_t at = key * 0x9e3779b97f4a7c15u >> 32;
    while (map->slots[at &= map->capacity - 1].count && map->slots[at].key != key) at++;
    return &map->slots[at];
}

static void add(Map *map, uint64_t key) {
    if (map->len * 2 >= map->capacity) {
        Map larger = {calloc(map->capacity * 2, sizeof(Slot)), map->len, map->capacity * 2};
        for (long i = 0; i < map->capacity; i++) if (map->slots[i].count) *find(&larger, map->slots[i].key) = map->slots[i];
        free(map->slots);
        *map = larger;
    }
    Slot *slot = find(map, key);
    slot->key = key;
    map->len += slot->count++ == 0;
}

static uint64_t next(uint64_t *state) { return (*state = *state * 6364136223846793005u + 1442695040888963407u) >> 46; }

int main(void) {
    Map counts = {calloc(8, sizeof(Slot)), 0, 8};
    uint64_t state = 5;
    for (long i = 0; i < 6000000; i++) add(&counts, next(&state) * 3);
    long total = 0;
    for (long i = 0; i < 6000000; i++) total += find(&counts, next(&state))->count;
    printf("%ld %ld\n", counts.len, total);
}
