#include "routine/batch.h"

enum { SERIES_COUNT = 6 };
#define EVERY_SERIES(batch)                                                                        \
    {                                                                                              \
        &(batch)->a, &(batch)->b, &(batch)->row_pivots, &(batch)->col_pivots, &(batch)->info,      \
            &(batch)->inverse                                                                      \
    }

struct batch batch_part(const struct batch *batch, int64_t begin, int64_t end)
{
    struct batch part = *batch;
    struct series *const series[SERIES_COUNT] = EVERY_SERIES(&part);
    for (int s = 0; s < SERIES_COUNT; s++)
        if (series[s]->data)
            series[s]->data +=
                begin * (series[s]->is_table ? (int64_t)sizeof(char *) : series[s]->stride);
    part.count = end - begin;
    return part;
}

int batch_gpu(const struct batch *batch)
{
    const struct series *const series[SERIES_COUNT] = EVERY_SERIES(batch);
    for (int s = 0; s < SERIES_COUNT; s++)
        if (series[s]->at.place == PLACE_DEVICE) /* as the arrays of a table on a GPU are */
            return series[s]->at.gpu;
    return -1;
}

bool batch_is_resident(const struct batch *batch)
{
    const struct series *const series[SERIES_COUNT] = EVERY_SERIES(batch);
    for (int s = 0; s < SERIES_COUNT; s++) {
        const struct location *at = series[s]->is_table ? &series[s]->table_at : &series[s]->at;
        if (series[s]->data && at->place != PLACE_DEVICE)
            return false;
    }
    return true;
}

struct call batch_shape(const struct batch *batch)
{
    struct call call = {.routine = batch->routine,
                        .trans = batch->trans,
                        .a = view_of(batch->type, NULL, batch->rows, batch->cols, batch->a.ld)};
    if (batch->routine == ROUTINE_GETRS)
        call.b = view_of(batch->type, NULL, batch->rows, batch->nrhs, batch->b.ld);
    return call;
}
