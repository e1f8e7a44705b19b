/* Rows on stdout, aligned or as CSV, a cell at a time. A row ends with its last column. */
#ifndef LUGE_TOOLS_BENCH_REPORT_H
#define LUGE_TOOLS_BENCH_REPORT_H
#include <stdbool.h>
#include <stdio.h>

/* A column is left out of the format in which its name is null. One with an empty heading holds
 * remarks after a row. */
struct column {
    const char *csv_name, *heading;
    int width;    /* negative: flush left */
    int decimals; /* of a number, outside CSV; negative: significant digits */
};

struct report {
    bool is_csv;
    FILE *notes;                 /* where to print anything that is not a row */
    const struct column *column; /* ends with one that has no name */
    int next;
};

/* Begins a table. CSV has only one, so a second heading is left out. */
void report_heading(struct report *, const struct column *columns);

/* The text is the program's own, and needs no quoting. */
void report_text(struct report *, const char *text);

/* For any other text. */
void report_quoted(struct report *, const char *text);

/* NaN leaves the cell empty. */
void report_number(struct report *, double number);
#endif
