/* Random calls through libluge.so. Each is right, is offloaded within its cap, and touches nothing
 * else. A single call gives the same bits by either name, in any storage and under any schedule. */
#include "base/text.h"
#include "testing/routines/properties/sample.h"
#include "testing/support/backend.h"
#include "testing/support/expect.h"
#include "testing/support/random.h"
#include "testing/support/tap.h"
#include "testing/support/variables.h"

#include <inttypes.h>
#include <stdio.h>

enum { ROUNDS = 4, CASES_PER_ROUND = 150, MOST_ORDER = 180, GPU_DEVICES = 4 };

/* A round has a process of its own, since LAPACK's names take their settings only once. */
static int64_t this_round;

struct reach {
    int calls[ENTRY_COUNT], in_slabs;
};

static void check_log(const struct sample *sample, struct reach *reach)
{
    struct logged_call call;
    const bool has_line = call_log_next(&call);
    expect(has_line && call.on_devices, "not offloaded: %s", call.line);
    expect(call_log_count_offloaded() == 0, "logged twice");
    expect(sample->tuning.cap == 0 || call.device_bytes <= sample->tuning.cap,
           "exceeded the cap: %s", call.line);
    reach->calls[sample->entry]++;
    reach->in_slabs += call.slabs > 1;
}

static void check_twin(const struct sample *sample, const struct problem *problem,
                       const struct arrays *result, struct reach *reach)
{
    const struct sample twin = sample_twin(*sample);
    const struct arrays again = sample_call(&twin, problem);
    check_log(&twin, reach);
    const char *difference = member_difference(result, 0, &again, 0);
    expect(!difference, "%s differs when %s with %" PRId64 " more rows, peer %s, schedule %" PRId64,
           difference, storage_name(&twin.placement), twin.placement.extra, twin.tuning.peer,
           twin.tuning.schedule);
    arrays_free(&again);
}

static void check_case(const struct bounds *bounds, int64_t number, struct reach *reach)
{
    const int64_t seed = test_number("TEST_SEED", 0);
    const struct sample sample = sample_draw(bounds, case_seed(seed, number));
    char command[96];
    snprintf(command, sizeof command, "TEST_SEED=%" PRId64 " TEST_CASE=%" PRId64, seed, number);
    const struct problem problem = sample_pose(&sample, command);
    const struct arrays result = sample_call(&sample, &problem);
    check_log(&sample, reach);
    /* A GPU may choose its kernels by the alignment of arrays that it reaches directly. */
    if (sample.entry != ENTRY_BATCH && sample.placement.memory[OPERAND_A] == PLACE_HOST)
        check_twin(&sample, &problem, &result, reach);
    sample_verify(&sample, problem, result);
}

static void test_round(const struct backend *backend)
{
    const int64_t only = test_number("TEST_CASE", -1);
    uint64_t state = ~case_seed(test_number("TEST_SEED", 0), this_round);
    const struct bounds bounds = {
        .least_order = 1,
        .most_order = MOST_ORDER,
        .most_blocks = 40,
        .most_elements = 40000,
        .percent_on_gpu = backend->is_gpu ? 30 : 0,
        .environment = tuning_draw(&scalars[PRECISION_Z], MOST_ORDER, 40, &state),
    };
    char devices[64], threads[8];
    struct text list = text_in(devices, sizeof devices);
    for (int64_t left = random_integer(&state, 1, backend->is_gpu ? GPU_DEVICES : 8); left--;)
        text_append(&list, "%s%s", backend->is_gpu ? "0" : "host", left ? "," : "");
    snprintf(threads, sizeof threads, "%d", (int)random_integer(&state, 1, 4));
    export_settings(devices, threads, &bounds.environment);
    matrix_use_one_thread();

    struct reach reach = {0};
    const int64_t first = this_round * CASES_PER_ROUND;
    for (int64_t number = first; number < first + CASES_PER_ROUND; number++)
        if (only < 0 || number == only)
            check_case(&bounds, number, &reach);
    verdict("round %" PRId64 " on %s with %s threads: %d calls by LAPACK's names, %d native, "
            "%d batches; %d in slabs",
            this_round, devices, threads, reach.calls[ENTRY_LAPACK], reach.calls[ENTRY_NATIVE],
            reach.calls[ENTRY_BATCH], reach.in_slabs);
}

int main(void)
{
    const int64_t only = test_number("TEST_CASE", -1);
    const int64_t first = only < 0 ? 0 : only / CASES_PER_ROUND;
    const int64_t rounds = only < 0 ? test_number("TEST_ROUNDS", ROUNDS) : 1;
    for (this_round = first; this_round < first + rounds; this_round++)
        run_on_backends("properties", test_round);
    return tap_finish();
}
