/* Needs no C library, though it has all that a compiler may ask of one. */
#include <stddef.h>
struct big { long words[40]; };
int osier_twice(int n);
void never_defined(void);
extern int optional(void) __attribute__((weak));

static const char *const names[] = {"ash", "willow"};
static int (*const steps[])(int) = {osier_twice};
int tentative;
static int constructed;

__attribute__((constructor(200))) static void second(void) { constructed = constructed * 10 + 2; }
__attribute__((constructor(101))) static void first(void) { constructed = constructed * 10 + 1; }
__attribute__((destructor)) static void last(void) { osier_twice(-1); }
__attribute__((weak)) int replaced(void) { return 0; }

const char *name(int index) { return names[index]; }
int state(void) { return constructed * 100 + steps[tentative++](2) * 10 + replaced() + (optional ? 1000 : 0); }
long copied(struct big *source, size_t size) {
    struct big copy;
    __builtin_memcpy(&copy, source, size);
    return copy.words[size / 8 - 1];
}
void unreached(void) { never_defined(); }
