#include "linalg/permutation.h"

const int32_t *columns_of_inverse(struct workspace *work)
{
    int32_t *columns = work->columns;
    for (int32_t j = 0; j < work->order; j++)
        columns[j] = j;
    for (int32_t j = 0; j < work->order; j++) {
        const int32_t other = work->pivots[j] - 1, held = columns[j];
        columns[j] = columns[other];
        columns[other] = held;
    }
    return columns;
}

void store_inverse(struct workspace *work)
{
    const int32_t *columns = columns_of_inverse(work);
    for (int64_t j = 0; j < cyclic_blocks(&work->a.at); j++)
        matrix_store(&work->a, j, (struct range){0, work->order}, columns);
}
