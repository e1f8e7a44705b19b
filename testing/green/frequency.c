/* cpufreq, on a made-up sysfs. */
#include "testing/green/green.h"
#include "testing/tap.h"

#include <sys/auxv.h>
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

static void check_limits(void)
{
    tree_make_cpus();
    struct cpufreq *cpufreq = claim(0x7);
    if (!tap_check(cpufreq && tree_has_original_limits(), "a claim changes no limit"))
        return;
    tap_check(cpufreq_limit(cpufreq, 0.5) && tree_limit(0) == USUAL_KHZ / 2 &&
                  tree_limit(2) == CAPPED_KHZ / 2 && tree_limit(3) == USUAL_KHZ,
              "only its own clocks go down, each from its own limit");
    tap_check(cpufreq_least_share(cpufreq) == (double)LEAST_KHZ / USUAL_KHZ &&
                  cpufreq_limit(cpufreq, 0.01) && tree_limit(0) == LEAST_KHZ,
              "none goes below its minimum");

    check_refusal(0xc, "another process is setting the frequency of cpu2");
    tap_check(can_claim(0x8), "other cores can be claimed meanwhile");

    int gate[2] = {-1, -1};
    const pid_t child = pipe(gate) == 0 ? fork() : -1;
    if (child == 0)
        _exit(close(gate[1]) != 0 || read(gate[0], why, 1) != 0);
    tap_check(cpufreq_release(cpufreq) && tree_has_original_limits(), "the limits are restored");
    tap_check(child > 0 && can_claim(0xf), "a child that was forked meanwhile keeps no claim");
    close(gate[0]);
    close(gate[1]);
    waitpid(child, NULL, 0);
}

void test_frequency(void)
{
    check_limits();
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
