/* The threaded panel, through the CPU's queue, against unblocked LU. */
#include "cpu/lapack/getrf_panel.h"
#include "testing/support/matrix.h"
#include "testing/support/ratios.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/leaves.h"
#include "testing/unit/engine/unblocked.h"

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
static struct factors factor(struct rig *rig, struct view a)
{
    const struct view frame = matrix_zero(a.type, a.rows + 1, a.cols + 1);
    matrix_fill(frame, FILLER);
    const struct view before = matrix_clone(frame);
    struct factors result = {.lu = view_cols(view_rows(frame, 0, a.rows), 0, a.cols)};
    matrix_copy(result.lu, a);

    int32_t first_zero = 0;
    queue_getf2(rig->executor.cpu, result.lu, (struct swaps){result.pivots, a.cols, TOP + 1, false},
                &first_zero);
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
static bool equals_unblocked(struct rig *rig, struct view a)
{
    const struct factors got = factor(rig, a);
    int32_t pivots[CPU_PANEL_MAX_COLS];
    const bool equal = unblocked_lu(a, pivots) == got.info && got.kept_padding &&
                       memcmp(pivots, got.pivots, (size_t)a.cols * sizeof *pivots) == 0 &&
                       matrix_equal(a, got.lu);
    matrix_free(got.lu);
    matrix_free(a);
    return equal;
}

static int64_t rows_for_team(struct rig *rig)
{
    return rig->settings.threads * ROWS_PER_THREAD + rig_draw(rig, 0, 99);
}

static struct view team_leaf(struct rig *rig, const struct scalar *type, enum leaf_kind kind)
{
    const struct view a = matrix_zero(type, rows_for_team(rig), COLS);
    make_leaf(rig, a, kind);
    return a;
}

static bool is_exact(struct rig *rig, const struct scalar *type)
{
    return equals_unblocked(rig, team_leaf(rig, type, LEAF_DENSE));
}

static bool divides_by_subnormals(struct rig *rig, const struct scalar *type)
{
    return equals_unblocked(rig, team_leaf(rig, type, LEAF_SUBNORMAL));
}

static bool goes_past_zero_columns(struct rig *rig, const struct scalar *type)
{
    return equals_unblocked(rig, team_leaf(rig, type, LEAF_ZERO_COLUMNS)) &&
           equals_unblocked(rig, matrix_zero(type, rows_for_team(rig), COLS));
}

static bool takes_first_of_ties(struct rig *rig, const struct scalar *type)
{
    return equals_unblocked(rig, team_leaf(rig, type, LEAF_TIED));
}

/* As i?amax does, it keeps a NaN that is on the diagonal and passes over any other. */
static bool ends_on_nan(struct rig *rig, const struct scalar *type)
{
    bool right = true;
    for (int kind = 0; kind < 3; kind++) {
        const struct view a = team_leaf(rig, type, LEAF_DENSE);
        if (kind == 0)
            matrix_fill(a, NAN);
        else if (kind == 1)
            matrix_set(a, 0, 0, NAN);
        else
            matrix_fill(view_rows(a, 1, a.rows - 1), NAN);
        matrix_set(a, a.rows - 1, 0, kind == 0 ? NAN : INFINITY);
        const struct factors got = factor(rig, a);
        right = right && got.info == 0 && got.kept_padding &&
                pivots_in_range(got.pivots, COLS, a.rows) &&
                got.pivots[0] == (kind == 2 ? a.rows : 1);
        matrix_free(got.lu);
        matrix_free(a);
    }
    return right;
}

static bool is_accurate_at(struct rig *rig, const struct scalar *type, int64_t rows, int64_t cols)
{
    const struct view a = matrix_zero(type, rows, cols);
    for (int64_t j = 0; j < cols; j++)
        for (int64_t i = 0; i < rows; i++)
            matrix_set(a, i, j, (double)rig_draw(rig, -999, 999) * cexp(I * (double)(i + j)) + 0.1);
    const struct factors got = factor(rig, a);
    const bool accurate =
        got.info == 0 && got.kept_padding && ratio_of_factors(a, got.lu, got.pivots) < RATIO_LIMIT;
    matrix_free(got.lu);
    matrix_free(a);
    return accurate;
}

/* The team changes size from one to the next. */
static bool is_accurate(struct rig *rig, const struct scalar *type)
{
    const int64_t team = rig->settings.threads;
    return is_accurate_at(rig, type, 1, 1) && is_accurate_at(rig, type, rows_for_team(rig), 1) &&
           is_accurate_at(rig, type, 65, 65) &&
           is_accurate_at(rig, type, team * ROWS_PER_THREAD, team == 2 ? CPU_PANEL_MAX_COLS : 64) &&
           is_accurate_at(rig, type, 9 * rows_for_team(rig), 9);
}

static void suite(struct rig *rig)
{
    static const struct {
        const char *name;
        bool (*holds)(struct rig *, const struct scalar *);
    } properties[] = {
        {"equals unblocked LU where nothing rounds", is_exact},
        {"takes the first of tied pivots", takes_first_of_ties},
        {"goes on past zero columns", goes_past_zero_columns},
        {"divides by subnormal pivots", divides_by_subnormals},
        {"ends on NaN, with pivots in range", ends_on_nan},
        {"has a small residual", is_accurate},
    };
    for (int threads = 1; threads <= MOST_THREADS; threads++) {
        rig->settings.threads = threads;
        rig_open(rig);
        for (int p = 0; p < COUNT_OF(properties); p++)
            for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
                tap_check(properties[p].holds(rig, type), "a team of %d, %c: %s", threads,
                          type->letter, properties[p].name);
    }
}

int main(void)
{
    run_on_host_rig("the threaded panel", suite);
    return tap_finish();
}
