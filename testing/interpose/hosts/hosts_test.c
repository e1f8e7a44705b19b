/* Runs each scenario in a process of its own, with luge preloaded, under a watchdog. Arguments name
 * the scenarios to run; the default is all. */
#include "testing/interpose/hosts/scenario.h"
#include "testing/support/backend.h"
#include "testing/support/expect.h"
#include "testing/support/tap.h"
#include "testing/support/variables.h"

#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { AT_ONCE = 8, TICKS_PER_SECOND = 50, HANG_SECONDS = 90 };

static const struct scenario *const lists[] = {exit_scenarios,   sharing_scenarios, fork_scenarios,
                                               loader_scenarios, caller_scenarios,  core_scenarios};
enum { LISTS = sizeof lists / sizeof(const struct scenario *) };

static char **chosen_names;

struct child {
    const struct scenario *scenario; /* null while this place is free */
    pid_t process;
    int ticks;
    FILE *output;
    char log[32];
};

static const struct scenario *own_scenario(void)
{
    for (int list = 0; list < LISTS; list++)
        for (const struct scenario *scenario = lists[list]; scenario->name; scenario++)
            if (strcmp(scenario->name, test_variable("TEST_SCENARIO", "")) == 0)
                return scenario;
    return NULL;
}

__attribute__((constructor)) static void run_before_main(void)
{
    const struct scenario *scenario = own_scenario();
    if (scenario && scenario->runs_before_main)
        scenario->run();
}

static void set_environment(const struct child *child)
{
    const struct scenario *scenario = child->scenario;
    char preload[2 * PATH_MAX];
    snprintf(preload, sizeof preload, "%s/.libs/libluge.so %s", test_variable("top_builddir", "."),
             scenario->preload ? scenario->preload : "");
    setenv("LD_PRELOAD", preload, true);
    setenv("TEST_SCENARIO", scenario->name, true);
    setenv("LUGE_LOG", child->log, true);
    setenv("LUGE_THREADS", "2", true);
    setenv("OPENBLAS_NUM_THREADS", "1", true); /* its own threads survive few of the scenarios */
    setenv("ASAN_OPTIONS", "verify_asan_link_order=0:detect_leaks=0:use_sigaltstack=0", true);
    unsetenv("LUGE_STRICT");
    for (char *const *variable = scenario->environment; *variable; variable++)
        putenv(*variable);
}

static void start(struct child *child, const struct scenario *scenario)
{
    *child = (struct child){scenario, .output = tmpfile(), .log = P_tmpdir "/luge-hosts-XXXXXX"};
    close(mkstemp(child->log));
    child->process = fork();
    REQUIRE(child->output && child->process >= 0);
    if (child->process > 0)
        return;
    setpgid(0, 0);
    dup2(fileno(child->output), STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    set_environment(child);
    if (scenario->has_one_cpu)
        bind_to_one_cpu();
    execl("/proc/self/exe", "hosts_test", NULL);
    _exit(1);
}

static void expect_count(int count, int expected, const char *what)
{
    expect(count == expected || expected == ANY_NUMBER, "%d calls were %s, not %d", count, what,
           expected);
}

static void verify_log(const struct child *child)
{
    const struct scenario *scenario = child->scenario;
    int offloaded = 0, others = 0;
    call_log_follow(child->log);
    for (struct logged_call call; call_log_next(&call);) {
        offloaded += call.on_devices;
        others += !call.on_devices;
        expect(call.on_devices || (scenario->each_other &&
                                   fnmatch(scenario->each_other, call.line, FNM_EXTMATCH) == 0),
               "unexpected: %s", call.line);
    }
    expect(offloaded > 0 || scenario->offloaded == 0, "nothing was offloaded");
    expect_count(offloaded, scenario->offloaded, "offloaded");
    expect_count(others, scenario->others, "not offloaded");
}

static void verify(const struct child *child, int status, const struct backend *backend)
{
    const struct scenario *scenario = child->scenario;
    char line[256] = "";
    rewind(child->output);
    if (status == W_EXITCODE(STATUS_SKIPPED, 0) && fgets(line, sizeof line, child->output)) {
        tap_skip(scenario->name, line);
        return;
    }
    expect_about("%s", scenario->name);
    if (!expect(status == 0, "%s with wait status %#x",
                status == SIGKILL ? "hung, and was killed" : "ended", (unsigned)status))
        while (fgets(line, sizeof line, child->output))
            tap_note("%.*s", (int)strcspn(line, "\n"), line);
    verify_log(child);
    verdict("%s, %s: %s", backend->name, scenario->name, scenario->promise);
}

/* Verifies those that have ended. Returns how many still run. */
static int watch(struct child children[AT_ONCE], const struct backend *backend)
{
    usleep(1000000 / TICKS_PER_SECOND);
    int running = 0, status = 0;
    for (struct child *one = children; one < children + AT_ONCE; one++) {
        if (!one->scenario)
            continue;
        if (++one->ticks > test_number("TEST_HANG_SECONDS", HANG_SECONDS) * TICKS_PER_SECOND)
            kill(-one->process, SIGKILL);
        if (waitpid(one->process, &status, WNOHANG) == 0) {
            running++;
            continue;
        }
        verify(one, status, backend);
        fclose(one->output);
        unlink(one->log);
        one->scenario = NULL;
    }
    return running;
}

static bool is_wanted(const struct scenario *scenario, const struct backend *backend)
{
    bool is_chosen = !chosen_names[0];
    for (char **name = chosen_names; *name; name++)
        is_chosen |= strcmp(*name, scenario->name) == 0;
    return is_chosen && !(backend->is_gpu && scenario->needs_host);
}

/* Several at once, since most of their time is spent asleep. */
static void run_scenarios(const struct backend *backend)
{
    struct child children[AT_ONCE] = {0};
    int running = 0;
    for (int list = 0; list < LISTS; list++) {
        for (const struct scenario *scenario = lists[list]; scenario->name; scenario++) {
            if (!is_wanted(scenario, backend))
                continue;
            while (running == AT_ONCE)
                running = watch(children, backend);
            struct child *place = children;
            while (place->scenario)
                place++;
            start(place, scenario);
            running++;
        }
    }
    while (running > 0)
        running = watch(children, backend);
}

int main(int count, char **arguments)
{
    const struct scenario *scenario = own_scenario();
    if (scenario && !scenario->runs_before_main)
        scenario->run();
    if (scenario)
        return 0;
    chosen_names = arguments + (count > 0);
    run_on_backends("programs that host luge", run_scenarios);
    return tap_finish();
}
