#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define BASE 1000000000u
typedef struct { uint32_t *limbs; long len, capacity; } Number;

static void scale(Number *number, uint64_t factor) {
    uint64_t carry = 0;
    for (long i = 0; i < number->len; i++) {
        uint64_t product = number->limbs[i] * factor + carry;
        number->limbs[i] = product % BASE;
        carry = product / BASE;
    }
    if (!carry) return;
    if (number->len == number->capacity) number->limbs = realloc(number->limbs, (number->capacity *= 2) * sizeof(uint32_t));
    number->limbs[number->len++] = carry;
}

static Number multiply(Number a, Number b) {
    Number product = {calloc(a.len + b.len, sizeof(uint32_t)), a.len + b.len, a.len + b.len};
    for (long i = 0; i < a.len; i++) {
        uint64_t carry = 0;
        for (long j = 0; j < b.len; j++) {
            uint64_t sum = product.limbs[i + j] + (uint64_t)a.limbs[i] * b.limbs[j] + carry;
            product.limbs[i + j] = sum % BASE;
            carry = sum / BASE;
        }
        product.limbs[i + b.len] = carry;
    }
    return product;
}

static long digit_sum(Number number) {
    long sum = 0;
    for (long i = 0; i < number.len; i++) for (uint32_t rest = number.limbs[i]; rest; rest /= 10) sum += rest % 10;
    return sum;
}

int main(void) {
    Number factorial = {malloc(sizeof(uint32_t)), 1, 1};
    factorial.limbs[0] = 1;
    for (uint64_t factor = 2; factor <= 12000; factor++) scale(&factorial, factor);
    printf("%ld %ld\n", digit_sum(factorial), digit_sum(multiply(factorial, factorial)));
}
