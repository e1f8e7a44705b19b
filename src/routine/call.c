#include "routine/call.h"

#include <string.h>

enum routine routine_named(const char *name, size_t length)
{
    enum routine routine = 0;
    while (routine < ROUTINE_COUNT && (strlen(routine_rows[routine].name) != length ||
                                       memcmp(routine_rows[routine].name, name, length) != 0))
        routine++;
    return routine;
}

void call_add_operand(struct call *call, enum operand_name name)
{
    static const struct operand_use info = {ACCESS_WRITE, SIZE_ONE, SIZE_ONE, OPERAND_IS_PLAIN};
    const struct operand_use *use = name == OPERAND_INFO ? &info : &call_row(call)->operand[name];
    const int64_t order = call_order(call);
    const int64_t size[] = {call->m, call->n, call->k, call->nrhs, order, order, 1};
    const bool is_transposed = (use->trait == OPERAND_FOLLOWS_TRANS && call->trans) ||
                               (use->trait == OPERAND_FOLLOWS_TRANSB && call->transb);
    const int64_t rows = size[is_transposed ? use->cols : use->rows];
    const struct scalar *type = operand_is_integer(name) ? integer_type(WIDTH_32)
                                : name == OPERAND_RESULT ? scalar_real(call->type)
                                                         : call->type;
    struct operand *x = &call->operand[name];
    x->view =
        view_of(type, NULL, rows, size[is_transposed ? use->rows : use->cols], max64(1, rows));
    x->access = use->access;
    if (use->trait == OPERAND_IS_TRIANGLE) {
        x->uplo = call->uplo;
        x->diag = call->diag;
    }
}

void call_shape_operands(struct call *call)
{
    const struct operand_use *use = call_row(call)->operand;
    for (int name = 0; name < OPERAND_COUNT; name++)
        if (use[name].access && use[name].trait != OPERAND_IS_OPTIONAL)
            call_add_operand(call, name);
    if (call_row(call)->product && call->beta == 0)
        call->c.access = ACCESS_WRITE;
}

struct call call_shaped(enum routine routine, const struct scalar *type, int64_t m, int64_t n,
                        int64_t nrhs)
{
    struct call call = {routine, type, m, n, .alpha = 1, .count = 1};
    call.nrhs = call_takes_nrhs(&call) ? nrhs : 0;
    call.k = call_row(&call)->product ? nrhs : 0;
    call.uplo = call_row(&call)->takes[OPTION_UPLO] ? UPLO_UPPER : UPLO_GENERAL;
    call.norm = call_row(&call)->estimates_condition ? NORM_ONE : NORM_MAX;
    call_shape_operands(&call);
    return call;
}

/* X op(A) = B is op(A^T) X^T = B^T. */
struct call call_as_trtrs(const struct call *call)
{
    struct call left = *call;
    if (call->side == SIDE_RIGHT) {
        operand_transpose(&left.a);
        operand_transpose(&left.b);
    }
    left.routine = ROUTINE_TRTRS;
    left.side = SIDE_LEFT;
    left.uplo = left.a.uplo;
    left.m = left.n = left.b.view.rows;
    left.nrhs = left.b.view.cols;
    return left;
}

struct call call_of(enum routine routine, struct view a, struct view b, int32_t *ipiv)
{
    struct call call = call_shaped(routine, a.type, a.rows, a.cols, b.cols);
    call.a.view = a;
    if (call.b.access)
        call.b.view = b;
    if (call.ipiv.access)
        call.ipiv.view.data = (char *)ipiv;
    return call;
}

void call_make_batch(struct call *call, int64_t count)
{
    call->is_batch = true;
    call->count = count;
    call_add_operand(call, OPERAND_INFO);
    for (struct operand *x = call->operand; x < call->operand + OPERAND_COUNT; x++)
        if (x->access)
            x->stride = x->view.ld * x->view.cols * (int64_t)x->view.type->size;
}

double call_flops(const struct call *call)
{
    return call_row(call)->flops((double)call->m, (double)call->n, (double)call->k,
                                 (double)call->nrhs, (double)call_order(call)) *
           (call->alpha != 0) * flops_per_term(call->type) / 2;
}

int call_gpu(const struct call *call)
{
    for (const struct operand *x = call->operand; x < call->operand + OPERAND_COUNT; x++)
        if (x->at.place == PLACE_DEVICE) /* as the arrays of a table on a GPU are */
            return x->at.gpu;
    return -1;
}

bool call_is_resident(const struct call *call)
{
    for (const struct operand *x = call->operand; x < call->operand + OPERAND_COUNT; x++)
        if (x->view.data && (x->is_table ? x->table_at : x->at).place != PLACE_DEVICE)
            return false;
    return true;
}

struct call batch_part(const struct call *batch, int64_t begin, int64_t end)
{
    struct call part = *batch;
    for (struct operand *x = part.operand; x < part.operand + OPERAND_COUNT; x++)
        if (x->view.data)
            x->view.data += begin * (x->is_table ? (int64_t)sizeof(char *) : x->stride);
    part.count = end - begin;
    return part;
}

struct call batch_member(const struct call *batch, int64_t index)
{
    struct call member = *batch;
    member.count = 1;
    member.is_batch = false;
    member.info = (struct operand){0};
    for (struct operand *x = member.operand; x < member.operand + OPERAND_COUNT; x++) {
        if (x->view.data)
            x->view = operand_member(x, index);
        x->is_table = false;
    }
    return member;
}

void batch_set_info(const struct call *batch, int64_t info)
{
    for (int64_t k = 0; k < batch->count; k++)
        integer_store(batch->info.view.type->size, operand_member(&batch->info, k).data, 0, info);
}

bool pivots_are_regular(struct view pivots, enum uplo uplo)
{
    const int64_t n = pivots.rows;
    for (int64_t i = 0; i < n; i++) {
        const int64_t pivot = pivot_as_lower(pivots, uplo, i);
        const bool is_pair = uplo != UPLO_GENERAL && pivot < 0 && i + 1 < n &&
                             pivot_as_lower(pivots, uplo, i + 1) == pivot;
        i += is_pair;
        if (is_pair ? pivot >= -i || pivot < -n : pivot <= i || pivot > n)
            return false;
    }
    return true;
}
