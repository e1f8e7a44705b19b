#include "energy/cpufreq.h"

#include "os/clock.h"
#include "os/daemon.h"
#include "os/descriptors.h"
#include "os/loader.h"
#include "os/process_watch.h"
#include "os/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/socket.h>
#include <unistd.h>

enum { FILE_SIZE = 4096, MOST_KILOHERTZ = INT32_MAX };

static const char LIMIT_FILE[] = "scaling_max_freq";
static const double SETTLING_SECONDS = 0.05;

/* Of the CPUs that share it, `cpu` is the first. In kHz. */
struct clock {
    int cpu;
    int64_t least, original, present;
};

struct cpufreq {
    const char *root;
    int locks; /* the watchdog's descriptor, or -1: byte i of its file stands for CPU i */
    int clocks;
    bool has_lowered;
    struct clock clock[];
};

/* The watchdog, a process that restores the limits if this one ends while they are lowered, however
 * it ends. Its input ends when this process does. The last whole line counts. */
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

/* Starts it unless it runs. Returns a descriptor of `root`/online that it shares, so that locks on
 * that file last until it has done its work; or -1, with the cause in `why`. */
static int watchdog_start(const char *root, struct text *why)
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

static bool refuse(struct text *why, int cpu, const char *name)
{
    char cause[128];
    text_append(why, "cpu%d/cpufreq/%s: %s", cpu, name, strerror_r(errno, cause, sizeof cause));
    return false;
}

/* Files are not kept open: a large node has more CPUs than a program has descriptors to spare. */
static int open_file(const struct cpufreq *cpufreq, int cpu, const char *name, int flags)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/cpu%d/cpufreq/%s", cpufreq->root, cpu, name);
    return open(path, flags | O_CLOEXEC);
}

static bool read_file(const struct cpufreq *cpufreq, int cpu, const char *name,
                      char text[FILE_SIZE])
{
    const int file = open_file(cpufreq, cpu, name, O_RDONLY);
    if (file < 0)
        return false;
    const ssize_t length = read(file, text, FILE_SIZE - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    return length >= 0;
}

static bool read_kilohertz(const struct cpufreq *cpufreq, int cpu, const char *name, int64_t *value)
{
    char text[FILE_SIZE];
    if (!read_file(cpufreq, cpu, name, text))
        return false;
    struct word word = word_trimmed(text);
    errno = EINVAL;
    return word_take_integer(&word, MOST_KILOHERTZ, value) && word_is_empty(word) && *value > 0;
}

static bool write_limit(const struct cpufreq *cpufreq, struct clock *clock, int64_t kilohertz)
{
    const int file = open_file(cpufreq, clock->cpu, LIMIT_FILE, O_WRONLY | O_TRUNC);
    if (file < 0)
        return false;
    const bool is_written = dprintf(file, "%" PRId64 "\n", kilohertz) > 0;
    close(file);
    if (is_written)
        clock->present = kilohertz;
    return is_written;
}

/* A second process would take the first one's limit for the original, and leave that behind. The
 * file is read-only, so each takes a shared lock and then looks for another's. */
static bool lock_cpu(const struct cpufreq *cpufreq, int cpu, struct text *why)
{
    struct flock ours = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = cpu, .l_len = 1};
    struct flock theirs = ours;
    theirs.l_type = F_WRLCK;
    if (fcntl(cpufreq->locks, F_OFD_SETLK, &ours) != 0 ||
        fcntl(cpufreq->locks, F_OFD_GETLK, &theirs) != 0)
        text_append(why, "cpu%d cannot be locked against other processes", cpu);
    else if (theirs.l_type != F_UNLCK)
        text_append(why, "another process is setting the frequency of cpu%d", cpu);
    else
        return true;
    return false;
}

static bool has_cpu(const struct cores *cores, int64_t cpu)
{
    return CPU_ISSET_S((size_t)cpu, sizeof cores->mask, cores->mask);
}

/* Finds the first of the CPUs that share this one's clock, which must all be ours. */
static bool find_leader(const struct cpufreq *cpufreq, const struct cores *cores, int cpu,
                        int *leader, struct text *why)
{
    static const char name[] = "affected_cpus";
    char text[FILE_SIZE];
    if (!read_file(cpufreq, cpu, name, text))
        return refuse(why, cpu, name);
    struct word rest = word_trimmed(text);
    *leader = cpu;
    for (int64_t other = 0; word_take_integer(&rest, INT_MAX, &other); word_skip_blanks(&rest)) {
        if (!has_cpu(cores, other)) {
            text_append(why, "cpu%d shares its clock with cpu%d, which is not this process's", cpu,
                        (int)other);
            return false;
        }
        *leader = other < *leader ? (int)other : *leader;
    }
    errno = EINVAL;
    return word_is_empty(rest) || refuse(why, cpu, name);
}

static bool add_clock(struct cpufreq *cpufreq, int cpu, struct text *why)
{
    static const char floor_file[] = "scaling_min_freq";
    struct clock clock = {.cpu = cpu};
    const int file = open_file(cpufreq, cpu, LIMIT_FILE, O_WRONLY);
    if (file < 0)
        return refuse(why, cpu, LIMIT_FILE);
    close(file);
    if (cpufreq->locks < 0) /* not before, since most processes may not set a limit */
        cpufreq->locks = watchdog_start(cpufreq->root, why);
    if (cpufreq->locks < 0 || !lock_cpu(cpufreq, cpu, why))
        return false;
    if (!read_kilohertz(cpufreq, cpu, LIMIT_FILE, &clock.original))
        return refuse(why, cpu, LIMIT_FILE);
    if (!read_kilohertz(cpufreq, cpu, floor_file, &clock.least))
        return refuse(why, cpu, floor_file);
    clock.present = clock.original;
    cpufreq->clock[cpufreq->clocks++] = clock;
    return true;
}

static bool add_clocks(struct cpufreq *cpufreq, const struct cores *cores, struct text *why)
{
    for (int cpu = 0; cpu < (int)(CHAR_BIT * sizeof cores->mask); cpu++) {
        int leader = 0;
        if (has_cpu(cores, cpu) && (!find_leader(cpufreq, cores, cpu, &leader, why) ||
                                    (leader == cpu && !add_clock(cpufreq, cpu, why))))
            return false;
    }
    const bool has_range = cpufreq_least_fraction(cpufreq) < 1;
    if (!has_range)
        text_append(why, "the cores are held at one frequency");
    return has_range;
}

static bool tell_watchdog(const struct cpufreq *cpufreq, struct text *why)
{
    bool is_told = true;
    for (int c = 0; c < cpufreq->clocks && is_told; c++) {
        char word[48];
        snprintf(word, sizeof word, "%d=%" PRId64 " ", cpufreq->clock[c].cpu,
                 cpufreq->clock[c].original);
        is_told = tell(word);
    }
    is_told = is_told && tell("\n");
    if (!is_told)
        text_append(why, "the watchdog has ended");
    return is_told;
}

struct cpufreq *cpufreq_claim(const char *root, const struct cores *cores, struct text *why)
{
    if (getauxval(AT_SECURE)) { /* its user could kill it, and leave the cores slow */
        text_append(why, "the program has privileges that its user lacks");
        return NULL;
    }
    const size_t cpus = (size_t)CPU_COUNT_S(sizeof cores->mask, cores->mask);
    struct cpufreq *cpufreq = malloc(sizeof *cpufreq + cpus * sizeof *cpufreq->clock);
    if (!cpufreq) {
        text_append(why, "out of host memory");
        return NULL;
    }
    *cpufreq = (struct cpufreq){root, .locks = -1};
    if (add_clocks(cpufreq, cores, why) && tell_watchdog(cpufreq, why))
        return cpufreq;
    cpufreq_release(cpufreq);
    return NULL;
}

double cpufreq_least_fraction(const struct cpufreq *cpufreq)
{
    double fraction = 1;
    for (int c = 0; c < cpufreq->clocks; c++)
        fraction =
            fmin(fraction, (double)cpufreq->clock[c].least / (double)cpufreq->clock[c].original);
    return fraction;
}

bool cpufreq_limit(struct cpufreq *cpufreq, double fraction)
{
    bool is_set = true;
    cpufreq->has_lowered |= fraction < 1;
    for (struct clock *clock = cpufreq->clock; clock < cpufreq->clock + cpufreq->clocks; clock++) {
        const double original = (double)clock->original;
        const int64_t limit =
            (int64_t)fmin(original, fmax((double)clock->least, fraction * original));
        if (limit != clock->present)
            is_set &= write_limit(cpufreq, clock, limit);
    }
    return is_set;
}

/* The kernel shows a new limit only once it has applied it, and the next claim will read it. */
static void await_original_limits(const struct cpufreq *cpufreq)
{
    const double begin = clock_seconds();
    for (int c = 0; c < cpufreq->clocks; c++) {
        int64_t shown = 0;
        while (read_kilohertz(cpufreq, cpufreq->clock[c].cpu, LIMIT_FILE, &shown) &&
               shown < cpufreq->clock[c].original && clock_seconds() < begin + SETTLING_SECONDS)
            thread_doze(begin);
    }
}

bool cpufreq_release(struct cpufreq *cpufreq)
{
    const bool is_restored = cpufreq_limit(cpufreq, 1);
    if (cpufreq->has_lowered)
        await_original_limits(cpufreq);
    if (cpufreq->locks >= 0) {
        tell("\n"); /* a line with no limits */
        fcntl(cpufreq->locks, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
    }
    free(cpufreq);
    return is_restored;
}
