#include "tools/measure/random.h"

#include "tools/measure/parallel.h"

#include <string.h>

enum { COLUMNS_AT_ONCE = 64, NAN_BYTE = 0xff };

struct filling {
    struct view a;
    enum seed seed;
};

static void poison_padding(struct view a, int64_t col)
{
    memset(view_at(a, a.rows, col), NAN_BYTE, (size_t)(a.ld - a.rows) * a.type->size);
}

static void write_random_columns(void *job, int64_t begin, int64_t end)
{
    const struct filling filling = *(const struct filling *)job;
    const struct view a = filling.a;
    const int64_t places = a.rows * a.type->components;
    for (int64_t col = begin; col < end; col++) {
        void *column = view_at(a, 0, col);
        if (a.type->is_double)
            for (int64_t place = 0; place < places; place++)
                ((double *)column)[place] = random_real(filling.seed, place, col);
        else
            for (int64_t place = 0; place < places; place++)
                ((float *)column)[place] = (float)random_real(filling.seed, place, col);
        poison_padding(a, col);
    }
}

static void write_identity_columns(void *job, int64_t begin, int64_t end)
{
    const struct view a = *(const struct view *)job;
    for (int64_t col = begin; col < end; col++) {
        memset(view_at(a, 0, col), 0, (size_t)a.rows * a.type->size);
        scalar_store(a.type, view_at(a, col, col), 1);
        poison_padding(a, col);
    }
}

void fill_random(struct view a, enum seed seed)
{
    struct filling filling = {a, seed};
    parallel_for(a.cols, COLUMNS_AT_ONCE, write_random_columns, &filling);
}

void fill_identity(struct view a)
{
    parallel_for(a.cols, COLUMNS_AT_ONCE, write_identity_columns, &a);
}
