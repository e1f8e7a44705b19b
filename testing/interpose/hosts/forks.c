/* Forks before, during and after calls. Each child calls luge and exits in the usual way. */
#include "testing/interpose/hosts/scenario.h"
#include "testing/support/library.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { STARTS = 4, MOST_CHILDREN = 24 };

static pid_t fork_to_work(void)
{
    const pid_t child = fork();
    if (child == 0) {
        work();
        exit(0);
    }
    return child;
}

static void fork_before(void)
{
    require_exit_status(fork_to_work(), 0);
    work();
}

static void fork_in_and_after_call(void)
{
    struct job job = job_create(JOB_BATCH, ENTRY_NATIVE, JOB_ORDER);
    const pthread_t thread = start_held_job(&job);
    require_exit_status(fork_to_work(), 0);
    release_engine();
    REQUIRE(pthread_join(thread, NULL) == 0 && job_is_right(&job));
    require_exit_status(fork_to_work(), 0);
    work();
}

static atomic_bool has_begun, must_end;

/* It leaves the verifying, and so OpenBLAS and its locks, until the forks are over. */
static void *keep_calling(void *argument)
{
    struct job *jobs = argument;
    has_begun = true;
    for (int calls = 0; calls < JOB_KINDS || !must_end; calls++)
        REQUIRE(!job_call(&jobs[calls % JOB_KINDS]) && jobs[calls % JOB_KINDS].info == 0);
    return NULL;
}

/* The children wait to begin, so that the forks come close together. */
static void fork_while_engine_starts(void)
{
    struct job jobs[JOB_KINDS];
    for (enum job_kind kind = 0; kind < JOB_KINDS; kind++)
        jobs[kind] = job_create(kind, ENTRY_LAPACK, JOB_ORDER);
    int gate[2];
    REQUIRE(pipe(gate) == 0);
    const pthread_t thread = start_thread(keep_calling, jobs);
    while (!has_begun)
        sched_yield();
    pid_t children[MOST_CHILDREN];
    for (int c = 0; c < MOST_CHILDREN; c++) {
        children[c] = fork();
        if (children[c] == 0) {
            close(gate[1]);
            REQUIRE(read(gate[0], &(char){0}, 1) == 0);
            work();
            exit(0);
        }
        usleep((useconds_t)(c * c * 10));
    }
    must_end = true;
    pthread_join(thread, NULL);
    close(gate[1]);
    for (int c = 0; c < MOST_CHILDREN; c++)
        require_exit_status(children[c], 0);
    for (enum job_kind kind = 0; kind < JOB_KINDS; kind++)
        REQUIRE(job_is_right(&jobs[kind]));
}

static void fork_at_many_moments(void)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip_scenario("a child can inherit the sanitizer's own locks");
#endif
    REQUIRE(library_find("luge_version")); /* or a child could inherit the test's own dlopen */
    for (int start = 0; start < (is_on_gpu() ? 1 : STARTS); start++) {
        const pid_t child = fork();
        if (child == 0) {
            fork_while_engine_starts();
            exit(0);
        }
        require_exit_status(child, 0);
    }
}

const struct scenario fork_scenarios[] = {
    {"fork_before", "a child forked before any call has the devices too", fork_before,
     .offloaded = 2 * JOB_KINDS},
    {"fork_after", "children forked during and after a call use the CPU", fork_in_and_after_call,
     JOB_KINDS + 2, 2 * JOB_KINDS, .each_other = "*reason=forked*"},
    {"fork_often", "forks while another thread loads the engine, calls and logs",
     fork_at_many_moments, ANY_NUMBER, ANY_NUMBER, .each_other = "*reason=forked*"},
    {0},
};
