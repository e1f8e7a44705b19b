/* The tests of batches. Each function reports its own verdicts, in four precisions. */
#ifndef LUGE_TESTING_ROUTINES_CONTRACT_BATCH_SUITES_H
#define LUGE_TESTING_ROUTINES_CONTRACT_BATCH_SUITES_H
#include "testing/routines/contract/batch/problem.h"

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

void test_small_shapes(const struct batch_route *route);
void test_larger_shapes(const struct batch_route *route);
void test_few_large_members(const struct batch_route *route);
void test_many_large_members(const struct batch_route *route);
void test_families(const struct batch_route *route);
void test_each_kernel(const struct batch_route *route, enum task task);

void test_known_members(const struct batch_route *route);
void test_many_exact_systems(const struct batch_route *route);
void test_empty_members(const struct batch_route *route);
void test_isolation(const struct batch_route *route);

/* These two also take a route to ?getc2 on one matrix. */
void test_pivot_choice(const struct batch_route *route);
void test_getc2_rules(const struct batch_route *route);

void test_solves_after_full_pivoting(const struct batch_route *route);

/* On the route that the environment gives. */
void test_mkl_names(const struct batch_route *route);

/* Only with CUDA, and for a resident route. test_streams resets the device, so attempt() must not
 * have been called. */
void test_streams(const struct batch_route *route);
void test_vast_batches(const struct batch_route *route);
#endif
