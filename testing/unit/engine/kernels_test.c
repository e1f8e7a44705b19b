/* The CPU kernels on every vector unit of this machine, on whole numbers so that nothing rounds. */
#include "cpu/blas/kernels.h"
#include "testing/support/matrix.h"
#include "testing/support/random.h"
#include "testing/support/tap.h"

#include <complex.h>
#include <inttypes.h>
#include <math.h>

enum { PRODUCTS = 60, LONGEST_VECTOR = 140, MARGIN = 2 };

struct subject {
    const struct kernels *kernels;
    const struct scalar *type;
    uint64_t random;
};

static struct view whole_numbers(struct subject *subject, int64_t rows, int64_t cols)
{
    const struct view a = matrix_zero(subject->type, rows, cols);
    for (int64_t j = 0; j < cols; j++) {
        for (int64_t i = 0; i < rows; i++) {
            const double re = (double)random_integer(&subject->random, -9, 9);
            const double im = (double)random_integer(&subject->random, -9, 9);
            matrix_set(a, i, j, re + im * I);
        }
    }
    return a;
}

static struct view framed(struct subject *subject, int64_t rows, int64_t cols, bool by_rows)
{
    const int64_t height = rows + MARGIN, width = cols + MARGIN;
    return by_rows ? view_transposed(whole_numbers(subject, width, height))
                   : whole_numbers(subject, height, width);
}

static struct view inside(struct view frame)
{
    return view_cols(view_rows(frame, 1, frame.rows - 1), 1, frame.cols - 1);
}

static void subtract_plainly(struct view c, struct view a, struct view b)
{
    for (int64_t j = 0; j < c.cols; j++)
        for (int64_t p = 0; p < a.cols; p++)
            for (int64_t i = 0; i < c.rows; i++)
                matrix_set(c, i, j,
                           matrix_get(c, i, j) - matrix_get(a, i, p) * matrix_get(b, p, j));
}

/* The factors are packed in two calls, and what those leave out is NaN. */
static void gemm_packed(struct subject *subject, struct view c, struct view a, struct view b)
{
    const struct kernels *kernels = subject->kernels;
    const int64_t depth = a.cols, middle = random_integer(&subject->random, 0, depth);
    const struct view left =
        matrix_zero(c.type, round_up(c.rows, kernels->tile_rows), depth * c.type->components);
    const struct view right = matrix_zero(c.type, depth, round_up(c.cols, kernels->tile_cols));
    matrix_fill(left, NAN);
    matrix_fill(right, NAN);
    kernels->pack_left(left.data, a, middle, depth);
    kernels->pack_left(left.data, a, 0, middle);
    kernels->pack_right(right.data, b, middle, depth);
    kernels->pack_right(right.data, b, 0, middle);
    kernels->gemm_packed(c, left.data, right.data, depth);
    matrix_free(left);
    matrix_free(right);
}

/* Each dimension in turn crosses the tiles and the packed blocks. */
static bool product_agrees(struct subject *subject, int number)
{
    const int64_t m = random_integer(&subject->random, 0, number % 3 == 0 ? 110 : 52);
    const int64_t n = random_integer(&subject->random, 0, number % 3 == 1 ? 270 : 17);
    const int64_t k = random_integer(&subject->random, 0, number % 3 == 2 ? 270 : 9);
    const struct view c = framed(subject, m, n, false), expected = matrix_clone(c);
    const struct view a = framed(subject, m, k, number & 1), b = framed(subject, k, n, number & 2);
    const struct view from_packed = matrix_clone(c);
    subject->kernels->gemm(inside(c), inside(a), inside(b));
    gemm_packed(subject, inside(from_packed), inside(a), inside(b));
    subtract_plainly(inside(expected), inside(a), inside(b));
    const bool agrees = matrix_equal(c, expected) && matrix_equal(from_packed, expected);
    if (!agrees)
        tap_note("%" PRId64 " x %" PRId64 " x %" PRId64 ", layouts %d", m, n, k, number % 4);
    matrix_free(a);
    matrix_free(b);
    matrix_free(c);
    matrix_free(from_packed);
    matrix_free(expected);
    return agrees;
}

static bool vectors_agree(struct subject *subject, int count)
{
    const struct view y = framed(subject, count, 1, false), expected = matrix_clone(y);
    const struct view x = whole_numbers(subject, count, 1), alpha = whole_numbers(subject, 1, 2);
    subject->kernels->axpy(count, inside(y).data, alpha.data, x.data);
    subject->kernels->scale(count, inside(y).data, view_at(alpha, 0, 1));
    subtract_plainly(inside(expected), x, view_cols(alpha, 0, 1));
    for (int64_t i = 0; i < count; i++)
        matrix_set(inside(expected), i, 0,
                   matrix_get(inside(expected), i, 0) * matrix_get(alpha, 0, 1));
    const bool agrees = matrix_equal(y, expected);
    matrix_free(x);
    matrix_free(y);
    matrix_free(alpha);
    matrix_free(expected);
    return agrees;
}

static bool finds_amax(const struct subject *subject, struct view x)
{
    struct amax expected = {-1, 0};
    for (int64_t i = 0; i < x.rows; i++) {
        const double complex entry = matrix_get(x, i, 0);
        const double magnitude = fabs(creal(entry)) + fabs(cimag(entry));
        if (magnitude > expected.magnitude)
            expected = (struct amax){magnitude, i};
    }
    const struct amax found = subject->kernels->iamax(x.rows, x.data);
    return expected.magnitude < 0
               ? found.magnitude < 0
               : found.magnitude == expected.magnitude && found.index == expected.index;
}

/* Among ties, then past NaNs, then at the very end, then among nothing but NaNs or zeros. */
static bool peaks_agree(struct subject *subject, int count)
{
    const struct view frame = whole_numbers(subject, count + 1, 1), x = view_rows(frame, 0, count);
    matrix_set(frame, count, 0, INFINITY);
    bool agrees = finds_amax(subject, x);
    for (int64_t i = 0; i < count; i += 3)
        matrix_set(x, i, 0, NAN);
    agrees = agrees && finds_amax(subject, x);
    matrix_fill(view_from_row(x, max64(0, count - 1)), -100);
    agrees = agrees && finds_amax(subject, x);
    matrix_fill(x, NAN);
    agrees = agrees && finds_amax(subject, x);
    matrix_fill(x, 0);
    agrees = agrees && finds_amax(subject, x);
    matrix_free(frame);
    return agrees;
}

static bool always(bool (*agrees)(struct subject *, int), struct subject *subject, int cases)
{
    for (int number = 0; number < cases; number++)
        if (!agrees(subject, number))
            return false;
    return true;
}

int main(void)
{
    static const char *const names[] = {"baseline", "AVX2", "AVX-512"};
    for (enum vector_unit unit = VECTORS_BASELINE; unit <= VECTORS_AVX512; unit++) {
        if (unit > widest_vector_unit()) {
            tap_skip(names[unit], "this CPU lacks it");
            continue;
        }
        for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
            struct subject subject = {kernels_on(unit, type), type, (uint64_t)type->precision};
            tap_check(always(product_agrees, &subject, PRODUCTS), "%s, %c: products", names[unit],
                      type->letter);
            tap_check(always(vectors_agree, &subject, LONGEST_VECTOR),
                      "%s, %c: multiples and scaling", names[unit], type->letter);
            tap_check(always(peaks_agree, &subject, LONGEST_VECTOR), "%s, %c: the first peak",
                      names[unit], type->letter);
        }
    }
    return tap_finish();
}
