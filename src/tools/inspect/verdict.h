/* Whether luge can intercept a program's calls, in words. The program is not run. */
#ifndef LUGE_TOOLS_INSPECT_VERDICT_H
#define LUGE_TOOLS_INSPECT_VERDICT_H
#include "base/text.h"

/* For `luge info PROGRAM`. False, after a message, if the file cannot be examined. */
bool verdict_print(const char *program, bool as_json);

/* The likely cause, if no call of a run has reached luge. */
void verdict_append_cause(struct text *, const char *program);
#endif
