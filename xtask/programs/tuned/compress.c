#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW = 32768, LONGEST = 258 };
typedef struct { uint8_t is_copy, byte; uint16_t distance, length; } Token;
typedef struct { uint8_t *data; long len, capacity; } Bytes;
typedef struct { Token *data; long len, capacity; } Tokens;
#define PUSH(list, value) do { \
    if ((list).len == (list).capacity) (list).data = realloc((list).data, ((list).capacity = (list).capacity * 2 + 16) * sizeof *(list).data); \
    (list).data[(list).len] = value; (list).len++; } while (0)

static Bytes sample(long size) {
    const char *words[] = {"the ", "willow ", "bends ", "over ", "a ", "slow ", "river ", "and ", "reeds ", "whisper ", "at ", "dusk.\n"};
    Bytes text = {0};
    uint64_t state = 1;
    while (text.len < size) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        for (const char *byte = words[(state >> 33) % 12]; *byte; byte++) PUSH(text, *byte);
    }
    return text;
}

static long hash_at(const uint8_t *text, long at) { return (text[at] * 961 + text[at + 1] * 31 + text[at + 2]) & 4095; }

static Tokens compress(const uint8_t *text, long size) {
    int32_t heads[4096], *earlier = malloc(size * sizeof *earlier);
    memset(heads, -1, sizeof heads);
    memset(earlier, -1, size * sizeof *earlier);
    Tokens tokens = {0};
    for (long at = 0; at < size;) {
        long best = 0, distance = 0;
        if (at + 3 <= size) {
            long limit = size - at < LONGEST ? size - at : LONGEST, candidate = heads[hash_at(text, at)];
            for (long tries = 0; candidate >= 0 && at - candidate < WINDOW && tries < 24; tries++) {
                long length = 0;
                while (length < limit && text[candidate + length] == text[at + length]) length++;
                if (length > best) best = length, distance = at - candidate;
                candidate = earlier[candidate];
            }
        }
        Token token = {best >= 3, text[at], distance, best};
        PUSH(tokens, token);
        for (long left = best >= 3 ? best : 1; left > 0; left--, at++) {
            if (at + 3 > size) continue;
            long hash = hash_at(text, at);
            earlier[at] = heads[hash];
            heads[hash] = at;
        }
    }
    free(earlier);
    return tokens;
}

static Bytes expand(Tokens tokens) {
    Bytes text = {0};
    for (long i = 0; i < tokens.len; i++) {
        Token token = tokens.data[i];
        if (!token.is_copy) PUSH(text, token.byte);
        else for (int n = 0; n < token.length; n++) PUSH(text, text.data[text.len - token.distance]);
    }
    return text;
}

int main(void) {
    Bytes text = sample(8000000);
    Tokens tokens = compress(text.data, text.len);
    Bytes again = expand(tokens);
    printf("%ld %d\n", tokens.len, again.len == text.len && !memcmp(again.data, text.data, text.len));
}
