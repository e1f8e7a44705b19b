#include "lapack_compat/lapacke_adapter.h"

#include "lapack_compat/intercept.h"

#include <stdlib.h>
#include <string.h>

/* A tile's lines stay in the cache even when both leading dimensions are powers of two. */
enum { TILE_ROWS = 256, TILE_COLS = 8 };

/* Inlined, so that `size` is a constant and each element takes one move. */
__attribute__((always_inline)) static inline void copy_tile(struct view to, struct view from,
                                                            int64_t size)
{
    for (int64_t row = 0; row < to.rows; row++)
        for (int64_t col = 0; col < to.cols; col++)
            memcpy(to.data + (row + col * to.ld) * size, from.data + (row * from.ld + col) * size,
                   (size_t)size);
}

static void copy_rows_to_columns(struct view to, struct view from)
{
    for (int64_t row = 0; row < to.rows; row += TILE_ROWS)
        for (int64_t col = 0; col < to.cols; col += TILE_COLS) {
            const int64_t row_end = min64(row + TILE_ROWS, to.rows);
            const int64_t col_end = min64(col + TILE_COLS, to.cols);
            const struct view target = view_cols(view_rows(to, row, row_end), col, col_end);
            const struct view source = view_cols(view_rows(from, row, row_end), col, col_end);
            if (to.type->size == 4)
                copy_tile(target, source, 4);
            else if (to.type->size == 8)
                copy_tile(target, source, 8);
            else
                copy_tile(target, source, 16);
        }
}

/* A matrix of the caller's, and what the Fortran routine gets for it. */
struct operand {
    struct view given, by_columns;
    void *copy;
};

/* False if out of memory. */
static bool operand_open(struct operand *operand, struct view given, bool is_used)
{
    *operand = (struct operand){given, given, NULL};
    if (!given.by_rows)
        return true;
    struct view *by_columns = &operand->by_columns;
    *by_columns = view_of(given.type, given.data, given.rows, given.cols, max64(1, given.rows));
    if (!is_used || view_is_empty(given))
        return true;
    operand->copy = view_is_too_large(*by_columns) ? NULL : malloc((size_t)view_bytes(given));
    by_columns->data = operand->copy;
    if (operand->copy)
        copy_rows_to_columns(*by_columns, given);
    return operand->copy;
}

static void operand_close(struct operand *operand, bool has_result)
{
    if (operand->copy && has_result)
        copy_rows_to_columns(view_transposed(operand->given), view_transposed(operand->by_columns));
    free(operand->copy);
}

/* 0 if the provider gives no usable answer. */
static int64_t workspace_wanted(struct forwarding query, const struct scalar *type,
                                struct caller_state *caller)
{
    const int64_t lwork = -1;
    double _Complex answer = 0;
    struct lapack_arguments x = *query.arguments;
    x.work = &answer;
    x.lwork = &lwork;
    query.arguments = &x;
    const double wanted = forward(&query, caller) == 0 ? (double)scalar_load(type, &answer) : 0;
    return wanted > 0 && wanted < INT32_MAX ? (int64_t)wanted : 0;
}

static int64_t run_by_columns(const struct lapacke_call *c, struct view a, struct view b,
                              const struct provider *fortran, const struct settings *settings,
                              struct caller_state *caller)
{
    const enum routine routine = c->call.routine;
    int64_t lwork = c->given.lwork, info = 0;
    struct lapack_arguments x = {
        .trans = routine == ROUTINE_GETRS ? &c->given.trans : NULL,
        .m = routine == ROUTINE_GETRF ? &a.rows : NULL,
        .n = &a.cols,
        .nrhs = &b.cols,
        .lda = &a.ld,
        .ldb = &b.ld,
        .lwork = routine == ROUTINE_GETRI ? &lwork : NULL,
        .a = a.data,
        .b = b.data,
        .work = c->given.work,
        .ipiv = c->given.ipiv,
        .info = &info,
    };
    const struct forwarding given = {*fortran, routine, &x, WIDTH_64, c->width};
    void *workspace = NULL;
    if (routine == ROUTINE_GETRI && !symbol_takes_workspace(c->symbol)) {
        lwork = max64(1, a.cols);
        if (!lapacke_is_bad(c))
            lwork = max64(lwork, workspace_wanted(given, a.type, caller));
        x.work = workspace = reallocarray(NULL, (size_t)lwork, a.type->size);
        if (!workspace)
            return LAPACKE_NO_WORKSPACE;
    }
    intercept_decide_and_run(c->symbol, &given, settings, caller);
    free(workspace);
    return info < 0 ? info - 1 : info;
}

int64_t lapacke_adapt(const struct lapacke_call *c, const struct provider *fortran,
                      const struct settings *settings, struct caller_state *caller)
{
    const bool uses_arrays = !lapacke_is_bad(c) && !lapacke_is_query(c);
    struct operand a = {0}, b = {0};
    int64_t info = LAPACKE_NO_ROOM_TO_TRANSPOSE;
    if (operand_open(&a, c->call.a, uses_arrays) && operand_open(&b, c->call.b, uses_arrays))
        info = run_by_columns(c, a.by_columns, b.by_columns, fortran, settings, caller);
    operand_close(&a, info >= 0 && c->call.routine != ROUTINE_GETRS);
    operand_close(&b, info >= 0);
    return info;
}
