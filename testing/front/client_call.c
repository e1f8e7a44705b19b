#include "testing/front/client_call.h"

#include "base/call.h"

#include <complex.h>
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The top left corner of an n x n identity, or the top of n x nrhs zeros. By rows. */
typedef double corner[3][3];
static const corner matrix = {{1, 2, 0}, {4, 2, 2}, {2, 5, 3}};
static const corner factors = {{4, 2, 2}, {.5, 4, 2}, {.25, .375, -1.25}};
static const corner inverse = {{.2, .3, -.2}, {.4, -.15, .1}, {-.8, .05, .3}};
static const corner right_side = {{5}, {14}, {21}}, solution = {{1}, {2}, {3}};

struct problem {
    enum routine routine;
    const struct options *options;
    struct view a, b, work;
    void *pivots;
};

/* Takes the place of LAPACK's, which ends the program. */
__attribute__((visibility("default"))) void xerbla_(const char *name, const int *position);
void xerbla_(const char *name, const int *position)
{
    printf("xerbla %.5s %d\n", name, *position);
}

static double element(const corner top, int64_t row, int64_t col)
{
    const bool is_square = top != right_side && top != solution;
    return row < 3 && col < 3 ? top[row][col] : is_square && row == col;
}

static struct view allocate(const struct scalar *type, int64_t rows, int64_t cols)
{
    return view_of(type, calloc((size_t)(rows * cols + 1), type->size), rows, cols, max64(rows, 1));
}

static void fill(struct view a, const corner top)
{
    for (int64_t col = 0; col < a.cols; col++)
        for (int64_t row = 0; row < a.rows; row++)
            scalar_store(a.type, view_at(a, row, col), element(top, row, col));
}

/* Null stands for NaN throughout. */
static bool holds(struct view a, const corner top)
{
    for (int64_t col = 0; col < a.cols; col++)
        for (int64_t row = 0; row < a.rows; row++) {
            const double complex value = scalar_load(a.type, view_at(a, row, col));
            if (top ? !(cabs(value - element(top, row, col)) < 30 * a.type->epsilon)
                    : !isnan(creal(value)))
                return false;
        }
    return true;
}

static int64_t right_pivot(int64_t index)
{
    return index < 2 ? index + 2 : index + 1;
}

static int64_t load_integer(const struct problem *p, const void *array, int64_t i)
{
    return p->options->bits == 64 ? ((const int64_t *)array)[i] : ((const int32_t *)array)[i];
}

static void store_integer(const struct problem *p, void *array, int64_t i, int64_t value)
{
    if (p->options->bits == 64)
        ((int64_t *)array)[i] = value;
    else
        ((int32_t *)array)[i] = (int32_t)value;
}

static bool has_right_pivots(const struct problem *p)
{
    for (int64_t i = 0; i < p->a.rows; i++)
        if (load_integer(p, p->pivots, i) != right_pivot(i))
            return false;
    return true;
}

static int64_t invoke(const struct problem *p, void *function)
{
    /* A 32-bit integer is followed by ones, so that reading 64 bits of it goes wrong. */
    const struct options *o = p->options;
    const int64_t values[] = {
        o->n, o->nrhs, o->lda ? o->lda : p->a.ld, p->b.ld, o->lwork ? o->lwork : p->a.ld, -99};
    int64_t *slots = malloc(sizeof values);
    memset(slots, 0xff, sizeof values);
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        store_integer(p, &slots[i], 0, values[i]);
    void *n = slots, *nrhs = slots + 1, *lda = slots + 2, *ldb = slots + 3, *lwork = slots + 4;
    void *info = slots + 5, *a = p->a.data, *b = p->b.data;

    typedef const void *arg;
    if (p->routine == ROUTINE_GETRF)
        ((void (*)(arg, arg, arg, arg, arg, arg))function)(n, n, a, lda, p->pivots, info);
    else if (p->routine == ROUTINE_GETRI)
        ((void (*)(arg, arg, arg, arg, arg, arg, arg))function)(n, a, lda, p->pivots, p->work.data,
                                                                lwork, info);
    else if (p->routine == ROUTINE_GETRS)
        ((void (*)(arg, arg, arg, arg, arg, arg, arg, arg, arg))function)(
            &o->trans, n, nrhs, a, lda, p->pivots, b, ldb, info);
    else
        ((void (*)(arg, arg, arg, arg, arg, arg, arg, arg))function)(n, nrhs, a, lda, p->pivots, b,
                                                                     ldb, info);
    const int64_t result = load_integer(p, info, 0);
    free(slots);
    return result;
}

static int64_t invoke_with_traps(const struct problem *p, void *function, bool *disturbed)
{
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_UPWARD);
    feenableexcept(FE_ALL_EXCEPT);
    const int traps = fegetexcept(); /* some processors have none */
    errno = EDOM;
    const int64_t info = invoke(p, function);
    *disturbed = errno != EDOM || fegetround() != FE_UPWARD || fegetexcept() != traps ||
                 fetestexcept(FE_ALL_EXCEPT);
    fesetenv(FE_DFL_ENV);
    return info;
}

static const char *verdict(const struct problem *p, const corner a_before)
{
    if (p->options->lwork == -1)
        return creal(scalar_load(p->a.type, p->work.data)) >= (double)p->options->n ? "enough"
                                                                                    : "short";
    if (holds(p->a, p->routine == ROUTINE_GETRI ? inverse : factors) && holds(p->b, solution) &&
        has_right_pivots(p))
        return "right";
    if (holds(p->a, a_before) && holds(p->b, right_side))
        return "unchanged";
    if (holds(p->a, p->routine == ROUTINE_GETRS ? factors : NULL) && holds(p->b, NULL))
        return "nan";
    return "wrong";
}

static void run(const struct scalar *type, enum routine routine, const struct options *options)
{
    const int64_t n = options->lwork == -1 ? 0 : options->n; /* a query needs no arrays */
    const bool solves = routine == ROUTINE_GETRS || routine == ROUTINE_GESV;
    const bool is_factored = routine == ROUTINE_GETRI || routine == ROUTINE_GETRS;
    struct problem p = {routine,
                        options,
                        allocate(type, n, n),
                        allocate(type, n, solves ? options->nrhs : 0),
                        allocate(type, n, 1),
                        calloc((size_t)max64(n, 1), (size_t)options->bits / 8)};
    p.a.ld = max64(options->n, 1);
    fill(p.a, is_factored ? factors : matrix);
    fill(p.b, right_side);
    for (int64_t i = 0; i < n; i++)
        store_integer(&p, p.pivots, i, is_factored ? right_pivot(i) : -1);
    if (options->pivot)
        store_integer(&p, p.pivots, n - 1, options->pivot);

    char name[64];
    snprintf(name, sizeof name, "%s%c%s%s", options->prefix, type->letter, routine_name(routine),
             options->suffix);
    void *function = dlsym(RTLD_DEFAULT, name);
    bool disturbed = false;
    const int64_t info =
        options->traps ? invoke_with_traps(&p, function, &disturbed) : invoke(&p, function);
    printf("%c%s info=%" PRId64 " %s%s\n", type->letter, routine_name(routine), info,
           verdict(&p, is_factored ? factors : matrix), disturbed ? " disturbed" : "");
    free(p.a.data);
    free(p.b.data);
    free(p.work.data);
    free(p.pivots);
}

bool client_call(const char *name, const struct options *options)
{
    bool is_known = false;
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
        for (int routine = ROUTINE_GETRF; routine <= ROUTINE_GESV; routine++)
            if (strcmp(name, "all") == 0 ||
                (name[0] == type->letter && strcmp(name + 1, routine_name(routine)) == 0)) {
                run(type, routine, options);
                is_known = true;
            }
    return is_known;
}
