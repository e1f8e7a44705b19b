/* What `luge run` says once the program has ended. */
#ifndef LUGE_TOOLS_SUMMARY_H
#define LUGE_TOOLS_SUMMARY_H
#include "front/tally_sheet.h"

/* To stderr, in one write, so that ranks' summaries do not mix. */
void summary_print(const struct tally_sheet *, const char *program, double run_seconds);
#endif
