/* Calls while a program or plug-in begins and ends, and programs that end during a call. */
#include "testing/interpose/hosts/scenario.h"
#include "testing/support/variables.h"

#include <dlfcn.h>
#include <err.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EXITING "*detail=\"the process is exiting\"*"

enum { OWN_STATUS = 7 };

static bool works_in_destructor;

__attribute__((destructor)) static void work_in_destructor(void)
{
    if (works_in_destructor)
        work();
}

static void call_around_exit(void)
{
    works_in_destructor = true;
    atexit(work);
    work();
    atexit(work);
}

static void start_in_exit_handler(void)
{
    atexit(work);
}

static void start_in_destructor(void)
{
    works_in_destructor = true;
}

EXPORTED void plugin_is_changing(void);
void plugin_is_changing(void)
{
    work();
}

static void load_and_unload_plugin(void)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/testing/interpose/hosts/.libs/plugin.so",
             test_variable("top_builddir", "."));
    for (int round = 0; round < 2; round++) {
        void *plugin = dlopen(path, RTLD_NOW);
        REQUIRE(plugin);
        work();
        REQUIRE(dlclose(plugin) == 0);
    }
}

static struct job held_job;
static pthread_t held_thread;
static atomic_int timeouts_until_release;

/* luge's exit handler waits in this: once for the call to finish, then for it to stop. */
EXPORTED int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline)
{
    if (--timeouts_until_release == 0)
        release_engine();
    const __typeof__(&pthread_mutex_timedlock) next = dlsym(RTLD_NEXT, "pthread_mutex_timedlock");
    return next(mutex, deadline);
}

static void join_held_thread(void)
{
    REQUIRE(pthread_join(held_thread, NULL) == 0 && job_is_right(&held_job));
}

static void hold_call(void)
{
    held_job = job_create(JOB_GETRF, ENTRY_NATIVE, JOB_ORDER);
    held_thread = start_held_job(&held_job);
    timeouts_until_release = 2;
}

static void exit_and_join(void)
{
    atexit(join_held_thread);
    hold_call();
}

/* cuBLAS registers such handlers in mid-call, and they must not run under it. */
static void exit_with_late_handler(void)
{
    hold_call();
    atexit(join_held_thread);
}

static void exit_at_signal(int number)
{
    (void)number;
    work();  /* NOLINT(bugprone-signal-handler,cert-sig30-c,cert-msc54-cpp) */
    exit(0); /* NOLINT(bugprone-signal-handler,cert-sig30-c,cert-msc54-cpp): as programs do */
}

static void exit_from_signal_handler(void)
{
#ifdef __SANITIZE_THREAD__
    skip_scenario("ThreadSanitizer forbids malloc in a signal handler");
#endif
    signal(SIGINT, exit_at_signal);
    hold_call();
    atexit(work);
    pthread_kill(held_thread, SIGINT);
    for (;;)
        pause();
}

static atomic_int calls_made;

/* Under LUGE_STRICT, or the calls would go on in OpenBLAS while that unloads. */
static void *call_until_refused(void *argument)
{
    struct job *job = argument;
    for (job_call(job); job->info == 0; job_call(job))
        calls_made++;
    return NULL;
}

struct moment {
    int calls, microseconds;
};

static void *exit_at(void *argument)
{
    const struct moment *moment = argument;
    while (calls_made < moment->calls)
        usleep(100);
    usleep((useconds_t)moment->microseconds);
    exit(OWN_STATUS);
}

static void exit_among_calls(struct moment moment, bool from_main_thread)
{
    static struct job jobs[JOB_KINDS];
    for (enum job_kind kind = 0; kind < JOB_KINDS; kind++)
        jobs[kind] = job_create(kind, ENTRY_NATIVE, 2 * JOB_ORDER);
    for (enum job_kind kind = from_main_thread ? 0 : 1; kind < JOB_KINDS; kind++)
        pthread_detach(start_thread(call_until_refused, &jobs[kind]));
    if (from_main_thread)
        exit_at(&moment);
    pthread_detach(start_thread(exit_at, &moment));
    call_until_refused(&jobs[0]);
    for (;;)
        pause();
}

/* Starting takes a few milliseconds on host devices, and about a second on a GPU. */
static void exit_at_many_moments(bool from_main_thread)
{
    static const int calls[] = {0, 0, 0, 0, 0, 0, 1, 2, 5, 12};
    enum { MOMENTS = sizeof calls / sizeof *calls };
    const int step = is_on_gpu() ? 60000 : 300;
    pid_t children[MOMENTS];
    for (int moment = 0; moment < MOMENTS; moment++) {
        children[moment] = fork();
        if (children[moment] == 0)
            exit_among_calls(
                (struct moment){calls[moment], calls[moment] ? 0 : moment * moment * step},
                from_main_thread);
    }
    for (int moment = 0; moment < MOMENTS; moment++)
        require_exit_status(children[moment], OWN_STATUS);
}

static void exit_often_from_main_thread(void)
{
    exit_at_many_moments(true);
}

static void exit_often_from_other_thread(void)
{
    exit_at_many_moments(false);
}

static void *exit_at_once(void *unused)
{
    (void)unused;
    exit(0);
}

static void exit_from_other_thread(void)
{
    work();
    atexit(work);
    pthread_join(start_thread(exit_at_once, NULL), NULL);
}

static _Atomic pid_t watched_thread;

/* luge holds a thread back by putting it to sleep. */
static void await_sleep_of_watched_thread(void)
{
    for (char line[256] = ""; !strstr(line, ") S "); usleep(1000)) {
        if (!watched_thread)
            continue;
        snprintf(line, sizeof line, "/proc/self/task/%d/stat", (int)watched_thread);
        FILE *file = fopen(line, "re");
        REQUIRE(file && fgets(line, sizeof line, file));
        fclose(file);
    }
}

static atomic_bool start_goes_on;

/* As for C++'s static objects. ThreadSanitizer's atexit would bypass luge. */
int __cxa_atexit(void (*handler)(void *), void *object, void *library);

static void take_cuda_down(void *unused)
{
    (void)unused;
    REQUIRE(start_goes_on);
}

static void *exit_inside_libc(void *unused)
{
    (void)unused;
    watched_thread = (pid_t)syscall(SYS_gettid);
    errx(OWN_STATUS, "the program gives up");
}

static void start_like_cuda(void)
{
    __cxa_atexit(take_cuda_down, NULL, NULL);
    pthread_detach(start_thread(exit_inside_libc, NULL));
    await_sleep_of_watched_thread();
    start_goes_on = true;
}

static void err_during_start(void)
{
    const pid_t child = fork();
    if (child == 0) {
        struct job job = job_create(JOB_BATCH, ENTRY_NATIVE, JOB_ORDER);
        during_start(start_like_cuda);
        job_call(&job);
        for (;;)
            pause();
    }
    require_exit_status(child, OWN_STATUS);
    work();
}

static void *work_under_watch(void *unused)
{
    struct job job = job_create(JOB_GETRF, ENTRY_LAPACK, JOB_ORDER);
    watched_thread = (pid_t)syscall(SYS_gettid);
    job_call(&job);
    REQUIRE(false);
    return unused;
}

static void fail_on_another_thread(void)
{
    pthread_detach(start_thread(work_under_watch, NULL));
    await_sleep_of_watched_thread();
}

/* Under LUGE_STRICT, every call after the start of an exit fails. Returns the lines on stderr. */
static int lines_from_failing_child(void (*begin_exit)(void), int status)
{
    const int output = memfd_create("stderr", 0);
    const pid_t child = fork();
    if (child == 0) {
        dup2(output, STDERR_FILENO);
        atexit(fail_on_another_thread);
        begin_exit();
        exit(OWN_STATUS);
    }
    require_exit_status(child, status);
    int lines = 0;
    char letter = 0;
    for (off_t at = 0; pread(output, &letter, 1, at) == 1; at++)
        lines += letter == '\n';
    return lines;
}

static void do_nothing(void)
{
}

static void fail_twice_in_handlers(void)
{
    atexit(work);
    atexit(work);
}

static void fail_in_exit(void)
{
    REQUIRE(lines_from_failing_child(do_nothing, OWN_STATUS) == 0);
    REQUIRE(lines_from_failing_child(fail_twice_in_handlers, EXIT_FAILURE) == 1);
    work();
}

static atomic_bool has_outlived_main;

static void require_outlived_main(void)
{
    REQUIRE(has_outlived_main);
}

/* An idle engine looks for the program's threads, and must find this one. */
static void *outlive_main(void *main_thread)
{
    pthread_join(*(pthread_t *)main_thread, NULL);
    release_engine();
    join_held_thread();
    await_idle_engine();
    work();
    has_outlived_main = true;
    return NULL;
}

static void end_main_thread(void)
{
#ifdef __SANITIZE_THREAD__
    skip_scenario("ThreadSanitizer cannot join the main thread");
#endif
    static pthread_t main_thread;
    main_thread = pthread_self();
    atexit(require_outlived_main);
    hold_call();
    start_thread(outlive_main, &main_thread);
    pthread_exit(NULL);
}

const struct scenario exit_scenarios[] = {
    {"constructor", "calls before main use the CPU", work, 0, JOB_KINDS,
     .each_other = "*reason=before-main*", .runs_before_main = true},
    {"atexit", "exit handlers registered before and after luge started, and a destructor",
     call_around_exit, JOB_KINDS, 3 * JOB_KINDS, .each_other = EXITING},
    {"late_atexit", "the first call is in an exit handler", start_in_exit_handler, 0, JOB_KINDS,
     .each_other = EXITING},
    {"destructor", "the first call is in a destructor", start_in_destructor, 0, JOB_KINDS,
     .each_other = EXITING},
    {"plugin", "a plug-in's constructor and destructor use the CPU", load_and_unload_plugin,
     2 * JOB_KINDS, 4 * JOB_KINDS, .each_other = "*reason=loader-busy*inside dlopen*"},
    {"exit_and_join", "exit stops a long call, and a handler that joins its thread gets the answer",
     exit_and_join, 1, 1, .each_other = EXITING},
    {"late_handler", "exit stops it before a handler that was registered during the call",
     exit_with_late_handler, 1, 1, .each_other = EXITING},
    {"exit_at_signal", "a signal handler exits in the middle of its own thread's call",
     exit_from_signal_handler, 1, 2 * JOB_KINDS, .each_other = "@(*signal handler*|" EXITING ")"},
    {"exit_often", "exit while other threads load the engine and call", exit_often_from_main_thread,
     ANY_NUMBER, ANY_NUMBER, "*reason=@(no-device|device-failed)*",
     .environment = {"LUGE_STRICT=1"}},
    {"thread_exits_often", "the same from a thread other than main", exit_often_from_other_thread,
     ANY_NUMBER, ANY_NUMBER, "*reason=@(no-device|device-failed)*",
     .environment = {"LUGE_STRICT=1"}},
    {"thread_exits", "luge knows of another thread's exit before any handler runs",
     exit_from_other_thread, JOB_KINDS, JOB_KINDS, .each_other = EXITING},
    {"err", "err() on another thread waits for the start, before the handlers of the start run",
     err_during_start, ANY_NUMBER, ANY_NUMBER, .each_other = EXITING},
    {"fatal_in_exit", "failed calls leave an exit its status, or end it with one line",
     fail_in_exit, JOB_KINDS, ANY_NUMBER, EXITING, .environment = {"LUGE_STRICT=1"}},
    {"pthread_exit", "after pthread_exit in main, the process ends with its last thread",
     end_main_thread, .offloaded = JOB_KINDS + 2},
    {0},
};
