/* Small matrices whose factors are known exactly. Each is scattered over an identity matrix, which
 * leaves its pivots and factors as they were but puts its rows and columns in different blocks. */
#ifndef LUGE_TESTING_ROUTINES_CONTRACT_EXAMPLES_H
#define LUGE_TESTING_ROUTINES_CONTRACT_EXAMPLES_H
#include "testing/support/problem.h"

enum { KNOWN_ORDER = 4 };

/* Multiplies one column of A, and so that column of U. The last changes only its pivot. */
enum scaling { UNSCALED, FIRST_SUBNORMAL, LAST_SUBNORMAL, FIRST_HUGE, FIRST_INFINITE };

struct known {
    const char *name;
    int rows, cols, info;
    int32_t pivots[KNOWN_ORDER];
    double _Complex a[KNOWN_ORDER][KNOWN_ORDER], factors[KNOWN_ORDER][KNOWN_ORDER];
    enum scaling scaling;
    bool only_complex;
};

/* The first is regular, and of order 3. */
extern const struct known known_answers[];
extern const int known_answer_count;

/* Where a small matrix lies within a larger one: its index i becomes first + i * stride. */
struct embedding {
    int first, stride;
};

/* An exact original, with its factors. */
struct original example_embed(const struct known *, const struct scalar *, struct embedding);
void example_free(const struct original *);
#endif
