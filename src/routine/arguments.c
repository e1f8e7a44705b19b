#include "routine/arguments.h"

/* 0 where the routine has no such argument. */
static const struct positions {
    int m, n, nrhs, a, lda, ipiv, b, ldb;
} positions[ROUTINE_COUNT] = {
    [ROUTINE_GETRF] = {.m = 1, .n = 2, .a = 3, .lda = 4, .ipiv = 5},
    [ROUTINE_GETRI] = {.n = 1, .a = 2, .lda = 3, .ipiv = 4},
    [ROUTINE_GETRS] = {.n = 2, .nrhs = 3, .a = 4, .lda = 5, .ipiv = 6, .b = 7, .ldb = 8},
    [ROUTINE_GESV] = {.n = 1, .nrhs = 2, .a = 3, .lda = 4, .ipiv = 5, .b = 6, .ldb = 7},
    [ROUTINE_GEINV] = {.n = 1, .a = 2, .lda = 3},
};

char trans_letter(enum trans trans)
{
    return "NTC"[trans];
}

bool trans_from_letter(char letter, enum trans *trans)
{
    for (int each = TRANSPOSE_NONE; each <= TRANSPOSE_CONJUGATE; each++)
        if (letter == trans_letter(each) || letter == "ntc"[each]) {
            *trans = each;
            return true;
        }
    return false;
}

int call_bad_argument(const struct call *call)
{
    const struct positions *at = &positions[call->routine];
    const bool has_work = call->a.rows > 0 && call->a.cols > 0 && !call_is_empty(call);
    const struct {
        int position;
        bool is_bad;
    } checks[] = {
        {at->m, call->a.rows < 0},
        {at->n, call->a.cols < 0},
        {at->nrhs, call->b.cols < 0},
        {at->a, has_work && !call->a.data},
        {at->lda, call->a.ld < max64(1, call->a.rows)},
        {at->ipiv, has_work && !call->pivots},
        {at->b, !view_is_empty(call->b) && !call->b.data},
        {at->ldb, call->b.ld < max64(1, call->b.rows)},
    };
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++)
        if (checks[i].position > 0 && checks[i].is_bad)
            return checks[i].position;
    return 0;
}

int routine_matrix_position(enum routine routine)
{
    return positions[routine].a;
}

int routine_pivots_position(enum routine routine)
{
    return positions[routine].ipiv;
}

bool call_is_empty(const struct call *call)
{
    return view_is_empty(call->a) || (call->routine == ROUTINE_GETRS && view_is_empty(call->b));
}

bool view_is_too_large(struct view a)
{
    int64_t extent = 0;
    return !view_is_empty(a) && (a.rows > INT32_MAX || a.cols > INT32_MAX ||
                                 __builtin_mul_overflow(a.ld, a.cols, &extent) ||
                                 __builtin_mul_overflow(extent, (int64_t)a.type->size, &extent));
}

bool call_is_too_large(const struct call *call)
{
    return view_is_too_large(call->a) || view_is_too_large(call->b);
}
