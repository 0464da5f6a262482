#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { long size; double *cells; } Matrix;

static Matrix multiply(Matrix a, Matrix b) {
    long size = a.size;
    Matrix product = {size, calloc(size * size, sizeof(double))};
    for (long row = 0; row < size; row++) {
        for (long k = 0; k < size; k++) {
            double factor = a.cells[row * size + k];
            for (long column = 0; column < size; column++) product.cells[row * size + column] += factor * b.cells[k * size + column];
        }
    }
    return product;
}

static long count_primes(long limit) {
    bool *is_prime = malloc(limit);
    memset(is_prime, true, limit);
    for (long n = 2; n < limit; n++) {
        if (!is_prime[n]) continue;
        for (long multiple = n * n; multiple < limit; multiple += n) is_prime[multiple] = false;
    }
    long count = 0;
    for (long n = 2; n < limit; n++) count += is_prime[n];
    free(is_prime);
    return count;
}

int main(void) {
    long size = 401, primes = 0;
    Matrix a = {size, malloc(size * size * sizeof(double))};
    for (long i = 0; i < size * size; i++) a.cells[i] = i % 17 / 64.0;
    Matrix fourth = multiply(multiply(multiply(a, a), a), a);
    for (long extra = 0; extra < 20; extra++) primes += count_primes(1000000 + extra);
    double total = 0;
    for (long i = 0; i < size * size; i++) total += fourth.cells[i];
    printf("%.0f %ld\n", total, primes);
}
