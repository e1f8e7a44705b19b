#include "os/process_watch.h"

#include "os/descriptors.h"

#include <dirent.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static struct kept_descriptor sentinel = {.descriptor = -1};

bool descriptor_keep(struct kept_descriptor *kept, int descriptor)
{
    kept->descriptor = descriptor;
    return descriptor >= 0 && fstat(descriptor, &kept->file) == 0;
}

bool descriptor_is_kept(const struct kept_descriptor *kept)
{
    struct stat file;
    return kept->descriptor >= 0 && fstat(kept->descriptor, &file) == 0 &&
           file.st_dev == kept->file.st_dev && file.st_ino == kept->file.st_ino;
}

void process_watch_descriptors(void)
{
    RESERVE_STANDARD_DESCRIPTORS();
    descriptor_keep(&sentinel, memfd_create("luge", MFD_CLOEXEC));
}

bool process_closed_descriptors(void)
{
    return sentinel.descriptor >= 0 && !descriptor_is_kept(&sentinel);
}

/* It opens nothing, since a program may count on the number that its next descriptor gets. */
static bool main_thread_has_ended(void)
{
    char first = 0;
    return readlink("/proc/self/exe", &first, 1) < 0 &&
           readlink("/proc/thread-self/exe", &first, 1) > 0;
}

static bool is_ours(const char *thread_id)
{
    static const char *const names[] = {"luge-driver\n", "luge-worker\n", "luge-batch\n",
                                        "cuda-EvtHandlr\n", "cuda[0-9]+([0-9a-f])\n"};
    char path[NAME_MAX + 32], name[32] = "";
    snprintf(path, sizeof path, "/proc/self/task/%s/comm", thread_id);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const bool is_named = fgets(name, sizeof name, file);
    fclose(file);
    for (size_t i = 0; is_named && i < sizeof names / sizeof *names; i++)
        if (fnmatch(names[i], name, FNM_EXTMATCH) == 0)
            return true;
    return false;
}

static long count_threads(void)
{
    struct stat tasks;
    return stat("/proc/self/task", &tasks) == 0 ? (long)tasks.st_nlink - 2 : -1;
}

bool process_has_no_threads(void)
{
    if (!main_thread_has_ended())
        return false;
    RESERVE_STANDARD_DESCRIPTORS();
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        return false;
    /* A listing can miss threads that come and go, so they are counted before and after it. */
    const long threads = count_threads();
    long ours = 0;
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): the stream is this thread's */
    for (const struct dirent *task; (task = readdir(tasks));)
        ours += task->d_name[0] != '.' && is_ours(task->d_name);
    closedir(tasks);
    return threads == ours + 1 && threads == count_threads(); /* the main one stays listed */
}
