/* The results of --batch: a row for each batch and variant, and then the lowest speed-ups. */
#ifndef LUGE_TOOLS_BENCH_MODES_BATCH_REPORT_H
#define LUGE_TOOLS_BENCH_MODES_BATCH_REPORT_H
#include "tools/bench/modes/modes.h"

struct batch_row {
    struct problem problem;
    int variant; /* from 1; 0 for none */
    struct figures figures[BATCH_COUNT];
    enum verdict verdict[BATCH_COUNT];
    char route[ROUTE_SIZE];
};

void batch_report_begin(struct bench *);
void batch_report_row(struct report *, const struct batch_row *);
void batch_report_end(const struct report *);

/* As in "d getrf n=32 count=1000". */
void batch_row_describe(const struct batch_row *, char description[LINE_SIZE]);
#endif
