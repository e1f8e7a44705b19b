/* What `luge check` prints, and its watch for a step that hangs or crashes. */
#include "tools/check/check.h"
#include "tools/message.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The expected rates are estimates, so a slow step is only marked. */
static const double SLOW_SHARE = 1.0 / 3;

static const char *const cures[] = {
    [FAULT_DISABLED] = "Unset it, in the environment or in the site's defaults.",
    [FAULT_NO_ENGINE] =
        "Install luge again, or put the libraries that " ENGINE_FILE " needs on LD_LIBRARY_PATH.",
    [FAULT_NO_DEVICE] = "See that nvidia-smi lists the GPU, that this job or container has been "
                        "given it, and that luge was built with CUDA for it.",
    [FAULT_NO_MEMORY] = "See with nvidia-smi whether another process holds the GPU's memory. Raise "
                        "LUGE_MEMORY, or the job's memory limit.",
    [FAULT_NO_THREADS] = "Raise the limit on processes (ulimit -u), or lower LUGE_THREADS.",
    [FAULT_DEVICE_FAILED] = "Look for Xid errors in dmesg, and reset the GPU. Until then, leave it "
                            "out of LUGE_DEVICES.",
    [FAULT_WRONG_RESULT] =
        "Do not trust these devices. Try again with LUGE_TUNING=none, and for several with "
        "LUGE_PEER=off. If it stays, look for ECC errors in nvidia-smi -q.",
    [FAULT_NOT_PEERS] = "See nvidia-smi topo -p2p r. If this node's GPUs are not meant to be "
                        "peers, set LUGE_PEER=off.",
    [FAULT_WRONG_DATA] = "Turn off PCIe ACS, or put the IOMMU in pass-through mode. Until then, "
                         "set LUGE_PEER=off.",
    [FAULT_CRASH] =
        "Look for Xid errors in dmesg. If other nodes do the same, the fault is luge's.",
    [FAULT_HANG] = "Look for Xid errors in dmesg, and reset the GPU. On a busy node, raise "
                   "--timeout.",
};

static char subject[LINE_SIZE / 8], step[LINE_SIZE / 8], if_hung[LINE_SIZE], if_crashed[LINE_SIZE];
static unsigned timeout;
static int slow_steps;

static struct text complaint_in(char buffer[LINE_SIZE], enum fault fault, const char *cause)
{
    struct text text = text_in(buffer, LINE_SIZE);
    text_append(&text, "luge check: %s%s%s: %s\n  %s\n", subject, *subject ? ": " : "", step, cause,
                cures[fault]);
    return text;
}

/* An exit would wait for the engine. */
static void give_up(int signal_number)
{
    const char *last_words = signal_number == SIGALRM ? if_hung : if_crashed;
    (void)!write(STDERR_FILENO, last_words, strlen(last_words));
    _exit(EXIT_FAILURE);
}

void report_set_timeout(unsigned seconds)
{
    timeout = seconds;
    signal(SIGALRM, give_up);
    /* A device that returns wrong indices can cause these. */
    signal(SIGABRT, give_up);
    signal(SIGSEGV, give_up);
    signal(SIGBUS, give_up);
}

void report_subject(const char *name)
{
    snprintf(subject, sizeof subject, "%s", name);
    printf("\n%s\n", name);
}

void report_step(const char *format, ...)
{
    alarm(0);
    flush_output();
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): started above */
    vsnprintf(step, sizeof step, format, arguments);
    va_end(arguments);
    char cause[32];
    snprintf(cause, sizeof cause, "no answer in %u s", timeout);
    complaint_in(if_hung, FAULT_HANG, cause);
    complaint_in(if_crashed, FAULT_CRASH, "it crashed");
    alarm(timeout);
}

void report_header(void)
{
    printf("  %-28s %9s %9s %-7s %9s\n", "", "rate", "expected", "", "residual");
}

void report_rate(double rate, double expected, const char *unit, double residual)
{
    char ratio[16] = "-";
    if (residual >= 0)
        snprintf(ratio, sizeof ratio, "%.3f", residual);
    const bool is_slow = rate < SLOW_SHARE * expected;
    slow_steps += is_slow;
    printf("  %-28s %9.1f %9.1f %-7s %9s  %s\n", step, 1e-9 * rate, 1e-9 * expected, unit, ratio,
           is_slow ? "ok, but slow" : "ok");
}

bool report_fault(enum fault fault, const char *cause_format, ...)
{
    char cause[LINE_SIZE / 2], buffer[LINE_SIZE];
    va_list arguments;
    va_start(arguments, cause_format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): started above */
    vsnprintf(cause, sizeof cause, cause_format, arguments);
    va_end(arguments);
    if (*subject)
        printf("  %-66s  FAILED\n", step);
    flush_output();
    fputs(complaint_in(buffer, fault, cause).data, stderr);
    return false;
}

bool report_status(enum status status, const char *detail)
{
    static const enum fault faults[] = {[STATUS_NO_DEVICE] = FAULT_NO_DEVICE,
                                        [STATUS_NO_MEMORY] = FAULT_NO_MEMORY,
                                        [STATUS_NO_THREADS] = FAULT_NO_THREADS,
                                        [STATUS_DEVICE_FAILED] = FAULT_DEVICE_FAILED};
    return report_fault(faults[status], "%s", detail);
}

void report_verdict(bool has_passed, double seconds)
{
    if (slow_steps > 0)
        puts("\nA slow step reached under a third of the expected rate. Look for other jobs, too "
             "few cores,\nor a lowered clock or PCIe link in nvidia-smi -q.");
    printf("\n%s, in %.1f s.\n", has_passed ? "Passed" : "FAILED", seconds);
    report_step("ending");
}
