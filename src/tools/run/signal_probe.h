/* A signal does not say whether it was sent to one process or to a whole group or job. So a third
 * process stands beside `luge run` and the program: what it gets too, the program has got. */
#ifndef LUGE_TOOLS_RUN_SIGNAL_PROBE_H
#define LUGE_TOOLS_RUN_SIGNAL_PROBE_H
#include <signal.h>

/* If it could not be started or has died, it has seen nothing. */
struct signal_probe {
    pid_t pid;
    int socket;
};

/* Call it with all signals blocked. `program` is the tail of main's arguments. */
struct signal_probe signal_probe_start(pid_t child, char **program);

/* Adds the signals that it has got since it was last asked. */
void signal_probe_ask(const struct signal_probe *, sigset_t *seen);

/* Until it is next asked, it sends this process SIGCONT whenever the child is not stopped. */
void signal_probe_watch_child(const struct signal_probe *);

void signal_probe_stop(const struct signal_probe *);
#endif
