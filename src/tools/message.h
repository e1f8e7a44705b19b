/* How the command ends when things go wrong. Messages go through <err.h>. */
#ifndef LUGE_TOOLS_MESSAGE_H
#define LUGE_TOOLS_MESSAGE_H

enum { EXIT_USAGE = 2 };

/* Returns its argument, or ends the command if that is null. */
__attribute__((returns_nonnull)) void *allocated(void *memory);

/* Points to --help after a complaint about the arguments, and returns `status`. */
int suggest_help(int status);

/* Ends the command if anything written to stdout has been lost. */
void flush_output(void);
#endif
