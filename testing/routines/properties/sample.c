#include "testing/routines/properties/sample.h"

#include "base/text.h"
#include "testing/support/expect.h"
#include "testing/support/library.h"
#include "testing/support/random.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SPARE_BYTES = 64 << 10, /* in a cap, for pivots and staging */
    MEMBER_ORDER = 140,     /* beyond it, batches and full pivoting take long to verify */
    NAMED_GETC2_ORDER = 32, /* fits under any cap that the environment may have */
    MOST_EXTRA_LD = 70,
    EXACT_ORDER = 300,
    DISTINCT_MEMBERS = 3,
};

uint64_t case_seed(int64_t run_seed, int64_t number)
{
    uint64_t state = ((uint64_t)run_seed << 32) + (uint64_t)number;
    return random_bits(&state);
}

static bool one_in(int64_t count, uint64_t *state)
{
    return random_integer(state, 1, count) == 1;
}

/* In [low, high]. Half are drawn by their logarithm, since edge cases crowd among the small. */
static int64_t draw_size(int64_t low, int64_t high, uint64_t *state)
{
    if (one_in(2, state))
        return random_integer(state, low, high);
    const double size = exp(random_uniform(state, log((double)low), log((double)high + 1)));
    return max64(low, min64(high, (int64_t)size));
}

static void draw_order_of_events(struct tuning *tuning, uint64_t *state)
{
    tuning->peer = one_in(3, state) ? "off" : "auto";
    tuning->schedule = random_integer(state, 0, INT32_MAX);
}

struct tuning tuning_draw(const struct scalar *type, int64_t order, int64_t most_blocks,
                          uint64_t *state)
{
    static const char *const panels[] = {"auto", "cpu", "gpu"};
    struct tuning tuning = {.panel = panels[random_integer(state, 0, 2)]};
    static const char *const steals[] = {"1", "0.3", "55%", "0.01"};
    tuning.steal = one_in(3, state) ? steals[random_integer(state, 0, 3)] : "auto";
    draw_order_of_events(&tuning, state);
    const bool is_capped = one_in(3, state);
    const int64_t least = ceil_div(order, most_blocks);
    const int64_t block = draw_size(least, is_capped ? 2 * least : order + 2, state);
    if (!one_in(4, state))
        tuning.block = block;
    if (is_capped)
        tuning.cap = SPARE_BYTES +
                     random_integer(state, 6, 10) * (order + block) * block * (int64_t)type->size;
    return tuning;
}

static void set_number(int64_t number, const char *name,
                       void (*set)(void *, const char *, const char *), void *target)
{
    char value[24];
    snprintf(value, sizeof value, "%" PRId64, number);
    set(target, name, number == 0 ? "" : value);
}

/* Passes each setting to `set`, by its variable's name. */
static void tuning_apply(const struct tuning *tuning,
                         void (*set)(void *target, const char *name, const char *value),
                         void *target)
{
    set_number(tuning->block, "LUGE_BLOCK", set, target);
    set_number(tuning->cap, "LUGE_MEMORY", set, target);
    set_number(tuning->schedule, "LUGE_SCHEDULE", set, target);
    set(target, "LUGE_PANEL", tuning->panel);
    set(target, "LUGE_PEER", tuning->peer);
    set(target, "LUGE_STEAL", tuning->steal);
}

static void export_one(void *unused, const char *name, const char *value)
{
    (void)unused;
    setenv(name, value, true); /* NOLINT(concurrency-mt-unsafe): luge is not loaded */
}

void export_settings(const char *devices, const char *threads, const struct tuning *tuning)
{
    export_one(NULL, "LUGE_DEVICES", devices);
    export_one(NULL, "LUGE_THREADS", threads ? threads : "auto");
    tuning_apply(tuning, export_one, NULL);
}

static void draw_routine(struct sample *sample, const struct bounds *bounds, uint64_t *state)
{
    sample->entry = (enum entry)random_integer(state, 0, ENTRY_COUNT - 1);
    const bool is_capped = sample->entry == ENTRY_LAPACK && bounds->environment.cap > 0;
    do
        sample->shape.routine = (enum routine)random_integer(state, 0, ROUTINE_COUNT - 1);
    while (!has_entry(sample->shape.routine, sample->entry) ||
           test_rows[sample->shape.routine].stays_on_cpu ||
           (is_capped && is_indefinite(sample->shape.routine)));
}

static void draw_shape(struct sample *sample, const struct bounds *bounds, uint64_t *state)
{
    struct shape *shape = &sample->shape;
    int64_t most = bounds->most_order;
    if (sample->entry == ENTRY_BATCH || shape->routine == ROUTINE_GETC2)
        most = min64(most, sample->entry == ENTRY_LAPACK ? NAMED_GETC2_ORDER : MEMBER_ORDER);
    const int64_t least = min64(bounds->least_order, most);

    shape->type = &scalars[random_integer(state, 0, PRECISION_COUNT - 1)];
    shape->m = shape->n = draw_size(least, most, state);
    if (!is_square(shape->routine) && !one_in(3, state))
        shape->n = draw_size(least, most, state);
    if (takes(shape->routine, "nrhs") || takes(shape->routine, "k"))
        shape->nrhs =
            draw_size(1, takes(shape->routine, "k") ? most : min64(most, shape->m + 9), state);
    shape_draw_options(shape, state);
    if (argument_position(shape->routine, "trans"))
        shape->trans = (enum trans)random_integer(state, 0, TRANSPOSE_CONJUGATE);
    const int64_t room = bounds->most_elements / (shape->m * (shape->n + shape->nrhs));
    shape->count = sample->entry == ENTRY_BATCH ? draw_size(1, max64(room, 2), state) : 1;
}

static struct tuning draw_tuning(const struct sample *sample, const struct bounds *bounds,
                                 uint64_t *state)
{
    const struct shape *shape = &sample->shape;
    struct tuning tuning =
        tuning_draw(shape->type, max64(shape->m, shape->n), bounds->most_blocks, state);
    /* These need room for whole members. */
    if (tuning.cap > 0 && (sample->entry == ENTRY_BATCH || shape->routine == ROUTINE_GETC2))
        tuning.cap = SPARE_BYTES + random_integer(state, 8, 12) * shape->m *
                                       (shape->n + shape->nrhs) * (int64_t)shape->type->size;
    if (sample->placement.memory[OPERAND_A] == PLACE_DEVICE || is_indefinite(shape->routine))
        tuning.cap = 0;
    return tuning;
}

static void draw_storage(struct sample *sample, uint64_t *state)
{
    const enum storage storage = (enum storage)random_integer(
        state, STORED_PACKED, sample->entry == ENTRY_BATCH ? STORED_TABLE : STORED_PADDED);
    const int64_t extra = draw_size(1, MOST_EXTRA_LD, state) - 1;
    placement_store(&sample->placement, storage);
    sample->placement.extra = storage == STORED_PACKED ? 0 : extra;
}

struct sample sample_draw(const struct bounds *bounds, uint64_t seed)
{
    struct sample sample = {.seed = random_bits(&seed)};
    draw_routine(&sample, bounds, &seed);
    draw_shape(&sample, bounds, &seed);
    if (sample.entry != ENTRY_LAPACK && random_integer(&seed, 0, 99) < bounds->percent_on_gpu)
        sample.placement = placement_in(one_in(4, &seed) ? PLACE_PINNED : PLACE_DEVICE);
    if (sample.entry != ENTRY_BATCH)
        sample.placement.memory[OPERAND_INFO] = PLACE_HOST;
    sample.placement.memory[OPERAND_RESULT] = PLACE_HOST;
    draw_storage(&sample, &seed);
    sample.tuning =
        sample.entry == ENTRY_LAPACK ? bounds->environment : draw_tuning(&sample, bounds, &seed);
    return sample;
}

struct sample sample_twin(struct sample sample)
{
    uint64_t state = ~sample.seed;
    draw_storage(&sample, &state);
    draw_order_of_events(&sample.tuning, &state);
    if (sample.entry == ENTRY_LAPACK)
        sample.entry = ENTRY_NATIVE;
    return sample;
}

static void append_setting(void *text, const char *name, const char *value)
{
    if (*value)
        text_append(text, " %s=%s", name, value);
}

static void expect_about_sample(const struct sample *sample, const char *command)
{
    static const char *const entries[ENTRY_COUNT] = {"natively", "by LAPACK's name", "as a batch"};
    const struct placement *placement = &sample->placement;
    char manner[LINE_SIZE];
    struct text text = text_in(manner, sizeof manner);
    text_append(&text, "%s, %s with %" PRId64 " more rows, in %s memory,", entries[sample->entry],
                storage_name(placement), placement->extra,
                memory_name(placement->memory[OPERAND_A]));
    tuning_apply(&sample->tuning, append_setting, &text);
    expect_about_shape(&sample->shape, manner, command);
}

static struct original draw_original(struct shape shape, uint64_t *state)
{
    enum { KIND_TIED = FAMILY_COUNT, KIND_SINGULAR };
    const int64_t steps = min64(shape.m, shape.n);
    int64_t kind = random_integer(
        state, 0, max64(shape.m, shape.n) <= EXACT_ORDER ? KIND_SINGULAR : FAMILY_SWEEP_KILLER);
    if (kind == KIND_SINGULAR && is_output(shape.routine, OPERAND_A)) {
        const int64_t rank = random_integer(state, 0, steps - 1);
        return tied_original(shape, rank, *state);
    }
    if (kind >= KIND_TIED)
        return tied_original(shape, steps, *state);
    /* The other families are built for partial pivoting, and for elimination down all rows. */
    if (has_operand(shape.routine, OPERAND_JPIV) || (kind == FAMILY_EXACT && shape.n > shape.m))
        kind = FAMILY_RANDOM;
    struct original original = family_original((enum family)kind, shape, *state);
    original.is_exact = kind == FAMILY_EXACT;
    return original;
}

struct problem sample_pose(const struct sample *sample, const char *command)
{
    expect_about_sample(sample, command);
    uint64_t state = sample->seed;
    const int distinct = (int)min64(sample->shape.count, DISTINCT_MEMBERS);
    struct original originals[DISTINCT_MEMBERS];
    for (int k = 0; k < distinct; k++)
        originals[k] = draw_original(sample->shape, &state);
    return problem_from(sample->shape, originals, distinct, state);
}

static void set_in_context(void *context, const char *name, const char *value)
{
    context_set(context, name, value);
}

struct arrays sample_call(const struct sample *sample, const struct problem *problem)
{
    struct placed placed = {0};
    place_arrays(&placed, &problem->given, &sample->placement);
    luge_context *context = LIBRARY_FUNCTION(luge_context_create)();
    tuning_apply(&sample->tuning, set_in_context, context);
    const int returned = enter(sample->entry, context, &placed.seen);
    context_destroy(context);
    expect(sample->entry == ENTRY_BATCH ? returned == 0 : returned >= 0, "returned %d", returned);
    const struct arrays result = placed_result(&placed);
    placed_free(&placed);
    return result;
}

void sample_verify(const struct sample *sample, struct problem problem, struct arrays result)
{
    problem_verify(&problem, &result, placement_is_resident(&sample->placement));
    problem_free(&problem);
    arrays_free(&result);
}
