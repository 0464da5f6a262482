#include <math.h>
#include <stdio.h>

typedef struct { double x, y, z; } Vector;
typedef struct { Vector centre; double radius, shade; } Sphere;

static Vector plus(Vector a, Vector b) { return (Vector){a.x + b.x, a.y + b.y, a.z + b.z}; }
static Vector minus(Vector a, Vector b) { return (Vector){a.x - b.x, a.y - b.y, a.z - b.z}; }
static Vector times(Vector a, double scale) { return (Vector){a.x * scale, a.y * scale, a.z * scale}; }
static double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static Vector unit(Vector a) { return times(a, 1.0 / sqrt(dot(a, a))); }

/* Negative for a miss. */
static double distance_to(const Sphere *sphere, Vector origin, Vector direction) {
    Vector apart = minus(sphere->centre, origin);
    double along = dot(apart, direction);
    double inside = sphere->radius * sphere->radius - dot(apart, apart) + along * along;
    return inside < 0 ? -1 : along - sqrt(inside);
}

static double trace(const Sphere *spheres, long count, Vector origin, Vector direction, long depth) {
    const Sphere *sphere = NULL;
    double nearest = 0;
    for (long i = 0; i < count; i++) {
        double distance = distance_to(&spheres[i], origin, direction);
        if (distance > 0.001 && (!sphere || distance < nearest)) nearest = distance, sphere = &spheres[i];
    }
    if (!sphere) return 0.5 + 0.5 * direction.y;
    Vector point = plus(origin, times(direction, nearest)), normal = unit(minus(point, sphere->centre));
    double own = sphere->shade * (normal.y > 0 ? normal.y : 0);
    if (depth == 0) return own;
    return own + 0.5 * trace(spheres, count, point, minus(direction, times(normal, 2 * dot(direction, normal))), depth - 1);
}

int main(void) {
    Sphere spheres[24];
    for (long i = 0; i < 24; i++) spheres[i] = (Sphere){{i % 6 * 2.0 - 5, i / 6 * 2.0 - 3, 8.0 + i % 4}, 0.9, i % 5 / 5.0};
    long size = 1200, total = 0;
    for (long row = 0; row < size; row++) {
        for (long column = 0; column < size; column++) {
            Vector aim = {(double)column / size - 0.5, (double)row / size - 0.5, 0.8};
            total += (long)(trace(spheres, 24, (Vector){0, 0, 0}, unit(aim), 4) * 100);
        }
    }
    printf("%ld\n", total);
}
