/* Posing and verifying the routines that take one triangle of a symmetric matrix. */
#ifndef LUGE_TESTING_SUPPORT_SYMMETRIC_H
#define LUGE_TESTING_SUPPORT_SYMMETRIC_H
#include "testing/support/verify.h"

/* Turns a general original into one of that structure, unless it is one. It is singular, or not
 * definite, only by the zero columns that it keeps. */
void make_symmetric(struct original *, enum structure);

/* These spoil the other triangle. The second gives LAPACK's factors. */
void pose_symmetric(const struct arrays *given, int64_t k, uint64_t *seed);
void pose_factored(const struct arrays *given, int64_t k, uint64_t *seed);

/* |I - X A| / (n |A| |X| eps), where X is given by a triangle of member k's A. */
double symmetric_inverse_ratio(struct view a, const struct arrays *result, int64_t k);

bool verify_symmetric_factors(const struct member *);
bool verify_symmetric_system(const struct member *);
bool verify_symmetric_inverse(const struct member *);
bool verify_symmetric_norm(const struct member *);
#endif
