/* The threaded panel, through the CPU's queue, against unblocked LU. */
#include "cpu/lapack/getrf_panel.h"
#include "testing/support/matrix.h"
#include "testing/support/ratios.h"
#include "testing/support/reference.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/fixture.h"

#include <complex.h>
#include <math.h>
#include <string.h>

/* A team takes on a thread for every ROWS_PER_THREAD rows. */
enum { ROWS_PER_THREAD = 256, MOST_THREADS = 5, COLS = 19, TOP = 40, FILLER = 777 };

struct factors {
    struct view lu;
    int32_t pivots[CPU_PANEL_MAX_COLS];
    int64_t info;
    bool kept_padding;
};

/* As if the leaf began at row and column TOP of a larger matrix. */
static struct factors factor(struct fixture *fixture, struct view a)
{
    const struct view frame = matrix_zero(a.type, a.rows + 1, a.cols + 1);
    matrix_fill(frame, FILLER);
    const struct view before = matrix_clone(frame);
    struct factors result = {.lu = view_cols(view_rows(frame, 0, a.rows), 0, a.cols)};
    matrix_copy(result.lu, a);

    int32_t first_zero = 0;
    queue_getf2(fixture->executor.cpu, result.lu,
                (struct swaps){result.pivots, a.cols, TOP + 1, false}, &first_zero);
    result.info = first_zero ? first_zero - TOP : 0;
    for (int64_t j = 0; j < a.cols; j++)
        result.pivots[j] -= TOP;
    result.kept_padding =
        matrix_equal(view_from_row(frame, a.rows), view_from_row(before, a.rows)) &&
        matrix_equal(view_from_col(frame, a.cols), view_from_col(before, a.cols));
    matrix_free(before);
    return result;
}

/* For a matrix whose factoring never rounds. Frees it. */
static bool equals_unblocked(struct fixture *fixture, struct view a)
{
    const struct factors got = factor(fixture, a);
    int32_t pivots[CPU_PANEL_MAX_COLS];
    const bool equal =
        unblocked_lu(ROUTINE_GETRF, a, pivots, NULL) == got.info && got.kept_padding &&
        memcmp(pivots, got.pivots, (size_t)a.cols * sizeof *pivots) == 0 && matrix_equal(a, got.lu);
    matrix_free(got.lu);
    matrix_free(a);
    return equal;
}

static int64_t rows_for_team(struct fixture *fixture)
{
    return fixture->settings.threads * ROWS_PER_THREAD + fixture_draw(fixture, 0, 99);
}

static struct view team_leaf(struct fixture *fixture, const struct scalar *type,
                             enum leaf_kind kind)
{
    const struct view a = matrix_zero(type, rows_for_team(fixture), COLS);
    make_leaf(a, kind, &fixture->random);
    return a;
}

static bool is_exact(struct fixture *fixture, const struct scalar *type)
{
    return equals_unblocked(fixture, team_leaf(fixture, type, LEAF_DENSE));
}

static bool divides_by_subnormals(struct fixture *fixture, const struct scalar *type)
{
    return equals_unblocked(fixture, team_leaf(fixture, type, LEAF_SUBNORMAL));
}

static bool goes_past_zero_columns(struct fixture *fixture, const struct scalar *type)
{
    return equals_unblocked(fixture, team_leaf(fixture, type, LEAF_ZERO_COLUMNS)) &&
           equals_unblocked(fixture, matrix_zero(type, rows_for_team(fixture), COLS));
}

static bool takes_first_of_ties(struct fixture *fixture, const struct scalar *type)
{
    return equals_unblocked(fixture, team_leaf(fixture, type, LEAF_TIED));
}

/* As i?amax does, it keeps a NaN that is on the diagonal and passes over any other. */
static bool ends_on_nan(struct fixture *fixture, const struct scalar *type)
{
    bool right = true;
    for (int kind = 0; kind < 3; kind++) {
        const struct view a = team_leaf(fixture, type, LEAF_DENSE);
        if (kind == 0)
            matrix_fill(a, NAN);
        else if (kind == 1)
            matrix_set(a, 0, 0, NAN);
        else
            matrix_fill(view_rows(a, 1, a.rows - 1), NAN);
        matrix_set(a, a.rows - 1, 0, kind == 0 ? NAN : INFINITY);
        const struct factors got = factor(fixture, a);
        right = right && got.info == 0 && got.kept_padding &&
                pivots_in_range(got.pivots, COLS, a.rows) &&
                got.pivots[0] == (kind == 2 ? a.rows : 1);
        matrix_free(got.lu);
        matrix_free(a);
    }
    return right;
}

static bool is_accurate_at(struct fixture *fixture, const struct scalar *type, int64_t rows,
                           int64_t cols)
{
    const struct view a = matrix_zero(type, rows, cols);
    for (int64_t j = 0; j < cols; j++)
        for (int64_t i = 0; i < rows; i++)
            matrix_set(a, i, j,
                       (double)fixture_draw(fixture, -999, 999) * cexp(I * (double)(i + j)) + 0.1);
    const struct factors got = factor(fixture, a);
    const bool accurate =
        got.info == 0 && got.kept_padding && ratio_of_factors(a, got.lu, got.pivots) < RATIO_LIMIT;
    matrix_free(got.lu);
    matrix_free(a);
    return accurate;
}

/* The team changes size from one to the next. */
static bool is_accurate(struct fixture *fixture, const struct scalar *type)
{
    const int64_t team = fixture->settings.threads;
    return is_accurate_at(fixture, type, 1, 1) &&
           is_accurate_at(fixture, type, rows_for_team(fixture), 1) &&
           is_accurate_at(fixture, type, 65, 65) &&
           is_accurate_at(fixture, type, team * ROWS_PER_THREAD,
                          team == 2 ? CPU_PANEL_MAX_COLS : 64) &&
           is_accurate_at(fixture, type, 9 * rows_for_team(fixture), 9);
}

static void suite(struct fixture *fixture)
{
    static const struct {
        const char *name;
        bool (*holds)(struct fixture *, const struct scalar *);
    } properties[] = {
        {"equals unblocked LU where nothing rounds", is_exact},
        {"takes the first of tied pivots", takes_first_of_ties},
        {"goes on past zero columns", goes_past_zero_columns},
        {"divides by subnormal pivots", divides_by_subnormals},
        {"ends on NaN, with pivots in range", ends_on_nan},
        {"has a small residual", is_accurate},
    };
    for (int threads = 1; threads <= MOST_THREADS; threads++) {
        fixture->settings.threads = threads;
        fixture_open(fixture);
        for (int p = 0; p < COUNT_OF(properties); p++)
            for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
                tap_check(properties[p].holds(fixture, type), "a team of %d, %c: %s", threads,
                          type->letter, properties[p].name);
    }
}

int main(void)
{
    run_on_host_fixture("the threaded panel", suite);
    return tap_finish();
}
