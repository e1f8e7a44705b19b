#include "lapack_compat/mkl/call.h"

#include <string.h>

char *mkl_argument_at(const struct mkl_call *call, int argument, struct mkl_place place)
{
    char *array = argument_pointer(mkl_arguments(call), argument);
    if (!array || argument == ARGUMENT_GROUP_COUNT)
        return array;
    if (argument == ARGUMENT_ARRAY + OPERAND_INFO)
        return array + place.member * call->width;
    const bool is_table = argument >= ARGUMENT_ARRAY && argument < ARGUMENT_LD;
    return array + (is_table ? place.member * (int64_t)sizeof(void *) : place.group * call->width);
}

struct mkl_call mkl_groups_from(const struct mkl_call *call, struct mkl_place place,
                                void *group_count)
{
    const struct signature *signature = call->signature;
    struct mkl_call part = *call;
    for (int i = 0; i < signature->count; i++)
        part.word[i].pointer = signature->order[i] == ARGUMENT_GROUP_COUNT && group_count
                                   ? group_count
                                   : mkl_argument_at(call, signature->order[i], place);
    return part;
}

static inline int64_t size_at(const struct mkl_call *call, int argument, struct mkl_place place)
{
    const void *sizes = argument_pointer(mkl_arguments(call), argument);
    return sizes ? integer_load(call->width, sizes, place.group) : 0;
}

int64_t mkl_group_count(const struct mkl_call *call)
{
    const struct arguments given = mkl_arguments(call);
    return given.signature->position[ARGUMENT_GROUP_COUNT]
               ? argument_integer(given, ARGUMENT_GROUP_COUNT)
               : 1;
}

struct mkl_shape mkl_shape_at(const struct mkl_call *call, struct mkl_place place)
{
    return (struct mkl_shape){size_at(call, ARGUMENT_M, place), size_at(call, ARGUMENT_N, place),
                              size_at(call, ARGUMENT_LD + OPERAND_A, place),
                              size_at(call, ARGUMENT_LD + OPERAND_C, place)};
}

struct mkl_place mkl_past_alike(const struct mkl_call *call, struct mkl_place begin)
{
    const struct mkl_shape first = mkl_shape_at(call, begin);
    struct mkl_place place = begin;
    for (const int64_t groups = mkl_group_count(call); place.group < groups; place.group++) {
        const struct mkl_shape shape = mkl_shape_at(call, place);
        const int64_t size = size_at(call, ARGUMENT_COUNT, place);
        if (place.group > begin.group &&
            (size < 0 || place.member < begin.member || memcmp(&shape, &first, sizeof shape) != 0))
            break;
        place.member += size;
    }
    return place;
}

bool mkl_has_members(const struct mkl_call *call, struct mkl_place begin, struct mkl_place end)
{
    for (int name = 0; name < OPERAND_COUNT; name++) {
        void **table = argument_pointer(mkl_arguments(call), ARGUMENT_ARRAY + name);
        for (int64_t k = begin.member; call->signature->is_table[name] && k < end.member; k++)
            if (!table || !table[k])
                return false;
    }
    return end.member >= begin.member;
}

struct call mkl_batch(const struct mkl_call *call, struct mkl_place begin, struct mkl_place end)
{
    const struct mkl_call part = mkl_groups_from(call, begin, NULL);
    struct call batch = call_from_arguments(
        call->symbol->routine, &scalars[call->symbol->precision], mkl_arguments(&part));
    batch.count = end.member - begin.member;
    return batch;
}
