#include "tools/measure/proc.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool proc_field(const char *path, const char *key, char *value, size_t size)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char line[256];
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = strncmp(line, key, strlen(key)) == 0;
    fclose(file);
    if (found) {
        const char *rest = line + strlen(key);
        rest += strspn(rest, " \t:");
        snprintf(value, size, "%.*s", (int)strcspn(rest, "\n"), rest);
    }
    return found;
}

static double read_kilobytes(const char *path, const char *key)
{
    char value[64];
    return proc_field(path, key, value, sizeof value) ? 1024 * strtod(value, NULL) : NAN;
}

double host_bytes_available(void)
{
    return read_kilobytes("/proc/meminfo", "MemAvailable");
}

double host_bytes_in_use(void)
{
    return read_kilobytes("/proc/self/status", "VmRSS");
}
