/* Small matrices whose factors are known exactly. Each is scattered over an identity matrix, which
 * leaves its pivots and factors as they were but puts its rows and columns in different blocks. */
#ifndef LUGE_TESTING_ROUTINES_CONTRACT_EXAMPLES_H
#define LUGE_TESTING_ROUTINES_CONTRACT_EXAMPLES_H
#include "base/view.h"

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
struct placement {
    int first, stride;
};

struct example {
    struct view a, factors;
    int32_t *pivots;
    int info;
};

struct example example_embed(const struct known *known, const struct scalar *type,
                             struct placement at);
void example_free(const struct example *example);
#endif
