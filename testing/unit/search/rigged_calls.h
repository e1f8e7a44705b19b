/* The groups of `luge tune` that time whole calls, on an engine that only makes up times. */
#ifndef LUGE_TESTING_UNIT_SEARCH_RIGGED_CALLS_H
#define LUGE_TESTING_UNIT_SEARCH_RIGGED_CALLS_H
#include "tools/bench/lapack.h"
#include "tools/bench/residual.h"

void test_rigged_calls(void);

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
__typeof__(problem_reset) __wrap_problem_reset;
__typeof__(residual_ratio) __wrap_residual_ratio;
__typeof__(lapack_getrf) __wrap_lapack_getrf;
__typeof__(lapack_getri) __wrap_lapack_getri;
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
