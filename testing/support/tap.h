/* Test Anything Protocol output, for Automake's TAP driver. */
#ifndef LUGE_TESTING_SUPPORT_TAP_H
#define LUGE_TESTING_SUPPORT_TAP_H
#include <stdbool.h>

/* Reports one test, and returns `passed`. */
__attribute__((format(printf, 2, 3))) bool tap_check(bool passed, const char *name_format, ...);
void tap_skip(const char *name, const char *why);
__attribute__((format(printf, 1, 2))) void tap_note(const char *format, ...);

/* Runs `tests` in a forked child, whose reports count as the caller's. If the child crashes or
 * exits with an error, that is one more failed test. */
void tap_in_child(const char *name, void (*tests)(const void *), const void *argument);

/* Prints the plan, and returns main's exit status. To have reported nothing is a failure. */
int tap_finish(void);
#endif
