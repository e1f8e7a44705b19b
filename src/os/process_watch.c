#include "os/process_watch.h"

#include "os/descriptors.h"

#include <dirent.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static int witness = -1;
static struct stat witness_file;

void process_watch_descriptors(void)
{
    RESERVE_STANDARD_DESCRIPTORS();
    witness = memfd_create("luge", MFD_CLOEXEC);
    if (witness >= 0)
        fstat(witness, &witness_file);
}

bool process_closed_descriptors(void)
{
    struct stat file;
    return witness >= 0 && (fstat(witness, &file) != 0 || file.st_dev != witness_file.st_dev ||
                            file.st_ino != witness_file.st_ino);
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
