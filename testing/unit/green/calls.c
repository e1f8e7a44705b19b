/* Whole calls. The governor's answers depend on the clock, so the test gives its own. */
#include "engine/driver.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/problem.h"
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
static struct rig *rig_to_fail; /* as soon as a limit is lowered */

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
    if (rig_to_fail && share < 1)
        monitor_fail(&rig_to_fail->executor.monitor, STATUS_DEVICE_FAILED, "injected failure");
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

static void run(struct problem *problem, struct rig *rig, enum green green)
{
    rig->settings.green = green;
    steps_governed = 0;
    least_team = THREADS;
    least_limit = INT64_MAX;
    problem_run(problem, rig);
}

static bool used(const struct problem *problem, const char *green)
{
    return problem->outcome.green && strcmp(problem->outcome.green, green) == 0;
}

static void check_bits(struct rig *rig, struct recipe recipe, int devices)
{
    struct problem problem;
    problem_open(&problem, recipe);
    rig_use_devices(rig, devices);
    run(&problem, rig, GREEN_OFF);
    const bool was_right = problem_is_solved(&problem) && !problem.outcome.green && !steps_governed;
    problem_keep(&problem);
    run(&problem, rig, GREEN_THREADS);
    tap_check(was_right && problem_is_as_kept(&problem) && used(&problem, "threads") &&
                  problem.outcome.cpu_speed < 1 && least_team == 1 &&
                  pool_unparked(rig->executor.pool) == THREADS,
              "%s: %c%s on %d: threads are parked and come back, and no bit changes", rig->name,
              scalars[recipe.precision].letter, routine_rows[recipe.routine].name, devices);
    problem_close(&problem);
}

static void check_fallback(struct problem *problem, struct rig *rig)
{
    char errors[LINE_SIZE] = "";
    FILE *file = tmpfile();
    const int saved = dup(STDERR_FILENO);
    dup2(fileno(file), STDERR_FILENO);
    own_cpus = 0x1;
    run(problem, rig, GREEN_FREQUENCY);
    run(problem, rig, GREEN_FREQUENCY);
    dup2(saved, STDERR_FILENO);
    close(saved);
    const bool is_read = pread(fileno(file), errors, sizeof errors - 1, 0) > 0;
    fclose(file);
    tap_check(is_read && problem_is_solved(problem) && used(problem, "threads") &&
                  strcmp(errors, "luge: LUGE_GREEN=frequency: cpu0 shares its clock with cpu1, "
                                 "which is not this process's; using threads\n") == 0,
              "%s: where the frequency cannot be set, it says why once and uses threads",
              rig->name);
}

static void check_frequency(struct problem *problem, struct rig *rig)
{
    tree_make_cpus();
    own_cpus = 0x7;
    run(problem, rig, GREEN_FREQUENCY);
    tap_check(problem_is_solved(problem) && used(problem, "frequency") &&
                  least_limit == LEAST_KHZ && tree_has_original_limits(),
              "%s: the frequency goes down during a call, and is restored", rig->name);

    rig_to_fail = rig;
    run(problem, rig, GREEN_FREQUENCY);
    rig_to_fail = NULL;
    tap_check(problem->outcome.status == STATUS_DEVICE_FAILED && least_limit < USUAL_KHZ &&
                  tree_has_original_limits(),
              "%s: it is restored after a failure", rig->name);

    rig->settings.steal.fraction = 0.25;
    run(problem, rig, GREEN_FREQUENCY);
    rig->settings.steal.fraction = 0;
    tap_check(problem_is_solved(problem) && least_limit == USUAL_KHZ &&
                  problem->outcome.cpu_speed == 1,
              "%s: a CPU that steals work is not slowed", rig->name);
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

static const struct recipe inverse = {ROUTINE_GEINV, PRECISION_D, .rows = ORDER, .cols = ORDER};

static void prepare(struct rig *rig)
{
    invents_times = true;
    rig->settings.block = BLOCK;
    rig->settings.threads = THREADS;
    rig->settings.panel = PANEL_CPU;
    rig->settings.steal.is_fixed = true;
}

static void run_held(struct executor *executor, void *settings)
{
    static struct problem problem;
    problem_open(&problem, inverse);
    problem_reset(&problem);
    executor_to_hold = executor;
    run_call(executor, &problem.call, settings, &problem.outcome);
}

static void *call_driver(void *settings)
{
    char detail[STATUS_DETAIL_SIZE];
    driver_run(run_held, settings, detail);
    _exit(EXIT_FAILURE); /* the exit was to come first */
}

static void exit_at_low_frequency(struct rig *rig)
{
    pthread_t caller;
    if (pthread_create(&caller, NULL, call_driver, &rig->settings) != 0)
        abort();
    pthread_detach(caller);
    while (!is_held)
        usleep(1000);
    exit(tree_has_original_limits()); /* NOLINT(concurrency-mt-unsafe): as programs do */
}

void test_exit(struct rig *rig)
{
    prepare(rig);
    rig->settings.green = GREEN_FREQUENCY;
    tree_make_cpus();
    own_cpus = 0x7;
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0)
        exit_at_low_frequency(rig);
    int status = -1;
    tap_check(waitpid(child, &status, 0) == child && status == 0 && tree_has_original_limits(),
              "the frequency is restored when exit stops a call");
}

void test_calls(struct rig *rig)
{
    prepare(rig);
    for (int p = 0; p < PRECISION_COUNT; p++)
        check_bits(rig,
                   (struct recipe){ROUTINE_GETRF, (enum precision)p, .rows = TALL_ROWS + p,
                                   .cols = 12 * BLOCK - 3},
                   1 + p % 2);
    check_bits(rig, inverse, 1);

    struct problem problem;
    problem_open(&problem, inverse);
    check_frequency(&problem, rig);
    check_fallback(&problem, rig);
    problem_close(&problem);
}
