#include "settings/file_name.h"

#include "os/rank.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

bool file_name_is_valid(struct word pattern)
{
    while (!word_is_empty(pattern))
        if (!word_take(&pattern, "%"))
            pattern.begin++;
        else if (!word_take(&pattern, "h") && !word_take(&pattern, "p") &&
                 !word_take(&pattern, "r") && !word_take(&pattern, "%"))
            return false;
    return true;
}

void file_name_append(struct text *name, const char *pattern)
{
    struct word rest = {pattern, strchr(pattern, '\0')};
    while (!word_is_empty(rest)) {
        struct utsname host;
        if (word_take(&rest, "%h")) {
            text_append(name, "%s", uname(&host) == 0 ? host.nodename : "");
        } else if (word_take(&rest, "%p")) {
            text_append(name, "%d", (int)getpid());
        } else if (word_take(&rest, "%r")) {
            text_append(name, "%d", rank_of_process()->world);
        } else if (word_take(&rest, "%%")) {
            text_append(name, "%%");
        } else {
            const int plain = 1 + (int)strcspn(rest.begin + 1, "%");
            text_append(name, "%.*s", plain, rest.begin);
            rest.begin += plain;
        }
    }
}

static bool writes_to(int descriptor, const struct stat *file)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && status.st_dev == file->st_dev &&
           status.st_ino == file->st_ino && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

int file_name_descriptor(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return -1;
    struct word rest = word_trimmed(path);
    int64_t named = -1;
    if (word_take(&rest, "/dev/fd/") || word_take(&rest, "/proc/self/fd/"))
        word_take_integer(&rest, INT_MAX, &named);
    const int candidates[] = {(int)named, STDERR_FILENO, STDOUT_FILENO};
    for (size_t i = 0; i < sizeof candidates / sizeof *candidates; i++)
        if (writes_to(candidates[i], &file))
            return candidates[i];
    return -1;
}
