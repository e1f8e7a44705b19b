/* Plans and their layouts. Nothing here allocates, so the matrices can be of any size. */
#include "linalg/algorithms.h"
#include "matrix/steal_run.h"
#include "plan/plan.h"
#include "testing/support/random.h"
#include "testing/support/tap.h"

#include <inttypes.h>
#include <math.h>

#define GIB (INT64_C(1) << 30)

enum { SEEDED_PLANS = 20000, ALIGNMENT = 16, MOST_BUFFERS = 8 + 2 * PANEL_BUFFERS };

static const double H100_FLOPS = 55e12;

struct request {
    struct call call;
    struct settings settings;
    struct candidate gpu[MAX_DEVICES];
    int gpus;
};

static struct request request_for(enum routine routine, enum precision precision, int64_t rows,
                                  int64_t cols, int64_t sides)
{
    return (struct request){.call = call_shaped(routine, &scalars[precision], rows, cols, sides)};
}

static struct request on_gpus(struct request request, int count, int64_t bytes)
{
    for (; count > 0; count--)
        request.gpu[request.gpus++] = (struct candidate){.bytes = bytes, .flops = H100_FLOPS};
    return request;
}

static struct request square(enum routine routine, int64_t n, int gpus, int64_t bytes)
{
    return on_gpus(request_for(routine, PRECISION_D, n, n, 1), gpus, bytes);
}

static struct request listed(struct request request)
{
    request.settings.devices = (struct device_list){DEVICES_CUDA, .count = request.gpus};
    return request;
}

/* In floating point, which cannot wrap round as the layout's own sums might. */
struct buffer {
    long double offset, bytes;
};

static long double bytes_of(const struct call *call, int64_t rows, int64_t cols)
{
    return (long double)rows * (long double)cols * (long double)call->type->size;
}

/* What the algorithms will touch. */
static int list_buffers(const struct call *call, const struct plan *plan, struct buffer *buffer)
{
    const struct layout *at = &plan->layout;
    const bool inverts = call->routine == ROUTINE_GETRI || call->routine == ROUTINE_GEINV;
    const int64_t width = min64(plan->block, call->n);
    const int64_t order = call_order(call);
    int count = 0;
    buffer[count++] = (struct buffer){at->norms, NORM_COUNT * sizeof(double)};
    buffer[count++] =
        (struct buffer){at->probes, bytes_of(call, at->panel_ld, layout_probe_cols(at))};
    buffer[count++] = (struct buffer){at->info, sizeof(int32_t)};
    buffer[count++] = (struct buffer){at->pivots, (long double)order * sizeof(int32_t)};
    buffer[count++] = (struct buffer){at->chunks, STAGING_CHANNELS * at->chunk_bytes};
    for (int p = 0; p < at->panels; p++) {
        buffer[count++] = (struct buffer){at->panel[p], bytes_of(call, at->panel_ld, width)};
        if (inverts)
            buffer[count++] = (struct buffer){at->row_block[p], bytes_of(call, width, at->a.ld)};
    }
    struct buffer a = {at->a.offset, bytes_of(call, call->m, at->a.ld)};
    const struct buffer b = {at->b.offset, bytes_of(call, call->m, at->b.ld)};
    if (at->b_replaces_a)
        a.bytes = fmaxl(a.bytes, b.offset + b.bytes - a.offset);
    else
        buffer[count++] = b;
    buffer[count++] = a;
    return count;
}

static bool buffers_are_apart(const struct call *call, const struct plan *plan)
{
    struct buffer buffer[MOST_BUFFERS];
    const int count = list_buffers(call, plan, buffer);
    bool apart = true;
    for (int i = 0; i < count; i++) {
        const struct buffer one = buffer[i];
        apart = apart && one.offset >= 0 && one.offset + one.bytes <= plan->layout.bytes &&
                fmodl(one.offset, ALIGNMENT) == 0;
        for (int j = 0; j < i; j++)
            apart = apart && (one.offset + one.bytes <= buffer[j].offset ||
                              buffer[j].offset + buffer[j].bytes <= one.offset);
    }
    return apart;
}

static bool slabs_cover(const struct plan *plan, struct slab_room room, int64_t cols)
{
    if (room.blocks <= 0 || room.blocks % plan->devices != 0 ||
        room.slabs != ceil_div(ceil_div(cols, plan->block), room.blocks))
        return false;
    /* Device 0 has the most columns of the first slab: whole rounds, and the start of one more. */
    const int64_t width = min64(cols, room.blocks * plan->block);
    const int64_t round = plan->block * plan->devices;
    return room.ld >= width / round * plan->block + min64(plan->block, width % round);
}

static bool is_sound(const struct request *request, const struct plan *plan)
{
    const struct call *call = &request->call;
    const struct layout *at = &plan->layout;
    const bool inverts = call->routine == ROUTINE_GETRI || call->routine == ROUTINE_GEINV;
    bool sound = plan->devices >= 1 && plan->devices <= request->gpus;
    unsigned taken = 0;
    for (int d = 0; sound && d < plan->devices; d++) {
        sound = !(taken >> plan->device[d] & 1) && at->bytes <= request->gpu[plan->device[d]].bytes;
        taken |= 1U << plan->device[d];
    }
    return sound && 1 <= plan->leaf && plan->leaf <= plan->block && plan->block <= MAX_BLOCK &&
           at->chunk_bytes >= (int64_t)call->type->size && at->chunk_bytes <= MAX_CHUNK_BYTES &&
           at->panel_ld >= at->panel_rows &&
           at->panel_rows >= call->m + (inverts ? min64(plan->block, call->n) : 0) &&
           (call->routine == ROUTINE_GETRS || slabs_cover(plan, at->a, call->n)) &&
           (call->nrhs == 0 || slabs_cover(plan, at->b, call->nrhs)) &&
           (at->a.slabs <= 1 || call->nrhs == 0 || at->b_replaces_a) &&
           buffers_are_apart(call, plan);
}

/* No devices if it is refused, and -1 if the plan is not sound. */
static struct plan plan_for(struct request request)
{
    struct plan plan;
    if (!plan_make(&plan, &request.call, &request.settings, request.gpu, request.gpus))
        return (struct plan){0};
    if (is_sound(&request, &plan))
        return plan;
    tap_note("unsound: %c%s, %" PRId64 " x %" PRId64 " with %" PRId64 " sides, block %" PRId64
             " on %d devices",
             request.call.type->letter, routine_rows[request.call.routine].name, request.call.m,
             request.call.n, request.call.nrhs, plan.block, plan.devices);
    return (struct plan){.devices = -1};
}

static int64_t up_to_power(uint64_t *random, double power)
{
    return (int64_t)exp2(random_uniform(random, 0, power));
}

static struct request random_request(uint64_t *random)
{
    const enum routine routine = (enum routine)random_integer(random, 0, ROUTINE_GEINV);
    const enum precision precision = (enum precision)random_integer(random, 0, PRECISION_COUNT - 1);
    const int64_t rows = up_to_power(random, 18);
    const int64_t cols = routine == ROUTINE_GETRF ? up_to_power(random, 18) : rows;
    const int64_t sides = up_to_power(random, 18) - (routine == ROUTINE_GESV);
    struct request request = request_for(routine, precision, rows, cols, sides);
    const double typical =
        (double)bytes_of(&request.call, rows, cols + sides) * exp2(random_uniform(random, -7, 2));
    for (int64_t gpus = random_integer(random, 1, MAX_DEVICES); gpus > 0; gpus--)
        request = on_gpus(request, 1, (int64_t)(typical * random_uniform(random, 0.5, 1)));
    request.settings.block = random_integer(random, 0, 1) ? up_to_power(random, 12) : 0;
    return random_integer(random, 0, 1) ? listed(request) : request;
}

static void check_seeded_plans(void)
{
    uint64_t random = 0;
    int unsound = 0, refused = 0, in_core = 0, in_slabs = 0;
    for (int i = 0; i < SEEDED_PLANS && unsound == 0; i++) {
        const struct plan plan = plan_for(random_request(&random));
        unsound += plan.devices < 0;
        refused += plan.devices == 0;
        in_core += plan.layout.a.slabs == 1;
        in_slabs += plan.layout.a.slabs > 1;
    }
    tap_check(unsound == 0 && min64(refused, min64(in_core, in_slabs)) > SEEDED_PLANS / 20,
              "buffers are apart and within the limit (%d in core, %d in slabs, %d refused)",
              in_core, in_slabs, refused);
}

static void check_memory(void)
{
    for (int64_t n = 16384; n <= 32768; n *= 2) {
        for (int p = 0; p < PRECISION_COUNT; p++) {
            const struct request request =
                on_gpus(request_for(ROUTINE_GETRF, (enum precision)p, n, n, 0), 1, 78 * GIB);
            const struct plan plan = plan_for(request);
            const double ratio =
                (double)plan.layout.bytes / (double)view_bytes(request.call.a.view);
            tap_check(plan.layout.a.slabs == 1 && ratio < 1.15,
                      "%cgetrf of order %" PRId64 " takes %.3f times the matrix", scalars[p].letter,
                      n, ratio);
        }
    }
    const struct plan half = plan_for(square(ROUTINE_GEINV, 32768, 1, 4 * GIB));
    tap_check(half.layout.a.slabs > 1 && half.layout.a.slabs <= 3 && half.block >= 512,
              "half the memory costs three slabs at most, and keeps the blocks wide");
}

static void check_choice_of_devices(void)
{
    tap_check(plan_for(square(ROUTINE_GETRF, 2000, 8, 78 * GIB)).devices == 1,
              "auto: a small problem takes one GPU of eight");
    tap_check(plan_for(square(ROUTINE_GEINV, 100000, 8, 78 * GIB)).devices == 8,
              "auto: a large one takes all");
    tap_check(plan_for(listed(square(ROUTINE_GETRF, 2048, 8, 78 * GIB))).devices == 8,
              "listed GPUs are all used");
    tap_check(plan_for(listed(square(ROUTINE_GETRF, 600, 8, 78 * GIB))).devices == 3,
              "but no more than there are blocks");

    struct request unequal = square(ROUTINE_GEINV, 64000, 4, 78 * GIB);
    unequal.gpu[1].bytes = GIB;
    for (int pass = 0; pass < 2; pass++) {
        const struct plan plan = plan_for(pass ? listed(unequal) : unequal);
        tap_check(plan.devices == 3 && plan.layout.a.slabs == 1,
                  "%s: a nearly full GPU is left out", pass ? "listed" : "auto");
    }
    unequal.gpu[1].bytes = 12 * GIB;
    tap_check(plan_for(unequal).devices == 4, "a GPU with less room, but enough, is used");
    const struct plan plan = plan_for(on_gpus(square(ROUTINE_GETRF, 4000, 2, 0), 1, GIB));
    tap_check(plan.devices == 1 && plan.device[0] == 2, "the only GPU with room is found");
}

static void check_extremes(void)
{
    struct request fixed = square(ROUTINE_GETRF, 32768, 1, GIB);
    fixed.settings.block = MAX_BLOCK;
    tap_check(plan_for(fixed).devices == 0, "a fixed block that does not fit is refused");
    tap_check(plan_for(square(ROUTINE_GESV, 1, MAX_DEVICES, 0)).devices == 0 &&
                  plan_for(square(ROUTINE_GETRI, 10000000, MAX_DEVICES, 1 << 20)).devices == 0,
              "GPUs without room for a column are refused");

    /* The largest fill a 57-bit address space. */
    const int64_t most = INT32_MAX, side = INT64_C(1) << 26;
    const struct request extremes[] = {
        request_for(ROUTINE_GETRF, PRECISION_S, most, 1, 0),
        request_for(ROUTINE_GETRF, PRECISION_Z, 1, most, 0),
        request_for(ROUTINE_GETRF, PRECISION_S, most, 1 << 24, 0),
        request_for(ROUTINE_GETRF, PRECISION_Z, 1 << 22, most, 0),
        request_for(ROUTINE_GETRS, PRECISION_Z, 1, 1, most),
        request_for(ROUTINE_GESV, PRECISION_Z, side, side, side),
        request_for(ROUTINE_GEINV, PRECISION_Z, side, side, 0),
    };
    for (size_t e = 0; e < sizeof extremes / sizeof *extremes; e++) {
        const struct call *call = &extremes[e].call;
        tap_check(plan_for(on_gpus(extremes[e], 1, 139 * GIB)).devices == 1 &&
                      plan_for(listed(on_gpus(extremes[e], MAX_DEVICES, 139 * GIB))).devices > 0,
                  "%s of %" PRId64 " x %" PRId64 " with %" PRId64 " sides has a sound plan",
                  routine_rows[call->routine].name, call->m, call->n, call->nrhs);
    }
}

static struct request slowed(struct request request, double flops)
{
    request.settings.threads = 64; /* so that the CPU is worth having on any vector unit */
    for (int c = 0; c < request.gpus; c++)
        request.gpu[c].flops = flops;
    return request;
}

static bool shares_nothing(struct request request)
{
    const struct plan plan = plan_for(request);
    return plan.devices > 0 && plan.steal == 0 && steal_pinned_bytes(&plan, &request.call) == 0;
}

static void check_stealing(void)
{
    bool spares_fast_gpus = true;
    for (enum routine routine = 0; routine <= ROUTINE_GEINV; routine++)
        for (enum precision precision = 0; precision < PRECISION_COUNT; precision++)
            for (int64_t n = 256; n <= 131072; n *= 2) {
                const struct request request = request_for(routine, precision, n, n, n);
                spares_fast_gpus &=
                    shares_nothing(slowed(on_gpus(request, 1, 80 * GIB), H100_FLOPS));
            }
    tap_check(spares_fast_gpus, "beside a fast GPU the CPU takes nothing, and pins nothing");

    const struct request weak = slowed(square(ROUTINE_GEINV, 32768, 1, 16 * GIB), 0.5e12);
    const struct plan plan = plan_for(weak), weaker = plan_for(slowed(weak, 0.3e12));
    tap_check(plan.steal > 0.2 && plan.steal < plan.cpu_flops / (plan.cpu_flops + plan.flops) &&
                  weaker.steal > plan.steal && steal_pinned_bytes(&plan, &weak.call) < 100 << 20,
              "beside a weak one it takes up to its part of the two rates, in bounded memory");

    struct request resident = weak, on_host = weak, greedy = weak;
    resident.call.a.at.place = PLACE_DEVICE;
    on_host.settings.devices = (struct device_list){DEVICES_HOST, .count = 1};
    tap_check(shares_nothing(resident) && shares_nothing(on_host) &&
                  shares_nothing(slowed(square(ROUTINE_GETRF, 2048, 1, GIB), 0.5e12)) &&
                  shares_nothing(slowed(square(ROUTINE_GETRS, 32768, 1, GIB), 0.5e12)),
              "but not of a resident or small matrix, of a narrow solve, or from host devices");

    greedy.settings.steal = (struct steal){true, 0};
    const struct plan idle = plan_for(greedy);
    greedy.settings.steal.fraction = 1;
    const struct plan busy = plan_for(greedy);
    const struct scalar *type = weak.call.type;
    tap_check(plan_factors_on_cpu(&idle, type, 32768, 1e9) &&
                  !plan_factors_on_cpu(&busy, type, 32768, 1e9),
              "a CPU that is busy with the update is spared the panel");

    greedy.settings.steal.fraction = 0.25;
    tap_check(idle.early[0] > 0 && plan_for(greedy).early[0] == 0 &&
                  plan_for(slowed(greedy, H100_FLOPS)).early[0] > 0,
              "a call that shares waits for its whole matrix only if that comes soon enough");
}

static void check_fixed_plan(void)
{
    struct request request = square(ROUTINE_GEINV, 32768, 1, INT64_C(64) << 30);
    request.settings.panel = PANEL_CPU;
    request.settings.steal.is_fixed = true;
    request.settings.threads = 16;
    const struct plan many = plan_for(request);
    request.settings.threads = 2;
    const struct plan few = plan_for(request);
    tap_check(many.early[0] > 0 && many.early[1] == 0 && few.early[0] == many.early[0],
              "an inversion with CPU panels starts early on the same blocks with any threads");
}

/* Whatever its sizes, a call that is not empty must get a plan within its memory, or a refusal. */
static void check_other_routines(void)
{
    uint64_t random = 1;
    int planned = 0, unsound = 0;
    for (int i = 0; i < SEEDED_PLANS; i++) {
        const enum routine routine =
            (enum routine)random_integer(&random, ROUTINE_LANGE, ROUTINE_COUNT - 1);
        const bool is_oblong =
            routine == ROUTINE_LANGE || routine == ROUTINE_TRSM || routine == ROUTINE_GEMM;
        const int64_t m = up_to_power(&random, 20), n = is_oblong ? up_to_power(&random, 20) : m;
        const int64_t k = i % 5 ? up_to_power(&random, 24) : 0, bytes = up_to_power(&random, 38);
        struct request request =
            on_gpus(request_for(routine, PRECISION_Z, m, n, k), 1 + i % 7, bytes);
        request.settings.threads = 16;
        request.call.a.at.place = request.call.b.at.place = i % 3 ? PLACE_HOST : PLACE_DEVICE;
        const struct call form = algorithm_form(&request.call);
        struct plan plan;
        if (!plan_make(&plan, &form, &request.settings, request.gpu, request.gpus)) {
            unsound += bytes > 4 * GIB + (call_is_indefinite(&form) ? 17 * n * (n + form.nrhs) : 0);
            continue;
        }
        planned++;
        unsound += plan.layout.bytes > bytes ||
                   (call_row(&form)->product &&
                    plan.layout.tiling.rounds * plan.devices < plan.layout.tiling.tiles);
    }
    tap_check(unsound == 0 && planned > SEEDED_PLANS / 3,
              "the routines around LU: %d plans, %d unsound", planned, unsound);
}

int main(void)
{
    check_seeded_plans();
    check_other_routines();
    check_memory();
    check_choice_of_devices();
    check_extremes();
    check_stealing();
    check_fixed_plan();
    return tap_finish();
}
