#include <math.h>
#include <stdio.h>

typedef struct { double x, y, z; } Vector;
typedef struct { Vector position, velocity; double mass; } Body;

static Vector plus(Vector a, Vector b, double scale) { return (Vector){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale}; }
static double squared(Vector a) { return a.x * a.x + a.y * a.y + a.z * a.z; }

static void step(Body *bodies, long count, double time) {
    for (long i = 0; i < count; i++) {
        for (long j = i + 1; j < count; j++) {
            Vector apart = plus(bodies[i].position, bodies[j].position, -1.0);
            double square = squared(apart) + 0.01, pull = time / (square * sqrt(square));
            bodies[i].velocity = plus(bodies[i].velocity, apart, -bodies[j].mass * pull);
            bodies[j].velocity = plus(bodies[j].velocity, apart, bodies[i].mass * pull);
        }
    }
    for (long i = 0; i < count; i++) bodies[i].position = plus(bodies[i].position, bodies[i].velocity, time);
}

int main(void) {
    Body bodies[24];
    for (long i = 0; i < 24; i++) bodies[i] = (Body){{i % 5, i * 7 % 11, i * 3 % 13}, {0, 0, 0}, 1.0 + i % 3};
    for (long round = 0; round < 150000; round++) step(bodies, 24, 0.0001);
    double energy = 0;
    for (long i = 0; i < 24; i++) energy += bodies[i].mass * squared(bodies[i].velocity);
    printf("%.6f\n", energy);
}
