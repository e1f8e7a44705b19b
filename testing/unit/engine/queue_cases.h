/* The queue contract. Each function runs one numbered case on a clear stage. */
#ifndef LUGE_TESTING_UNIT_ENGINE_QUEUE_CASES_H
#define LUGE_TESTING_UNIT_ENGINE_QUEUE_CASES_H
#include "testing/unit/engine/operand.h"

struct dims {
    int64_t rows, cols;
};

/* Empty, thin, and on either side of the kernels' tiles. */
enum { SHAPES = 12, UPLO_CASES = 3 * SHAPES };
struct dims numbered_shape(int number);

/* Copies column j of `from` to a random column result[j] of `to`, on the host. The result is in
 * pageable memory. */
int32_t *scatter_plainly(struct stage *, struct view to, struct view from);

bool case_transfers(struct stage *, int shape);
bool case_lacpy(struct stage *, int number);
bool case_copy_scattered(struct stage *, int shape);
bool case_laset(struct stage *, int number);
bool case_flip_signs(struct stage *, int shape);
bool case_track_norm(struct stage *, int shape);

enum { SWAP_CASES = 42, LONG_SWAP_CASES = 6 };
bool case_swap_rows(struct stage *, int number);
bool case_undo_swaps(struct stage *, int number);
bool case_extract_rows(struct stage *, int number);
bool case_long_swaps(struct stage *, int number);

/* C := C + alpha A B, on the host. */
void plain_gemm(double _Complex alpha, struct view a, struct view b, struct view c);

struct gemm_case {
    int64_t m, n, k; /* k is up to 500 */
    double _Complex alpha, beta;
    bool conjugates_a, conjugates_b, on_cpu;
};

/* What the GEMM must not read is NaN. */
bool gemm_agrees(struct stage *, struct gemm_case);

enum { GEMM_SHAPES = 9, GEMM_SCALARS = 8, GEMM_CASES = 4 * GEMM_SHAPES * GEMM_SCALARS };
bool case_gemm(struct stage *, int number);
bool case_gemm_on_cpu(struct stage *, int number);

enum { TRSM_CASES = 64, SUBNORMAL_CASES = 4 };
bool case_trsm(struct stage *, int number);
bool case_trsm_subnormal(struct stage *, int number);

enum { LEAF_CASES = 32, TALL_LEAF_CASES = 14, NAN_LEAF_CASES = 6 };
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
