/* The groups of `luge tune` that time whole calls, on an engine that only makes up times. */
#ifndef LUGE_TESTING_UNIT_SEARCH_FAKE_CALLS_H
#define LUGE_TESTING_UNIT_SEARCH_FAKE_CALLS_H
#include "tools/measure/lapack.h"
#include "tools/measure/residual.h"

void test_fake_calls(void);

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
__typeof__(problem_reset) __wrap_problem_reset;
__typeof__(residual_ratio) __wrap_residual_ratio;
__typeof__(binding_call) __wrap_binding_call;
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
