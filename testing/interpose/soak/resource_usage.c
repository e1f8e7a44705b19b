#include "testing/interpose/soak/resource_usage.h"

#include "base/text.h"
#include "config.h"
#include "testing/support/expect.h"
#include "testing/support/tap.h"

#include <glob.h>
#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef LUGE_WITH_CUDA
#include "testing/support/cuda_program.h"
#endif

/* A sanitizer's own memory grows with use. AddressSanitizer looks for leaks itself. */
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
enum { CHECKS_HOST_MEMORY = false };
#else
enum { CHECKS_HOST_MEMORY = true };
#endif

static const struct {
    const char *name;
    int64_t slack, slack_with_gpu;
} kinds[USED_COUNT] = {
    [USED_RESIDENT] = {"KiB resident", 32 << 10, 32 << 10},
    [USED_HEAP] = {"KiB of heap", 64, 1 << 10},
    [USED_DESCRIPTORS] = {"descriptors", 0, 0},
    [USED_THREADS] = {"threads", 0, 0},
    [USED_ON_GPU] = {"KiB on the GPU", 0, 4 << 10},
};

void usage_prepare(void)
{
    mallopt(M_TRIM_THRESHOLD, 128 << 10); /* NOLINT(concurrency-mt-unsafe): before any thread */
}

static int64_t resident_bytes(void)
{
    char line[128], *second = NULL;
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file || !fgets(line, sizeof line, file))
        abort();
    fclose(file);
    strtoll(line, &second, 10);
    return strtoll(second, NULL, 10) * sysconf(_SC_PAGESIZE);
}

static int64_t count_files(const char *pattern)
{
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0) /* NOLINT(concurrency-mt-unsafe): no ~ to expand */
        abort();
    const size_t count = found.gl_pathc;
    globfree(&found);
    return (int64_t)count;
}

static int64_t bytes_on_gpu(void)
{
    size_t unused = 0, total = 0;
#ifdef LUGE_WITH_CUDA
    require_cuda(cudaMemGetInfo(&unused, &total));
#endif
    return (int64_t)(total - unused);
}

struct resource_usage usage_measure(bool has_gpu)
{
    struct resource_usage usage = {.has_gpu = has_gpu};
    usage.amount[USED_ON_GPU] = has_gpu ? bytes_on_gpu() >> 10 : 0;
    usage.amount[USED_DESCRIPTORS] = count_files("/proc/self/fd/*");
    usage.amount[USED_THREADS] = count_files("/proc/self/task/*");
    malloc_trim(0);
#if __GLIBC_PREREQ(2, 33)
    const struct mallinfo2 heap = mallinfo2();
#else
    const struct mallinfo heap = mallinfo();
#endif
    usage.amount[USED_HEAP] = (int64_t)(heap.uordblks + heap.hblkhd) >> 10;
    usage.amount[USED_RESIDENT] = resident_bytes() >> 10;
    return usage;
}

void usage_note(const struct resource_usage *usage, const char *who, const char *when)
{
    char line[LINE_SIZE];
    struct text text = text_in(line, sizeof line);
    for (enum resource kind = 0; kind < USED_COUNT; kind++)
        if (kind != USED_ON_GPU || usage->has_gpu)
            text_append(&text, "%s %" PRId64 " %s", kind ? "," : "", usage->amount[kind],
                        kinds[kind].name);
    tap_note("%s, %s:%s", who, when, line);
}

static bool grew(enum resource kind, const struct resource_usage *before,
                 const struct resource_usage *after)
{
    const int64_t slack = after->has_gpu ? kinds[kind].slack_with_gpu : kinds[kind].slack;
    return (CHECKS_HOST_MEMORY || kind > USED_HEAP) &&
           after->amount[kind] > before->amount[kind] + slack;
}

bool usage_grew(const struct resource_usage *before, const struct resource_usage *after)
{
    bool any = false;
    for (enum resource kind = 0; kind < USED_COUNT; kind++)
        any |= grew(kind, before, after);
    return any;
}

void expect_no_growth(const struct resource_usage *before, const struct resource_usage *after)
{
    for (enum resource kind = 0; kind < USED_COUNT; kind++)
        expect(!grew(kind, before, after), "grew from %" PRId64 " to %" PRId64 " %s",
               before->amount[kind], after->amount[kind], kinds[kind].name);
}
