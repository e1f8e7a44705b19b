#include "energy/watchdog.h"

#include "os/daemon.h"
#include "os/descriptors.h"
#include "os/loader.h"
#include "os/process_watch.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Its input ends when this process does. The last whole line counts. */
static const char SCRIPT[] =
    "trap '' HUP INT QUIT TERM USR1 USR2; while read -r line; do limits=$line; done; "
    "for limit in $limits; do "
    "echo \"${limit#*=}\" >\"$1/cpu${limit%=*}/cpufreq/scaling_max_freq\"; done";

static struct kept_descriptor channel = {.descriptor = -1}, locks = {.descriptor = -1};

/* Also in a forked child, whose copies would keep the watchdog waiting. */
static void let_go(void)
{
    if (descriptor_is_kept(&channel))
        close(channel.descriptor);
    if (descriptor_is_kept(&locks))
        close(locks.descriptor);
    channel.descriptor = locks.descriptor = -1;
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, let_go);
}

static bool tell(const char *text)
{
    return descriptor_is_kept(&channel) &&
           TEMP_FAILURE_RETRY(send(channel.descriptor, text, strlen(text), MSG_NOSIGNAL)) ==
               (ssize_t)strlen(text);
}

static bool launch(const char *root)
{
    RESERVE_STANDARD_DESCRIPTORS();
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/online", root);
    int ends[2];
    if (!descriptor_keep(&locks, open(path, O_RDONLY | O_CLOEXEC)) ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    const char *const arguments[] = {"/bin/sh", "-c", SCRIPT, "luge-watchdog", root, NULL};
    const bool runs =
        descriptor_keep(&channel, ends[0]) && daemon_start(arguments, ends[1], locks.descriptor);
    close(ends[1]);
    return runs;
}

int watchdog_start(const char *root, struct text *why)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    if (descriptor_is_kept(&locks) && tell(" "))
        return locks.descriptor;
    if (!daemon_is_possible()) {
        text_append(why, "the program is process 1 or a subreaper, and cannot have a watchdog");
        return -1;
    }
    loader_enter(); /* so that no child is forked with a descriptor that it does not know of */
    let_go();
    if (!launch(root)) {
        char cause[128];
        text_append(why, "cannot start a watchdog: %s", strerror_r(errno, cause, sizeof cause));
        let_go();
    }
    loader_leave();
    return locks.descriptor;
}

bool watchdog_add(int cpu, int64_t kilohertz)
{
    char word[48];
    snprintf(word, sizeof word, "%d=%" PRId64 " ", cpu, kilohertz);
    return tell(word);
}

bool watchdog_commit(void)
{
    return tell("\n");
}
