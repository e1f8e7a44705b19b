#include "lapack_compat/lapacke_call.h"

#include "lapack_compat/nan.h"

static struct view view_in_layout(const struct lapacke_call *c, void *data, int64_t cols,
                                  int64_t ld)
{
    struct view a = view_of(&scalars[c->symbol->precision], data, c->given.m, cols, ld);
    a.by_rows = c->given.layout == LAYOUT_BY_ROWS;
    return a;
}

struct lapacke_call lapacke_call_from(const struct symbol *symbol, enum integer_width width,
                                      const struct lapacke_arguments *arguments)
{
    struct lapacke_call c = {symbol, width, *arguments, {.routine = symbol->routine}};
    struct lapacke_arguments *x = &c.given;
    int64_t *const integers[] = {&x->m, &x->n, &x->nrhs, &x->lda, &x->ldb, &x->lwork};
    for (size_t i = 0; i < sizeof integers / sizeof *integers; i++)
        *integers[i] = integer_passed(width, *integers[i]);
    c.call.a = view_in_layout(&c, x->a, x->n, x->lda);
    if (routine_solves(symbol->routine))
        c.call.b = view_in_layout(&c, x->b, x->nrhs, x->ldb);
    trans_from_letter(x->trans, &c.call.trans);
    return c;
}

bool lapacke_is_query(const struct lapacke_call *c)
{
    return c->given.lwork == -1;
}

/* The layout comes first, so every position is one more than in Fortran. */
static int position_of_a(const struct lapacke_call *c)
{
    return routine_matrix_position(c->call.routine) + 1;
}

/* After A come its leading dimension and the pivots. */
static int position_of_b(const struct lapacke_call *c)
{
    return position_of_a(c) + 3;
}

static bool rows_overlap(struct view a)
{
    return a.by_rows && a.ld < a.cols;
}

int lapacke_bad_layout(const struct lapacke_call *c)
{
    if (!layout_is_known(c->given.layout))
        return 1;
    if (rows_overlap(c->call.a))
        return position_of_a(c) + 1;
    return rows_overlap(c->call.b) ? position_of_b(c) + 1 : 0;
}

bool lapacke_is_bad(const struct lapacke_call *c)
{
    struct call in_fortran = c->call;
    in_fortran.pivots = c->given.ipiv;
    if (c->call.a.by_rows)
        in_fortran.a.ld = in_fortran.b.ld = max64(1, c->given.m);
    if (lapacke_bad_layout(c))
        return true;
    if (lapacke_is_query(c)) /* whose arrays may be null */
        return c->given.n < 0 || in_fortran.a.ld < max64(1, c->given.n);
    if (c->call.routine == ROUTINE_GETRS &&
        !trans_from_letter(c->given.trans, &in_fortran.trans))
        return true;
    return call_bad_argument(&in_fortran) ||
           (symbol_takes_workspace(c->symbol) && c->given.lwork < max64(1, c->given.n));
}

/* LAPACKE looks before it has checked any size, and no further than the leading dimension. */
static bool shows_nan(struct view a)
{
    a = view_as_stored(a);
    a.rows = min64(a.rows, a.ld);
    return a.data && a.rows > 0 && !view_is_too_large(a) && holds_nan(a);
}

int lapacke_array_with_nan(const struct lapacke_call *c)
{
    if (!layout_is_known(c->given.layout))
        return 0;
    if (shows_nan(c->call.a))
        return position_of_a(c);
    return shows_nan(c->call.b) ? position_of_b(c) : 0;
}
