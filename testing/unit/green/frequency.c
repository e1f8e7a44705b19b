/* cpufreq, on a made-up sysfs. */
#include "testing/support/tap.h"
#include "testing/unit/green/green.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_setuid;
static char why[LINE_SIZE];

unsigned long __wrap_getauxval(unsigned long type)
{
    return type == AT_SECURE && is_setuid ? 1 : __real_getauxval(type);
}

static struct cpufreq *claim(unsigned cpus)
{
    const struct cores cores = tree_cores(cpus);
    struct text text = text_in(why, sizeof why);
    return __real_cpufreq_claim(tree_root, &cores, &text);
}

static bool can_claim(unsigned cpus)
{
    struct cpufreq *cpufreq = claim(cpus);
    return cpufreq && cpufreq_release(cpufreq);
}

static void check_refusal(unsigned cpus, const char *cause)
{
    const int64_t before = tree_limit(0);
    if (!tap_check(!can_claim(cpus) && strstr(why, cause) && tree_limit(0) == before, "refused: %s",
                   cause))
        tap_note("it says: %s", why);
}

static void claim_beside_parent(const void *unused)
{
    (void)unused;
    check_refusal(0xc, "another process is setting the frequency of cpu2");
    tap_check(can_claim(0x8), "other cores can be claimed meanwhile");
}

static void claim_after_parent(const void *unused)
{
    (void)unused;
    tap_check(can_claim(0xf), "a child that was forked meanwhile keeps no claim");
}

static void check_limits(void)
{
    tree_make_cpus();
    struct cpufreq *cpufreq = claim(0x7);
    if (!tap_check(cpufreq && tree_has_original_limits(), "a claim changes no limit"))
        return;
    tap_check(cpufreq_limit(cpufreq, 0.5) && tree_limit(0) == USUAL_KHZ / 2 &&
                  tree_limit(2) == CAPPED_KHZ / 2 && tree_limit(3) == USUAL_KHZ,
              "only its own clocks go down, each from its own limit");
    tap_check(cpufreq_least_fraction(cpufreq) == (double)LEAST_KHZ / USUAL_KHZ &&
                  cpufreq_limit(cpufreq, 0.01) && tree_limit(0) == LEAST_KHZ,
              "none goes below its minimum");

    tap_in_child("a second process", claim_beside_parent, NULL);

    int gate[2] = {-1, -1};
    const pid_t child = pipe(gate) == 0 ? fork() : -1;
    if (child == 0)
        _exit(close(gate[1]) != 0 || read(gate[0], why, 1) != 0);
    tap_check(cpufreq_release(cpufreq) && tree_has_original_limits(), "the limits are restored");
    tap_in_child("a third process", claim_after_parent, NULL);
    close(gate[0]);
    close(gate[1]);
    waitpid(child, NULL, 0);
}

enum { BY_EXIT = 0, AFTER_RELEASE = -1, PATIENCE_SECONDS = 30 };

/* It leaves a child of its own behind, which lives until `gate` is closed. */
static void end_with_low_limits(int ending, int gate)
{
    setpgid(0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    struct cpufreq *cpufreq = claim(0x7);
    if (!cpufreq || !cpufreq_limit(cpufreq, 0.5) || tree_has_original_limits())
        _exit(1);
    if (fork() == 0)
        _exit(read(gate, why, 1) != 0);
    if (ending == AFTER_RELEASE) {
        cpufreq_release(cpufreq);
        tree_write("cpu0/cpufreq/scaling_max_freq", "1234567\n");
    } else if (ending != BY_EXIT) {
        signal(ending, SIG_DFL);
        kill(ending == SIGINT ? 0 : getpid(), ending); /* a terminal signals the whole group */
    }
    _exit(0);
}

/* The claim passes on only when the watchdog has done its work. */
static bool await_claim(void)
{
    const time_t deadline = time(NULL) + PATIENCE_SECONDS;
    while (!can_claim(0x7))
        if (time(NULL) > deadline || usleep(1000) != 0)
            return false;
    return true;
}

static void check_ending(int ending, const char *name)
{
    tree_make_cpus();
    int gate[2] = {-1, -1}, status = -1;
    const pid_t child = pipe(gate) == 0 ? fork() : -1;
    if (child == 0 && close(gate[1]) == 0)
        end_with_low_limits(ending, gate[0]);
    const bool has_ended = waitpid(child, &status, 0) == child &&
                           (ending > 0 ? WTERMSIG(status) == ending : status == 0);
    tap_check(has_ended && await_claim() &&
                  (ending == AFTER_RELEASE ? tree_limit(0) == 1234567 : tree_has_original_limits()),
              "%s", name);
    close(gate[0]);
    close(gate[1]);
}

static void check_unnoticed(const void *unused)
{
    (void)unused;
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    int ends[2] = {-1, -1};
    const bool has_claimed = pipe2(ends, O_NONBLOCK) == 0 && can_claim(0x7);
    tap_check(has_claimed && waitpid(-1, NULL, WNOHANG | __WALL) < 0 && errno == ECHILD &&
                  sigpending(&signals) == 0 && !sigismember(&signals, SIGCHLD),
              "the watchdog is no child of the program's, and causes no SIGCHLD");
    tap_check(has_claimed && close(ends[1]) == 0 && read(ends[0], why, 1) == 0,
              "it keeps no pipe of the program's open");
}

static void claim_as_subreaper(const void *unused)
{
    (void)unused;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    check_refusal(0x7, "subreaper");
}

static void check_watchdog(void)
{
    check_ending(SIGINT, "the limits are restored after Ctrl-C");
    check_ending(SIGKILL, "and after SIGKILL, although a forked child lives on");
    check_ending(SIGSEGV, "and after a crash");
    check_ending(BY_EXIT, "and after _exit");
    check_ending(AFTER_RELEASE, "a limit that was set after the claim is left alone");
    tree_make_cpus();
    tap_in_child("a watched program", check_unnoticed, NULL);
    tap_in_child("a subreaper", claim_as_subreaper, NULL);
}

void test_frequency(void)
{
    check_limits();
    check_watchdog();
    check_refusal(0x1, "cpu0 shares its clock with cpu1");
    is_setuid = true;
    check_refusal(0xf, "privileges");
    is_setuid = false;

    tree_write("cpu3/cpufreq/scaling_min_freq", "3000000\n");
    check_refusal(0x8, "held at one frequency");
    tree_write("cpu3/cpufreq/scaling_max_freq", "<unknown>\n");
    check_refusal(0xf, "cpu3/cpufreq/scaling_max_freq: Invalid argument");

    /* Unlike a mode, a folder in its place stops root too. */
    struct cpufreq *cpufreq = claim(0x7);
    const bool is_lowered = cpufreq && cpufreq_limit(cpufreq, 0.5);
    tree_remove("cpu0/cpufreq/scaling_max_freq");
    tree_write("cpu0/cpufreq/scaling_max_freq/file", "");
    tap_check(is_lowered && !cpufreq_release(cpufreq) && tree_limit(2) == CAPPED_KHZ,
              "a limit that cannot be restored is reported, and the others are restored");
    check_refusal(0x3, "cpu0/cpufreq/scaling_max_freq: Is a directory");
    tree_remove("cpu0");
    check_refusal(0x3, "No such file or directory");
}
