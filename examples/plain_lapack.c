/* An ordinary LAPACK program, which knows nothing of luge. It factors, solves and inverts a random
 * matrix, and prints each call's time and residual.
 *
 * Usage: plain_lapack [ORDER] */
#include <float.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void dgetrf_(const int *m, const int *n, double *a, const int *lda, int *ipiv, int *info);
void dgetri_(const int *n, double *a, const int *lda, const int *ipiv, double *work,
             const int *lwork, int *info);
void dgetrs_(const char *trans, const int *n, const int *nrhs, const double *a, const int *lda,
             const int *ipiv, double *b, const int *ldb, int *info, size_t trans_length);
void dgesv_(const int *n, const int *nrhs, double *a, const int *lda, int *ipiv, double *b,
            const int *ldb, int *info);
void dgemv_(const char *trans, const int *m, const int *n, const double *alpha, const double *a,
            const int *lda, const double *x, const int *incx, const double *beta, double *y,
            const int *incy, size_t trans_length);
double dlange_(const char *norm, const int *m, const int *n, const double *a, const int *lda,
               double *work, size_t norm_length);
void dlarnv_(const int *distribution, int *seed, const int *n, double *x);

enum { DEFAULT_ORDER = 2000, LARGEST_ORDER = 46000, RESIDUAL_LIMIT = 30 };

static const int one = 1;

/* A x = b, and room to work on it. */
struct problem {
    int n;
    double *a, *b, *factors, *x;
    int *pivots;
};

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory) {
        perror("plain_lapack");
        exit(EXIT_FAILURE); /* NOLINT(concurrency-mt-unsafe): one thread */
    }
    return memory;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double norm(int rows, int cols, const double *a)
{
    return dlange_("1", &rows, &cols, a, &rows, NULL, 1);
}

/* y = A x + beta y */
static void multiply(int n, const double *a, const double *x, double beta, double *y)
{
    const double alpha = 1;
    dgemv_("N", &n, &n, &alpha, a, &n, x, &one, &beta, y, &one, 1);
}

/* |M v - w| / (n |M| |v| eps): about 1 or less, if only rounding separates M v from w. */
static double residual(int n, const double *m, const double *v, const double *w, double v_norm)
{
    double *difference = allocate(n, sizeof(double));
    memcpy(difference, w, n * sizeof(double));
    multiply(n, m, v, -1, difference);
    const double size = norm(n, 1, difference);
    free(difference);
    return size / (n * norm(n, n, m) * v_norm * DBL_EPSILON);
}

static bool report(const char *routine, double seconds, int info, double residual)
{
    const bool right = info == 0 && residual < RESIDUAL_LIMIT;
    printf("%-7s %8.3f s   residual %.1e   %s\n", routine, seconds, residual,
           right ? "ok" : "WRONG");
    fflush(stdout);
    return right;
}

static void start_afresh(const struct problem *p)
{
    memcpy(p->factors, p->a, (size_t)p->n * p->n * sizeof(double));
    memcpy(p->x, p->b, p->n * sizeof(double));
}

static double solution_residual(const struct problem *p)
{
    return residual(p->n, p->a, p->x, p->b, norm(p->n, 1, p->x));
}

/* The factors are judged by a solve with them. */
static bool factor(const struct problem *p)
{
    int info = 0, solve_info = 0;
    start_afresh(p);
    const double start = now();
    dgetrf_(&p->n, &p->n, p->factors, &p->n, p->pivots, &info);
    const double seconds = now() - start;
    dgetrs_("N", &p->n, &one, p->factors, &p->n, p->pivots, p->x, &p->n, &solve_info, 1);
    return report("dgetrf", seconds, info ? info : solve_info, solution_residual(p));
}

/* The inverse X is judged by X (A b) - b. */
static bool invert(const struct problem *p)
{
    const int work_size = 64 * p->n;
    double *work = allocate(work_size, sizeof(double));
    int info = 0;
    const double start = now();
    dgetri_(&p->n, p->factors, &p->n, p->pivots, work, &work_size, &info);
    const double seconds = now() - start;
    free(work);
    multiply(p->n, p->a, p->b, 0, p->x);
    const double scale = norm(p->n, p->n, p->a) * norm(p->n, 1, p->b);
    return report("dgetri", seconds, info, residual(p->n, p->factors, p->x, p->b, scale));
}

static bool solve(const struct problem *p)
{
    int info = 0;
    start_afresh(p);
    const double start = now();
    dgesv_(&p->n, &one, p->factors, &p->n, p->pivots, p->x, &p->n, &info);
    const double seconds = now() - start;
    return report("dgesv", seconds, info, solution_residual(p));
}

int main(int argc, char **argv)
{
    char *rest = "";
    const long order = argc > 1 ? strtol(argv[1], &rest, 10) : DEFAULT_ORDER;
    if (argc > 2 || *rest || order < 1 || order > LARGEST_ORDER) {
        fprintf(stderr, "usage: %s [ORDER], from 1 to %d\n", argv[0], LARGEST_ORDER);
        return 2;
    }
    const int n = (int)order, elements = n * n, uniform = 2;
    const struct problem problem = {
        .n = n,
        .a = allocate(elements, sizeof(double)),
        .b = allocate(n, sizeof(double)),
        .factors = allocate(elements, sizeof(double)),
        .x = allocate(n, sizeof(double)),
        .pivots = allocate(n, sizeof(int)),
    };
    int seed[] = {1, 2, 3, 5};
    dlarnv_(&uniform, seed, &elements, problem.a);
    dlarnv_(&uniform, seed, &n, problem.b);

    const bool right = factor(&problem) && invert(&problem) && solve(&problem);
    free(problem.a);
    free(problem.b);
    free(problem.factors);
    free(problem.x);
    free(problem.pivots);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
