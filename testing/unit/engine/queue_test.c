/* What src/device/queue.h promises, on every back end. */
#include "testing/support/tap.h"
#include "testing/unit/engine/queue_cases.h"

static const struct group {
    const char *name;
    bool (*run)(struct stage *, int number);
    int cases;
    int free_layouts; /* the first so many matrices take both layouts */
} groups[] = {
    {"upload, receive and download", case_transfers, SHAPES, 1},
    {"lacpy", case_lacpy, UPLO_CASES, 2},
    {"copy to scattered columns", case_copy_scattered, SHAPES, 2},
    {"laset", case_laset, UPLO_CASES, 2},
    {"negate and conjugate", case_flip_signs, SHAPES, 2},
    {"track the norm", case_track_norm, SHAPES, 1},
    {"swap rows", case_swap_rows, SWAP_CASES, 1},
    {"undo swaps", case_undo_swaps, SWAP_CASES, 1},
    {"extract rows", case_extract_rows, SWAP_CASES, 2},
    {"MAX_BLOCK swaps and more", case_long_swaps, LONG_SWAP_CASES, 1},
    {"gemm", case_gemm, GEMM_CASES, 3},
    {"gemm on the CPU", case_gemm_on_cpu, GEMM_CASES, 3},
    {"trsm", case_trsm, TRSM_CASES, 2},
    {"trsm with a subnormal triangle", case_trsm_subnormal, SUBNORMAL_CASES, 2},
    {"factor a leaf", case_leaf, LEAF_CASES, 0},
    {"factor a tall leaf", case_tall_leaf, TALL_LEAF_CASES, 0},
    {"factor a leaf with NaN", case_leaf_with_nan, NAN_LEAF_CASES, 0},
    {"fences order queues and devices", case_fences, FENCE_CASES, 0},
    {"a fence outlasts thousands of later ones", case_old_fence, 1, 0},
    {"lanes move any layout, behind fences", case_lane_round_trip, LANE_CASES, 3},
    {"lanes scatter columns", case_lane_scatter, LANE_CASES, 1},
    {"nothing runs after a failure", case_dropped_after_failure, 1, 1},
};

static bool group_holds(struct stage *stage, const struct group *group, const struct scalar *type)
{
    for (unsigned layouts = 0; layouts < 1U << group->free_layouts; layouts++) {
        for (int number = 0; number < group->cases; number++) {
            stage_clear(stage, type, layouts);
            if (!group->run(stage, number)) {
                tap_note("in case %d with layouts %#x", number, layouts);
                return false;
            }
        }
    }
    return true;
}

static void suite(struct fixture *fixture)
{
    struct stage stage;
    fixture->settings.threads = 3;
    stage_open(&stage, fixture);
    for (int f = 0; f < COUNT_OF(groups); f++)
        for (int p = 0; p < PRECISION_COUNT; p++)
            tap_check(group_holds(&stage, &groups[f], &scalars[p]), "%s, %c: %s", fixture->name,
                      scalars[p].letter, groups[f].name);
    stage_close(&stage);
}

int main(void)
{
    run_on_fixtures("the queue contract", suite);
    return tap_finish();
}
