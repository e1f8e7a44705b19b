/* A batch that repeats a few matrices, so that judging it costs little however long it is. */
#ifndef LUGE_TESTING_ROUTINES_CONTRACT_BATCH_PROBLEM_H
#define LUGE_TESTING_ROUTINES_CONTRACT_BATCH_PROBLEM_H
#include "testing/routines/contract/batch/attempt.h"
#include "testing/routines/contract/batch/judge.h"

enum { MOST_ORIGINALS = 7 }; /* no divisor of the members in a warp or a block */

/* Member k comes from original k % distinct. */
struct problem {
    struct members given;
    int distinct;
    struct original originals[MOST_ORIGINALS];
};

/* Takes over the originals' matrices. */
struct problem problem_from(struct shape shape, const struct original *originals, int distinct,
                            uint64_t seed);

/* Random members, exact ones and, unless the task is a solve, singular ones. */
struct problem problem_mixed(struct shape shape, uint64_t seed);
void problem_free(const struct problem *problem);

/* Reports the first wrong member to expect(), and frees the result. */
void problem_judge(const struct problem *problem, const struct batch_route *route,
                   struct members result);

/* Attempts, judges and frees it. */
void problem_check(struct problem problem, const struct batch_route *route, uint64_t seed);

/* Another at each call, in an order that TEST_SEED decides. */
uint64_t next_seed(void);

/* A square shape, with a transposition and right-hand sides that differ from call to call. */
struct shape next_shape(enum task task, const struct scalar *type, int64_t n, int64_t count);
#endif
