/* Up to its first '|' the input is /proc/self/cgroup, and after it every file of every group. */
#include "os/quota.h"
#include "testing/unit/fuzz/target.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { CORES = 8 };

/* clang-format off */
const char *const fuzz_pieces[] = {
    "0::/job\n|", "3:cpuacct,cpu:/a/b\n|", "0::/\n|150000 100000", "0::", "cpu", ":", ",", "/", "\n",
    "|", " ", "max", "-1", "0", "100000", "250000 100000", "9223372036854775807", NULL};
/* clang-format on */

static const char *files;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
FILE *__real_fopen(const char *path, const char *mode);
FILE *__wrap_fopen(const char *path, const char *mode);

FILE *__wrap_fopen(const char *path, const char *mode)
{
    if (!files)
        return __real_fopen(path, mode);
    const size_t split = strcspn(files, "|");
    if (strcmp(path, "/proc/self/cgroup") == 0)
        return fmemopen((void *)files, split, "r");
    require(strncmp(path, "/sys/fs/cgroup", strlen("/sys/fs/cgroup")) == 0,
            "only groups' files are read");
    return files[split] ? fmemopen((void *)(files + split + 1), strlen(files + split + 1), "r")
                        : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

bool fuzz_check(const char *input)
{
    files = input;
    const int of_few = quota_limit(CORES), of_all = quota_limit(INT_MAX);
    files = NULL;
    require(of_all >= 1, "a quota leaves a core");
    require(of_few == (of_all < CORES ? of_all : CORES), "a quota only takes cores away");
    return of_few < CORES;
}
