/* What `luge run` says once the program has ended. */
#ifndef LUGE_FRONT_REPORT_SUMMARY_H
#define LUGE_FRONT_REPORT_SUMMARY_H
#include "front/report/stats_shm.h"

/* Says why a program made no call. */
typedef void summary_explain(struct text *, const char *program);

/* To stderr, in one write, so that ranks' summaries do not mix. */
void summary_print(const struct stats_shm *, double run_seconds, summary_explain *,
                   const char *program);
#endif
