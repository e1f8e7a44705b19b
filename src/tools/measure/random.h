/* Random matrices whose every element is a hash of (seed, row, column). Any thread can make any
 * part again, so the benchmark keeps no copy of its input. */
#ifndef LUGE_TOOLS_MEASURE_RANDOM_H
#define LUGE_TOOLS_MEASURE_RANDOM_H
#include "base/blas.h"

enum seed { NO_SEED, SEED_A, SEED_B, SEED_PROBE };

/* Uniform in [-1, 1). `place` counts the real numbers in a column: two to a complex element. */
static inline double random_real(enum seed seed, int64_t place, int64_t col)
{
    /* SplitMix64's mixer, on a counter that differs for each seed, place and column. */
    uint64_t bits = ((uint64_t)seed << 60) + ((uint64_t)col << 32) + (uint64_t)place;
    bits *= 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return (double)((int64_t)(bits ^ (bits >> 31)) >> 11) * 0x1p-52;
}

/* These fill the rows between a.rows and a.ld with NaN, so that a routine which reads them fails.
 */
void fill_random(struct view a, enum seed seed);
void fill_identity(struct view a);

/* Each of its triangles is well conditioned, and with a unit diagonal too. So it can stand for LU
 * factors, which would take longer to make than most calls that use them. */
void fill_triangles(struct view a);

/* Both triangles, of one matrix or of several side by side. */
void fill_symmetric(struct view a, enum structure);

/* What those two write, before it is rounded. */
double _Complex triangles_element(struct view a, int64_t row, int64_t col);
double _Complex symmetric_element(struct view a, enum structure, int64_t row, int64_t col);
#endif
