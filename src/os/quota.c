#include "os/quota.h"

#include "base/text.h"
#include "base/view.h"
#include "os/descriptors.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* Version 1 spells "no limit" as a number above this. */
static const int64_t LARGEST_NUMBER = INT64_C(1) << 50;

/* The mode also keeps it from being a cancellation point. */
static FILE *open_file(const char *path)
{
    return fopen(path, "rec");
}

/* The index-th number after `key` at the start of a line. -1 if there is none, as for "max". */
static int64_t read_number(const char *directory, const char *name, const char *key, int index)
{
    char *path = NULL, line[128];
    if (asprintf(&path, "%s/%s", directory, name) < 0)
        return -1;
    FILE *file = open_file(path);
    free(path);
    if (!file)
        return -1;
    struct word rest = word_trimmed("");
    while (word_is_empty(rest) && fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0)
            rest = word_trimmed(line + strlen(key));
    fclose(file);
    int64_t number = -1;
    for (int i = 0; i <= index; i++) {
        word_skip_blanks(&rest);
        if (!word_take_integer(&rest, LARGEST_NUMBER, &number))
            return -1;
    }
    return number;
}

/* What one group allows, or INT64_MAX. */
typedef int64_t group_limit(const char *group, bool is_version_1);

static int64_t cores_in(const char *group, bool is_version_1)
{
    const int64_t quota = read_number(group, is_version_1 ? "cpu.cfs_quota_us" : "cpu.max", "", 0);
    if (quota <= 0)
        return INT64_MAX;
    const int64_t period = is_version_1 ? read_number(group, "cpu.cfs_period_us", "", 0)
                                        : read_number(group, "cpu.max", "", 1);
    return period > 0 ? ceil_div(quota, period) : INT64_MAX;
}

/* The kernel gives back cached files before it kills. */
static int64_t memory_in(const char *group, bool is_version_1)
{
    static const struct names {
        const char *limits[2], *usage, *cached[2];
    } versions[] = {
        {{"memory.max", "memory.high"}, "memory.current", {"inactive_file ", "active_file "}},
        {{"memory.limit_in_bytes", "memory.memsw.limit_in_bytes"},
         "memory.usage_in_bytes",
         {"total_inactive_file ", "total_active_file "}},
    };
    const struct names *names = &versions[is_version_1];
    int64_t limit = INT64_MAX;
    for (int i = 0; i < 2; i++) {
        const int64_t bytes = read_number(group, names->limits[i], "", 0);
        limit = bytes < 0 ? limit : min64(limit, bytes);
    }
    if (limit == INT64_MAX)
        return limit;
    int64_t used = read_number(group, names->usage, "", 0);
    for (int i = 0; i < 2; i++)
        used -= max64(0, read_number(group, "memory.stat", names->cached[i], 0));
    return max64(0, limit - max64(0, used));
}

/* Every ancestor's limit applies. A container may have only the last, under the root's name. */
static int64_t least_on_path(const char *controller, const char *path, group_limit *limit_in)
{
    static const char mount[] = "/sys/fs/cgroup";
    char *group = NULL;
    if (asprintf(&group, "%s%s%s%s", mount, controller[0] ? "/" : "", controller,
                 strcmp(path, "/") == 0 ? "" : path) < 0)
        return INT64_MAX;
    const char *root_end = group + strlen(mount) + strlen(controller);
    int64_t least = INT64_MAX;
    for (char *end = strchr(group, '\0'); end >= root_end; end = strrchr(group, '/')) {
        *end = '\0';
        least = min64(least, limit_in(group, controller[0]));
    }
    free(group);
    return least;
}

static bool is_among(const char *controller, char *list)
{
    for (const char *name; (name = strsep(&list, ","));)
        if (strcmp(name, controller) == 0)
            return true;
    return false;
}

static int64_t least_in_groups(const char *controller, group_limit *limit_in)
{
    FILE *file = open_file("/proc/self/cgroup");
    int64_t least = INT64_MAX;
    if (!file)
        return least;
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, file) > 0;) { /* number:controllers:path */
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":"), *path = strsep(&rest, "\n");
        if (path && !controllers[0])
            least = min64(least, least_on_path("", path, limit_in));
        else if (path && is_among(controller, controllers))
            least = min64(least, least_on_path(controller, path, limit_in));
    }
    free(line);
    fclose(file);
    return least;
}

int quota_limit(int cores)
{
    return (int)min64(cores, least_in_groups("cpu", cores_in));
}

int64_t quota_free_memory(void)
{
    RESERVE_STANDARD_DESCRIPTORS();
    const int64_t kilobytes = read_number("/proc", "meminfo", "MemAvailable:", 0);
    return min64(kilobytes < 0 ? INT64_MAX : kilobytes << 10, least_in_groups("memory", memory_in));
}

static int64_t left_of(int resource, const char *usage)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur > (rlim_t)LARGEST_NUMBER)
        return INT64_MAX;
    RESERVE_STANDARD_DESCRIPTORS();
    const int64_t kilobytes = read_number("/proc/self", "status", usage, 0);
    return kilobytes < 0 ? 0 : max64(0, (int64_t)limit.rlim_cur - (kilobytes << 10));
}

int64_t quota_free_addresses(void)
{
    return min64(left_of(RLIMIT_AS, "VmSize:"), left_of(RLIMIT_DATA, "VmData:"));
}
