/* A signal does not say whether it was sent to one process or to a whole group or job. So a third
 * process stands beside `luge run` and the program: what it gets too, the program has got. */
#ifndef LUGE_TOOLS_WITNESS_H
#define LUGE_TOOLS_WITNESS_H
#include <signal.h>

/* If it could not be started or has died, it has seen nothing. */
struct witness {
    pid_t pid;
    int socket;
};

/* Call it with all signals blocked. `program` is the tail of main's arguments. */
struct witness witness_start(pid_t child, char **program);

/* Adds the signals that it has got since it was last asked. */
void witness_ask(const struct witness *, sigset_t *seen);

/* Until it is next asked, it sends this process SIGCONT whenever the child is not stopped. */
void witness_watch_child(const struct witness *);

void witness_dismiss(const struct witness *);
#endif
