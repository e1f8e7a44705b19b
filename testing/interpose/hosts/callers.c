/* The calling thread: its stack, signals, cancellation and floating-point environment. */
#include "testing/interpose/hosts/scenario.h"
#include "testing/support/matrix.h"

#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

enum { THREADS = 8 * JOB_KINDS, STACK_BYTES = 128 << 10, ROUNDS = 10 };

static void call_from_many_threads(void)
{
    struct job jobs[THREADS];
    pthread_t threads[THREADS];
    pthread_attr_t small;
    pthread_attr_init(&small);
    REQUIRE(pthread_attr_setstacksize(&small, STACK_BYTES) == 0);
    for (int t = 0; t < THREADS; t++)
        jobs[t] = job_create(t % JOB_KINDS, t % 2 ? ENTRY_NATIVE : ENTRY_LAPACK, JOB_ORDER + t);
    for (int t = 0; t < THREADS; t++)
        REQUIRE(pthread_create(&threads[t], &small, job_call, &jobs[t]) == 0);
    for (int t = 0; t < THREADS; t++)
        REQUIRE(pthread_join(threads[t], NULL) == 0 && job_is_right(&jobs[t]));
}

static void *call_with_cancellation_pending(void *job)
{
    pthread_cancel(pthread_self());
    job_call(job);
    pthread_testcancel();
    return NULL;
}

static void require_cancelled_after(pthread_t thread, const struct job *job)
{
    void *result = NULL;
    REQUIRE(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
    REQUIRE(job_is_right(job));
}

static void cancel(void)
{
    for (enum job_kind kind = 0; kind < JOB_KINDS; kind++) {
        struct job job = job_create(kind, ENTRY_LAPACK, JOB_ORDER);
        job.info = -1;
        require_cancelled_after(start_thread(call_with_cancellation_pending, &job), &job);
    }
    struct job job = job_create(JOB_GETRF, ENTRY_NATIVE, JOB_ORDER);
    const pthread_t thread = start_held_job(&job);
    pthread_cancel(thread);
    release_engine();
    REQUIRE(pthread_join(thread, NULL) == 0 && job_is_right(&job));
    work();
}

static atomic_int signals_taken, signals_astray;

static void take_signal(int number)
{
    (void)number;
    signals_taken++;
    signals_astray += (pid_t)syscall(SYS_gettid) != getpid();
}

static void call_among_signals(void)
{
    const struct sigaction without_restart = {.sa_handler = take_signal};
    sigaction(SIGALRM, &without_restart, NULL);
    sigaction(SIGPROF, &without_restart, NULL);
    const struct itimerval often = {{0, 500}, {0, 500}};
    REQUIRE(setitimer(ITIMER_REAL, &often, NULL) == 0 && setitimer(ITIMER_PROF, &often, NULL) == 0);
    for (int round = 0; round < ROUNDS; round++)
        work();

    /* Now only a thread of luge's could take them, and the last would end the process. */
    sigset_t all, before, pending;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    REQUIRE(!sigismember(&before, SIGALRM) && !sigismember(&before, SIGTERM));
    kill(getpid(), SIGTERM);
    work();
    REQUIRE(sigpending(&pending) == 0 && sigismember(&pending, SIGTERM));
    REQUIRE(signals_taken > 0 && signals_astray == 0);
}

static void flush_to_zero(void)
{
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#else
    __builtin_aarch64_set_fpcr(__builtin_aarch64_get_fpcr() | 1 << 24);
#endif
}

static bool flushes_to_zero(void)
{
    volatile double tiny = DBL_MIN;
    tiny = tiny / 4;
    return tiny == 0;
}

static void call_in_odd_environment(struct job *job)
{
    fesetenv(FE_DFL_ENV);
    fesetround(FE_UPWARD);
    flush_to_zero();
    feenableexcept(FE_ALL_EXCEPT);
    const int traps = fegetexcept();
    errno = EDOM;
    job_call(job);
    REQUIRE(errno == EDOM && fegetexcept() == traps && fetestexcept(FE_ALL_EXCEPT) == 0);
    fedisableexcept(FE_ALL_EXCEPT);
    REQUIRE(fegetround() == FE_UPWARD && flushes_to_zero());
    fesetenv(FE_DFL_ENV);
}

/* The odd call is first, so that it starts the engine. The last column is subnormal. */
static void compare_environments(enum job_kind kind)
{
    struct job odd = job_create(kind, ENTRY_LAPACK, JOB_ORDER);
    struct job usual = job_create(kind, ENTRY_LAPACK, JOB_ORDER);
    matrix_scale(view_from_col(odd.given, odd.given.cols - 1), DBL_MIN / 4);
    matrix_copy(usual.given, odd.given);
    call_in_odd_environment(&odd);
    job_call(&usual);
    REQUIRE(odd.info >= 0 && odd.info == usual.info && matrix_same_bits(odd.a, usual.a));
}

static void call_with_traps(void)
{
    for (enum job_kind kind = 0; kind < JOB_KINDS; kind++)
        compare_environments(kind);
}

static void loop_with_traps(void)
{
    compare_environments(JOB_BATCH);
}

const struct scenario caller_scenarios[] = {
    {"threads", "many threads with small stacks make their first calls at once",
     call_from_many_threads, .offloaded = THREADS},
    {"cancel", "a cancelled thread finishes its call, and others go on", cancel,
     .offloaded = 2 * JOB_KINDS + 2},
    {"signals", "timers disturb no call, and luge's threads take no signal", call_among_signals,
     .offloaded = (ROUNDS + 1) * JOB_KINDS},
    {"traps", "traps, rounding and flushing to zero change nothing, and stay", call_with_traps,
     .offloaded = 2 * JOB_KINDS, .environment = {"LUGE_PANEL=cpu"}},
    {"traps_in_loop", "nor do they in luge's loop on the CPU", loop_with_traps, .others = 2,
     .each_other = "*route=cpu*", .environment = {"LUGE_DEVICES=none"}, .needs_host = true},
    {0},
};
