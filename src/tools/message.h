/* How the command ends when things go wrong. Messages go through <err.h>. */
#ifndef LUGE_TOOLS_MESSAGE_H
#define LUGE_TOOLS_MESSAGE_H

#include "base/text.h"

enum { EXIT_USAGE = 2 };

/* Someone else's string as text_append_word has it, for use within one expression. */
struct shown {
    char text[LINE_SIZE / 4];
};
struct shown shown(const char *string);

/* Returns its argument, or ends the command if that is null. */
__attribute__((returns_nonnull)) void *allocated(void *memory);

/* Points to --help after a complaint about the arguments, and returns `status`. */
int suggest_help(int status);

/* Complains about the arguments, points to --help, and ends the command with EXIT_USAGE. */
__attribute__((format(printf, 1, 2))) _Noreturn void refuse(const char *format, ...);

/* Ends the command if anything written to stdout has been lost. */
void flush_output(void);
#endif
