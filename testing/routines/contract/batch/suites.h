/* The tests of batches. Each function reports its own verdicts, in four precisions. */
#ifndef LUGE_TESTING_ROUTINES_CONTRACT_BATCH_SUITES_H
#define LUGE_TESTING_ROUTINES_CONTRACT_BATCH_SUITES_H
#include "testing/support/route.h"

void test_small_shapes(const struct route *route);
void test_larger_shapes(const struct route *route);
void test_few_large_members(const struct route *route);
void test_many_large_members(const struct route *route);
void test_families(const struct route *route);
void test_each_kernel(const struct route *route, enum routine routine);

void test_known_members(const struct route *route);
void test_many_exact_systems(const struct route *route);
void test_empty_members(const struct route *route);
void test_isolation(const struct route *route);

/* These two also take a route to ?getc2 on one matrix. */
void test_pivot_choice(const struct route *route);
void test_getc2_rules(const struct route *route);

void test_solves_after_full_pivoting(const struct route *route);

/* On the route that the environment gives. */
void test_mkl_names(const struct route *route);

/* Only with CUDA, and for a resident route. test_streams resets the device, so route_call() must
 * not have been called. */
void test_streams(const struct route *route);
void test_vast_batches(const struct route *route);
#endif
