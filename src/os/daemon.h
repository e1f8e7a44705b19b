/* Starts a process that outlives the program, without the program noticing: it gets no SIGCHLD, has
 * no child to wait for, and neither copies its memory nor shares it. */
#ifndef LUGE_OS_DAEMON_H
#define LUGE_OS_DAEMON_H
#include <stdbool.h>

/* False if the program adopts orphans, as process 1 does. The daemon would be its child. */
bool daemon_is_possible(void);

/* Runs arguments[0] in a session of its own, in /, and with an empty environment. Of the program's
 * files it has only `input` as descriptor 0 and `output` as 1 and 2; both must be above 2. False,
 * with errno set, on failure. */
bool daemon_start(const char *const *arguments, int input, int output);
#endif
