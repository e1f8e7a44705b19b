#include "tools/bench/report.h"

#include "tools/message.h"

#include <math.h>
#include <string.h>

static bool is_column(const struct column *column)
{
    return column->csv_name || column->heading;
}

void report_heading(struct report *report, const struct column *columns)
{
    if (report->column && report->is_csv)
        return;
    report->column = columns;
    for (const struct column *column = columns; is_column(column); column++)
        report_text(report, report->is_csv ? column->csv_name : column->heading);
}

/* The apostrophe keeps a spreadsheet from reading the text as a formula. */
static void print_quoted(const char *text)
{
    fputs(strchr("=+-@\t\r\n ", *text) ? "\"'" : "\"", stdout);
    for (; *text; text++) {
        if (*text == '"')
            putchar('"');
        putchar(*text);
    }
    putchar('"');
}

static void print_cell(struct report *report, const char *text, bool is_quoted)
{
    const char *separator = report->next == 0 ? "" : report->is_csv ? "," : " ";
    const struct column *column = &report->column[report->next++];
    if (report->is_csv && column->csv_name) {
        printf("%s%s", separator, is_quoted ? "" : text);
        if (is_quoted && *text)
            print_quoted(text);
    } else if (!report->is_csv && column->heading && *column->heading) {
        printf("%s%*s", separator, column->width, *text ? text : "-");
    } else if (!report->is_csv && column->heading && *text) {
        printf("  %s", text);
    }
    if (!is_column(column + 1)) {
        putchar('\n');
        report->next = 0;
        flush_output();
    }
}

void report_text(struct report *report, const char *text)
{
    print_cell(report, text, false);
}

void report_quoted(struct report *report, const char *text)
{
    print_cell(report, text, true);
}

void report_number(struct report *report, double number)
{
    enum { CSV_DIGITS = 8 };
    const int decimals = report->is_csv ? -CSV_DIGITS : report->column[report->next].decimals;
    char cell[32] = "";
    if (!isnan(number) && decimals < 0)
        snprintf(cell, sizeof cell, "%.*g", -decimals, number);
    else if (!isnan(number))
        snprintf(cell, sizeof cell, "%.*f", decimals, number);
    report_text(report, cell);
}
