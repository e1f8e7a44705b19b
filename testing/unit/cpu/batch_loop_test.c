/* The threads of a batch on the CPU, for callers of all kinds. */
#include "cpu/batch/batch_loop.h"
#include "cpu/batch/batch_pool.h"
#include "os/thread.h"
#include "testing/support/expect.h"
#include "testing/support/problem.h"
#include "testing/support/tap.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { THREADS = 3, MANY_CALLS = 300, STACK_LEFT = 40 << 10 };

/* The linker sends this program's calls here, so that they can be watched and made to fail. */
static _Atomic int threads_left = INT_MAX, allocations_left = INT_MAX, mappings_left = INT_MAX;
static _Atomic bool holds_threads; /* before their first instruction */
static _Atomic int started, ended, cores_at_start;
static _Atomic pid_t last_id;
__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;
__typeof__(malloc) __real_malloc, __wrap_malloc;
__typeof__(mmap) __real_mmap, __wrap_mmap;

static int core_count(pid_t thread)
{
    struct cores cores = {0};
    sched_getaffinity(thread, sizeof cores.mask, cores.mask);
    return CPU_COUNT_S(sizeof cores.mask, cores.mask);
}

struct start {
    void *(*body)(void *);
    void *argument;
};

static void *watched(void *argument)
{
    const struct start start = *(struct start *)argument;
    free(argument);
    cores_at_start = core_count(0);
    last_id = (pid_t)syscall(SYS_gettid);
    while (holds_threads)
        usleep(1000);
    void *result = start.body(start.argument);
    ended++;
    return result;
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*body)(void *), void *argument)
{
    if (threads_left-- <= 0)
        return EAGAIN;
    struct start *start = allocate(1, sizeof *start);
    *start = (struct start){body, argument};
    started++;
    return __real_pthread_create(thread, attributes, watched, start);
}

void *__wrap_malloc(size_t bytes)
{
    return allocations_left-- > 0 ? __real_malloc(bytes) : NULL;
}

void *__wrap_mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset)
{
    return mappings_left-- > 0 ? __real_mmap(address, bytes, protection, flags, file, offset)
                               : MAP_FAILED;
}

/* A batch that is worth all the threads, and what one thread alone makes of it. */
struct job {
    struct arrays work, right;
    int threads_used;
};

static struct job job_create(enum routine routine, enum precision precision)
{
    const struct problem problem =
        problem_mixed(next_shape(routine, &scalars[precision], 37, 401), next_seed());
    const struct job job = {arrays_clone(&problem.given), arrays_clone(&problem.given), 0};
    const struct call batch = arrays_as_call(&job.right, true);
    expect_about_shape(&job.work.shape, "packed", "the loop");
    expect(members_run(&batch), "out of memory");
    problem_free(&problem);
    return job;
}

static void *job_run(void *argument)
{
    struct job *job = argument;
    const struct call batch = arrays_as_call(&job->work, true);
    job->threads_used = batch_loop(&batch, THREADS);
    return NULL;
}

/* 0 threads stands for any number, and -1 for a call that failed. */
static void job_finish(const struct job *job, int threads)
{
    expect(threads == 0 ? job->threads_used > 0 : job->threads_used == max64(threads, 0),
           "used %d threads, not %d", job->threads_used, threads);
    const char *difference = arrays_difference(&job->work, &job->right);
    expect(!difference, "%s differs", difference);
    arrays_free(&job->work);
    arrays_free(&job->right);
}

static void check_job(enum routine routine, int threads)
{
    struct job job = job_create(routine, PRECISION_D);
    job_run(&job);
    job_finish(&job, threads);
}

/* A small stack cannot be asked for, since the reference's thread-local data would fill it. */
static void *run_on_small_stack(void *job)
{
    pthread_attr_t attributes;
    void *bottom = NULL;
    size_t size = 0;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
    volatile char filler[(uintptr_t)__builtin_frame_address(0) - (uintptr_t)bottom - STACK_LEFT];
    filler[0] = 1;
    job_run(job);
    expect(filler[0] == 1, "the stack is damaged");
    return NULL;
}

/* A large frame would step over the usual guard page, and damage whatever lies below. */
static void test_small_stack(void)
{
    pthread_attr_t guarded;
    pthread_attr_init(&guarded);
    pthread_attr_setstacksize(&guarded, 16 << 20);
    pthread_attr_setguardsize(&guarded, 1 << 20);
    for (enum routine routine = 0; next_routine(&routine, ENTRY_BATCH); routine++) {
        struct job job = job_create(routine, (enum precision)(routine % (int)PRECISION_COUNT));
        pthread_t caller;
        if (expect(pthread_create(&caller, &guarded, run_on_small_stack, &job) == 0, "no caller"))
            pthread_join(caller, NULL);
        job_finish(&job, THREADS);
    }
    pthread_attr_destroy(&guarded);
    verdict("three threads give the bits of one, for a caller with a small stack");
}

static void test_little_work(void)
{
    const struct arrays members = arrays_create(next_shape(ROUTINE_GETRF, scalars, 4, 20));
    struct call batch = arrays_as_call(&members, true);
    expect(batch_loop(&batch, THREADS) == 1, "started a thread");
    expect(member_info(&members, 19) == 1, "left out the last member");
    batch.n = 0;
    expect(batch_loop(&batch, THREADS) == 1, "started a thread for empty members");
    expect(member_info(&members, 19) == 0, "gave an empty member no INFO");
    arrays_free(&members);
    verdict("little work starts no thread");
}

static void *run_cancelled(void *job)
{
    pthread_cancel(pthread_self());
    job_run(job);
    pthread_testcancel();
    return NULL;
}

static void test_cancellation(void)
{
    struct job job = job_create(ROUTINE_GEINV, PRECISION_Z);
    pthread_t caller;
    void *result = NULL;
    if (expect(pthread_create(&caller, NULL, run_cancelled, &job) == 0, "no caller"))
        pthread_join(caller, &result);
    expect(result == PTHREAD_CANCELED, "the cancellation was lost");
    job_finish(&job, THREADS);
    verdict("a cancelled caller first waits for its threads");
}

static void test_no_threads(void)
{
    for (int allowed = 0; allowed < THREADS; allowed++) {
        threads_left = allowed > 0;
        check_job(ROUTINE_GETRF, allowed + 1);
    }
    verdict("fewer threads do it all");
}

static void test_no_memory(void)
{
    struct job job = job_create(ROUTINE_GETRF, PRECISION_D);
    arrays_free(&job.right);
    job.right = arrays_clone(&job.work);
    allocations_left = 0;
    job_run(&job);
    allocations_left = INT_MAX;
    job_finish(&job, -1);
    for (mappings_left = 0; mappings_left == 0;)
        check_job(ROUTINE_GETRF, THREADS);
    verdict("threads without memory leave it to the caller; if that has none, nothing changes");
}

static void bind_to_one_core(void)
{
    struct cores one = {0};
    CPU_SET_S((size_t)sched_getcpu(), sizeof one.mask, one.mask);
    expect(sched_setaffinity(0, sizeof one.mask, one.mask) == 0, "cannot bind the caller");
}

static void test_bound_caller(void)
{
    const int all = core_count(0);
    bind_to_one_core();
    setenv("OMP_PROC_BIND", "true", true); /* NOLINT(concurrency-mt-unsafe): there is one thread */
    check_job(ROUTINE_GETRF, THREADS);
    while (last_id == 0)
        usleep(1000);
    expect(cores_at_start == all, "a thread got %d cores", cores_at_start);
    verdict("a caller that OpenMP bound to one core starts threads on all");
}

static void test_new_mask(void)
{
    while (last_id == 0)
        check_job(ROUTINE_GETRF, THREADS);
    bind_to_one_core();
    for (int tries = 0; tries < MANY_CALLS && core_count(last_id) > 1; tries++)
        check_job(ROUTINE_GEINV, THREADS);
    expect(core_count(last_id) == 1, "a thread has %d cores", core_count(last_id));
    verdict("threads follow the caller to other cores");
}

static void test_late_threads(void)
{
    holds_threads = true;
    check_job(ROUTINE_GETRF, THREADS);
    check_job(ROUTINE_GEINV, THREADS);
    holds_threads = false;
    check_job(ROUTINE_GETRS, THREADS);
    verdict("no call waits for a thread that has not begun");
}

static void test_life(void)
{
    holds_threads = true; /* so that they cannot time out on a slow machine */
    check_job(ROUTINE_GETRF, THREADS);
    struct job job = job_create(ROUTINE_GETC2, PRECISION_D);
    const struct call batch = arrays_as_call(&job.work, true);
    job.threads_used = batch_loop(&batch, THREADS - 1);
    job_finish(&job, THREADS - 1);
    expect(started == THREADS - 1, "started %d threads for two calls", started);
    holds_threads = false;
    for (int tries = 0; tries < MANY_CALLS && ended < started; tries++)
        usleep(100000);
    expect(ended == started, "%d idle threads stay", started - ended);
    check_job(ROUTINE_GETRF, THREADS);
    expect(started == 2 * (THREADS - 1), "started %d threads in all", started);
    verdict("threads serve the next call within its limit, end when idle, and come back");
}

static void test_earning(void)
{
    const struct arrays members = arrays_create(next_shape(ROUTINE_GETRF, scalars, 4, 100));
    const struct call batch = arrays_as_call(&members, true);
    expect(batch_loop(&batch, THREADS) == 1, "started a thread for one small call");
    for (int call = 0; call < MANY_CALLS; call++)
        batch_loop(&batch, THREADS);
    expect(started >= THREADS - 1, "started %d threads", started);
    arrays_free(&members);
    verdict("repeated small calls earn their threads");
}

static void test_signals(void)
{
    for (int call = 0; call < 3; call++)
        check_job(ROUTINE_GETRF, THREADS);
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &one, NULL);
    kill(getpid(), SIGUSR1); /* fatal, if any thread takes it */
    int taken = 0;
    expect(sigwait(&one, &taken) == 0 && taken == SIGUSR1, "the signal is lost");
    verdict("threads take none of the program's signals");
}

static void *call_often(void *argument)
{
    struct job *job = argument;
    const struct arrays given = arrays_clone(&job->work);
    for (int call = 0; call < MANY_CALLS / 10; call++) {
        matrix_copy(all_members(&job->work, OPERAND_A), all_members(&given, OPERAND_A));
        job_run(job);
        if (!matrix_same_bits(all_members(&job->work, OPERAND_A),
                              all_members(&job->right, OPERAND_A)))
            break;
    }
    arrays_free(&given);
    return NULL;
}

static void test_many_callers(void)
{
    struct job jobs[THREADS];
    pthread_t callers[THREADS];
    for (int k = 0; k < THREADS; k++)
        jobs[k] = job_create(k == 0 ? ROUTINE_GEINV : ROUTINE_GETRF, (enum precision)k);
    int count = 0;
    while (count < THREADS &&
           expect(thread_start(&callers[count], call_often, &jobs[count]), "no caller"))
        count++;
    for (int k = 0; k < count; k++) {
        pthread_join(callers[k], NULL);
        job_finish(&jobs[k], 0);
    }
    verdict("several callers at once get the bits of one");
}

static void do_nothing(void *context, int part, void *scratch)
{
    (void)context;
    (void)part;
    (void)scratch;
}

static void in_child(const void *unused)
{
    (void)unused;
    started = 0;
    check_job(ROUTINE_GETRF, THREADS);
    expect(started == THREADS - 1, "started %d threads", started);
    verdict("a child that was forked in mid-call starts its own threads");
}

static void test_busy_pool(void)
{
    check_job(ROUTINE_GETRF, THREADS);
    const int parts = batch_pool_reserve(1, THREADS);
    check_job(ROUTINE_GEINV, 1);
    verdict("a second caller works alone, without waiting for the first");
#ifdef __SANITIZE_THREAD__
    (void)in_child;
    tap_skip("a forked child", "ThreadSanitizer lets it start no thread");
#else
    tap_in_child("a forked child", in_child, NULL);
#endif
    batch_pool_run(&(struct batch_pool_job){do_nothing, NULL, parts, 1}, NULL);
}

static void at_exit(void)
{
    check_job(ROUTINE_GETRF, THREADS);
    verdict("the process ends after main's pthread_exit, and its exit handler runs a batch");
    fflush(stdout);
    _exit(0);
}

static void test_main_ends_first(void)
{
#if defined(__SANITIZE_THREAD__)
    (void)at_exit;
    tap_skip("pthread_exit in main", "ThreadSanitizer has a thread that never ends");
#else
    check_job(ROUTINE_GETRF, THREADS);
    expect(atexit(at_exit) == 0, "no exit handler");
    pthread_exit(NULL);
#endif
}

static void run_test(const void *test)
{
    (*(void (*const *)(void))test)();
}

/* Each test has a process, which starts without a pool and exits while it has one. */
int main(void)
{
    static void (*const tests[])(void) = {test_bound_caller, test_new_mask,       test_small_stack,
                                          test_little_work,  test_cancellation,   test_no_threads,
                                          test_no_memory,    test_late_threads,   test_life,
                                          test_earning,      test_signals,        test_many_callers,
                                          test_busy_pool,    test_main_ends_first};
    for (int test = 0; test < COUNT_OF(tests); test++)
        tap_in_child("a test", run_test, &tests[test]);
    return tap_finish();
}
