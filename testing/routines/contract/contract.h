/* LAPACK's contract, rule by rule. Each function reports its own tests, in four precisions. */
#ifndef LUGE_TESTING_ROUTINES_CONTRACT_CONTRACT_H
#define LUGE_TESTING_ROUTINES_CONTRACT_CONTRACT_H
#include "testing/routines/contract/examples.h"
#include "testing/support/backend.h"

/* Must come first: it checks that the engine has not been loaded. */
void test_workspace_query(const struct backend *backend);
void test_bad_arguments(const struct route *route);
void test_empty_sizes(const struct route *route);

void test_known_answers(const struct route *route, struct embedding embedding);
void test_against_lapack(const struct route *route, int64_t n);
void test_beyond_lu(const struct route *route, int64_t rows_before);
void test_zero_columns(const struct route *route, int64_t n);
void test_not_finite(const struct route *route, int64_t n);
void test_nearly_identity(const struct route *route, int64_t n);
void test_repeatability(const struct route *route, int64_t repeats);
void test_threads(const struct route *route);

/* Needs a process that has not loaded luge. */
void test_fork(const struct backend *backend);
#endif
