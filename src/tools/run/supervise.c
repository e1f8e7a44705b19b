#include "tools/run/supervise.h"

#include "os/descriptors.h"
#include "tools/run/signal_probe.h"

#include <poll.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* A batch system signals a job's processes one by one, and gets this long to reach the probe. */
enum { GRACE_MILLISECONDS = 100, MOST_HELD = 64 };

/* Signals that this process has got, and the program perhaps not. */
struct held {
    siginfo_t signals[MOST_HELD];
    int count;
};

/* False if none was pending. */
static bool hold_pending(struct held *held)
{
    sigset_t others;
    sigfillset(&others);
    sigdelset(&others, SIGCHLD);
    const int before = held->count;
    while (held->count < MOST_HELD &&
           sigtimedwait(&others, &held->signals[held->count], &(struct timespec){0}) > 0)
        held->count++;
    return held->count > before;
}

/* In the place of this process, a program that starts a group of its own would have led this one.
 */
static bool has_left_own_group(pid_t child)
{
    return getpgrp() == getpid() && getpgid(child) == child;
}

static void pass_on(const siginfo_t *info, bool was_seen, pid_t child)
{
    if (was_seen) {
        if (has_left_own_group(child))
            kill(-child, info->si_signo);
        return;
    }
    const pid_t target = info->si_code <= 0 && info->si_pid == child ? getppid() : child;
    if (info->si_code == SI_QUEUE)
        sigqueue(target, info->si_signo, info->si_value);
    else if (target > 0)
        kill(target, info->si_signo);
}

static void relay(pid_t child, const struct signal_probe *probe)
{
    struct held held = {0};
    if (!hold_pending(&held))
        return;
    sigset_t seen;
    sigemptyset(&seen);
    signal_probe_ask(probe, &seen);
    if (!sigismember(&seen, held.signals[0].si_signo)) {
        poll(NULL, 0, GRACE_MILLISECONDS);
        signal_probe_ask(probe, &seen);
    }
    while (hold_pending(&held))
        signal_probe_ask(probe, &seen);
    for (const siginfo_t *info = held.signals; info < held.signals + held.count; info++)
        if (info->si_signo != SIGCONT || info->si_pid != probe->pid)
            pass_on(info, sigismember(&seen, info->si_signo), child);
}

static void raise_by_default(int signal_number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal_number);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    sigprocmask(SIG_BLOCK, &only, NULL);
}

/* True once the child has ended. As a container's first process, this one also has orphans to reap.
 */
static bool follow(pid_t child, const struct signal_probe *probe, int *ending)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, SIGCHLD);
    sigtimedwait(&only, NULL, &(struct timespec){0});
    for (pid_t pid; (pid = waitpid(-1, ending, WNOHANG | WUNTRACED)) > 0;) {
        if (pid != child)
            continue;
        if (!WIFSTOPPED(*ending))
            return true;
        signal_probe_watch_child(probe);
        sigset_t pending;
        sigpending(&pending);
        if (!sigismember(&pending, SIGCONT)) /* a stop would discard it */
            raise_by_default(WSTOPSIG(*ending));
        break;
    }
    return false;
}

static void supervise(pid_t child, char **program, const sigset_t *all, int *ending)
{
    /* The other end of a pipe must see it closed when the program closes it. */
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    descriptors_close_from(STDERR_FILENO + 1, -1);
    const struct signal_probe probe = signal_probe_start(child, program);
    /* Other signals go first: one of them may end a stop that the child has yet to report. */
    const int signals = signalfd(-1, all, 0);
    do {
        poll(&(struct pollfd){signals, POLLIN, 0}, 1, signals < 0 ? GRACE_MILLISECONDS : -1);
        relay(child, &probe);
    } while (!follow(child, &probe, ending));
    close(signals);
    signal_probe_stop(&probe);
}

pid_t supervised_fork(char **program, int *ending)
{
    sigset_t all, mask;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    const sighandler_t on_child = signal(SIGCHLD, SIG_DFL); /* if ignored, there is no status */
    const pid_t parent = getpid(), child = fork();
    if (child > 0) {
        supervise(child, program, &all, ending);
        return child;
    }
    /* SIGKILL cannot be passed on. */
    if (child == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() != parent)
        raise(SIGKILL);
    signal(SIGCHLD, on_child);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return child;
}

void end_likewise(int ending)
{
    if (WIFEXITED(ending))
        _exit(WEXITSTATUS(ending));
    prctl(PR_SET_DUMPABLE, 0); /* its core would replace the program's */
    raise_by_default(WTERMSIG(ending));
    _exit(128 + WTERMSIG(ending)); /* a container's first process survives that */
}
