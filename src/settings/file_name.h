/* Names of output files, in which %h, %p and %r stand for the host, the process and its rank, and
 * %% for a percent sign. */
#ifndef LUGE_SETTINGS_FILE_NAME_H
#define LUGE_SETTINGS_FILE_NAME_H
#include "base/text.h"

#include <limits.h>

/* A name that has been cut to fit this is too long to open, and so cannot be another file's. */
enum { FILE_NAME_SIZE = PATH_MAX + 1 };

/* False if it has any other marker. */
bool file_name_is_valid(struct word pattern);

/* Appends the name that a valid pattern has in this process. */
void file_name_append(struct text *, const char *pattern);

/* The descriptor, open for writing, that the path leads to: stderr or stdout by any name of their
 * files, or the N of /dev/fd/N. Otherwise -1. */
int file_name_descriptor(const char *path);
#endif
