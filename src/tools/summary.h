/* What `luge run` says once the program has ended. */
#ifndef LUGE_TOOLS_SUMMARY_H
#define LUGE_TOOLS_SUMMARY_H
#include "front/report/stats_shm.h"

/* To stderr, in one write, so that ranks' summaries do not mix. */
void summary_print(const struct stats_shm *, const char *program, double run_seconds);
#endif
