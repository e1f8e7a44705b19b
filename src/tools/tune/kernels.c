/* The groups that time one kernel at a time. */
#include "os/clock.h"
#include "tools/measure/gemm_search.h"
#include "tools/tune/groups.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 5, BLOCK = 512, BATCH_ORDER_STEP = 8 };

/* A later search for a GEMM starts from a neighbour's design, and needs fewer tries. One that has
 * no time for so many products is left out. */
enum { LATER_GEMM_TRIES = 24, LEAST_PRODUCTS = 16 };

static const double QUICK_SECONDS = 2e-3, CAREFUL_SECONDS = 5e-3, MARGIN = 0.02;

/* Real matrices need more bits than the timed ones, and a generated GEMM may beat cuBLAS's FP64. */
static const double EMULATION_MARGIN = 0.3;

static struct timed_kernel timed_kernel_of(struct tuner *tuner, struct kernel_timer *kernel_timer,
                                           struct piece piece)
{
    return (struct timed_kernel){kernel_timer, piece,         &current_gpu(tuner)->shapes,
                                 NULL,         QUICK_SECONDS, CAREFUL_SECONDS};
}

static struct piece step_of(const struct kernel_timer *kernel_timer, enum kernel kernel)
{
    return (struct piece){kernel, kernel_timer->order / 4 * 3,
                          min64(BLOCK, kernel_timer->order / 16)};
}

static double best_seconds(struct search_result result)
{
    return result.winner == INCUMBENT ? result.incumbent_seconds : result.seconds;
}

/* There are few enough shapes to try them all, in one of so many searches. Frees the search. */
static void search_shapes(struct tuner *tuner, struct parameter_search *search, int searches,
                          const char *label)
{
    if (tuner_seconds_left(tuner) > 0)
        search->measure.seconds(search->measure.context,
                                false); /* loading a kernel can take long */
    const double deadline = tuner_slice(tuner, searches);
    const struct rules rules = {
        .is_exhaustive = true, .rounds = ROUNDS, .margin = MARGIN, .deadline = deadline};
    const struct search_result result = tuner_run(tuner, search, &rules, label);
    tuner_note_efficiency(tuner, kernel_rate(search->measure.context, best_seconds(result)),
                          tuner->device_peaks.memory_bytes, false, "device memory", "%s", label);
    free(search);
}

static void add_numbers(struct parameter_search *search, int first, int second)
{
    add_candidate(search, (struct point){{first, second}}, (union value){{first, second}});
}

/* Two neighbouring numbers of the launch shapes, which are searched as one parameter. */
struct pair {
    const char *label;
    enum kernel kernel;
    size_t offset;
    int least[2], most[2];
    void (*describe)(const union value *, struct text *);
};

#define OFFSET(member) offsetof(struct launch_shapes, member)
static_assert(OFFSET(copy_warps) == OFFSET(copy_tile) + sizeof(int) &&
                  OFFSET(swap_cols) == OFFSET(swap_threads) + sizeof(int),
              "they are neighbours");

static void tune_pair(struct tuner *tuner, struct kernel_timer *kernel_timer, struct pair pair)
{
    struct timed_kernel timed =
        timed_kernel_of(tuner, kernel_timer, step_of(kernel_timer, pair.kernel));
    struct parameter_search *search =
        parameter_search_create((char *)&current_gpu(tuner)->shapes + pair.offset, 2 * sizeof(int),
                                kernel_measure(&timed), 2, pair.describe);
    for (int first = pair.least[0]; first <= pair.most[0]; first *= 2)
        for (int second = pair.least[1]; second <= pair.most[1]; second *= 2)
            add_numbers(search, first, second);
    search_shapes(tuner, search, 1, pair.label);
}

static void describe_copy(const union value *value, struct text *text)
{
    text_append(text, "tile %d, warps %d", value->number[0], value->number[1]);
}

void tune_transposes(struct tuner *tuner, struct kernel_timer *kernel_timer)
{
    tune_pair(tuner, kernel_timer,
              (struct pair){"transposes", KERNEL_TRANSPOSE, OFFSET(copy_tile),
                            .least = {LEAST_COPY_TILE, LEAST_COPY_WARPS},
                            .most = {MOST_COPY_TILE, MOST_COPY_WARPS}, describe_copy});
}

static void describe_swaps(const union value *value, struct text *text)
{
    text_append(text, "threads %d, columns %d", value->number[0], value->number[1]);
}

void tune_swaps(struct tuner *tuner, struct kernel_timer *kernel_timer)
{
    tune_pair(tuner, kernel_timer,
              (struct pair){"row swaps", KERNEL_SWAPS, OFFSET(swap_threads),
                            .least = {LEAST_SWAP_THREADS, LEAST_SWAP_COLS},
                            .most = {MOST_SWAP_THREADS, MOST_SWAP_COLS}, describe_swaps});
}

static void describe_batch(const union value *value, struct text *text)
{
    text_append(text, "warps %d", value->number[0]);
}

void tune_batches(struct tuner *tuner, struct kernel_timer *kernel_timer)
{
    for (int c = BATCH_ORDERS - 1; c >= 0; c--) {
        const struct piece piece = {KERNEL_BATCH, kernel_timer->order / 2,
                                    (int64_t)BATCH_ORDER_STEP * (c + 1)};
        struct timed_kernel timed = timed_kernel_of(tuner, kernel_timer, piece);
        struct parameter_search *search =
            parameter_search_create(&current_gpu(tuner)->shapes.batch_warps[c], sizeof(int),
                                    kernel_measure(&timed), 1, describe_batch);
        for (int warps = LEAST_BATCH_WARPS; warps <= MOST_BATCH_WARPS; warps *= 2)
            add_numbers(search, warps, 0);
        char label[32];
        snprintf(label, sizeof label, "batches of order %" PRId64, piece.width);
        search_shapes(tuner, search, c + 1, label);
    }
}

/* Whatever the design, C is read and written once. A generated one also brings a slice of A and of
 * B from the cache for each block, and from shared memory for each warp. */
static void note_gemm(struct tuner *tuner, const struct parameter_search *search,
                      struct search_result result, const char *label)
{
    const struct timed_kernel *timed = search->measure.context;
    const struct device_peaks *peaks = &tuner->device_peaks;
    const double rate = kernel_rate(timed, best_seconds(result));
    const double bytes_per_flop = (double)tuner->type->size / flops_per_term(tuner->type);
    tuner_note_efficiency(tuner, rate, peaks->flops[tuner->type->precision], true, "arithmetic",
                          "%s", label);
    if (gemm_depth_class(timed->piece.width) == 0)
        tuner_note_efficiency(tuner, rate * bytes_per_flop * 2 / (double)timed->piece.width,
                              peaks->memory_bytes, false, "device memory", "%s", label);
    if (timed->piece.width != BLOCK || result.quickest == INCUMBENT)
        return;
    const struct gemm_design d = candidate_value(search, result.quickest)->design;
    const double bytes = kernel_rate(timed, result.seconds) * bytes_per_flop;
    tuner_note_efficiency(tuner, bytes * (1.0 / d.block_rows + 1.0 / d.block_cols),
                          peaks->cache_bytes, false, "cache", "%s, generated", label);
    tuner_note_efficiency(tuner, bytes * (1.0 / d.warp_rows + 1.0 / d.warp_cols),
                          peaks->shared_bytes, false, "shared memory", "%s, generated", label);
}

/* The designs that the searches so far found quickest: for each depth, and the last of all. */
struct neighbours {
    bool has_any, has_depth[GEMM_DEPTHS];
    struct point last, of_depth[GEMM_DEPTHS];
};

static void tune_gemm_class(struct tuner *tuner, struct kernel_timer *kernel_timer,
                            struct piece piece, int classes_left, struct neighbours *known)
{
    const int depth = gemm_depth_class(piece.width),
              size = gemm_size_class(piece.order * piece.order);
    struct gemm_design *design = &current_gpu(tuner)->shapes.gemm[depth][size];
    struct timed_kernel timed = timed_gemm(kernel_timer, piece.order, piece.width, design);
    const double product =
        kernel_timer->amount(kernel_timer, piece) / current_gpu(tuner)->gemm_flops;
    if (LEAST_PRODUCTS * product > tuner_seconds_left(tuner) / 3)
        return;

    int pruned = 0;
    struct parameter_search *search = gemm_search(&timed, design, &pruned);
    /* The large products come first, and need the most time. */
    const double searches = classes_left / (known->has_any ? 1 + 0.25 * size : 2.5);
    struct rules rules = gemm_rules(
        search, fmax(tuner_slice(tuner, searches), clock_seconds() + 3 * LEAST_PRODUCTS * product));
    if (known->has_any) {
        rules.start = known->has_depth[depth] ? known->of_depth[depth] : known->last;
        rules.most_tries = LATER_GEMM_TRIES;
    } else if (search->space.count > 0) {
        progress_print(&tuner->progress, "  %d GEMM designs fit the GPU, and %d more do not",
                       search->space.count, pruned);
    }
    char label[48];
    snprintf(label, sizeof label, "gemm n=%" PRId64 " k=%" PRId64, piece.order, piece.width);
    const struct search_result result = tuner_run(tuner, search, &rules, label);
    if (result.quickest != INCUMBENT) {
        if (!known->has_depth[depth])
            note_gemm(tuner, search, result, label);
        known->last = known->of_depth[depth] = search->space.point[result.quickest];
        known->has_any = known->has_depth[depth] = true;
    }
    free(search);
}

static void describe_emulation(const union value *value, struct text *text)
{
    text_append(text, value->number[0] > 0 ? "from size %d" : "off", value->number[0]);
}

/* Emulation gains most in deep products, so it is extended to shallower ones while it wins. */
static void tune_emulation(struct tuner *tuner, struct kernel_timer *kernel_timer)
{
    int *size = &current_gpu(tuner)->shapes.emulation_size;
    int least = 0;
    for (int depth = 2 * BLOCK; depth >= BLOCK / 4 && tuner_seconds_left(tuner) > 0; depth /= 2) {
        const struct piece piece = {KERNEL_GEMM, min64(kernel_timer->order, 4096), depth};
        struct timed_kernel timed = timed_kernel_of(tuner, kernel_timer, piece);
        struct parameter_search *search = parameter_search_create(
            size, sizeof *size, kernel_measure(&timed), 1, describe_emulation);
        add_numbers(search, depth, 0);
        const struct rules rules = {.is_exhaustive = true,
                                    .rounds = ROUNDS,
                                    .margin = EMULATION_MARGIN,
                                    .deadline = tuner_slice(tuner, 2)};
        tuner_run(tuner, search, &rules, "FP64 emulation");
        free(search);
        if (*size != depth)
            break;
        least = depth;
    }
    *size = least;
    tuner_keep(tuner, size, sizeof *size);
}

void tune_gemms(struct tuner *tuner, struct kernel_timer *kernel_timer)
{
    static const int64_t orders[GEMM_SIZES] = {LARGE_GEMM_ORDER, 7168, 3072};
    static const int64_t depths[GEMM_DEPTHS] = {BLOCK, 256, 128, 1024};
    struct neighbours known = {0};
    if (tuner->type->is_double && kernel_timer->order >= orders[GEMM_SIZES - 1])
        tune_emulation(tuner, kernel_timer);
    const int emulated = current_gpu(tuner)->shapes.emulation_size;
    for (int c = 0; c < GEMM_SIZES * GEMM_DEPTHS; c++) {
        const struct piece piece = {KERNEL_GEMM, orders[c / GEMM_DEPTHS], depths[c % GEMM_DEPTHS]};
        if (piece.order <= kernel_timer->order && (emulated == 0 || piece.width < emulated))
            tune_gemm_class(tuner, kernel_timer, piece, GEMM_SIZES * GEMM_DEPTHS - c, &known);
    }
}
