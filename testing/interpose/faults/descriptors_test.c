/* Placeholders on a closed standard input, beside threads, forks and dup2. */
#include "os/descriptors.h"
#include "testing/support/tap.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, ROUNDS = 2000 };

static atomic_int misplaced;

static bool is_closed(void)
{
    return fcntl(STDIN_FILENO, F_GETFD) < 0;
}

static bool is_reserved(void)
{
    char byte = 0;
    return !is_closed() && read(STDIN_FILENO, &byte, 1) < 0 && errno == EBADF;
}

static void *open_often(void *unused)
{
    for (int round = 0; round < ROUNDS; round++) {
        RESERVE_STANDARD_DESCRIPTORS();
        const int file = open("/dev/zero", O_RDONLY);
        misplaced += file <= STDERR_FILENO;
        close(file);
    }
    return unused;
}

static void check_threads(void)
{
    pthread_t threads[THREADS];
    int started = 0;
    while (started < THREADS && pthread_create(&threads[started], NULL, open_often, NULL) == 0)
        started++;
    for (int t = 0; t < started; t++)
        pthread_join(threads[t], NULL);
    tap_check(started == THREADS && misplaced == 0 && is_closed(),
              "no thread takes away another's placeholder, and the last leaves none");
}

static void check_fork(void)
{
    descriptors_reserve();
    const pid_t child = fork();
    if (child == 0) {
        const bool was_closed = is_closed();
        descriptors_release();
        descriptors_reserve();
        const bool was_reserved = is_reserved();
        descriptors_release();
        _exit(!(was_closed && was_reserved && is_closed()));
    }
    int status = -1;
    tap_check(waitpid(child, &status, 0) == child && status == 0 && is_reserved(),
              "a forked child has none, and makes its own");
    descriptors_release();
}

int main(void)
{
    const int own = open("/dev/null", O_RDONLY);
    close(STDIN_FILENO);
    descriptors_reserve();
    descriptors_reserve();
    descriptors_release();
    tap_check(is_reserved(), "a placeholder cannot be read, and outlasts an inner reservation");
    descriptors_release();
    check_threads();
    check_fork();

    descriptors_reserve();
    dup3(own, STDIN_FILENO, O_CLOEXEC);
    descriptors_release();
    tap_check(!is_closed(), "a file that the program has put in its place stays");
    return tap_finish();
}
