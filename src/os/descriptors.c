/* System calls are made directly, since libc's wrappers are cancellation points. */
#include "os/descriptors.h"

#include "os/thread.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { STANDARD_COUNT = 3, REMOVING = -1 };

/* No lock, which a signal handler's exit() could meet on the thread that holds it. */
struct reservations {
    atomic_int count; /* or REMOVING */
    atomic_bool has_placeholders, ever_had_placeholders;
};

static struct reservations own, *_Atomic reservations = &own;

struct reservations *descriptors_reservations(void)
{
    return reservations;
}

void descriptors_share(struct reservations *shared)
{
    reservations = shared;
}

/* To poll(), a placeholder is closed too. */
static bool are_all_open(void)
{
    struct pollfd standard[STANDARD_COUNT] = {{.fd = 0}, {.fd = 1}, {.fd = 2}};
    return syscall(SYS_ppoll, standard, STANDARD_COUNT, &(struct timespec){0}, NULL, 0) >= 0 &&
           !((standard[0].revents | standard[1].revents | standard[2].revents) & POLLNVAL);
}

static void add_placeholders(void)
{
    reservations->has_placeholders = reservations->ever_had_placeholders = true;
    long file = 0;
    while (0 <= file && file < STANDARD_COUNT)
        file = syscall(SYS_openat, AT_FDCWD, "/dev/null", O_PATH | O_CLOEXEC);
    if (file >= 0)
        syscall(SYS_close, file);
}

/* They are told by their kind, since the program may have put a file in the place of one. */
static void remove_placeholders(void)
{
    for (int file = 0; file < STANDARD_COUNT; file++) {
        struct stat status;
        if (fstat(file, &status) == 0 && S_ISCHR(status.st_mode) && fcntl(file, F_GETFL) & O_PATH)
            syscall(SYS_close, file);
    }
    reservations->has_placeholders = false;
}

void descriptors_reserve(void)
{
    const int error = errno;
    for (int count = reservations->count;
         count == REMOVING ||
         !atomic_compare_exchange_weak(&reservations->count, &count, count + 1);
         count = reservations->count)
        if (count == REMOVING)
            syscall(SYS_nanosleep, &(struct timespec){0, 1000}, NULL);
    if (!are_all_open())
        add_placeholders();
    errno = error;
}

void descriptors_release(void)
{
    int count = reservations->count; /* 0 in a child that was forked inside a reservation */
    while (count > 0 && !atomic_compare_exchange_weak(&reservations->count, &count, count - 1))
        continue;
    if (count != 1 || !reservations->has_placeholders)
        return;
    const int error = errno;
    const sigset_t signals = signals_block_asynchronous();
    if (atomic_compare_exchange_strong(&reservations->count, &(int){0}, REMOVING)) {
        remove_placeholders();
        reservations->count = 0;
    }
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    errno = error;
}

/* A fork copies the descriptors and the memory at different moments, so they may disagree. */
static void release_in_child(void)
{
    if (reservations->ever_had_placeholders)
        remove_placeholders();
    reservations->count = 0;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, release_in_child);
}

void descriptors_close_from(int first, int kept)
{
    DIR *listing = opendir("/proc/self/fd");
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): the listing is this thread's own */
    for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
        const int file = (int)strtol(entry->d_name, NULL, 10); /* the dots give 0 */
        if (file >= first && file != kept && file != dirfd(listing))
            close(file);
    }
    if (listing)
        closedir(listing);
}
