/* Posing and verifying the routines that take triangles or make products. Whatever a routine must
 * not read is NaN, and whatever it must not write has to keep its bits. */
#ifndef LUGE_TESTING_SUPPORT_BLAS_LIKE_H
#define LUGE_TESTING_SUPPORT_BLAS_LIKE_H
#include "testing/support/verify.h"

/* A number shows a write that adds to it, and NaN a read. */
void spoil_outside(const struct options *, struct view a);
bool keeps_outside(const struct member *, enum operand_name);

/* Makes A a well-conditioned triangle, but keeps the zeros on its diagonal. */
void pose_triangle(const struct arrays *given, int64_t k, uint64_t *seed);
void pose_blas(const struct arrays *given, int64_t k, uint64_t *seed);

bool verify_triangular_inverse(const struct member *);
bool verify_triangular_solution(const struct member *);
bool verify_product(const struct member *);
#endif
