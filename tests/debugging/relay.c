#include <execinfo.h>

int halve(int);

/* The C library's unwinder must get past the Osier function that calls this. */
int relay(int n) {
    void *frames[16];
    return backtrace(frames, 16) > 3 ? halve(n) : -1;
}
