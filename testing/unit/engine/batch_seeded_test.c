/* Random batches on random machines, with each operand anywhere and in any form. Each must be
 * right, and give the same bits under another schedule. */
#include "device/batch.h"
#include "plan/batch_plan.h"
#include "testing/support/random.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/fixture.h"

#include <string.h>

enum { ROUNDS = 4, BATCHES_PER_ROUND = 12, GPU_BATCHES_PER_ROUND = 6 };

/* A long batch is large enough to be cut into chunks without a cap, and to be packed by a team. */
enum scale { TINY, MEDIUM, ONE_AT_A_TIME, LONG_BATCH };
enum { LONG_BATCH_ORDER = 24, LONG_BATCH_BYTES = 1200 << 10 };

enum reach { ALL_ON_HOST, ANYWHERE, ALL_ON_GPU };

struct tally {
    int failures, chunked, one_at_a_time;
};

static void draw_placement(struct fixture *fixture, struct problem_spec *spec, enum reach where)
{
    static const enum storage storages[] = {STORED_PACKED, STORED_PITCHED, STORED_SPACED,
                                            STORED_TABLE, STORED_TABLE};
    struct placement *placement = &spec->placement;
    placement->extra = fixture_draw(fixture, 0, 3);
    for (int name = 0; name < OPERAND_COUNT; name++) {
        const bool is_on_host =
            where == ALL_ON_HOST || (spec->has_c && (name == OPERAND_A || name == OPERAND_C));
        const bool must_be_on_gpu = where == ALL_ON_GPU && !is_on_host;
        const enum memory_kind memory =
            fixture_draw(fixture, must_be_on_gpu ? PLACE_DEVICE : PLACE_HOST,
                         is_on_host ? PLACE_PINNED : PLACE_DEVICE);
        placement->memory[name] = memory;
        placement->storage[name] = FIXTURE_PICK(fixture, storages);
        if (must_be_on_gpu || (memory == PLACE_DEVICE && fixture_draw(fixture, 0, 1)))
            placement->tables[name] = PLACE_DEVICE;
        if (name == OPERAND_INFO || (operand_is_integer(name) && memory == PLACE_DEVICE))
            placement->storage[name] = STORED_PACKED; /* as every interface has them */
    }
}

static int64_t draw_order(struct fixture *fixture, enum scale size)
{
    if (size == LONG_BATCH)
        return LONG_BATCH_ORDER;
    return size == TINY ? fixture_draw(fixture, 1, 12)
                        : fixture_draw(fixture, BATCH_WARP_ORDER + 1, 40);
}

static struct problem_spec draw_spec(struct fixture *fixture, struct problem_spec spec,
                                     enum scale size)
{
    spec.one_at_a_time = size == ONE_AT_A_TIME;
    spec.precision = fixture_draw(fixture, 0, PRECISION_COUNT - 1);
    spec.m = spec.n = draw_order(fixture, size);
    if (!is_square(spec.routine))
        spec.n = draw_order(fixture, size);
    spec.nrhs = fixture_draw(fixture, 1, 4);
    spec.trans = fixture_draw(fixture, 0, TRANSPOSE_CONJUGATE);
    spec.count = size == LONG_BATCH
                     ? LONG_BATCH_BYTES / (spec.m * spec.n * (int64_t)scalars[spec.precision].size)
                     : fixture_draw(fixture, 1, size == TINY ? 90 : 6);
    spec.seed = random_bits(&fixture->random);
    return spec;
}

static void run_once(struct fixture *fixture)
{
    fixture->settings.schedule = fixture_draw(fixture, 0, INT32_MAX);
    fixture_run(fixture);
}

static bool keeps_to_cap(struct fixture *fixture)
{
    const int64_t cap = fixture->settings.memory.bytes;
    bool keeps = cap == 0 || fixture->outcome.device_bytes <= cap;
    for (int d = 0;
         cap > 0 && fixture->outcome.device_bytes > 0 && d < fixture->settings.devices.count; d++)
        if (node_may_use(&fixture->node, d, call_gpu(&fixture->call)))
            keeps = keeps && fixture->executor.arenas.device[d].bytes <= cap;
    return keeps;
}

static void try_one(struct fixture *fixture, const struct problem_spec *kind, enum scale size,
                    enum reach where, struct tally *tally)
{
    struct problem_spec spec = draw_spec(fixture, *kind, size);
    draw_placement(fixture, &spec, where);
    fixture_load(fixture, spec);
    fixture->settings.memory.bytes = 0;
    if (size <= MEDIUM && fixture_draw(fixture, 0, 3) > 0) {
        const int64_t members = size == TINY ? fixture_draw(fixture, 1, 5) : 1;
        fixture_cap_chunks(fixture, members, (int)fixture_draw(fixture, 1, SLOTS_PER_DEVICE));
    }
    run_once(fixture);
    bool right = fixture_is_solved(fixture) && keeps_to_cap(fixture);
    if (right) {
        fixture_keep(fixture);
        run_once(fixture);
        right = fixture_is_as_kept(fixture);
    }

    const char *method = fixture->outcome.method;
    const bool was_side_by_side = strcmp(method, size == MEDIUM ? "block" : "warp") == 0;
    if (!(right && was_side_by_side == (size != ONE_AT_A_TIME)) && tally->failures++ < 3)
        fixture_describe(fixture);
    tally->chunked += was_side_by_side && fixture->outcome.slabs > 1;
    tally->one_at_a_time += size == ONE_AT_A_TIME && strcmp(method, "block") != 0;
}

static void suite(struct fixture *fixture)
{
    static const enum scale sizes[] = {TINY, ONE_AT_A_TIME, TINY, TINY, MEDIUM};
    struct problem_spec kinds[ROUTINE_COUNT + 1] = {{ROUTINE_GETRI, .has_c = true}};
    int count = 1;
    for (enum routine routine = 0; next_routine(&routine, ENTRY_BATCH); routine++)
        kinds[count++].routine = routine;
    struct tally tally[COUNT_OF(kinds)] = {{0}};
    const int batches = fixture->is_gpu ? GPU_BATCHES_PER_ROUND : BATCHES_PER_ROUND;
    fixture->settings.block = 16;
    for (int round = 0; round < ROUNDS; round++) {
        fixture_use_devices(fixture, 1 + round);
        fixture->settings.threads = 1 + (round + 1) % 3;
        if (!fixture->is_gpu && round % 2 == 1)
            fixture_share_gpu(fixture, 0);
        for (int k = 0; k < count; k++) {
            for (int b = 0; b < batches; b++)
                try_one(fixture, &kinds[k], sizes[b % COUNT_OF(sizes)], (b + round) % 3, &tally[k]);
            if (k % ROUNDS == round)
                try_one(fixture, &kinds[k], LONG_BATCH, ALL_ON_HOST, &tally[k]);
        }
    }
    for (int k = 0; k < count; k++)
        tap_check(tally[k].failures == 0 && tally[k].chunked > 0 && tally[k].one_at_a_time > 0,
                  "%s: %s%s (%d in chunks, %d one at a time, %d wrong)", fixture->name,
                  test_rows[kinds[k].routine].name, kinds[k].has_c ? " out of place" : "",
                  tally[k].chunked, tally[k].one_at_a_time, tally[k].failures);
}

int main(void)
{
    run_on_fixtures("seeded batches", suite);
    return tap_finish();
}
