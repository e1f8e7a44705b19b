/* Whether one member's outcome is right. These report its first fault to expect(). */
#ifndef LUGE_TESTING_ROUTINES_CONTRACT_BATCH_JUDGE_H
#define LUGE_TESTING_ROUTINES_CONTRACT_BATCH_JUDGE_H
#include "testing/routines/contract/batch/members.h"

/* The matrix that a member was posed from. */
struct original {
    const char *name;
    struct view a;
    bool is_exact; /* the task's elimination never rounds, so there is just one right answer */
};

bool judge_member(const struct members *given, const struct members *result, int64_t k,
                  const struct original *original);

/* That member k of a factorisation has these results. jpiv may be null. */
bool judge_factors(const struct members *result, int64_t k, const char *name, struct view factors,
                   const int32_t *ipiv, const int32_t *jpiv, int info);

/* All that can be said of a member that held NaN or Inf. */
bool judge_ranges(const struct members *result, int64_t k, const char *name);
#endif
