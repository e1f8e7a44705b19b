#include "testing/unit/engine/fixture.h"

#include "backend/host/backend.h"
#include "device/batch.h"
#include "linalg/algorithms.h"
#include "plan/batch_plan.h"
#include "testing/support/expect.h"
#include "testing/support/gpu.h"
#include "testing/support/random.h"
#include "testing/support/tap.h"
#include "testing/support/variables.h"

#include <inttypes.h>
#include <stdlib.h>

enum { HANG_SECONDS = 900, FLAW_ODDS = 5 };

static void run_suite(bool is_gpu, const void *suite)
{
    struct fixture *fixture = allocate(1, sizeof *fixture);
    fixture->executor.node = &fixture->node;
    fixture->name = is_gpu ? "gpu" : "host";
    fixture->is_gpu = is_gpu;
    fixture->random = strtoull(test_variable("TEST_SEED", "0"), NULL, 10);
    fixture_use_devices(fixture, 1);
    (*(void (*const *)(struct fixture *))suite)(fixture);
    fixture_unload(fixture);
    executor_close(&fixture->executor);
    topology_close(fixture->node.topology);
    free(fixture);
}

static void run_allowed(const char *name, void (*suite)(struct fixture *), bool is_host_only)
{
    /* Not the user's tuning file, nor the site's. */
    tuning_site_directory = "/dev/null";
    setenv("XDG_CONFIG_HOME", "/dev/null", true); /* NOLINT(concurrency-mt-unsafe): one thread */
    matrix_use_one_thread();
    run_halves(
        &(struct test_halves){name, run_suite, (const void *)&suite, HANG_SECONDS, is_host_only});
}

void run_on_fixtures(const char *name, void (*suite)(struct fixture *))
{
    run_allowed(name, suite, false);
}

void run_on_host_fixture(const char *name, void (*suite)(struct fixture *))
{
    run_allowed(name, suite, true);
}

void fixture_use_devices(struct fixture *fixture, int count)
{
    fixture->settings.devices =
        (struct device_list){fixture->is_gpu ? DEVICES_CUDA : DEVICES_HOST, .count = count};
}

void fixture_open(struct fixture *fixture)
{
    if (executor_open(&fixture->executor, &fixture->settings))
        return;
    tap_note("cannot open the devices: %s", fixture->executor.monitor.detail);
    abort();
}

void fixture_share_gpu(struct fixture *fixture, int gpu)
{
    assert(!fixture->is_gpu);
    fixture_open(fixture);
    for (int d = 0; d < fixture->node.backend->devices; d++)
        fixture->node.backend->facts[d].gpu = gpu;
}

int64_t fixture_draw(struct fixture *fixture, int64_t low, int64_t high)
{
    return random_integer(&fixture->random, low, high);
}

/* Counting from 1. Full pivoting leaves a zero column for last, if it reaches it. */
static void zero_column(struct original *original, enum routine routine, int64_t column)
{
    const struct view a = original->a;
    matrix_fill(view_cols(a, column - 1, column), 0);
    original->info = (int)column;
    if (has_operand(routine, OPERAND_JPIV))
        original->info = a.cols <= a.rows ? (int)a.cols : 0;
}

static struct original draw_original(const struct problem_spec *spec, struct shape shape,
                                     uint64_t *state)
{
    const bool is_flawed = spec->count && shape.n > 1 && shape.routine != ROUTINE_POTRS &&
                           random_integer(state, 1, FLAW_ODDS) == 1;
    const bool has_bad_pivot =
        is_flawed && is_input(shape.routine, OPERAND_IPIV) &&
        (has_operand(shape.routine, OPERAND_B) || random_integer(state, 0, 1));
    struct original original =
        family_original(spec->family, shape, spec->count ? random_bits(state) : *state);
    original.has_info = true;
    if (has_bad_pivot)
        original.info = INFO_OF_BAD_PIVOTS;
    else if (is_flawed)
        zero_column(&original, shape.routine, random_integer(state, 1, min64(shape.m, shape.n)));
    else if (spec->zero_column)
        zero_column(&original, shape.routine, spec->zero_column);
    if (spec->b_is_identity)
        original.b = matrix_identity(shape.type, shape.m);
    return original;
}

static void spoil_a_pivot(const struct arrays *given, int64_t k, uint64_t *state)
{
    const bool in_columns = given->of[OPERAND_JPIV].view.type && random_integer(state, 0, 1);
    const int64_t order = given->shape.n, i = random_integer(state, 0, order - 1);
    member_integers(given, in_columns ? OPERAND_JPIV : OPERAND_IPIV, k)[i] =
        (int32_t)(random_integer(state, 0, 1) ? i : order + 1);
}

void fixture_load(struct fixture *fixture, struct problem_spec spec)
{
    fixture_unload(fixture);
    const struct shape shape = {spec.routine,
                                &scalars[spec.precision],
                                spec.m,
                                spec.n,
                                max64(spec.count, 1),
                                spec.b_is_identity ? spec.m : spec.nrhs,
                                spec.trans,
                                spec.norm,
                                spec.has_c,
                                spec.options};
    uint64_t state = spec.seed;
    struct original *originals = allocate(shape.count, sizeof *originals);
    for (int64_t k = 0; k < shape.count; k++)
        originals[k] = draw_original(&spec, shape, &state);
    fixture->problem = problem_from(shape, originals, shape.count, state);
    for (int64_t k = 0; k < shape.count; k++)
        if (originals[k].info == INFO_OF_BAD_PIVOTS)
            spoil_a_pivot(&fixture->problem.given, k, &state);
    free(originals);

    for (int name = 0; name < OPERAND_COUNT; name++)
        if (spec.placement.storage[name] == STORED_GUARDED)
            spec.placement.storage[name] = spec.count ? STORED_PACKED : STORED_PADDED;
    spec.placement.memory[OPERAND_RESULT] = PLACE_HOST;
    spec.placement.only_malloc = !fixture->is_gpu;
    fixture->spec = spec;
    fixture->result = arrays_create(shape);
    fixture_reset(fixture);
}

void fixture_unload(struct fixture *fixture)
{
    problem_free(&fixture->problem);
    placed_free(&fixture->placed);
    arrays_free(&fixture->result);
    arrays_free(&fixture->kept);
    fixture->problem = (struct problem){0};
    fixture->result = fixture->kept = (struct arrays){0};
}

void fixture_reset(struct fixture *fixture)
{
    const struct placement *placement = &fixture->spec.placement;
    expect_about_shape(&fixture->result.shape, storage_name(placement), fixture->name);
    place_arrays(&fixture->placed, &fixture->problem.given, placement);
    fixture->is_fetched = false;
    fixture->call = arrays_as_call(&fixture->placed.seen, fixture->spec.count > 0);
    for (int name = 0; name < OPERAND_COUNT; name++) {
        struct operand *x = &fixture->call.operand[name];
        x->at.place = view_is_empty(x->view) ? PLACE_HOST : placement->memory[name];
        x->table_at.place = x->is_table ? placement->tables[name] : PLACE_HOST;
    }
}

static bool wants_one_at_a_time;

/* The linker puts this in the place of the cost model, which only large members would fail. */
bool __wrap_batch_suits_pipeline(const struct call *, int64_t count);
bool __wrap_batch_suits_pipeline(const struct call *batch, int64_t count)
{
    (void)count;
    return batch_fits_warps(batch) || !wants_one_at_a_time;
}

void fixture_run(struct fixture *fixture)
{
    const struct call *call = &fixture->call;
    fixture_reset(fixture);
    wants_one_at_a_time = fixture->spec.one_at_a_time;
    if (call->is_batch && fixture->is_gpu)
        fixture_open(fixture);
    if (!call->is_batch && call_gpu(call) >= 0)
        fixture_share_gpu(fixture, call_gpu(call));
    if (!call->is_batch)
        run_call(&fixture->executor, call, &fixture->settings, &fixture->outcome);
    else if (!run_batch_directly(call, &fixture->settings, &fixture->outcome))
        run_batch(&fixture->executor, call, &fixture->settings, &fixture->outcome);
}

void fixture_run_failing_at(struct fixture *fixture, int64_t count)
{
    fixture_open(fixture);
    if (fixture->call.is_batch)
        fixture_share_gpu(fixture, 0);
    arenas_release(&fixture->executor.arenas);
    fixture->settings.schedule = fixture_draw(fixture, 0, INT32_MAX);
    host_backend_fail_at(fixture->executor.handle, count);
    fixture_run(fixture);
    if (fixture->executor.handle) /* the call may not have got so far */
        host_backend_fail_at(fixture->executor.handle, 0);
}

/* Returns whether the call wrote only to its outputs. */
static bool fetch(struct fixture *fixture)
{
    if (!fixture->is_fetched)
        fixture->is_intact = placed_fetch(&fixture->placed, &fixture->result);
    fixture->is_fetched = true;
    if (!fixture->call.is_batch)
        *member_integers(&fixture->result, OPERAND_INFO, 0) = (int32_t)fixture->outcome.info;
    return fixture->is_intact;
}

static int64_t finished(const struct fixture *fixture)
{
    return fixture->call.is_batch ? fixture->outcome.finished
                                  : fixture->outcome.status == STATUS_OK;
}

static bool is_as_given(const struct fixture *fixture, enum operand_name name, int64_t k)
{
    const bool is_only_written =
        name == OPERAND_C && takes(fixture->spec.routine, "beta") && fixture->call.beta == 0;
    return (name == OPERAND_INFO && !fixture->call.is_batch) || is_only_written ||
           matrix_same_bits(member_view(&fixture->result, name, k),
                            member_view(&fixture->problem.given, name, k));
}

/* Of an unfinished member. The next C may hold a copy of its factors, which are intact. */
static bool may_be_spoilt(const struct fixture *fixture, enum operand_name name, int64_t k)
{
    const struct problem_spec *spec = &fixture->spec;
    const bool is_left_alone = spec->count && fixture->problem.originals[k].info != 0 &&
                               !is_output(spec->routine, OPERAND_IPIV) && name != OPERAND_INFO;
    if (is_left_alone || (spec->one_at_a_time && k != finished(fixture)))
        return false;
    return (spec->one_at_a_time && name == OPERAND_C) ||
           (fixture->outcome.committed && spec->placement.memory[name] == PLACE_DEVICE);
}

bool fixture_is_truthful(struct fixture *fixture)
{
    const struct problem *problem = &fixture->problem;
    const int64_t count = problem->given.shape.count, done = finished(fixture);
    bool right = fetch(fixture) && 0 <= done && done <= count;
    for (int64_t k = 0; right && k < done; k++)
        right = verify_member(&problem->given, &fixture->result, k, &problem->originals[k]);
    for (int64_t k = done; right && k < count; k++)
        for (int name = 0; right && name < OPERAND_COUNT; name++)
            right = expect(may_be_spoilt(fixture, name, k) || is_as_given(fixture, name, k),
                           "changed %s of unfinished member %" PRId64, operand_label(name), k);
    return right;
}

static bool has_succeeded(const struct fixture *fixture)
{
    return fixture->outcome.status == STATUS_OK && finished(fixture) == fixture->result.shape.count;
}

bool fixture_is_solved(struct fixture *fixture)
{
    return has_succeeded(fixture) && fixture_is_truthful(fixture);
}

bool fixture_is_untouched(struct fixture *fixture)
{
    bool is_untouched = fetch(fixture);
    for (int64_t k = 0; k < fixture->result.shape.count; k++)
        for (int name = 0; name < OPERAND_COUNT; name++)
            is_untouched &= is_as_given(fixture, name, k);
    return is_untouched;
}

void fixture_keep(struct fixture *fixture)
{
    fetch(fixture);
    arrays_free(&fixture->kept);
    fixture->kept = arrays_clone(&fixture->result);
}

bool fixture_is_as_kept(struct fixture *fixture)
{
    return has_succeeded(fixture) && fetch(fixture) &&
           !arrays_difference(&fixture->result, &fixture->kept);
}

static bool fits(const struct fixture *fixture, int64_t cap, bool in_core)
{
    const struct settings *settings = &fixture->settings;
    struct candidate candidate[MAX_DEVICES];
    for (int d = 0; d < settings->devices.count; d++)
        candidate[d] = (struct candidate){.bytes = cap, .flops = 1};
    struct plan plan;
    const struct layout *layout = &plan.layout;
    const struct call form = algorithm_form(&fixture->call);
    const bool holds_a = is_condition(form.routine) && form.a.at.place != PLACE_DEVICE;
    return plan_make(&plan, &form, settings, candidate, settings->devices.count) &&
           (!in_core ||
            (layout_slabs(layout) <= 1 && !layout->b_replaces_a && layout->a.slabs >= holds_a));
}

static int64_t least_cap(const struct fixture *fixture, bool in_core)
{
    int64_t too_little = 0, enough = INT64_C(1) << 30;
    while (enough - too_little > 1) {
        const int64_t cap = (too_little + enough) / 2;
        *(fits(fixture, cap, in_core) ? &enough : &too_little) = cap;
    }
    return enough;
}

void fixture_cap_memory(struct fixture *fixture, double share)
{
    const int64_t least = least_cap(fixture, false), most = least_cap(fixture, true);
    int64_t cap = least + (int64_t)(share * (double)(most - least));
    /* Staging buffers grow in steps with the cap, so one just above the least may not do. */
    while (!fits(fixture, cap, false))
        cap++;
    fixture->settings.memory.bytes = cap;
}

void fixture_cap_chunks(struct fixture *fixture, int64_t members, int slots)
{
    const int64_t member_bytes = slot_layout_of(&fixture->call, 1).member_bytes;
    fixture->settings.memory.bytes = slots * (members * member_bytes + SLOT_SLACK_BYTES);
}

void fixture_describe(const struct fixture *fixture)
{
    const struct problem_spec *spec = &fixture->spec;
    const struct settings *settings = &fixture->settings;
    const struct outcome *outcome = &fixture->outcome;
    tap_note("%s, %s, zero column %" PRId64 "%s", expect_subject(), family_name(spec->family),
             spec->zero_column, spec->one_at_a_time ? ", one at a time" : "");
    for (int name = 0; name < OPERAND_COUNT; name++)
        if (fixture->result.of[name].view.type)
            tap_note("%s: %s memory, storage %d", operand_label(name),
                     memory_name(spec->placement.memory[name]), (int)spec->placement.storage[name]);
    tap_note("%d devices%s, %" PRId64 " threads, block %" PRId64 ", cap %" PRId64
             ", schedule %" PRId64,
             settings->devices.count, settings->avoids_peers ? " relayed" : "", settings->threads,
             settings->block, settings->memory.bytes, settings->schedule);
    tap_note("panel place %d, steal %g%s%s%s", (int)settings->panel, outcome->steal,
             settings->ablation.no_look_ahead ? ", no look-ahead" : "",
             settings->ablation.one_block_size ? ", one block size" : "",
             settings->ablation.no_merged_update ? ", no merged update" : "");
    tap_note("status %d%s, info %" PRId64 ", %" PRId64 " finished, %s in %" PRId64 " pieces %s",
             (int)outcome->status, outcome->committed ? " committed" : "", outcome->info,
             outcome->finished, outcome->method, outcome->slabs, outcome->detail);
}
