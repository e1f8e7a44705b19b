/* Whole calls. The governor's answers depend on the clock, so the test gives its own. */
#include "engine/driver.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/fixture.h"
#include "testing/unit/green/green.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Enough rows for a team of three. */
enum { THREADS = 3, TALL_ROWS = 800, BLOCK = 16, ORDER = 10 * BLOCK };

static unsigned own_cpus;
static int steps_governed, least_team;
static bool invents_times, job_is_panel;
static int64_t least_limit;
static struct fixture *fixture_to_fail; /* as soon as a limit is lowered */

/* Then a call on this node lasts until it is stopped, and for a moment more. */
static struct executor *executor_to_hold;
static atomic_bool is_held;

static void hold_until_stopped(void)
{
    is_held = true;
    while (executor_to_hold->monitor.status == STATUS_OK)
        usleep(1000);
    usleep(50000);
    executor_to_hold = NULL;
}

struct cpufreq *__wrap_cpufreq_claim(const char *root, const struct cores *cores, struct text *why)
{
    (void)root;
    (void)cores;
    const struct cores own = tree_cores(own_cpus);
    return __real_cpufreq_claim(tree_root, &own, why);
}

bool __wrap_cpufreq_limit(struct cpufreq *cpufreq, double share)
{
    const bool is_set = __real_cpufreq_limit(cpufreq, share);
    least_limit = min64(least_limit, tree_limit(0));
    if (fixture_to_fail && share < 1)
        monitor_fail(&fixture_to_fail->executor.monitor, STATUS_DEVICE_FAILED, "injected failure");
    if (executor_to_hold && share < 1)
        hold_until_stopped();
    return is_set;
}

void __wrap_pool_run(struct engine_pool *pool, int members, team_function *job, void *context)
{
    if (job_is_panel)
        least_team = (int)min64(least_team, members);
    job_is_panel = false;
    __real_pool_run(pool, members, job, context);
}

/* Tells it of an idle CPU three times, and then of a late one. */
void __wrap_governor_observe(struct governor *governor, struct step_times times)
{
    assert(times.gpu >= 0 && times.busy > 0 && times.cpu >= times.busy);
    if (!invents_times) {
        __real_governor_observe(governor, times);
        return;
    }
    job_is_panel = steps_governed < 3; /* while there are rows enough for more than one */
    const double gpu = ++steps_governed % 4 ? 10 : 0;
    __real_governor_observe(governor, (struct step_times){gpu, 1, 1});
}

static void run(struct fixture *fixture, enum green green)
{
    fixture->settings.green = green;
    steps_governed = 0;
    least_team = THREADS;
    least_limit = INT64_MAX;
    fixture_run(fixture);
}

static bool used(struct fixture *fixture, const char *green)
{
    return fixture->outcome.green && strcmp(fixture->outcome.green, green) == 0;
}

static void check_bits(struct fixture *fixture, struct problem_spec spec, int devices)
{
    fixture_load(fixture, spec);
    fixture_use_devices(fixture, devices);
    run(fixture, GREEN_OFF);
    const bool was_right = fixture_is_solved(fixture) && !fixture->outcome.green && !steps_governed;
    fixture_keep(fixture);
    run(fixture, GREEN_THREADS);
    tap_check(was_right && fixture_is_as_kept(fixture) && used(fixture, "threads") &&
                  fixture->outcome.cpu_speed < 1 && least_team == 1 &&
                  pool_unparked(fixture->executor.pool) == THREADS,
              "%s: %c%s on %d: threads are parked and come back, and no bit changes", fixture->name,
              scalars[spec.precision].letter, test_rows[spec.routine].name, devices);
}

static void check_fallback(struct fixture *fixture)
{
    char errors[LINE_SIZE] = "";
    FILE *file = tmpfile();
    const int saved = dup(STDERR_FILENO);
    dup2(fileno(file), STDERR_FILENO);
    own_cpus = 0x1;
    run(fixture, GREEN_FREQUENCY);
    run(fixture, GREEN_FREQUENCY);
    dup2(saved, STDERR_FILENO);
    close(saved);
    const bool is_read = pread(fileno(file), errors, sizeof errors - 1, 0) > 0;
    fclose(file);
    tap_check(is_read && fixture_is_solved(fixture) && used(fixture, "threads") &&
                  strcmp(errors, "luge: LUGE_GREEN=frequency: cpu0 shares its clock with cpu1, "
                                 "which is not this process's; using threads\n") == 0,
              "%s: where the frequency cannot be set, it says why once and uses threads",
              fixture->name);
}

static void check_frequency(struct fixture *fixture)
{
    tree_make_cpus();
    own_cpus = 0x7;
    run(fixture, GREEN_FREQUENCY);
    tap_check(fixture_is_solved(fixture) && used(fixture, "frequency") &&
                  least_limit == LEAST_KHZ && tree_has_original_limits(),
              "%s: the frequency goes down during a call, and is restored", fixture->name);

    fixture_to_fail = fixture;
    run(fixture, GREEN_FREQUENCY);
    fixture_to_fail = NULL;
    tap_check(fixture->outcome.status == STATUS_DEVICE_FAILED && least_limit < USUAL_KHZ &&
                  tree_has_original_limits(),
              "%s: it is restored after a failure", fixture->name);

    fixture->settings.steal.fraction = 0.25;
    run(fixture, GREEN_FREQUENCY);
    fixture->settings.steal.fraction = 0;
    tap_check(fixture_is_solved(fixture) && least_limit == USUAL_KHZ &&
                  fixture->outcome.cpu_speed == 1,
              "%s: a CPU that steals work is not slowed", fixture->name);
}

static int looks_left, looks_left_at_wait;

static bool passes_in_the_end(struct fence fence)
{
    (void)fence;
    return --looks_left <= 0;
}

static void spin(struct fence fence)
{
    (void)fence;
    looks_left_at_wait = looks_left;
}

static bool spins_in(enum status (*wait)(struct fence), bool saves_energy)
{
    static const struct queue_ops ops = {.passed = passes_in_the_end, .wait = spin};
    struct monitor monitor = {.saves_energy = saves_energy};
    struct queue queue = {&ops, &monitor, .wait_spins = true};
    looks_left = 20;
    wait((struct fence){&queue, 1});
    return looks_left_at_wait > 0;
}

void test_waits(void)
{
    tap_check(!spins_in(fence_wait, true) && spins_in(fence_wait, false) &&
                  spins_in(fence_wait_awake, true),
              "to save energy, a queue's spinning wait is put off until the fence has passed");
}

static const struct problem_spec inverse = {ROUTINE_GEINV, PRECISION_D, .m = ORDER, .n = ORDER};

static void prepare(struct fixture *fixture)
{
    invents_times = true;
    fixture->settings.block = BLOCK;
    fixture->settings.threads = THREADS;
    fixture->settings.panel = PANEL_CPU;
    fixture->settings.steal.is_fixed = true;
}

static void run_held(struct executor *executor, void *context)
{
    struct fixture *fixture = context;
    fixture_load(fixture, inverse);
    executor_to_hold = executor;
    run_call(executor, &fixture->call, &fixture->settings, &fixture->outcome);
}

static void *call_driver(void *fixture)
{
    char detail[STATUS_DETAIL_SIZE];
    driver_run(run_held, fixture, detail);
    _exit(EXIT_FAILURE); /* the exit was to come first */
}

static void exit_at_low_frequency(struct fixture *fixture)
{
    pthread_t caller;
    if (pthread_create(&caller, NULL, call_driver, fixture) != 0)
        abort();
    pthread_detach(caller);
    while (!is_held)
        usleep(1000);
    exit(tree_has_original_limits()); /* NOLINT(concurrency-mt-unsafe): as programs do */
}

void test_exit(struct fixture *fixture)
{
    prepare(fixture);
    fixture->settings.green = GREEN_FREQUENCY;
    tree_make_cpus();
    own_cpus = 0x7;
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0)
        exit_at_low_frequency(fixture);
    int status = -1;
    tap_check(waitpid(child, &status, 0) == child && status == 0 && tree_has_original_limits(),
              "the frequency is restored when exit stops a call");
}

void test_calls(struct fixture *fixture)
{
    prepare(fixture);
    for (int p = 0; p < PRECISION_COUNT; p++)
        check_bits(fixture,
                   (struct problem_spec){ROUTINE_GETRF, (enum precision)p, .m = TALL_ROWS + p,
                                         .n = 12 * BLOCK - 3},
                   1 + p % 2);
    check_bits(fixture, inverse, 1);

    fixture_load(fixture, inverse);
    check_frequency(fixture);
    check_fallback(fixture);
}
