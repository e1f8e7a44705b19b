/* A call's input, and what it takes to verify the result. A batch may repeat a few matrices, so
 * that verifying it costs little however long it is. */
#ifndef LUGE_TESTING_SUPPORT_PROBLEM_H
#define LUGE_TESTING_SUPPORT_PROBLEM_H
#include "testing/support/families.h"
#include "testing/support/routines.h"

enum { MIXED_ORIGINALS = 7 }; /* no divisor of the members in a warp or a block */

/* Member k comes from original k % distinct. */
struct problem {
    struct arrays given;
    int64_t distinct;
    struct original *originals;
};

/* With a new matrix of the shape's size. */
struct original family_original(enum family, struct shape, uint64_t seed);
struct original tied_original(struct shape, int64_t rank, uint64_t seed);
void original_free(const struct original *);

/* Makes member k the routine's input for the original. */
void member_pose(const struct arrays *given, int64_t k, const struct original *, uint64_t seed);

/* Takes over the originals' matrices, and makes them symmetric if the routine needs that. */
struct problem problem_from(struct shape, const struct original *, int64_t distinct, uint64_t seed);

/* Copies the original's matrices, which give the type and the sizes. A count of 0 is 1. */
struct problem problem_of(struct shape, struct original);

/* Random members, exact ones and, unless the routine solves, singular ones. */
struct problem problem_mixed(struct shape, uint64_t seed);
void problem_free(const struct problem *);

/* Reports the first wrong member to expect(). Members of one original must have the same bits only
 * if they went in one launch: a batch that is cut into chunks may go more than one way. */
bool problem_verify(const struct problem *, const struct arrays *result, bool is_one_launch);

/* Another at each call, in an order that TEST_SEED decides. */
uint64_t next_seed(void);

/* A square shape, with a transposition, a triangle and right-hand sides that differ from call to
 * call. */
struct shape next_shape(enum routine, const struct scalar *, int64_t n, int64_t count);
#endif
