#include "tools/bench/table.h"

#include "tools/message.h"

#include <math.h>

void table_heading(struct table *table)
{
    for (const struct table_column *column = table->column; column->csv_name; column++)
        table_text(table, table->is_csv ? column->csv_name : column->heading);
}

void table_text(struct table *table, const char *text)
{
    const struct table_column *column = &table->column[table->next++];
    const bool is_last = !column[1].csv_name;
    if (table->is_csv)
        printf("%s%c", text, is_last ? '\n' : ',');
    else
        printf("%*s%c", column->width, *text ? text : "-", is_last ? '\n' : ' ');
    if (is_last) {
        table->next = 0;
        flush_output();
    }
}

void table_number(struct table *table, double number)
{
    char cell[32] = "";
    if (!isnan(number) && table->is_csv)
        snprintf(cell, sizeof cell, "%.8g", number);
    else if (!isnan(number))
        snprintf(cell, sizeof cell, "%.*f", table->column[table->next].decimals, number);
    table_text(table, cell);
}
