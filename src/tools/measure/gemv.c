/* Matrix times vector for the checks: in complex double whatever the matrix's type, on all cores,
 * and with no code in common with what is checked. */
#include "tools/measure/parallel.h"
#include "tools/measure/residual.h"

#include <complex.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

/* A thread takes a band of rows through all the columns. It sums a few columns at a time in double
 * and adds those sums in long double: a plain running sum would err by more than a good
 * factorisation does. */
enum { BAND_ROWS = 512, COLUMNS_PER_SUM = 32 };

struct gemv {
    struct view a;
    enum uplo uplo;
    enum seed seed;
    const double complex *x;
    double complex *y;
    pthread_mutex_t lock; /* guards `squares` */
    double squares;
};

/* One band of a column, or of a sum of columns. Loops of this fixed length vectorise at -O2. */
struct band {
    double real[BAND_ROWS], imaginary[BAND_ROWS];
};

/* Reads one component (0 real, 1 imaginary) of rows [begin, end) of a column. */
static void read_component(const struct gemv *gemv, int64_t begin, int64_t end, int64_t col,
                           int component, double *out)
{
    const struct scalar *type = gemv->a.type;
    const enum seed seed = gemv->seed;
    const int64_t step = type->components, first = begin * step + component, count = end - begin;
    const void *column = view_at(gemv->a, 0, col);
    if (seed && type->is_double)
        for (int64_t i = 0; i < count; i++)
            out[i] = random_real(seed, first + i * step, col);
    else if (seed)
        for (int64_t i = 0; i < count; i++)
            out[i] = (float)random_real(seed, first + i * step, col);
    else if (type->is_double)
        for (int64_t i = 0; i < count; i++)
            out[i] = ((const double *)column)[first + i * step];
    else
        for (int64_t i = 0; i < count; i++)
            out[i] = ((const float *)column)[first + i * step];
}

/* Reads rows [top, bottom) of a column, with zeros outside the wanted part. */
static void read_band(const struct gemv *gemv, int64_t top, int64_t bottom, int64_t col,
                      struct band *out)
{
    const int64_t begin = gemv->uplo == UPLO_LOWER ? max64(top, col + 1) : top;
    const int64_t end = gemv->uplo == UPLO_UPPER ? min64(bottom, col + 1) : bottom;
    if (end - begin < BAND_ROWS)
        memset(out, 0, sizeof *out);
    read_component(gemv, begin, end, col, 0, out->real + (begin - top));
    if (gemv->a.type->components == 2)
        read_component(gemv, begin, end, col, 1, out->imaginary + (begin - top));
}

static void add_real(const struct band *restrict column, double x, struct band *restrict sum,
                     double *restrict squares)
{
    for (int i = 0; i < BAND_ROWS; i++) {
        sum->real[i] += column->real[i] * x;
        squares[i] += column->real[i] * column->real[i];
    }
}

static void add_complex(const struct band *restrict column, double complex x,
                        struct band *restrict sum, double *restrict squares)
{
    for (int i = 0; i < BAND_ROWS; i++) {
        const double real = column->real[i], imaginary = column->imaginary[i];
        sum->real[i] += real * creal(x) - imaginary * cimag(x);
        sum->imaginary[i] += real * cimag(x) + imaginary * creal(x);
        squares[i] += real * real + imaginary * imaginary;
    }
}

static void multiply_band(void *job, int64_t top, int64_t bottom)
{
    struct gemv *gemv = job;
    const int64_t left = gemv->uplo == UPLO_UPPER ? top : 0;
    const int64_t right = gemv->uplo == UPLO_LOWER ? bottom - 1 : gemv->a.cols;
    long double complex total[BAND_ROWS] = {0};
    double squares[BAND_ROWS] = {0};
    for (int64_t first = left; first < right; first += COLUMNS_PER_SUM) {
        struct band column, sum = {{0}, {0}};
        for (int64_t col = first; col < min64(first + COLUMNS_PER_SUM, right); col++) {
            read_band(gemv, top, bottom, col, &column);
            if (gemv->a.type->components == 2)
                add_complex(&column, gemv->x[col], &sum, squares);
            else
                add_real(&column, creal(gemv->x[col]), &sum, squares);
        }
        for (int i = 0; i < BAND_ROWS; i++)
            total[i] += sum.real[i] + sum.imaginary[i] * I;
    }
    pthread_mutex_lock(&gemv->lock);
    for (int64_t row = top; row < bottom; row++) {
        gemv->y[row] = (double complex)total[row - top];
        gemv->squares += squares[row - top];
    }
    pthread_mutex_unlock(&gemv->lock);
}

double multiply(struct view a, enum uplo uplo, enum seed seed, const double complex *x,
                double complex *y)
{
    struct gemv gemv = {a, uplo, seed, x, y, PTHREAD_MUTEX_INITIALIZER, 0};
    parallel_for(a.rows, BAND_ROWS, multiply_band, &gemv);
    for (int64_t i = 0; uplo == UPLO_LOWER && i < a.rows; i++)
        y[i] += x[i];
    return sqrt(gemv.squares);
}
