/* The limit that the program has put on its BLAS's threads, which luge's threads keep to as well.
 */
#ifndef LUGE_OS_THREAD_LIMIT_H
#define LUGE_OS_THREAD_LIMIT_H

struct thread_limit {
    int threads;        /* 0 if there is none */
    const char *source; /* a variable's name, or a library's */
};

/* The least of what each loaded BLAS says now, and of the variables of those that are not loaded;
 * or else OMP_NUM_THREADS. Some limits are per thread, so ask on the caller's. */
struct thread_limit thread_limit(void);

static inline int threads_within(int threads, int limit)
{
    return 0 < limit && limit < threads ? limit : threads;
}

/* The first number of a list such as OMP_NUM_THREADS, or 0. */
int threads_in_variable(const char *name);
#endif
