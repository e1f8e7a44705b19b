/* Waiting for a program while seeming, to the shell and the batch system, to be that program. */
#ifndef LUGE_TOOLS_RUN_SUPERVISE_H
#define LUGE_TOOLS_RUN_SUPERVISE_H
#include <sys/types.h>

/* Like fork, and the child should become `program`, the tail of main's arguments. The parent
 * returns only once the child has ended, with its wait status, no descriptor but stderr, and all
 * signals blocked. */
pid_t supervised_fork(char **program, int *ending);

/* Exits with the same status, or dies by the same signal. */
_Noreturn void end_likewise(int ending);
#endif
