/* Rows on stdout, aligned or as CSV, a cell at a time. A row ends with its last column. */
#ifndef LUGE_TOOLS_BENCH_TABLE_H
#define LUGE_TOOLS_BENCH_TABLE_H
#include <stdbool.h>
#include <stdio.h>

struct table_column {
    const char *csv_name, *heading;
    int width;    /* negative: flush left */
    int decimals; /* of a number, outside CSV */
};

struct table {
    const struct table_column *column; /* ends with one that has no name */
    bool is_csv;
    int next;
};

/* Where to print anything that is not a row. */
static inline FILE *table_notes(const struct table *table)
{
    return table->is_csv ? stderr : stdout;
}

void table_heading(struct table *table);

/* The text is the program's own, and needs no quoting. */
void table_text(struct table *table, const char *text);

/* NaN leaves the cell empty. */
void table_number(struct table *table, double number);
#endif
