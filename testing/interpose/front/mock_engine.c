/* An engine that computes nothing, prints each visit, and behaves as MOCK_ENGINE says:
 *
 *   old, absent, slow                       refused at loading; no device; a very slow one
 *   no-memory, no-threads, failed, lost     how every run ends; only `lost` has written to a device
 *   anything else                           every run succeeds, with INFO = 42
 *
 * A batch that fails has finished its first MOCK_FINISHED members. */
#include "config.h"
#include "front/engine_abi.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is(const char *behaviour)
{
    const char *chosen = getenv("MOCK_ENGINE");
    return chosen && strcmp(chosen, behaviour) == 0;
}

static void open_devices(const struct settings *settings, int gpu, const struct call *next,
                         struct node_report *node)
{
    (void)next;
    (void)settings;
    if (gpu != START_NO_DEVICE)
        puts("engine describe");
    *node = (struct node_report){.backend = "mock", .threads = 1, .devices = 1};
    for (int precision = 0; precision < PRECISION_COUNT; precision++)
        node->device[0].flops[precision] = is("slow") ? 1e6 : 1e14;
    if (is("absent"))
        *node = (struct node_report){.status = STATUS_NO_DEVICE, .detail = "no driver"};
}

static void end_as_told(struct outcome *outcome)
{
    puts("engine run");
    errno = ENOTTY;
    *outcome = (struct outcome){.committed = is("lost"),
                                .info = 42,
                                .devices = 2,
                                .block = 64,
                                .slabs = 1,
                                .device_bytes = 4096,
                                .steal = 0.25,
                                .backend = "mock",
                                .panel = "cpu",
                                .method = "lu",
                                .guard = "growth",
                                .detail = "two\nlines"};
    if (is("no-memory"))
        outcome->status = STATUS_NO_MEMORY;
    if (is("no-threads"))
        outcome->status = STATUS_NO_THREADS;
    if (is("failed") || outcome->committed)
        outcome->status = STATUS_DEVICE_FAILED;
}

static void run(const struct call *batch, const struct settings *settings, struct outcome *outcome)
{
    (void)settings;
    if (!call_runs_as_batch(batch)) {
        end_as_told(outcome);
        return;
    }
    printf("batch count=%" PRId64 " gpu=%d async=%d\n", batch->count, call_gpu(batch),
           batch->is_async);
    end_as_told(outcome);
    const char *finished = getenv("MOCK_FINISHED");
    outcome->finished =
        outcome->status == STATUS_OK ? batch->count : strtol(finished ? finished : "0", NULL, 10);
    for (int64_t k = 0; k < outcome->finished; k++)
        *operand_integers(&batch->info, k) = (int32_t)outcome->info;
}

static int one_at_a_time(const struct call *call, const struct settings *settings)
{
    (void)call;
    (void)settings;
    return 1;
}

__attribute__((visibility("default"))) struct engine luge_engine = {
    ENGINE_ABI, PACKAGE_VERSION, .open_devices = open_devices, .run = run,
    .calls_at_once = one_at_a_time};

__attribute__((constructor)) static void choose_version(void)
{
    if (is("old"))
        luge_engine.version = "0.0.0";
}
