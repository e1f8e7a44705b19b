#include "testing/routines/properties/sample.h"

#include "base/text.h"
#include "testing/support/expect.h"
#include "testing/support/random.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SPARE_BYTES = 64 << 10, /* in a cap, for pivots and staging */
    MEMBER_ORDER = 140,     /* beyond it, batches and full pivoting take long to judge */
    NAMED_GETC2_ORDER = 32, /* fits under any cap that the environment may have */
    MOST_EXTRA_LD = 70,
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

void tuning_apply(const struct tuning *tuning,
                  void (*set)(void *target, const char *name, const char *value), void *target)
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

static void draw_routine(struct sample *sample, uint64_t *state)
{
    /* The second solve is gesv. The last has no LAPACK name. */
    static const enum task single_tasks[] = {TASK_GETRS, TASK_GETRS, TASK_GETRF,
                                             TASK_GETRI, TASK_GETC2, TASK_GEINV};
    sample->way = (enum way)random_integer(state, 0, WAY_COUNT - 1);
    if (sample->way == WAY_BATCH) {
        sample->shape.task = (enum task)random_integer(state, 0, TASK_COUNT - 1);
        return;
    }
    const int64_t choice = random_integer(state, 0, sample->way == WAY_LAPACK ? 4 : 5);
    sample->shape.task = single_tasks[choice];
    sample->is_gesv = choice == 1;
}

static void draw_shape(struct sample *sample, const struct bounds *bounds, uint64_t *state)
{
    struct shape *shape = &sample->shape;
    int64_t most = bounds->most_order;
    if (sample->way == WAY_BATCH || shape->task == TASK_GETC2)
        most = min64(most, sample->way == WAY_LAPACK ? NAMED_GETC2_ORDER : MEMBER_ORDER);
    const int64_t least = min64(bounds->least_order, most);

    shape->type = &scalars[random_integer(state, 0, PRECISION_COUNT - 1)];
    shape->rows = shape->cols = draw_size(least, most, state);
    if (!task_is_square(shape->task) && !one_in(3, state))
        shape->cols = draw_size(least, most, state);
    if (task_has(shape->task, PART_B))
        shape->nrhs = draw_size(1, min64(most, shape->rows + 9), state);
    if (task_has(shape->task, PART_B) && !sample->is_gesv)
        shape->op = (enum trans)random_integer(state, 0, TRANSPOSE_CONJUGATE);
    const int64_t room = bounds->most_elements / (shape->rows * (shape->cols + shape->nrhs));
    shape->count = sample->way == WAY_BATCH ? draw_size(1, max64(room, 2), state) : 1;
}

static struct tuning draw_tuning(const struct sample *sample, const struct bounds *bounds,
                                 uint64_t *state)
{
    const struct shape *shape = &sample->shape;
    struct tuning tuning =
        tuning_draw(shape->type, max64(shape->rows, shape->cols), bounds->most_blocks, state);
    /* These need room for whole members. */
    if (tuning.cap > 0 && (sample->way == WAY_BATCH || shape->task == TASK_GETC2))
        tuning.cap = SPARE_BYTES + random_integer(state, 8, 12) * shape->rows *
                                       (shape->cols + shape->nrhs) * (int64_t)shape->type->size;
    if (sample->place == PLACE_DEVICE)
        tuning.cap = 0;
    return tuning;
}

static void draw_layout(struct sample *sample, uint64_t *state)
{
    sample->arrangement = (enum arrangement)random_integer(
        state, 0, sample->way == WAY_BATCH ? ARRANGEMENT_COUNT - 1 : ARRANGED_PADDED);
    const int64_t extra_ld = draw_size(1, MOST_EXTRA_LD, state) - 1;
    sample->extra_ld = sample->arrangement == ARRANGED_PACKED ? 0 : extra_ld;
}

struct sample sample_draw(const struct bounds *bounds, uint64_t seed)
{
    struct sample sample = {.seed = random_bits(&seed)};
    draw_routine(&sample, &seed);
    draw_shape(&sample, bounds, &seed);
    draw_layout(&sample, &seed);
    if (sample.way != WAY_LAPACK && random_integer(&seed, 0, 99) < bounds->percent_on_gpu)
        sample.place = one_in(4, &seed) ? PLACE_PINNED : PLACE_DEVICE;
    sample.tuning =
        sample.way == WAY_LAPACK ? bounds->environment : draw_tuning(&sample, bounds, &seed);
    return sample;
}

struct sample sample_twin(struct sample sample)
{
    uint64_t state = ~sample.seed;
    draw_layout(&sample, &state);
    draw_order_of_events(&sample.tuning, &state);
    if (sample.way == WAY_LAPACK)
        sample.way = WAY_NATIVE;
    return sample;
}

static void append_setting(void *text, const char *name, const char *value)
{
    if (*value)
        text_append(text, " %s=%s", name, value);
}

void expect_about_sample(const struct sample *sample, const char *command)
{
    static const char *const ways[WAY_COUNT] = {"_", " natively", "_batch"};
    static const char *const places[] = {"malloc", "pinned", "device"};
    const struct shape *shape = &sample->shape;
    char settings[LINE_SIZE];
    struct text text = text_in(settings, sizeof settings);
    tuning_apply(&sample->tuning, append_setting, &text);
    expect_about("[%s] %c%s%s %" PRId64 "x%" PRId64 " %c nrhs=%" PRId64 " count=%" PRId64
                 ", %s with %" PRId64 " more rows, in %s memory,%s",
                 command, shape->type->letter, sample->is_gesv ? "gesv" : task_name(shape->task),
                 ways[sample->way], shape->rows, shape->cols, "NTC"[shape->op], shape -> nrhs,
                 shape -> count, arrangement_name(sample->arrangement), sample -> extra_ld,
                 places[sample->place], settings);
}
