/* caller PROCESSES WAVES CALLS ENDING: each process starts WAVES times four threads, which each
 * make CALLS tiny calls of dgesv_. All then end by "exit", "_exit" or "kill". With the ending
 * "jump", every call is wrong and xerbla jumps out of it. */
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4 };

static long calls;
static bool jumps;
static _Thread_local jmp_buf before_call;

__attribute__((visibility("default"))) void xerbla_(void);
void xerbla_(void)
{
    longjmp(before_call, 1);
}

typedef void gesv(int *, int *, double *, int *, int *, double *, int *, int *);

static void call(gesv *solve)
{
    double a[] = {1, 2, 3, 4}, b[] = {1, 1};
    int n = 2, nrhs = jumps ? -1 : 1, pivots[2], info = 0;
    if (!setjmp(before_call))
        solve(&n, &nrhs, a, &n, pivots, b, &n, &info);
}

static void *make_calls(void *solve)
{
    for (long i = 0; i < calls; i++)
        call((gesv *)solve);
    return NULL;
}

int main(int argc, char **argv)
{
    void *solve = dlsym(RTLD_DEFAULT, "dgesv_");
    if (argc != 5 || !solve)
        return EXIT_FAILURE;
    calls = strtol(argv[3], NULL, 10);
    jumps = strcmp(argv[4], "jump") == 0;
    make_calls(solve); /* so that children inherit a thread that has called */
    for (long left = strtol(argv[1], NULL, 10); left > 1 && fork() == 0; left--)
        continue;
    for (long waves = strtol(argv[2], NULL, 10); waves > 0; waves--) {
        pthread_t threads[THREADS];
        for (int i = 1; i < THREADS; i++)
            if (pthread_create(&threads[i], NULL, make_calls, solve) != 0)
                return EXIT_FAILURE;
        make_calls(solve);
        for (int i = 1; i < THREADS; i++)
            pthread_join(threads[i], NULL);
    }
    wait(NULL);
    if (strcmp(argv[4], "kill") == 0)
        raise(SIGKILL);
    if (strcmp(argv[4], "_exit") == 0)
        _exit(EXIT_SUCCESS);
    return EXIT_SUCCESS;
}
