#include "lapack_compat/mkl/sort.h"

#include <stdlib.h>
#include <string.h>

/* Neighbouring groups of one shape. */
struct stretch {
    struct mkl_place begin, end;
};

/* Comparing shapes would cost more than factoring small matrices. Shapes that share a bucket only
 * stay apart, and as the number is prime, packed square matrices of lower orders share none. */
enum { BUCKETS = 1021 };

static size_t bucket_of(struct mkl_shape shape)
{
    return ((size_t)shape.m + 31 * (size_t)shape.n + 173 * (size_t)shape.lda +
            571 * (size_t)shape.ldc) %
           BUCKETS;
}

/* Counts each stretch in its bucket and, given room, first puts it at that count. Returns them all
 * as one. */
static struct stretch distribute(const struct mkl_call *call, size_t *counts, struct stretch *room)
{
    struct mkl_place place = {0};
    while (place.group < mkl_group_count(call)) {
        const struct stretch stretch = {place, mkl_past_alike(call, place)};
        const size_t index = counts[bucket_of(mkl_shape_at(call, place))]++;
        if (room)
            room[index] = stretch;
        place = stretch.end;
    }
    return (struct stretch){.end = place};
}

static size_t bytes_of(const struct mkl_call *call, int argument, struct stretch stretch)
{
    if (!argument_pointer(mkl_arguments(call), argument))
        return 0;
    return (size_t)(mkl_argument_at(call, argument, stretch.end) -
                    mkl_argument_at(call, argument, stretch.begin));
}

/* Between an argument of the call and its sorted copy. */
static void carry(const struct mkl_call *call, const struct mkl_sorted *sorted, int argument,
                  bool goes_back)
{
    char *copy = argument_pointer(mkl_arguments(&sorted->call), argument);
    for (size_t s = 0; s < sorted->stretch_count; s++) {
        const struct stretch stretch = sorted->stretches[s];
        char *own = mkl_argument_at(call, argument, stretch.begin);
        const size_t bytes = bytes_of(call, argument, stretch);
        memcpy(goes_back ? own : copy, goes_back ? copy : own, bytes);
        copy += bytes;
    }
}

static bool copy_arguments(const struct mkl_call *call, struct mkl_sorted *sorted,
                           struct stretch all)
{
    const struct signature *signature = call->signature;
    size_t offset[MOST_ARGUMENTS + 1] = {0};
    for (int i = 0; i < signature->count; i++)
        offset[i + 1] =
            offset[i] +
            (size_t)round_up((int64_t)bytes_of(call, signature->order[i], all), sizeof(void *));
    assert(offset[signature->count] > 0);
    sorted->arrays = malloc(offset[signature->count]);
    for (int i = 0; sorted->arrays && i < signature->count; i++) {
        if (offset[i + 1] == offset[i])
            continue;
        sorted->call.word[i].pointer = sorted->arrays + offset[i];
        carry(call, sorted, signature->order[i], false);
    }
    return sorted->arrays;
}

static bool sort_with(const struct mkl_call *call, struct mkl_sorted *sorted, size_t *counts)
{
    const struct stretch all = distribute(call, counts, NULL);
    bool joins_any = false;
    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
        const size_t count = counts[bucket];
        joins_any |= count > 1;
        counts[bucket] = sorted->stretch_count;
        sorted->stretch_count += count;
    }
    if (!joins_any || all.end.member == 0)
        return false;
    sorted->stretches = calloc(sorted->stretch_count, sizeof *sorted->stretches);
    if (!sorted->stretches)
        return false;
    distribute(call, counts, sorted->stretches);
    return copy_arguments(call, sorted, all);
}

bool mkl_sort(const struct mkl_call *call, struct mkl_sorted *sorted)
{
    if (mkl_group_count(call) <= 2)
        return false;
    *sorted = (struct mkl_sorted){.call = *call};
    size_t *counts = calloc(BUCKETS, sizeof *counts);
    const bool is_sorted = counts && sort_with(call, sorted, counts);
    if (!is_sorted)
        free(sorted->stretches);
    free(counts);
    return is_sorted;
}

void mkl_unsort(const struct mkl_call *call, struct mkl_sorted *sorted)
{
    carry(call, sorted, ARGUMENT_ARRAY + OPERAND_INFO, true);
    free(sorted->arrays);
    free(sorted->stretches);
}
