#include "tools/measure/gemm_search.h"

#include <math.h>

static_assert((int)MAX_GEMM_DESIGNS <= (int)MAX_CANDIDATES, "every design is a candidate");

enum { TILES, TENSOR_DEPTH, VECTOR_BYTES, DEPTH, STAGES, BAND, GEMM_AXES };
enum { LEAST_TRIES = 24, DECIDING_ROUNDS = 4, RETIMING_ROUNDS = 6 };

static const double QUICK_SECONDS = 1.5e-3, CAREFUL_SECONDS = 4e-3, SETTLED_SECONDS = 0.12;

/* Calls with large products last long enough to reach the power limit, so the finalists must too.
 */
static const double SUSTAINED_SECONDS = 0.05;
static const double MARGIN = 0.02;

struct timed_kernel timed_gemm(struct kernel_timer *kernel_timer, int64_t order, int64_t depth,
                               const struct gemm_design *design)
{
    const bool is_large = gemm_size_class(order * order) == GEMM_SIZES - 1;
    return (struct timed_kernel){kernel_timer,
                                 {KERNEL_GEMM, order, depth},
                                 .design = design,
                                 .quick_seconds = QUICK_SECONDS,
                                 .careful_seconds = is_large ? SUSTAINED_SECONDS : CAREFUL_SECONDS};
}

static void describe(const union value *value, struct text *text)
{
    const struct gemm_design d = value->design;
    if (gemm_is_generated(d))
        text_append(text, "block %dx%d warp %dx%d depth %d vector %d tensor %d stages %d band %d",
                    d.block_rows, d.block_cols, d.warp_rows, d.warp_cols, d.depth, d.vector_bytes,
                    d.tensor_depth, d.stages, d.band);
    else
        text_append(text, "cuBLAS");
}

static bool share_tiles(struct gemm_design a, struct gemm_design b)
{
    return a.block_rows == b.block_rows && a.block_cols == b.block_cols &&
           a.warp_rows == b.warp_rows && a.warp_cols == b.warp_cols;
}

struct parameter_search *gemm_search(struct timed_kernel *timed, struct gemm_design *parameter,
                                     int *pruned)
{
    struct parameter_search *search = parameter_search_create(
        parameter, sizeof *parameter, kernel_measure(timed), GEMM_AXES, describe);
    search->space.is_smooth[BAND] = true;
    struct gemm_design designs[MAX_GEMM_DESIGNS];
    const int count = timed->kernel_timer->list_gemms(timed->kernel_timer, designs, pruned);
    for (int i = 0; i < count; i++) {
        const struct gemm_design d = designs[i];
        int tiles = 0; /* the first design that has them names them */
        while (!share_tiles(designs[tiles], d))
            tiles++;
        add_candidate(
            search,
            (struct point){{tiles, d.tensor_depth, d.vector_bytes, d.depth, d.stages, d.band}},
            (union value){.design = d});
    }
    return search;
}

struct rules gemm_rules(const struct parameter_search *search, double deadline)
{
    const struct timed_kernel *timed = search->measure.context;
    const int depth = 16 / timed->kernel_timer->type->components;
    struct rules rules = {
        {{[TENSOR_DEPTH] = 4, [VECTOR_BYTES] = 16, [DEPTH] = depth, [STAGES] = 3, [BAND] = 8}},
        .most_tries = (int)max64(LEAST_TRIES, (search->space.count - 1) / 10),
        .looks_twice = true,
        .checks_loser = true,
        .rounds = DECIDING_ROUNDS,
        .margin = MARGIN,
        .deadline = deadline};
    /* Among tiles that have tensor cores, if any do, so that the others are judged with them. */
    for (int c = search->space.count - 1; c >= 0; c--)
        if (search->space.point[c].on[TENSOR_DEPTH] > 0)
            rules.start.on[TILES] = search->space.point[c].on[TILES];
    return rules;
}

void gemm_retime(struct parameter_search *search, struct timed_kernel *timed, int one, int other,
                 double seconds[2])
{
    const struct objective objective = parameter_objective(search);
    const double careful_seconds = timed->careful_seconds;
    timed->careful_seconds = SETTLED_SECONDS;
    time_alternately(&objective, (const int[]){one, other}, 2, RETIMING_ROUNDS, INFINITY, seconds);
    timed->careful_seconds = careful_seconds;
}
