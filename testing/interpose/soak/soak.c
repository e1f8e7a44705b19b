/* Many mixed calls from many threads: all are right and offloaded, and nothing grows.
 *
 * The calls go round a deck of cases, and the first round is the warm-up. After it no kernel is
 * left to load and no buffer to enlarge, so what still grows is a leak. */
#include "os/clock.h"
#include "testing/interpose/soak/partner.h"
#include "testing/interpose/soak/resource_usage.h"
#include "testing/routines/properties/sample.h"
#include "testing/support/backend.h"
#include "testing/support/expect.h"
#include "testing/support/matrix.h"
#include "testing/support/tap.h"
#include "testing/support/variables.h"

#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    ROUNDS = 5,
    ONE_LARGE_IN = 250,
    ONE_MIDDLING_IN = 40,
    REST_SECONDS = 3, /* the engine gives memory back after two */
    MOST_RESTS = 4,
    HANG_SECONDS = 300,
};

static const struct tuning environment = {.panel = "auto", .peer = "auto", .steal = "auto"};

static struct {
    const char *name;
    int64_t seed, calls, deck, threads, largest_order;
    bool is_gpu;
    double start;
    atomic_llong taken, done;
    int64_t end; /* of the calls to make before the next measurement */
    pthread_barrier_t barrier;
    sem_t stopped;
} soak = {.name = "soak"};

/* Most calls are a few launches, since processes take turns on a GPU. */
static struct bounds bounds_of(int64_t number)
{
    const int64_t largest = soak.largest_order;
    struct bounds bounds = {1, 32, 1, 3000, soak.is_gpu ? 3 : 0, environment};
    if (number % ONE_LARGE_IN == 0)
        bounds = (struct bounds){largest / 2 + 1, largest, 16, 200 * largest, 0, environment};
    else if (number % ONE_MIDDLING_IN == 1)
        bounds = (struct bounds){8, 200, 6, 50000, soak.is_gpu ? 30 : 0, environment};
    return bounds;
}

static void make_call(int64_t number)
{
    const struct bounds bounds = bounds_of(number);
    const struct sample sample = sample_draw(&bounds, case_seed(soak.seed, number));
    char command[128];
    snprintf(command, sizeof command,
             "TEST_SEED=%" PRId64 " TEST_CASE=%" PRId64 " TEST_LARGEST_ORDER=%" PRId64, soak.seed,
             number, soak.largest_order);
    const struct problem problem = sample_pose(&sample, command);
    sample_verify(&sample, problem, sample_call(&sample, &problem));
}

/* OpenBLAS has a buffer for each product under way, whose pages count once they are used. Without
 * this, verifying the results would look like growth. */
static void touch_blas_buffer(void)
{
    const int64_t order = soak.largest_order;
    const struct view c = matrix_zero(&scalars[PRECISION_Z], order, order);
    const struct view a = matrix_zero(c.type, order, order);
    pthread_barrier_wait(&soak.barrier);
    matrix_add_product(c, 1, TRANSPOSE_NONE, a, a);
    matrix_free(a);
    matrix_free(c);
}

static void *work(void *unused)
{
    (void)unused;
    if (soak.end == soak.deck)
        touch_blas_buffer();
    for (int64_t call = 0; (call = soak.taken++) < soak.end; soak.done++) {
        make_call(call % soak.deck);
        alarm(HANG_SECONDS);
    }
    return NULL;
}

static void note_progress(void)
{
    tap_note("%s: %lld of %" PRId64 " calls after %.1f s", soak.name, (long long)soak.done,
             soak.calls, clock_seconds() - soak.start);
}

static pthread_t start_thread(void *(*run)(void *))
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, NULL) != 0)
        abort();
    return thread;
}

/* The threads end, so that what malloc caches for each does not count as held. */
static void call_until(int64_t end)
{
    pthread_t *threads = allocate(soak.threads, sizeof *threads);
    soak.taken = soak.done;
    soak.end = end;
    for (int64_t t = 0; t < soak.threads; t++)
        threads[t] = start_thread(work);
    for (int64_t t = 0; t < soak.threads; t++)
        pthread_join(threads[t], NULL);
    free(threads);
    note_progress();
}

static void ask_to_stop(int signal_number)
{
    (void)signal_number;
    sem_post(&soak.stopped);
}

static void *report_if_stopped(void *unused)
{
    (void)unused;
    while (sem_wait(&soak.stopped) != 0)
        ;
    note_progress();
    const struct resource_usage usage = usage_measure(false); /* CUDA may be what hangs */
    usage_note(&usage, soak.name, "when stopped");
    verdict("%s: the calls so far are right", soak.name);
    tap_check(false, "%s was stopped, or made no progress", soak.name);
    _exit(EXIT_FAILURE);
}

static void watch_for_signals(void)
{
    sem_init(&soak.stopped, 0, 0);
    pthread_detach(start_thread(report_if_stopped));
    signal(SIGTERM, ask_to_stop);
    signal(SIGALRM, ask_to_stop);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

/* The GPU's free memory is shared, so both processes are idle from before to after. A busy machine
 * may be late in giving memory back, so growth has to outlast several rests. */
static struct resource_usage measure_at_rest(const struct resource_usage *before, const char *when)
{
    struct resource_usage now;
    int rests = 0;
    partner_meet();
    do {
        sleep(REST_SECONDS); /* NOLINT(concurrency-mt-unsafe): Linux's uses no signal */
        now = usage_measure(soak.is_gpu);
    } while (before && usage_grew(before, &now) && ++rests < MOST_RESTS);
    partner_meet();
    usage_note(&now, soak.name, when);
    return now;
}

static void verify_calls(int64_t calls)
{
    const int64_t offloaded = call_log_count_offloaded();
    expect_about("the log");
    expect(offloaded == calls, "%" PRId64 " calls were offloaded", offloaded);
    verdict("%s: %" PRId64 " calls are right and offloaded", soak.name, calls);
}

static void run_threads(void)
{
    pthread_barrier_init(&soak.barrier, NULL, (unsigned)soak.threads);
    call_until(soak.deck);
    const struct resource_usage before = measure_at_rest(NULL, "after the warm-up");
    call_until(soak.calls);
    const struct resource_usage after = measure_at_rest(&before, "at the end");
    verify_calls(soak.calls);
    expect_about("%s", soak.name);
    expect_no_growth(&before, &after);
    verdict("%s: nothing grows with %" PRId64 " threads calling", soak.name, soak.threads);
}

static void run_soak(const struct backend *backend)
{
    soak.is_gpu = backend->is_gpu;
    soak.start = clock_seconds();
    export_settings(backend->is_gpu ? "0,0" : "host,host", "4", &environment);
    matrix_use_one_thread();
    watch_for_signals();
    const int64_t only = test_number("TEST_CASE", -1);
    if (only < 0) {
        run_threads();
    } else {
        make_call(only);
        verify_calls(1);
    }
}

int main(void)
{
    soak.seed = test_number("TEST_SEED", 0);
    soak.calls = max64(ROUNDS, test_number("TEST_SOAK_CALLS", 10000));
    soak.deck = soak.calls / ROUNDS;
    soak.threads = max64(1, test_number("TEST_SOAK_THREADS", 8));
    soak.largest_order = max64(1, test_number("TEST_LARGEST_ORDER", 1500));
    usage_prepare();
    if (test_number("TEST_SOAK_PAIR", 0) && partner_start()) {
        soak.name = "soak 2";
        soak.seed++;
    }
    run_on_backends(soak.name, run_soak);
    if (!partner_passed())
        tap_check(false, "the second process failed");
    return tap_finish();
}
