/* LU on a lone device, at orders where its panels narrow and its updates are split. A host device
 * has small grains, so these orders are small too. A missing wait shows under some schedule. */
#include "testing/support/random.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/fixture.h"

enum { SCHEDULES = 12 };

static const struct lu_case {
    const char *name;
    enum routine routine;
    enum precision precision;
    int64_t m, n, block;
    enum memory_kind place;
} cases[] = {
    {"a square matrix on the device", ROUTINE_GETRF, PRECISION_S, 690, 690, 64, PLACE_DEVICE},
    {"a tall one", ROUTINE_GETRF, PRECISION_C, 630, 417, 40, PLACE_DEVICE},
    {"a wide one", ROUTINE_GETRF, PRECISION_D, 470, 901, 37, PLACE_DEVICE},
    {"a system on the device", ROUTINE_GESV, PRECISION_Z, 341, 341, 32, PLACE_DEVICE},
    {"a matrix in host memory", ROUTINE_GETRF, PRECISION_C, 601, 601, 32, PLACE_HOST},
};

static const struct queue_ops *real_ops;
static struct queue *panel_queue, *transfer_queue;
static int64_t narrowest, widest, solves_apart, leaves_after_commit;

/* Only the next panel's update has swaps of its own on the panel queue. */
static void watch(struct queue *queue, const struct op *op)
{
    if (queue == panel_queue && op->kind == OP_LASWP) {
        narrowest = min64(narrowest, op->swaps.count);
        widest = max64(widest, op->swaps.count);
    }
    solves_apart += queue == transfer_queue && op->kind == OP_TRSM;
    leaves_after_commit += op->kind == OP_GETF2 && queue->monitor->committed;
    real_ops->submit(queue, op);
}

static void watch_queues(struct fixture *fixture)
{
    static struct queue_ops watching;
    fixture_open(fixture);
    const struct device *device = &fixture->executor.device[0];
    real_ops = device->panel->ops;
    watching = *real_ops;
    watching.submit = watch;
    panel_queue = device->panel;
    transfer_queue = device->transfer;
    device->panel->ops = device->transfer->ops = device->compute->ops = device->copier->ops =
        &watching;
}

static void check_case(struct fixture *fixture, const struct lu_case *lu)
{
    struct problem_spec spec = {lu->routine,
                                lu->precision,
                                lu->m,
                                lu->n,
                                .nrhs = lu->routine == ROUTINE_GESV ? 3 : 0,
                                .seed = random_bits(&fixture->random)};
    spec.placement.memory[OPERAND_A] = lu->place;
    fixture_load(fixture, spec);
    fixture->settings.block = lu->block;
    narrowest = INT64_MAX;
    widest = solves_apart = leaves_after_commit = 0;
    bool right = true;
    for (int turn = 0; right && turn < SCHEDULES; turn++) {
        fixture->settings.schedule = fixture_draw(fixture, 1, INT32_MAX);
        fixture_run(fixture);
        right = turn == 0 ? fixture_is_solved(fixture) : fixture_is_as_kept(fixture);
        fixture_keep(fixture);
    }
    if (!tap_check(right && leaves_after_commit == 0 && narrowest == panel_queue->trsm_rows &&
                       widest == lu->block && (solves_apart > 0) == (lu->place == PLACE_DEVICE),
                   "%s: %s, in panels of %d to %d columns", fixture->name, lu->name, (int)narrowest,
                   (int)widest))
        fixture_describe(fixture);
}

static void suite(struct fixture *fixture)
{
    fixture->settings = (struct settings){.panel = PANEL_GPU, .steal = {true, 0}, .threads = 2};
    fixture_use_devices(fixture, 1);
    watch_queues(fixture);
    for (int c = 0; c < COUNT_OF(cases); c++)
        check_case(fixture, &cases[c]);
}

int main(void)
{
    run_on_host_fixture("LU on a lone device", suite);
    return tap_finish();
}
