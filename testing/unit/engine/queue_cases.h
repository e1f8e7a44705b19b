/* The queue contract. Each function runs one numbered case on a clear stage. */
#ifndef LUGE_TESTING_UNIT_ENGINE_QUEUE_CASES_H
#define LUGE_TESTING_UNIT_ENGINE_QUEUE_CASES_H
#include "testing/unit/engine/operand.h"

struct shape {
    int64_t rows, cols;
};

/* Empty, thin, and on either side of the kernels' tiles. */
enum { SHAPES = 12 };
struct shape numbered_shape(int number);

/* Copies column j of `from` to a random column result[j] of `to`, on the host. The result is in
 * pageable memory. */
int32_t *scatter_plainly(struct stage *, struct view to, struct view from);

bool case_transfers(struct stage *, int shape);
bool case_copy(struct stage *, int shape);
bool case_copy_upper(struct stage *, int shape);
bool case_copy_scattered(struct stage *, int shape);
bool case_fill(struct stage *, int shape);
bool case_flip_signs(struct stage *, int shape);
bool case_track_norm(struct stage *, int shape);

enum { SWAP_CASES = 42, LONG_SWAP_CASES = 6 };
bool case_swap_rows(struct stage *, int number);
bool case_undo_swaps(struct stage *, int number);
bool case_extract_rows(struct stage *, int number);
bool case_long_swaps(struct stage *, int number);

/* C := C + sign A B, on the host. */
void add_product(struct view c, double sign, struct view a, struct view b);

/* C is m x n, and the sums have k terms: up to 500. */
bool product_agrees(struct stage *, int64_t m, int64_t n, int64_t k);

enum { PRODUCT_CASES = 9, SOLVE_CASES = 32, SUBNORMAL_CASES = 4 };
bool case_product(struct stage *, int number);
bool case_solve(struct stage *, int number);
bool case_solve_right(struct stage *, int number);
bool case_solve_subnormal(struct stage *, int number);

enum { LEAF_CASES = 28, TALL_LEAF_CASES = 6, NAN_LEAF_CASES = 4 };
bool case_leaf(struct stage *, int number);
bool case_tall_leaf(struct stage *, int number);
bool case_leaf_with_nan(struct stage *, int number);

enum { FENCE_CASES = 8, LANE_CASES = 2 * SHAPES };
bool case_fences(struct stage *, int number);
bool case_old_fence(struct stage *, int number);
bool case_lane_round_trip(struct stage *, int number);
bool case_lane_scatter(struct stage *, int number);
bool case_dropped_after_failure(struct stage *, int number);
#endif
