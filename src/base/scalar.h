/* The element types, as data. Kernels index their own tables by `precision`. */
#ifndef LUGE_BASE_SCALAR_H
#define LUGE_BASE_SCALAR_H
#include <stdbool.h>
#include <stddef.h>

enum precision { PRECISION_S, PRECISION_D, PRECISION_C, PRECISION_Z, PRECISION_COUNT };

struct scalar {
    enum precision precision;
    char letter;     /* LAPACK's prefix */
    size_t size;     /* bytes */
    int components;  /* 1 real, 2 complex */
    bool is_double;  /* of each component */
    double epsilon;  /* unit roundoff, ?lamch('E') */
    double safe_min; /* the least number with a finite reciprocal, ?lamch('S') */
};

extern const struct scalar scalars[PRECISION_COUNT];

/* The letter is one of the four. */
static inline const struct scalar *scalar_lettered(char letter)
{
    return &scalars[letter == 's'   ? PRECISION_S
                    : letter == 'd' ? PRECISION_D
                    : letter == 'c' ? PRECISION_C
                                    : PRECISION_Z];
}

/* The type of a component. */
static inline const struct scalar *scalar_real(const struct scalar *type)
{
    return &scalars[type->is_double ? PRECISION_D : PRECISION_S];
}

/* Of a multiplication and an addition. */
static inline double flops_per_term(const struct scalar *type)
{
    return 2.0 * type->components * type->components;
}

#ifdef __cplusplus
extern "C" {
#endif
/* One element as a complex double, whatever its type. A real type drops the imaginary part. */
double _Complex scalar_load(const struct scalar *type, const void *element);
void scalar_store(const struct scalar *type, void *element, double _Complex value);
#ifdef __cplusplus
}
#endif
#endif
