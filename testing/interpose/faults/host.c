/* A LAPACK program with one habit, which its argument names. It prints what it observes.
 *
 *   0, 1, 2   closes that descriptor, and watches the files that are opened in its process
 *   barrier   keeps its matrix read-only until its SIGSEGV handler is called
 *   thread    after a call, starts a thread as CUDA does, with the default stack
 *   chdir     goes to the folder "sub" before its first call
 *   talk      writes a line to descriptors 1, 2 and 3 after each of three calls */
#include "luge.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))
#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

enum { ORDER = 64, COUNT = 200, DEEP_BYTES = 6 << 20 };

static _Alignas(1 << 16) double matrices[COUNT][ORDER * ORDER];
static int closed = -1;
static atomic_int opened, misplaced, faults_elsewhere;
static pthread_t main_thread;

static int watch(int file)
{
    const int error = errno;
    if (closed >= 0) {
        opened++;
        misplaced += file == closed || write(closed, "x", 1) >= 0 || errno != EBADF;
    }
    errno = error;
    return file;
}

EXPORTED int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): started above */
    const mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return watch(openat(AT_FDCWD, path, flags, mode));
}

EXPORTED FILE *fopen(const char *path, const char *mode)
{
    FILE *file = NEXT(fopen)(path, mode);
    if (file)
        watch(fileno(file));
    return file;
}

EXPORTED int memfd_create(const char *name, unsigned flags)
{
    return watch(NEXT(memfd_create)(name, flags));
}

/* Twos on the diagonal, and ones below it in the first column, which become halves. */
static void fill(void)
{
    for (int k = 0; k < COUNT; k++)
        for (int i = 0; i < ORDER * ORDER; i++)
            matrices[k][i] = i % (ORDER + 1) == 0 ? 2 : i < ORDER;
}

static const char *factor(void)
{
    void (*dgetrf)(int *, int *, double *, int *, int *, int *) = dlsym(RTLD_DEFAULT, "dgetrf_");
    int n = ORDER, pivots[ORDER], info = -1;
    dgetrf(&n, &n, matrices[0], &n, pivots, &info);
    return info == 0 && matrices[0][ORDER - 1] == 0.5 ? "right" : "wrong";
}

static const char *factor_batch(void)
{
    static int32_t pivots[COUNT * ORDER], info[COUNT];
    __typeof__(luge_dgetrf_batch) *batch = dlsym(RTLD_DEFAULT, "luge_dgetrf_batch");
    const int result = batch(NULL, ORDER, ORDER, matrices[1], ORDER, (int64_t)ORDER * ORDER, pivots,
                             info, COUNT - 1);
    return result == 0 && matrices[COUNT - 1][ORDER - 1] == 0.5 ? "right" : "wrong";
}

static void call_without(int descriptor)
{
    const int report = dup(STDOUT_FILENO);
    close(descriptor);
    closed = descriptor;
    const char *single = factor(), *batch = factor_batch();
    const int next = openat(AT_FDCWD, "/dev/null", O_RDONLY);
    closed = -1;
    dprintf(report, "%s %s opened=%d misplaced=%d next=%d\n", single, batch, opened, misplaced,
            next);
}

static void *use_much_stack(void *unused)
{
    volatile char deep[DEEP_BYTES];
    for (int at = DEEP_BYTES - 1; at >= 0; at -= 1024)
        deep[at] = 1;
    return deep[DEEP_BYTES - 1] ? unused : NULL;
}

static void unprotect(int signal_number)
{
    (void)signal_number;
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    if (!pthread_equal(pthread_self(), main_thread) && sigismember(&blocked, SIGINT) &&
        sigismember(&blocked, SIGALRM) && !sigismember(&blocked, SIGBUS)) {
        use_much_stack(NULL);
        faults_elsewhere++;
    }
    mprotect(matrices, sizeof matrices, PROT_READ | PROT_WRITE);
}

static void call_behind_barrier(void)
{
    main_thread = pthread_self();
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = unprotect}, NULL);
    mprotect(matrices, sizeof matrices, PROT_READ);
    const char *verdict = factor();
    printf("%s faults=%d\n", verdict, faults_elsewhere);
}

static void talk(void)
{
    for (int call = 0; call < 3; call++) {
        fill();
        const char *verdict = factor();
        for (int file = 1; file <= 3; file++)
            dprintf(file, "%s says the program\n", verdict);
    }
}

int main(int argc, char **argv)
{
    const char *habit = argc > 1 ? argv[1] : "";
    pthread_t thread;
    fill();
    if (habit[0] >= '0' && habit[0] <= '2')
        call_without(habit[0] - '0');
    else if (strcmp(habit, "barrier") == 0)
        call_behind_barrier();
    else if (strcmp(habit, "talk") == 0)
        talk();
    else if (strcmp(habit, "chdir") != 0 || chdir("sub") == 0)
        puts(factor());
    if (strcmp(habit, "thread") == 0 && pthread_create(&thread, NULL, use_much_stack, NULL) == 0 &&
        pthread_join(thread, NULL) == 0)
        puts("joined");
    return 0;
}
