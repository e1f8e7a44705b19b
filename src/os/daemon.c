/* A child that is cloned without an exit signal is hidden from wait(), but only until it execs. So
 * it starts a second one for that, and ends. Both borrow the program's memory as after vfork, and
 * therefore make nothing but system calls. */
#include "os/daemon.h"

#include "os/thread.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define IN_CHILD __attribute__((no_sanitize("address", "thread")))

/* clone(), under the name that ThreadSanitizer does not take for a fork. */
int __clone(int (*)(void *), void *stack, int flags, void *argument, ...);

enum { STACK_BYTES = 16 << 10, LIKE_VFORK = CLONE_VM | CLONE_VFORK };

struct launch {
    _Alignas(16) char stack[2][STACK_BYTES];
    const char *const *arguments;
    int input, output, error;
};

bool daemon_is_possible(void)
{
    int adopts = 0;
    prctl(PR_GET_CHILD_SUBREAPER, &adopts);
    return getpid() != 1 && !adopts;
}

/* An open pipe of the program's would keep its reader waiting. close_range needs Linux 5.9. */
IN_CHILD static bool close_other_files(void)
{
    const long listing = syscall(SYS_openat, AT_FDCWD, "/proc/self/fd", O_RDONLY | O_CLOEXEC);
    _Alignas(struct dirent64) char entries[1024];
    long size = 0;
    while ((size = syscall(SYS_getdents64, listing, entries, sizeof entries)) > 0) {
        for (long at = 0; at < size; at += ((struct dirent64 *)(entries + at))->d_reclen) {
            long file = 0;
            for (const char *c = entries + at + offsetof(struct dirent64, d_name); *c >= '0'; c++)
                file = 10 * file + (*c - '0');
            if (file > STDERR_FILENO && file != listing)
                syscall(SYS_close, file);
        }
    }
    return size == 0;
}

IN_CHILD static int execute(void *argument)
{
    static const char *const environment[] = {NULL};
    struct launch *launch = argument;
    syscall(SYS_execve, launch->arguments[0], launch->arguments, environment);
    launch->error = errno;
    return 1;
}

IN_CHILD static int detach(void *argument)
{
    struct launch *launch = argument;
    if (syscall(SYS_setsid) < 0 || syscall(SYS_chdir, "/") < 0 ||
        syscall(SYS_dup3, launch->input, STDIN_FILENO, 0) < 0 ||
        syscall(SYS_dup3, launch->output, STDOUT_FILENO, 0) < 0 ||
        syscall(SYS_dup3, launch->output, STDERR_FILENO, 0) < 0 || !close_other_files() ||
        __clone(execute, launch->stack[1] + STACK_BYTES, LIKE_VFORK | SIGCHLD, launch) < 0)
        launch->error = errno;
    return 0;
}

bool daemon_start(const char *const *arguments, int input, int output)
{
    struct launch launch = {.arguments = arguments, .input = input, .output = output};
    const sigset_t signals = signals_block_asynchronous();
    const pid_t child = __clone(detach, launch.stack[0] + STACK_BYTES, LIKE_VFORK, &launch);
    if (child < 0)
        launch.error = errno;
    else
        waitpid(child, NULL, (int)__WCLONE);
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    errno = launch.error;
    return launch.error == 0;
}
