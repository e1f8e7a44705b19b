/* jumper ROUTINE ORDER: a fault in the matrix makes a handler jump out of that call of order 2.
 * Each of the routines is then called on the same arrays, from deeper in the stack. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void dgetrf_(int *m, int *n, double *a, int *lda, int *ipiv, int *info);
void dgesv_(int *n, int *nrhs, double *a, int *lda, int *ipiv, double *b, int *ldb, int *info);
int LAPACKE_dgesv(int, int n, int nrhs, double *a, int lda, int *ipiv, double *b, int ldb);

enum { MOST = 16, BY_COLUMNS = 102 };
static sigjmp_buf before_call;
static double *a, b[MOST];
static int pivots[MOST];

static void jump(int number)
{
    siglongjmp(before_call,
               number); /* NOLINT(bugprone-signal-handler,cert-sig30-c,cert-msc54-cpp) */
}

static int call(const char *routine, int n)
{
    int one = 1, ld = MOST, info = -1;
    if (strcmp(routine, "dgetrf") == 0)
        dgetrf_(&n, &n, a, &ld, pivots, &info);
    else if (strcmp(routine, "dgesv") == 0)
        dgesv_(&n, &one, a, &ld, pivots, b, &ld, &info);
    else
        info = LAPACKE_dgesv(BY_COLUMNS, n, 1, a, ld, pivots, b, ld);
    return info;
}

/* It leaves what luge had on the stack as it was. */
__attribute__((noinline)) static void call_from_deep(const char *routine, int n)
{
    volatile char room[1 << 17];
    room[0] = 0;
    printf("info=%d\n", call(routine, n) + room[0]);
}

int main(int argc, char **argv)
{
    const size_t bytes = sizeof *a * MOST * MOST;
    a = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (argc != 3 || a == MAP_FAILED)
        return EXIT_FAILURE;
    for (int i = 0; i < MOST; i++)
        a[i * MOST + i] = 1;
    signal(SIGSEGV, jump);
    for (const char *const *next = (const char *[]){"dgetrf", "dgesv", "LAPACKE_dgesv", NULL};
         *next; next++) {
        call(argv[1], 2); /* later calls from that place take the short way */
        mprotect(a, bytes, PROT_NONE);
        if (sigsetjmp(before_call, 1) == 0)
            return call(argv[1], 2), EXIT_FAILURE;
        mprotect(a, bytes, PROT_READ | PROT_WRITE);
        call_from_deep(*next, (int)strtol(argv[2], NULL, 10));
    }
    return EXIT_SUCCESS;
}
