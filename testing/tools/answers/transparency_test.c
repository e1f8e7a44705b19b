/* Seen from outside, `luge run` is the program. That is this one again, which reports each signal
 * that it gets and obeys a few. */
#include "os/descriptors.h"
#include "testing/support/tap.h"

#include <fcntl.h>
#include <limits.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define QUEUED SIGRTMIN /* two of these never merge into one */
#define FENCE (SIGRTMIN + 1)
#define CLOSE_REPORTS (SIGRTMIN + 2)
#define EXIT_WITH_7 (SIGRTMIN + 3)
enum { REPORTS = 9, HANG_SECONDS = 90 };

static void report(int number)
{
    if (write(REPORTS, &number, sizeof number) != sizeof number)
        abort();
}

static int be_subject(void)
{
    sigset_t heard, inherited;
    sigfillset(&heard);
    sigdelset(&heard, SIGTSTP);
    sigdelset(&heard, SIGQUIT);
    sigprocmask(SIG_SETMASK, &heard, &inherited);
    int descriptors = 0;
    for (int file = 0; file < 100; file++)
        descriptors += fcntl(file, F_GETFD) >= 0;
    report(getpid());
    report(descriptors == 4 && signal(SIGCHLD, SIG_DFL) == SIG_IGN &&
           sigismember(&inherited, SIGUSR2) && !sigismember(&inherited, SIGTERM));
    for (int number; (number = sigwaitinfo(&heard, NULL)) != EXIT_WITH_7;)
        if (number == CLOSE_REPORTS)
            close(REPORTS);
        else if (number > 0 && number != SIGCONT)
            report(number);
    return 7;
}

struct job {
    pid_t luge, program;
    int reports;
    bool is_as_started;
};

/* 0 once the program has closed its end. */
static int next_report(const struct job *job)
{
    int number = 0;
    return read(job->reports, &number, sizeof number) == sizeof number ? number : 0;
}

static char *self;
static int keyboard, terminal;

/* As a shell starts a job in the foreground. */
static struct job start(void)
{
    int ends[2];
    if (pipe(ends) != 0)
        abort();
    struct job job = {.luge = fork(), .reports = ends[0]};
    if (job.luge == 0) {
        setpgid(0, 0);
        tcsetpgrp(terminal, getpid());
        for (int file = 0; file <= STDERR_FILENO; file++)
            dup2(terminal, file);
        dup2(ends[1], REPORTS);
        descriptors_close_from(STDERR_FILENO + 1, REPORTS);
        signal(SIGCHLD, SIG_IGN);
        signal(SIGQUIT, SIG_DFL);
        signal(SIGTSTP, SIG_DFL);
        sigset_t mask;
        sigemptyset(&mask);
        sigaddset(&mask, SIGUSR2);
        sigprocmask(SIG_SETMASK, &mask, NULL);
        execl("./luge", "luge", "run", self, "subject", NULL);
        abort();
    }
    close(ends[1]);
    job.program = next_report(&job);
    job.is_as_started = next_report(&job);
    if (job.program <= 0)
        abort();
    return job;
}

/* The fence goes through luge run, behind anything that it passes on. */
static bool gets_once(const struct job *job, int signal_number)
{
    const int first = next_report(job);
    kill(job->luge, FENCE);
    int more = 0;
    for (int number; (number = next_report(job)) != FENCE && number != 0;)
        more++;
    return first == signal_number && more == 0;
}

static int next_status(const struct job *job, int options)
{
    int status = 0;
    waitpid(job->luge, &status, options);
    return status;
}

static void type(char key)
{
    if (write(keyboard, &key, 1) != 1)
        abort();
}

/* As a batch system signals a job. The group is luge run's, and has no other members. */
static void signal_one_by_one(const struct job *job, int signal_number)
{
    char path[64], children[64] = "";
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", job->luge, job->luge);
    FILE *file = fopen(path, "re");
    if (!file || !fgets(children, sizeof children, file)) {
        tap_skip("a signal to each process of the job", "this kernel does not list children");
    } else {
        char *next = children;
        for (pid_t child; (child = (pid_t)strtol(next, &next, 10)) > 0;)
            kill(child, signal_number);
        kill(job->luge, signal_number);
        tap_check(gets_once(job, signal_number),
                  "a signal to each process of the job arrives once");
    }
    if (file)
        fclose(file);
}

static void test_signals(const struct job *job)
{
    const int signals[] = {SIGTERM, SIGUSR1, QUEUED};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        kill(job->luge, signals[i]);
        tap_check(gets_once(job, signals[i]), "signal %d to luge run arrives once", signals[i]);
        kill(-job->luge, signals[i]);
        tap_check(gets_once(job, signals[i]), "signal %d to the group arrives once", signals[i]);
    }
    signal_one_by_one(job, QUEUED);
    type('\003');
    tap_check(gets_once(job, SIGINT), "Ctrl-C arrives once");
}

static void test_job_control(const struct job *job)
{
    type('\032');
    int status = next_status(job, WUNTRACED);
    tap_check(WIFSTOPPED(status) && WSTOPSIG(status) == SIGTSTP, "Ctrl-Z stops the job");
    kill(-job->luge, SIGCONT);
    kill(job->luge, QUEUED);
    tap_check(gets_once(job, QUEUED), "fg continues it");

    kill(job->program, SIGSTOP);
    status = next_status(job, WUNTRACED);
    kill(job->program, SIGCONT);
    tap_check(WIFSTOPPED(status) && WIFCONTINUED(next_status(job, WCONTINUED)),
              "luge run stops and goes on with the program");

    kill(-job->luge, SIGSTOP);
    next_status(job, WUNTRACED);
    kill(job->luge, SIGCONT);
    kill(job->luge, QUEUED);
    tap_check(gets_once(job, QUEUED), "SIGCONT to luge run alone continues a stopped job");
}

static void test_endings(struct job job)
{
    kill(job.program, CLOSE_REPORTS);
    tap_check(next_report(&job) == 0, "a pipe closes when the program closes it");
    close(job.reports);
    kill(job.program, EXIT_WITH_7);
    int status = next_status(&job, 0);
    tap_check(WIFEXITED(status) && WEXITSTATUS(status) == 7 && kill(-job.luge, 0) != 0,
              "the exit status is the program's, and no process is left");

    job = start();
    kill(job.luge, SIGQUIT);
    status = next_status(&job, 0);
    tap_check(WIFSIGNALED(status) && WTERMSIG(status) == SIGQUIT, "it dies by the same signal");
    close(job.reports);

    job = start();
    kill(job.luge, SIGKILL);
    next_status(&job, 0);
    tap_check(next_report(&job) == 0, "SIGKILL takes the program too");
}

static int be_shell(void)
{
    alarm(HANG_SECONDS);
    signal(SIGTTOU, SIG_IGN);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    if (setsid() < 0 || openpty(&keyboard, &terminal, NULL, NULL, NULL) != 0 ||
        ioctl(terminal, TIOCSCTTY, 0) != 0) {
        tap_skip("luge run on a terminal", "there is no pseudo-terminal");
        return tap_finish();
    }
    const struct job job = start();
    tap_check(job.is_as_started, "descriptors, ignored and blocked signals are as they were given");
    test_signals(&job);
    test_job_control(&job);
    test_endings(job);
    return tap_finish();
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return be_subject();
    self = argv[0];
    setenv("ASAN_OPTIONS", "verify_asan_link_order=0", 1);
    const pid_t shell = fork(); /* a group's leader cannot start a session */
    if (shell == 0)
        return be_shell();
    int status = -1;
    waitpid(shell, &status, 0);
    return status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
