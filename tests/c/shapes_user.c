#include <pthread.h>
#include <stdio.h>
#include "shapes.h"

static Point flip(Point point, bool really) { return really ? (Point){point.y, point.x} : point; }

static void *count(void *total) {
    Tally *tally = tally_new();
    for (int n = 0; n < 1000; n++) *(int64_t *)total = tally_add(tally, "word");
    return tally;
}

int main(int argc, char **argv) {
    (void)argv;
    Point middle = shapes_middle((Polygon){{{0, 0}, {3, 0}, {0, 6}}, 0, NULL});
    shapes_apply(flip, &middle);
    int64_t totals[2];
    pthread_t threads[2];
    for (int n = 0; n < 2; n++) pthread_create(&threads[n], NULL, count, &totals[n]);
    for (int n = 0; n < 2; n++) pthread_join(threads[n], NULL);
    printf("%g %g %d ", middle.x, middle.y, (int)(totals[0] + totals[1]));
    Tally *tally = tally_new();
    tally_add(tally, "ash");
    tally_add(tally, "willow");
    tally_finish(tally);
    return shapes_divide(0, 2 - argc);
}
