#include "testing/support/call_log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *log_file;

void call_log_follow(const char *path)
{
    if (log_file)
        fclose(log_file);
    log_file = fopen(path, "r");
    if (!log_file) {
        perror(path);
        abort();
    }
}

/* What follows `key` in the line, or an empty string. */
static const char *after(const char *line, const char *key)
{
    const char *found = strstr(line, key);
    return found ? found + strlen(key) : "";
}

bool call_log_next(struct logged_call *call)
{
    *call = (struct logged_call){0};
    char *line = call->line;
    clearerr(log_file);
    do {
        if (!fgets(line, sizeof call->line, log_file))
            return false;
    } while (strstr(line, "luge: routine=") != line);
    line[strcspn(line, "\n")] = '\0';

    const char *method = after(line, " method=");
    snprintf(call->method, sizeof call->method, "%.*s", (int)strcspn(method, " "), method);
    call->on_devices = strstr(line, " route=device");
    call->guarded = strstr(line, " guard=") && !strstr(line, " guard=none");
    call->slabs = strtoll(after(line, " slabs="), NULL, 10);
    call->device_bytes = strtoll(after(line, " device_bytes="), NULL, 10);
    return true;
}

int64_t call_log_count_offloaded(void)
{
    int64_t count = 0;
    for (struct logged_call call; call_log_next(&call);)
        count += call.on_devices;
    return count;
}
