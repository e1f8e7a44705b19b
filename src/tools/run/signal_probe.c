#include "tools/run/signal_probe.h"

#include "os/descriptors.h"

#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum request { REQUEST_NONE, REQUEST_ANSWER, REQUEST_WATCH };
enum { WATCH_MILLISECONDS = 100, MEMORY_MILLISECONDS = 2000 };

static bool is_stopped(pid_t process)
{
    char text[128];
    snprintf(text, sizeof text, "/proc/%d/stat", (int)process);
    FILE *file = fopen(text, "re");
    if (!file)
        return true;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    const char *after_name = strrchr(text, ')');
    return !after_name || strncasecmp(after_name, ") T", 3) == 0;
}

/* False if there was none. */
static bool collect(int signals, sigset_t *seen)
{
    bool has_any = false;
    for (struct signalfd_siginfo info; read(signals, &info, sizeof info) == sizeof info;)
        if ((pid_t)info.ssi_pid != getppid()) {
            sigaddset(seen, (int)info.ssi_signo);
            has_any = true;
        }
    return has_any;
}

/* A signal that nobody asks about came to this process alone. It is forgotten, or it would be taken
 * for the twin of a later one. */
static void serve(int socket, pid_t child)
{
    sigset_t all, seen;
    sigfillset(&all);
    sigemptyset(&seen);
    const int signals = signalfd(-1, &all, SFD_NONBLOCK);
    char request = REQUEST_NONE;
    for (bool remembers = false;;) {
        struct pollfd ready[] = {{socket, POLLIN, 0}, {signals, POLLIN, 0}};
        const int patience = remembers ? MEMORY_MILLISECONDS : -1;
        const int count = poll(ready, 2, request == REQUEST_WATCH ? WATCH_MILLISECONDS : patience);
        remembers |= collect(signals, &seen);
        if (ready[0].revents && read(socket, &request, 1) != 1)
            return;
        if (request == REQUEST_WATCH) {
            if (!is_stopped(child))
                kill(getppid(), SIGCONT);
        } else if (request == REQUEST_ANSWER || count == 0) {
            if (request == REQUEST_ANSWER)
                send(socket, &seen, sizeof seen, MSG_NOSIGNAL);
            request = REQUEST_NONE;
            remembers = false;
            sigemptyset(&seen);
        }
    }
}

/* Whoever signals processes by name must not hit it and `luge run` but miss the program. */
static void drop_own_name(char **program)
{
    prctl(PR_SET_NAME, "signal-witness");
    memset(program_invocation_name, 0, (size_t)(program[0] - program_invocation_name));
}

struct signal_probe signal_probe_start(pid_t child, char **program)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return (struct signal_probe){-1, -1};
    const pid_t pid = fork();
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        drop_own_name(program);
        dup2(ends[1], 0);
        descriptors_close_from(1, -1);
        serve(0, child);
        _exit(0);
    }
    close(ends[1]);
    return (struct signal_probe){pid, ends[0]};
}

static bool tell(const struct signal_probe *probe, char request)
{
    return send(probe->socket, &request, 1, MSG_NOSIGNAL) == 1;
}

void signal_probe_ask(const struct signal_probe *probe, sigset_t *seen)
{
    if (!tell(probe, REQUEST_ANSWER))
        return;
    /* It may have been stopped with its group, and not continued with this process. */
    while (poll(&(struct pollfd){probe->socket, POLLIN, 0}, 1, WATCH_MILLISECONDS) == 0)
        kill(probe->pid, SIGCONT);
    sigset_t answer;
    if (recv(probe->socket, &answer, sizeof answer, 0) == sizeof answer)
        sigorset(seen, seen, &answer);
}

void signal_probe_watch_child(const struct signal_probe *probe)
{
    tell(probe, REQUEST_WATCH);
}

void signal_probe_stop(const struct signal_probe *probe)
{
    if (probe->pid > 0 && kill(probe->pid, SIGKILL) == 0)
        waitpid(probe->pid, NULL, 0);
    close(probe->socket);
}
