/* What Linux says of the machine and of this process. */
#ifndef LUGE_TOOLS_MEASURE_PROC_H
#define LUGE_TOOLS_MEASURE_PROC_H
#include <stdbool.h>
#include <stddef.h>

/* Finds the first line like "key : value" in one of /proc's files. */
bool proc_field(const char *path, const char *key, char *value, size_t size);

/* The host memory that could still be allocated without swapping, and what this process holds.
 * NaN if Linux does not say. */
double host_bytes_available(void);
double host_bytes_in_use(void);
#endif
