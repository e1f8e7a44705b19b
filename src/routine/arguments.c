#include "routine/arguments.h"

#include <float.h>

/* In luge.h, members lie one after another, or one above another in a tall matrix. oneMKL takes
 * only the first, and checks a lone member's stride too. */
static bool has_bad_stride(const struct call *call, int name, bool is_mkls, bool has_work)
{
    const struct view a = call->operand[name].view;
    const __int128 stride = call->operand[name].stride, ld = a.ld;
    if (is_mkls)
        return operand_is_integer(name) ? stride < a.rows : stride < 1 || stride < ld * a.cols;
    return has_work && call->count > 1 && stride < (a.cols - (__int128)1) * ld + a.rows &&
           (stride < a.rows || (call->count - 1) * stride + a.rows > ld);
}

static inline bool is_bad_operand(const struct call *call, int argument, bool is_mkls)
{
    if (argument >= ARGUMENT_LD && argument < ARGUMENT_STRIDE) {
        const struct view *a = &call->operand[argument - ARGUMENT_LD].view;
        return a->ld < (a->by_rows ? a->cols : max64(1, a->rows));
    }
    const bool is_stride = argument >= ARGUMENT_STRIDE;
    const int name = argument - (is_stride ? ARGUMENT_STRIDE : ARGUMENT_ARRAY);
    const struct view a = call->operand[name].view;
    if (!is_stride && a.data)
        return false;
    const bool is_answer = name == OPERAND_INFO || name == OPERAND_RESULT;
    const bool is_used = call->count > 0 && !call_is_query(call) && a.rows > 0 && a.cols > 0 &&
                         (is_answer || !call_is_empty(call));
    return is_stride ? has_bad_stride(call, name, is_mkls, is_used) : is_used;
}

static bool is_bad_option(const struct call *call, enum option_name option)
{
    const struct routine_row *row = call_row(call);
    const int value = call->option[option];
    if (option == OPTION_NORM && row->estimates_condition)
        return value != NORM_ONE && value != NORM_INFINITY;
    if (option == OPTION_TRANS && row->product > PRODUCT_GENERAL && call->type->components == 2 &&
        value > TRANSPOSE_NONE)
        return (value == TRANSPOSE_CONJUGATE) != (row->product == PRODUCT_HERMITIAN);
    return value < 0;
}

static bool is_bad(const struct call *call, int argument, bool is_mkls)
{
    switch (argument) {
    case ARGUMENT_M:
        return call->m < 0;
    case ARGUMENT_N:
        return call->n < 0;
    case ARGUMENT_K:
        return call->k < 0;
    case ARGUMENT_ANORM:
        return call->anorm < 0;
    case ARGUMENT_NRHS:
        return call->nrhs < 0;
    case ARGUMENT_COUNT:
        return call->count < 0;
    case ARGUMENT_WORK:
        return is_mkls && !call->work &&
               (call_is_query(call) || (call->count > 0 && !call_is_empty(call)));
    case ARGUMENT_LWORK:
        return call->has_workspace && !call_is_query(call) &&
               call->lwork < max64(!is_mkls, call_row(call)->inverts ? call->n : 0);
    default:
        if (argument < OPTION_COUNT)
            return is_bad_option(call, argument);
        return argument >= ARGUMENT_ARRAY && is_bad_operand(call, argument, is_mkls);
    }
}

int call_bad_argument(const struct call *call, const struct signature *signature)
{
    for (int i = 0; i < signature->count; i++)
        if (is_bad(call, signature->order[i], signature->interface == INTERFACE_MKL))
            return i + 1;
    return 0;
}

int call_null_entry(const struct call *call, const struct signature *signature)
{
    for (int i = 0; i < signature->count && !call_is_empty(call); i++) {
        const struct operand *x = operand_at(call, signature, i);
        const bool is_visible =
            x && x->view.data && x->is_table && x->table_at.place != PLACE_DEVICE;
        for (int64_t k = 0; is_visible && k < call->count; k++)
            if (!operand_member(x, k).data)
                return i + 1;
    }
    return 0;
}

bool view_is_too_large(struct view a)
{
    int64_t extent = 0;
    return !view_is_empty(a) && (a.rows > INT32_MAX || a.cols > INT32_MAX ||
                                 __builtin_mul_overflow(a.ld, view_as_stored(a).cols, &extent) ||
                                 __builtin_mul_overflow(extent, (int64_t)a.type->size, &extent));
}

static bool measure(struct operand *x, int64_t count)
{
    int64_t bytes = 0;
    if (x->view.data && view_is_too_large(x->view))
        return false;
    if (!x->view.data || x->is_table || view_is_empty(x->view)) {
        x->stride = 0;
        return !x->view.data || !__builtin_mul_overflow(count, sizeof(char *), &bytes);
    }
    /* The stride of a lone member may be anything. */
    const int64_t stride = count > 1 ? x->stride : x->view.ld * view_as_stored(x->view).cols;
    return !__builtin_mul_overflow(stride, x->view.type->size, &x->stride) &&
           !__builtin_mul_overflow(x->stride, count, &bytes);
}

bool call_measure(struct call *call)
{
    bool fits = true;
    for (int name = 0; name < OPERAND_COUNT; name++)
        if (call->operand[name].access)
            fits &= measure(&call->operand[name], call->count);
    call->is_measured = fits;
    return fits;
}

bool call_has_regular_pivots(const struct call *call)
{
    for (int name = OPERAND_IPIV; name <= OPERAND_JPIV; name++) {
        const struct operand *x = &call->operand[name];
        const bool is_visible = x->access == ACCESS_READ && x->at.place != PLACE_DEVICE;
        for (int64_t k = 0; is_visible && k < call->count; k++)
            if (!pivots_are_regular(operand_member(x, k), call->uplo))
                return false;
    }
    return true;
}

void call_report_workspace(const struct call *call, bool keeps_more)
{
    if (keeps_more && (double)scalar_load(call->type, call->work) >= (double)call->n)
        return;
    double size = (double)max64(1, call->n);
    if (!call->type->is_double && (float)size < size) /* the program converts it back */
        size *= 1 + FLT_EPSILON;
    scalar_store(call->type, call->work, size);
}
