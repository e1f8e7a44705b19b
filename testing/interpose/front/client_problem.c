#include "testing/interpose/front/client_problem.h"

#include "routine/call.h"

#include <complex.h>
#include <ctype.h>
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The top left corner of an n x n identity, or the top of n x nrhs zeros. By rows. */
typedef double corner[3][3];
static const corner matrix = {{1, 2, 0}, {4, 2, 2}, {2, 5, 3}};
static const corner factors = {{4, 2, 2}, {.5, 4, 2}, {.25, .375, -1.25}};
static const corner inverse = {{.2, .3, -.2}, {.4, -.15, .1}, {-.8, .05, .3}};
static const corner right_side = {{5}, {14}, {21}}, solution = {{1}, {2}, {3}};

static double element(const corner top, int64_t row, int64_t col)
{
    const bool is_square = top != right_side && top != solution;
    return row < 3 && col < 3 ? top[row][col] : is_square && row == col;
}

static struct view allocate(const struct scalar *type, int64_t rows, int64_t cols, int64_t count)
{
    return view_of(type, calloc((size_t)(rows * cols * count + 1), type->size), rows, cols,
                   max64(rows, 1));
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

int64_t load_integer(const struct problem *p, const void *array, int64_t i)
{
    return p->options->bits == 64 ? ((const int64_t *)array)[i] : ((const int32_t *)array)[i];
}

void store_integer(const struct problem *p, void *array, int64_t i, int64_t value)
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

const char *problem_verdict(const struct problem *p)
{
    if (p->options->lwork == -1)
        return creal(scalar_load(p->a.type, p->work.data)) >= (double)p->options->n ? "enough"
                                                                                    : "short";
    if (holds(p->a, p->routine == ROUTINE_GETRI ? inverse : factors) && holds(p->b, solution) &&
        has_right_pivots(p))
        return "right";
    if (holds(p->a, !routine_rows[p->routine].factors ? factors : matrix) &&
        holds(p->b, right_side))
        return "unchanged";
    if (holds(p->a, p->routine == ROUTINE_GETRS ? factors : NULL) && holds(p->b, NULL))
        return "nan";
    return "wrong";
}

struct problem problem_member(const struct problem *p, int64_t index)
{
    struct problem member = *p;
    member.a.data += index * view_bytes(p->a);
    member.b.data += index * view_bytes(p->b);
    member.pivots = (char *)p->pivots + index * p->a.rows * p->options->bits / 8;
    return member;
}

static void pose(const struct problem *p)
{
    const bool is_factored = !routine_rows[p->routine].factors;
    fill(p->a, is_factored ? factors : matrix);
    fill(p->b, right_side);
    for (int64_t i = 0; i < p->a.rows; i++)
        store_integer(p, p->pivots, i, is_factored ? right_pivot(i) : -1);
}

struct problem problem_create(const struct scalar *type, enum routine routine,
                              const struct options *options, int64_t count)
{
    const int64_t n = options->lwork == -1 ? 0 : options->n; /* a query needs no arrays */
    struct problem p = {routine,
                        options,
                        allocate(type, n, n, count),
                        allocate(type, n, routine_rows[routine].solves ? options->nrhs : 0, count),
                        allocate(type, n, 1, 1),
                        calloc((size_t)max64(n * count, 1), (size_t)options->bits / 8)};
    p.a.ld = max64(options->n, 1);
    for (int64_t k = 0; k < count; k++) {
        const struct problem member = problem_member(&p, k);
        pose(&member);
    }
    if (options->pivot)
        store_integer(&p, p.pivots, n - 1, options->pivot);
    return p;
}

void problem_destroy(struct problem *p)
{
    free(p->a.data);
    free(p->b.data);
    free(p->work.data);
    free(p->pivots);
}

void *problem_function(const struct problem *p, const char *name)
{
    char spelt[64];
    snprintf(spelt, sizeof spelt, "%s%c%s%s", p->options->prefix, p->a.type->letter, name,
             p->options->suffix);
    for (char *c = spelt; p->options->upper && *c; c++)
        *c = (char)toupper(*c);
    return dlsym(RTLD_DEFAULT, spelt);
}
