/* The undo copy, and the memory limits that it keeps, on a machine whose files are made up. */
#include "os/quota.h"
#include "testing/support/matrix.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/fixture.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#define GROUPS "/proc/self/cgroup"
#define TREE "/sys/fs/cgroup"
#define MEMINFO                                                                                    \
    {                                                                                              \
        "/proc/meminfo", "MemTotal: 9000000 kB\nMemFree: 1000 kB\nMemAvailable:   8000000 kB\n"    \
    }

enum { MOST_FILES = 6 };

static const struct limits {
    const char *name;
    int64_t free_bytes;
    const char *files[MOST_FILES][2];
} examples[] = {
    {"no control groups", 8192000000, {MEMINFO}},
    {"no limit", 8192000000, {MEMINFO, {GROUPS, "0::/job\n"}, {TREE "/job/memory.max", "max\n"}}},
    {"a job's limit, less what is not cached files",
     700,
     {MEMINFO,
      {GROUPS, "0::/job/step\n"},
      {TREE "/job/step/memory.max", "5000\n"},
      {TREE "/job/memory.max", "1000\n"},
      {TREE "/job/memory.current", "600\n"},
      {TREE "/job/memory.stat", "anon 300\nfile 300\ninactive_file 200\nactive_file 100\n"}}},
    {"a container that is over its soft limit",
     0,
     {MEMINFO,
      {GROUPS, "0::/\n"},
      {TREE "/memory.high", "500\n"},
      {TREE "/memory.current", "600\n"}}},
    {"version 1",
     450,
     {MEMINFO,
      {GROUPS, "5:cpu:/other\n4:memory:/job\n"},
      {TREE "/memory/memory.limit_in_bytes", "9223372036854771712\n"},
      {TREE "/memory/job/memory.limit_in_bytes", "1000\n"},
      {TREE "/memory/job/memory.usage_in_bytes", "600\n"},
      {TREE "/memory/job/memory.stat", "inactive_file 7\ntotal_inactive_file 50\n"}}},
};
static const struct limits *const ample = &examples[0], *const full = &examples[3];

/* The machine turns full after so many looks at its memory. */
static const struct limits *_Atomic limits;
static _Atomic int looks_left;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
FILE *__real_fopen(const char *path, const char *mode);
FILE *__wrap_fopen(const char *path, const char *mode);
FILE *__wrap_fopen(const char *path, const char *mode)
{
    if (strcmp(path, "/proc/meminfo") == 0 && looks_left > 0 && --looks_left == 0)
        limits = full;
    const struct limits *shown = limits;
    if (!shown)
        return __real_fopen(path, mode);
    for (int f = 0; f < MOST_FILES && shown->files[f][0]; f++)
        if (strcmp(path, shown->files[f][0]) == 0)
            return fmemopen((char *)shown->files[f][1], strlen(shown->files[f][1]), mode);
    return NULL;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* A and B are the top and the bottom of one matrix, and parts of them overlap tiles in every way.
 */
static void check_restoring(struct fixture *fixture, const struct scalar *type, bool restores)
{
    const struct view whole = family_matrix(FAMILY_RANDOM, type, 5003, 9, 1);
    const struct view expected = matrix_clone(whole);
    const struct view arrays[] = {view_rows(whole, 2, 2700), view_rows(whole, 2700, 5001)};
    struct undo undo = {0};
    bool saves = undo_begin(&undo, (struct region[]){{.view = arrays[0]}, {.view = arrays[1]}});
    for (int round = 0; round < 12; round++) {
        const struct view a = arrays[round % 2];
        const int64_t top = fixture_draw(fixture, 0, a.rows - 1),
                      left = fixture_draw(fixture, 0, a.cols - 1);
        const struct view part = view_cols(view_rows(a, top, fixture_draw(fixture, top, a.rows)),
                                           left, fixture_draw(fixture, left, a.cols));
        saves = saves && undo_allow_write(&undo, part);
        matrix_fill(part, round);
        if (round == 8)
            saves = saves && undo_save_ahead(&undo);
    }
    undo_end(&undo, restores);
    tap_check(saves && matrix_same_bits(whole, expected) == restores && !undo_save_ahead(&undo),
              "%c: writes are %s", type->letter, restores ? "taken back" : "kept");
    undo_release(&undo);
    matrix_free(whole);
    matrix_free(expected);
}

static bool was_passed_on(struct fixture *fixture)
{
    return fixture->outcome.status == STATUS_NO_MEMORY && !fixture->outcome.committed &&
           strstr(fixture->outcome.detail, "copy") && fixture_is_untouched(fixture);
}

/* B has 24 MB, so the free memory is looked at once more on the way. */
static void check_shortages(struct fixture *fixture)
{
    fixture_load(fixture, (struct problem_spec){ROUTINE_GETRS, PRECISION_D, 8, 8, .nrhs = 375000});
    fixture->settings = (struct settings){.block = 4096, .threads = 2};
    fixture_use_devices(fixture, 1);
    fixture_open(fixture);

    limits = full;
    fixture_run(fixture);
    tap_check(was_passed_on(fixture) && !fixture->executor.undo.memory,
              "without room for its copy, a call is refused before it writes");
    limits = ample;
    looks_left = 2;
    fixture_run(fixture);
    tap_check(was_passed_on(fixture), "one whose room others take meanwhile is taken back");

    limits = NULL;
    struct rlimit before;
    getrlimit(RLIMIT_AS, &before);
    setrlimit(RLIMIT_AS, &(struct rlimit){(rlim_t)1 << 49, before.rlim_max});
    fixture_run(fixture);
    tap_check(fixture_is_solved(fixture) && !fixture->executor.undo.memory,
              "under ulimit -v, the copy's addresses are given back with the call");
    const rlim_t mapped = ((rlim_t)1 << 49) - (rlim_t)quota_free_addresses();
    setrlimit(RLIMIT_AS, &(struct rlimit){mapped + (40 << 20), before.rlim_max});
    fixture_run(fixture);
    setrlimit(RLIMIT_AS, &before);
    tap_check(was_passed_on(fixture), "and the copy never takes the last of them");
}

/* CUDA takes half a gigabyte as it starts, and touched pages cannot be taken back meanwhile. */
static void check_touching(void)
{
    static const struct limits tight = {.files = {{"/proc/meminfo", "MemAvailable: 530000 kB\n"}}};
    const struct view a = view_of(&scalars[PRECISION_D], NULL, 7000, 7000, 7000);
    const struct region arrays[UNDO_ARRAYS] = {{.view = a}};
    struct undo undo = {0};
    limits = &tight;
    const bool touches_when_tight = undo_begin_touching(&undo, arrays),
               would_fit = undo_would_fit(view_bytes(a));
    limits = ample;
    tap_check(would_fit && !touches_when_tight && undo_begin_touching(&undo, arrays),
              "a copy's pages are touched ahead only if that leaves room for the start");
    undo_end(&undo, false);
    undo_release(&undo);
    limits = NULL;
}

static void suite(struct fixture *fixture)
{
    for (int e = 0; e < COUNT_OF(examples); e++) {
        limits = &examples[e];
        tap_check(quota_free_memory() == examples[e].free_bytes, "free memory: %s", limits->name);
    }
    limits = NULL;
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        check_restoring(fixture, type, true);
        check_restoring(fixture, type, false);
    }
    check_touching();
    check_shortages(fixture);
}

int main(void)
{
    run_on_host_fixture("the undo copy", suite);
    return tap_finish();
}
