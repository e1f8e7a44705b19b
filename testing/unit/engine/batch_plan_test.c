/* The plans for batches of real sizes, and what their slots carry. */
#include "plan/batch_plan.h"
#include "testing/support/tap.h"

static const int64_t MIB = 1 << 20, GPU = INT64_C(80) << 30;

/* Packed on the host. Nothing looks at the arrays. */
static struct call batch_of(enum routine routine, int64_t n, int64_t count)
{
    static char nothing;
    struct call batch = call_shaped(routine, &scalars[PRECISION_D], n, n, n);
    call_make_batch(&batch, count);
    for (struct operand *x = batch.operand; x < batch.operand + OPERAND_COUNT; x++)
        x->view.data = x->access ? &nothing : NULL;
    return batch;
}

/* With no devices, if there is no plan. */
static struct batch_plan plan_for(struct call batch, int64_t first_room, int64_t second_room)
{
    struct batch_plan plan;
    const bool is_made = batch_plan_make(&plan, &batch, (int64_t[]){first_room, second_room}, 2);
    return is_made ? plan : (struct batch_plan){0};
}

static void check_chunks(void)
{
    const struct call huge = batch_of(ROUTINE_GETRF, 32, INT64_C(1) << 33);
    struct batch_plan plan = plan_for(huge, GPU, GPU);
    tap_check(plan.way == WAY_PIPELINE && plan.devices == 2 && plan.slots == SLOTS_PER_DEVICE &&
                  plan.bytes <= 512 * MIB && (plan.chunks - 1) * plan.members < huge.count &&
                  plan.chunks * plan.members >= huge.count,
              "a batch far beyond the devices' memory takes little of it");
    const int64_t members = plan.members;
    plan = plan_for(huge, MIB, GPU);
    tap_check(plan.devices == 1 && plan.device[0] == 1 && plan.members == members,
              "a device that is nearly full is left out");
    plan = plan_for(huge, 10000, 10000);
    tap_check(plan.way == WAY_PIPELINE && plan.devices == 2 && plan.slots == 1 && plan.members == 1,
              "chunks shrink to one member in one slot");

    plan = plan_for(batch_of(ROUTINE_GETRF, 8, 10), GPU, GPU);
    const struct batch_plan modest = plan_for(batch_of(ROUTINE_GETRF, 32, 1000), GPU, GPU);
    tap_check(plan.devices == 1 && plan.chunks == 1 && modest.devices == 2 && modest.chunks > 4,
              "a tiny batch is one chunk, and a modest one enough to overlap");
}

static void check_large_members(void)
{
    tap_check(plan_for(batch_of(ROUTINE_GETRF, 256, 10000), GPU, GPU).way == WAY_PIPELINE &&
                  plan_for(batch_of(ROUTINE_GETRF, 2500, 10000), GPU, GPU).way == WAY_LOOPED,
              "members go one at a time if too few would be in flight");
    const struct call getc2 = batch_of(ROUTINE_GETC2, 2048, 1);
    const struct batch_plan plan = plan_for(getc2, 32 * MIB, 33 * MIB);
    tap_check(plan.way == WAY_WHOLE_GPU && plan.devices == 1 && plan.device[0] == 1 &&
                  plan.slot_bytes < MIB,
              "a large getc2 gets a device that holds it, and little pinned memory");
}

static bool moves(struct call batch, int64_t up, int64_t back)
{
    const struct slot_layout layout = slot_layout_of(&batch, batch.count);
    return layout.up_end == up * batch.count &&
           layout.back_end - layout.back_begin == back * batch.count;
}

static void check_traffic(void)
{
    enum { N = 4, MATRIX = N * N * 8, PIVOTS = N * 4, INFO = 4, POINTER = 8 };
    struct call getrf = batch_of(ROUTINE_GETRF, N, SLOT_ALIGNMENT);
    tap_check(moves(getrf, MATRIX, MATRIX + PIVOTS + INFO), "getrf sends no pivots");
    tap_check(moves(batch_of(ROUTINE_GETRS_FULL, N, SLOT_ALIGNMENT), 2 * MATRIX + 2 * PIVOTS,
                    MATRIX + INFO),
              "getrs brings back only B and INFO");
    getrf.a.at.place = PLACE_PINNED;
    tap_check(moves(getrf, 0, MATRIX + PIVOTS + INFO),
              "packed matrices in pinned memory go up past the slot");
    getrf.a.is_table = true;
    getrf.a.at.place = PLACE_DEVICE;
    tap_check(moves(getrf, POINTER, PIVOTS + INFO),
              "of matrices on the GPU, only a table on the host travels");
}

int main(void)
{
    check_chunks();
    check_large_members();
    check_traffic();
    return tap_finish();
}
