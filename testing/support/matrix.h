/* Matrices in host memory, of any precision and either storage order. */
#ifndef LUGE_TESTING_SUPPORT_MATRIX_H
#define LUGE_TESTING_SUPPORT_MATRIX_H
#include "routine/call.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* Zeroed memory for free(). Ends the test if there is none. */
void *allocate(int64_t count, size_t size);

/* These return a column-major matrix without padding, for matrix_free. */
struct view matrix_zero(const struct scalar *type, int64_t rows, int64_t cols);
struct view matrix_identity(const struct scalar *type, int64_t n);
struct view matrix_converted(const struct scalar *type, struct view a);
struct view matrix_clone(struct view a);
void matrix_free(struct view a);

/* Double precision, real or complex as `type` is. */
const struct scalar *wide_type(const struct scalar *type);

double _Complex matrix_get(struct view a, int64_t row, int64_t col);
void matrix_set(struct view a, int64_t row, int64_t col, double _Complex value);
void matrix_fill(struct view a, double _Complex value);
void matrix_scale(struct view a, double factor);

/* The shapes must agree; the types and storage orders need not. */
void matrix_copy(struct view to, struct view from);

/* Swaps row i with row pivots[i] - 1, for i from 0 up to count. */
void matrix_swap_rows(struct view a, const int32_t *pivots, int64_t count);

/* C += alpha op(A) B, by OpenBLAS. All three are column-major and of one wide type. */
void matrix_add_product(struct view c, double alpha, enum trans op, struct view a, struct view b);

/* For tests that need the cores, on which OpenBLAS's threads would spin between products. */
void matrix_use_one_thread(void);

/* By value: -0 equals 0, and NaN equals nothing. */
bool matrix_equal(struct view a, struct view b);
bool matrix_same_bits(struct view a, struct view b);
#endif
