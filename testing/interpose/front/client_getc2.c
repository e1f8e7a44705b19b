#include "testing/interpose/front/client_problem.h"

#include <complex.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static bool are_in_range(const struct problem *p)
{
    for (int64_t i = 0; i < p->a.rows; i++)
        if (load_integer(p, p->pivots, i) <= i || load_integer(p, p->pivots, i) > p->a.rows)
            return false;
    return true;
}

/* The largest element is the 5 in row 3 and column 2, and the determinant is -20. */
static const char *verdict(const struct problem *rows, const struct problem *cols)
{
    double complex determinant = 1;
    for (int64_t i = 0; i < rows->a.rows; i++) {
        determinant *= scalar_load(rows->a.type, view_at(rows->a, i, i));
        if ((load_integer(rows, rows->pivots, i) == i + 1) !=
            (load_integer(cols, cols->pivots, i) == i + 1))
            determinant = -determinant;
    }
    if (!are_in_range(rows) || !are_in_range(cols))
        return strcmp(problem_verdict(rows), "unchanged") == 0 ? "unchanged" : "wrong";
    if (isnan(creal(determinant)))
        return "nan";
    const bool starts_right =
        load_integer(rows, rows->pivots, 0) == 3 && load_integer(cols, cols->pivots, 0) == 2;
    return starts_right && cabs(determinant + 20) < 200 * rows->a.type->epsilon ? "right" : "wrong";
}

static void run(const struct scalar *type, bool is_nan, const struct options *o)
{
    struct problem rows = problem_create(type, ROUTINE_GETRF, o, 1);
    struct problem cols = problem_create(type, ROUTINE_GETRF, o, 1); /* for its pivots */
    for (int64_t i = 0; is_nan && i < o->n * o->n; i++)
        scalar_store(type, view_at(rows.a, i % o->n, i / o->n), NAN);
    int64_t n = -1, lda = -1, info = -1;
    store_integer(&rows, &n, 0, o->n);
    store_integer(&rows, &lda, 0, o->lda ? o->lda : rows.a.ld);
    ((void (*)(void *, void *, void *, void *, void *, void *))problem_function(&rows, "getc2"))(
        &n, rows.a.data, &lda, rows.pivots, cols.pivots, &info);
    printf("%cgetc2 info=%" PRId64 " %s\n", type->letter, load_integer(&rows, &info, 0),
           verdict(&rows, &cols));
    problem_destroy(&rows);
    problem_destroy(&cols);
}

bool client_getc2(const char *name, const struct options *options)
{
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        const bool is_nan = name[0] == type->letter && strcmp(name + 1, "getc2-nan") == 0;
        if (is_nan || (name[0] == type->letter && strcmp(name + 1, "getc2") == 0)) {
            run(type, is_nan, options);
            return true;
        }
    }
    return false;
}
