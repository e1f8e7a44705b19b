/* What `luge run` says once the program has ended. */
#ifndef LUGE_FRONT_REPORT_SUMMARY_H
#define LUGE_FRONT_REPORT_SUMMARY_H
#include "front/report/digest.h"

/* Says why a program made no call. */
typedef void summary_explain(struct text *, const char *program);

/* To stderr, in one write, so that ranks' summaries do not mix. */
void summary_print(const struct digest *, summary_explain *, const char *program);

/* The sentences below the table, each after a newline and two blanks. */
void summary_append_notes(struct text *, const struct digest *, summary_explain *,
                          const char *program);

/* Gives up if stderr stays full. */
void summary_write(struct text *);
#endif
