// Reads lines of two arguments' bits, a function's name and its result. For each function it prints
// the worst error, in units of the last place, and the arguments that gave it.

#include <math.h>
#include <stdio.h>
#include <string.h>

static struct {
    const char *name;
    long double (*unary)(long double), (*binary)(long double, long double);
    double worst, x, y;
} functions[] = {
    {"exp", expl}, {"exp2", exp2l}, {"exp_m1", expm1l}, {"ln", logl}, {"ln_1p", log1pl}, {"log2", log2l},
    {"log10", log10l}, {"cbrt", cbrtl}, {"sin", sinl}, {"cos", cosl}, {"tan", tanl}, {"asin", asinl},
    {"acos", acosl}, {"atan", atanl}, {"sinh", sinhl}, {"cosh", coshl}, {"tanh", tanhl}, {"asinh", asinhl},
    {"acosh", acoshl}, {"atanh", atanhl}, {"powf", 0, powl}, {"atan2", 0, atan2l}, {"hypot", 0, hypotl},
};
enum { COUNT = sizeof functions / sizeof *functions };

static double error(double ours, long double exact) {
    double nearest = exact;
    if (isnan(ours) || isnan(nearest)) return isnan(ours) && isnan(nearest) ? 0 : INFINITY;
    if (signbit(ours) != signbit(nearest)) return INFINITY;
    if (isinf(nearest) || exact == 0) return ours == nearest ? 0 : INFINITY;
    return fabsl(ours - exact) / fmaxl(ldexpl(1, ilogbl(exact) - 52), 0x1p-1074L);
}

int main(void) {
    union { unsigned long long bits; double value; } x, y;
    char name[16];
    double ours;
    while (scanf("%llu %llu %15s %lf", &x.bits, &y.bits, name, &ours) == 4) {
        int n = 0;
        while (n < COUNT - 1 && strcmp(functions[n].name, name)) n++;
        long double exact = functions[n].unary ? functions[n].unary(x.value) : functions[n].binary(x.value, y.value);
        if (error(ours, exact) <= functions[n].worst) continue;
        functions[n].worst = error(ours, exact);
        functions[n].x = x.value;
        functions[n].y = y.value;
    }
    if (!feof(stdin)) return 1;
    for (int n = 0; n < COUNT; n++)
        printf("%s %.3f %.17g %.17g\n", functions[n].name, functions[n].worst, functions[n].x, functions[n].y);
}
