/* notes.sh builds this as a LAPACK whose INFO is its TAG, and as a plug-in that calls one. */
#include <dlfcn.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

/* zheevr has 23 arguments and three strings, which is the most of any common routine. */
#define FIVE(X, i) X(i##0), X(i##1), X(i##2), X(i##3), X(i##4)
#define WORDS(X) FIVE(X, 1), FIVE(X, 2), FIVE(X, 3), FIVE(X, 4), FIVE(X, 5)
#define PARAMETER(i) intptr_t word##i
#define WORD(i) word##i
#define NUMBER(i) i

void zheevr_(int *info, WORDS(PARAMETER));
void zgeqrf_(void);
void dgetrf_(const int *m, void *n, void *a, void *lda, void *ipiv, void *info);
int plugin_factor(void);

#ifdef TAG
void zgeqrf_(void)
{
    usleep(50000);
}

void zheevr_(int *info, WORDS(PARAMETER))
{
    const intptr_t found[] = {WORDS(WORD)}, expected[] = {WORDS(NUMBER)};
    *info = TAG;
    for (size_t i = 0; i < sizeof found / sizeof *found; i++)
        if (found[i] != expected[i])
            *info = -1;
    zgeqrf_();
    if (getenv("TEST_KILL"))
        raise(SIGKILL);
}

void dgetrf_(const int *m, void *n, void *a, void *lda, void *ipiv, void *info)
{
    if (*m == 200)
        raise(SIGKILL);
    ((__typeof__(dgetrf_) *)dlsym(RTLD_NEXT, "dgetrf_"))(m, n, a, lda, ipiv, info);
}
#else
int plugin_factor(void)
{
    int info = 0;
#ifdef BY_POINTER
    __typeof__(zheevr_) *zheevr = dlsym(RTLD_DEFAULT, "zheevr_");
#else
    __typeof__(zheevr_) *zheevr = zheevr_;
#endif
    zheevr(&info, WORDS(NUMBER));
    return info;
}
#endif
