#include "lapack_compat/mkl_call.h"

#include "routine/arguments.h"

#include <string.h>

void mkl_call_begin(struct mkl_call *call, enum integer_width width)
{
    const enum argument *order = symbol_arguments(call->symbol);
    call->width = width;
    for (int i = 0; i < MOST_ARGUMENTS && order[i] != ARGUMENT_NONE; i++)
        call->position[order[i]] = (uint8_t)(i + 1);
    if (call->position[ARGUMENT_M] == 0)
        call->position[ARGUMENT_M] = call->position[ARGUMENT_N];
}

void *mkl_argument(const struct mkl_call *call, enum argument argument)
{
    const int position = call->position[argument];
    return position > 0 ? (void *)call->arguments[position - 1] : NULL;
}

char *mkl_argument_at(const struct mkl_call *call, enum argument argument, struct mkl_place place)
{
    char *array = mkl_argument(call, argument);
    if (!array)
        return NULL;
    if (argument == ARGUMENT_A || argument == ARGUMENT_B || argument == ARGUMENT_IPIV)
        return array + (size_t)place.member * sizeof(void *);
    return array + (size_t)(argument == ARGUMENT_INFO ? place.member : place.group) *
                       integer_size(call->width);
}

static int64_t size_at(const struct mkl_call *call, enum argument argument, struct mkl_place place)
{
    return integer_argument(call->width, mkl_argument_at(call, argument, place));
}

static int64_t size_of(const struct mkl_call *call, enum argument argument)
{
    return integer_argument(call->width, mkl_argument(call, argument));
}

int64_t mkl_group_count(const struct mkl_call *call)
{
    return mkl_is_strided(call) ? 1 : size_of(call, ARGUMENT_GROUP_COUNT);
}

bool mkl_is_query(const struct mkl_call *call)
{
    return size_of(call, ARGUMENT_LWORK) == -1;
}

static struct series series_at(const struct mkl_call *call, enum argument array, enum argument ld,
                               enum argument stride, struct mkl_place place)
{
    return (struct series){.data = mkl_argument_at(call, array, place),
                           .ld = size_at(call, ld, place),
                           .stride = size_at(call, stride, place),
                           .is_table = !mkl_is_strided(call) && call->position[array] > 0};
}

struct batch mkl_group(const struct mkl_call *call, struct mkl_place place)
{
    struct batch batch = {
        .routine = call->symbol->routine,
        .type = &scalars[call->symbol->precision],
        .count = size_at(call, ARGUMENT_COUNT, place),
        .rows = size_at(call, ARGUMENT_M, place),
        .cols = size_at(call, ARGUMENT_N, place),
        .nrhs = size_at(call, ARGUMENT_NRHS, place),
        .a = series_at(call, ARGUMENT_A, ARGUMENT_LDA, ARGUMENT_STRIDE_A, place),
        .row_pivots = series_at(call, ARGUMENT_IPIV, ARGUMENT_NONE, ARGUMENT_STRIDE_IPIV, place),
        .info = {.data = mkl_argument_at(call, ARGUMENT_INFO, place), .stride = 1},
    };
    *(batch.routine == ROUTINE_GETRS ? &batch.b : &batch.inverse) =
        series_at(call, ARGUMENT_B, ARGUMENT_LDB, ARGUMENT_STRIDE_B, place);
    if (batch.routine == ROUTINE_GETRS)
        trans_from_letter(*(char *)mkl_argument(call, ARGUMENT_TRANS), &batch.trans);
    return batch;
}

struct mkl_shape mkl_shape_at(const struct mkl_call *call, struct mkl_place place)
{
    return (struct mkl_shape){size_at(call, ARGUMENT_M, place), size_at(call, ARGUMENT_N, place),
                              size_at(call, ARGUMENT_LDA, place),
                              size_at(call, ARGUMENT_LDB, place)};
}

struct mkl_place mkl_past_alike(const struct mkl_call *call, struct mkl_place place)
{
    const struct mkl_shape first = mkl_shape_at(call, place);
    for (const int64_t groups = mkl_group_count(call); place.group < groups; place.group++) {
        const struct mkl_shape shape = mkl_shape_at(call, place);
        if (memcmp(&shape, &first, sizeof shape) != 0)
            break;
        place.member += size_at(call, ARGUMENT_COUNT, place);
    }
    return place;
}

/* Unlike luge.h, oneMKL takes only members one after another, and checks a lone one's stride. */
static bool has_short_stride(const struct series *series, int64_t cols)
{
    return series->stride < 1 || series->stride < (__int128)series->ld * cols;
}

int mkl_bad_argument(const struct mkl_call *call, const struct batch *group)
{
    const bool is_query = mkl_is_query(call), solves = group->routine == ROUTINE_GETRS;
    const bool has_work = group->count > 0 && !batch_has_empty_members(group) && !is_query;
    const struct series *b = solves ? &group->b : &group->inverse;
    struct batch without_members = *group; /* whose arrays may be null, like those of a query */
    without_members.count = min64(group->count, 0);
    enum trans unused;
    bool is_bad[ARGUMENT_END] = {
        [ARGUMENT_TRANS] =
            solves && !trans_from_letter(*(char *)mkl_argument(call, ARGUMENT_TRANS), &unused),
        [ARGUMENT_STRIDE_A] = has_short_stride(&group->a, group->cols),
        [ARGUMENT_STRIDE_IPIV] = group->row_pivots.stride < batch_pivots(group),
        [ARGUMENT_B] = has_work && !b->data,
        [ARGUMENT_LDB] = b->ld < max64(1, group->rows),
        [ARGUMENT_STRIDE_B] = has_short_stride(b, solves ? group->nrhs : group->cols),
        [ARGUMENT_WORK] = (has_work || is_query) && !mkl_argument(call, ARGUMENT_WORK),
        [ARGUMENT_LWORK] = !is_query && size_of(call, ARGUMENT_LWORK) < group->cols,
    };
    is_bad[batch_bad_argument(is_query ? &without_members : group)] = true;
    if (has_work)
        is_bad[batch_null_entry(group)] = true;

    int first = 0;
    for (enum argument argument = ARGUMENT_TRANS; argument < ARGUMENT_END; argument++) {
        const int position = is_bad[argument] ? call->position[argument] : 0;
        if (position > 0 && (first == 0 || position < first))
            first = position;
    }
    return first;
}

struct mkl_call mkl_groups_from(const struct mkl_call *call, struct mkl_place place,
                                const void *group_count)
{
    struct mkl_call part = *call;
    for (enum argument argument = ARGUMENT_TRANS; argument < ARGUMENT_END; argument++)
        if (call->position[argument] > 0)
            part.arguments[call->position[argument] - 1] =
                argument == ARGUMENT_GROUP_COUNT ? group_count
                                                 : mkl_argument_at(call, argument, place);
    return part;
}
