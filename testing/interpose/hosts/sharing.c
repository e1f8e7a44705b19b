/* What luge shares with the program: the engine, memory, descriptors and the devices. */
#include "testing/interpose/hosts/scenario.h"
#include "testing/support/library.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LARGE_ORDER = 1000,
    MIDDLE_ORDER = 192, /* of a ?getc2 that gains a millisecond or so */
    OWN_FILES = 64,
};

static void require_right(struct job job)
{
    job_call(&job);
    REQUIRE(job_is_right(&job));
    job_destroy(&job);
}

/* Were any of the first calls to wait, the engine would never be released. */
static void pass_large_call(void)
{
    struct job large = job_create(JOB_GETRF, ENTRY_NATIVE, LARGE_ORDER);
    const pthread_t thread = start_held_job(&large);
    require_right(job_create(JOB_GETC2, ENTRY_LAPACK, MIDDLE_ORDER));
    for (enum job_kind kind = 0; kind < JOB_KINDS; kind++)
        require_right(job_create(kind, ENTRY_LAPACK, 8));

    static const char *const forcing[] = {"LUGE_STRICT", "LUGE_MIN_SIZE"};
    struct job forced[2];
    pthread_t waiting[2];
    for (int f = 0; f < 2; f++) {
        forced[f] = job_create(JOB_GETC2, ENTRY_NATIVE, 3 * MIDDLE_ORDER);
        forced[f].context = LIBRARY_FUNCTION(luge_context_create)();
        LIBRARY_FUNCTION(luge_context_set)(forced[f].context, "LUGE_THREADS", "1");
        LIBRARY_FUNCTION(luge_context_set)(forced[f].context, forcing[f], "1");
        waiting[f] = start_thread(job_call, &forced[f]);
    }
    usleep(100000); /* they pass however late they come */
    release_engine();
    for (int f = 0; f < 2; f++)
        REQUIRE(pthread_join(waiting[f], NULL) == 0 && job_is_right(&forced[f]));
    REQUIRE(pthread_join(thread, NULL) == 0 && job_is_right(&large));
    require_right(job_create(JOB_GETC2, ENTRY_LAPACK, MIDDLE_ORDER));
}

static int64_t allocated_bytes(void)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || !__GLIBC_PREREQ(2, 33)
    skip_scenario("mallinfo2 is missing, or knows nothing of this allocator");
#else
    const struct mallinfo2 heap = mallinfo2();
    return (int64_t)(heap.uordblks + heap.hblkhd);
#endif
}

static void idle(void)
{
    struct job job = job_create(JOB_GETRF, ENTRY_LAPACK, LARGE_ORDER / 2);
    job_call(&job);
    const int64_t held = allocated_bytes();
    while (allocated_bytes() > held - view_bytes(job.a))
        usleep(50000);
    REQUIRE(job_is_right(&job));
    work();
}

static void close_descriptors(void)
{
    char trace[] = P_tmpdir "/luge-trace-XXXXXX";
    close(mkstemp(trace));
    setenv("LUGE_TRACE", trace, true);
    work();
    unlink(trace);
    for (int descriptor = STDERR_FILENO + 1; descriptor < FD_SETSIZE; descriptor++)
        close(descriptor);
    int own[OWN_FILES];
    for (int f = 0; f < OWN_FILES; f++)
        own[f] = memfd_create("own", 0);
    work();
    await_idle_engine();
    struct stat file;
    for (int f = 0; f < OWN_FILES; f++)
        REQUIRE(fstat(own[f], &file) == 0 && file.st_size == 0);
}

const struct scenario sharing_scenarios[] = {
    {"busy", "small and mid-sized calls pass a large one, and forced ones wait", pass_large_call, 5,
     1 + JOB_KINDS, "*@(n=192 *reason=busy|n=8 *reason=small)*",
     .environment = {"LUGE_MIN_SIZE=", "LUGE_BLOCK="}},
    {"idle", "the devices' memory is given back after a pause", idle, JOB_KINDS + 1,
     .needs_host = true},
    {"descriptors", "a program closes all descriptors, and its new files stay empty",
     close_descriptors, JOB_KINDS, JOB_KINDS, .each_other = "*closed luge's file descriptors*"},
    {"hidden_gpus", "an empty CUDA_VISIBLE_DEVICES leaves calls on the CPU", work, 0, JOB_KINDS,
     "*reason=no-device*", .environment = {"CUDA_VISIBLE_DEVICES=", "LUGE_DEVICES=auto"}},
    {0},
};
