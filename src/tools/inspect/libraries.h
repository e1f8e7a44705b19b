/* The libraries that a binary loads at its start. As for ldd, the system's loader finds them. */
#ifndef LUGE_TOOLS_INSPECT_LIBRARIES_H
#define LUGE_TOOLS_INSPECT_LIBRARIES_H
#include <stdbool.h>

typedef void library_visitor(const char *path_or_name, bool is_found, void *context);

/* In the order in which symbols are looked up. False if the loader refuses a file. */
bool libraries_visit(const char *binary, library_visitor *, void *context);

/* One line of the loader's list, which it changes. Other lines are ignored. */
void libraries_read_line(char *line, library_visitor *, void *context);
#endif
