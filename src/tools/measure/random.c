#include "tools/measure/random.h"

#include "base/cmplx.h"
#include "tools/measure/parallel.h"

#include <math.h>
#include <string.h>

enum { COLUMNS_AT_ONCE = 64, NAN_BYTE = 0xff };

struct filling {
    struct view a;
    enum seed seed;
    double scale;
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
                ((double *)column)[place] = filling.scale * random_real(filling.seed, place, col);
        else
            for (int64_t place = 0; place < places; place++)
                ((float *)column)[place] =
                    (float)(filling.scale * random_real(filling.seed, place, col));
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
    struct filling filling = {a, seed, 1};
    parallel_for(a.cols, COLUMNS_AT_ONCE, write_random_columns, &filling);
}

static double complex random_element(struct view a, int64_t row, int64_t col)
{
    return a.type->components == 1
               ? random_real(SEED_A, row, col)
               : CMPLX(random_real(SEED_A, 2 * row, col), random_real(SEED_A, 2 * row + 1, col));
}

/* The small pivot gives the inverse one largest column, which any estimator finds. */
double complex triangles_element(struct view a, int64_t row, int64_t col)
{
    if (row != col)
        return 1 / sqrt((double)a.rows) * random_element(a, row, col);
    return row == 2 * a.rows / 3 ? 0.125 : 2 + random_real(SEED_B, row, row);
}

void fill_triangles(struct view a)
{
    struct filling filling = {a, SEED_A, 1 / sqrt((double)a.rows)};
    parallel_for(a.cols, COLUMNS_AT_ONCE, write_random_columns, &filling);
    for (int64_t i = 0; i < a.rows; i++)
        scalar_store(a.type, view_at(a, i, i), triangles_element(a, i, i));
}

/* A random matrix's eigenvalues are within 2 sqrt(n) of zero. */
double complex symmetric_element(struct view a, enum structure structure, int64_t row, int64_t col)
{
    const int64_t j = col < a.rows ? col : col % a.rows;
    const double complex x = random_element(a, min64(row, j), col - j + max64(row, j));
    if (structure == STRUCTURE_SYMMETRIC || row > j)
        return x;
    return row < j ? conj(x)
                   : creal(x) + (structure == STRUCTURE_DEFINITE) * 3 * sqrt((double)a.rows);
}

struct symmetric_filling {
    struct view a;
    enum structure structure;
};

static void write_symmetric_columns(void *job, int64_t begin, int64_t end)
{
    const struct symmetric_filling *filling = job;
    const struct view a = filling->a;
    for (int64_t col = begin; col < end; col++) {
        for (int64_t row = 0; row < a.rows; row++)
            scalar_store(a.type, view_at(a, row, col),
                         symmetric_element(a, filling->structure, row, col));
        poison_padding(a, col);
    }
}

void fill_symmetric(struct view a, enum structure structure)
{
    parallel_for(a.cols, COLUMNS_AT_ONCE, write_symmetric_columns,
                 &(struct symmetric_filling){a, structure});
}

void fill_identity(struct view a)
{
    parallel_for(a.cols, COLUMNS_AT_ONCE, write_identity_columns, &a);
}
