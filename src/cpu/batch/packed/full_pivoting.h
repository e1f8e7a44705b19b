/* LU with full pivoting, by either rule. One pass makes a step's update and finds the next pivot:
 * each lane keeps its own best, and they meet at the end. */

/* What pivots are compared by. For ?getc2 that is the square of the modulus, once scaled. */
INLINED VECTOR TYPED(sizes)(const ROW *row, bool is_getc2, VECTOR scale)
{
    if (PARTS == 1)
        return NAME(absolute)(row->part[0]);
    const VECTOR re = row->part[0], im = row->part[IM];
    if (!is_getc2)
        return NAME(absolute)(re) + NAME(absolute)(im);
    return (re * scale) * (re * scale) + (im * scale) * (im * scale);
}

/* Among equals ?getc2 takes the last by rows, and the other rule the first. */
INLINED struct spot TYPED(best_lane)(VECTOR sizes, MASK rows, MASK cols, bool is_getc2)
{
    UNROLLED for (int stage = 0; stage < __builtin_ctz(LANES); stage++)
    {
        const VECTOR other = NAME(exchanged)(sizes, 1 << stage);
        const MASK row = (MASK)NAME(exchanged)((VECTOR)rows, 1 << stage);
        const MASK col = (MASK)NAME(exchanged)((VECTOR)cols, 1 << stage);
        const MASK is_later = (row > rows) | ((row == rows) & (col > cols));
        const MASK wins = (other > sizes) | ((other == sizes) & (is_getc2 ? is_later : ~is_later));
        sizes = (VECTOR)NAME(choose)(wins, (MASK)other, (MASK)sizes);
        rows = NAME(choose)(wins, row, rows);
        cols = NAME(choose)(wins, col, cols);
    }
    return (struct spot){sizes[0], rows[0], cols[0]};
}

/* The pivot among the rows and columns from k on, which first get step k - 1's update if asked. */
INLINED struct spot TYPED(sweep)(const struct packed_block *packed, int64_t k, bool updates,
                                 bool is_getc2, REAL scale)
{
    const int64_t step = updates ? k - 1 : k;
    const ROW *l = TYPED(micro_panel)(packed, step);
    VECTOR best = NAME(spread)(-1);
    MASK best_row = {0}, best_col = {0};
    for (int64_t first = k - k % LANES; first < packed->cols; first += LANES) {
        ROW *x = TYPED(micro_panel)(packed, first);
        const MASK col = NAME(lane_numbers)() + (INTEGER)first;
        const MASK live = (col >= (INTEGER)k) & (col < (INTEGER)packed->cols);
        const ROW u = TYPED(only)(live, x[step]);
        VECTOR amax = NAME(spread)(-1);
        MASK row = {0};
        for (int64_t i = k; i < packed->rows; i++) {
            if (updates) {
                const ROW factor =
                    TYPED(only)(live, TYPED(spread_row)(TYPED(get)(&l[i], step % LANES)));
                GEMM(x[i], factor, u);
            }
            const VECTOR size = TYPED(sizes)(&x[i], is_getc2, NAME(spread)(scale));
            const MASK wins = is_getc2 ? size >= amax : size > amax;
            amax = (VECTOR)NAME(choose)(wins, (MASK)size, (MASK)amax);
            row = NAME(choose)(wins, (MASK){0} + (INTEGER)i, row);
        }
        const MASK wins_tie = is_getc2 ? row >= best_row : row < best_row;
        const MASK wins = live & ((amax > best) | ((amax == best) & wins_tie));
        best = (VECTOR)NAME(choose)(wins, (MASK)amax, (MASK)best);
        best_row = NAME(choose)(wins, row, best_row);
        best_col = NAME(choose)(wins, col, best_col);
    }
    const struct spot spot = TYPED(best_lane)(best, best_row, best_col, is_getc2);
    return spot.size < 0 ? (struct spot){spot.size, k, k} : spot;
}

/* 1, unless the squares overflowed or underflowed. It then brings any such into range. */
INLINED REAL TYPED(better_scale)(double size, bool is_getc2)
{
    if (PARTS == 1 || !is_getc2 || (size >= SAFE_MIN / EPSILON && size < INFINITY))
        return 1;
    const REAL scale = BY_PRECISION(0x1p100F, 0x1p600);
    return size > 1 ? 1 / scale : scale;
}

INLINED struct spot TYPED(next_pivot)(const struct packed_block *packed, int64_t k, bool is_getc2)
{
    const struct spot spot = k == 0 ? TYPED(sweep)(packed, k, false, is_getc2, 1)
                                    : TYPED(sweep)(packed, k, true, is_getc2, 1);
    const REAL scale = TYPED(better_scale)(spot.size, is_getc2);
    return scale == 1 ? spot : TYPED(sweep)(packed, k, false, is_getc2, scale);
}

INLINED void TYPED(swap_cols)(const struct packed_block *packed, int64_t left, int64_t right)
{
    ROW *x = TYPED(micro_panel)(packed, left), *y = TYPED(micro_panel)(packed, right);
    for (int64_t i = 0; i < packed->rows; i++) {
        const NUMBER held = TYPED(get)(&x[i], left % LANES);
        TYPED(set)(&x[i], left % LANES, TYPED(get)(&y[i], right % LANES));
        TYPED(set)(&y[i], right % LANES, held);
    }
}

INLINED REAL TYPED(modulus)(NUMBER x)
{
    return PARTS == 1 ? TYPED(size)(x) : (REAL)modulus(x.part[0], x.part[IM]);
}

/* What a factorization carries from step to step. */
struct TYPED(course) {
    int64_t steps;
    int32_t *row_pivots, *col_pivots;
    NUMBER first; /* the pivot that ?getc2's smin is a fraction of */
    int32_t info;
};

INLINED struct TYPED(course)
    TYPED(course_of)(int64_t steps, int32_t *row_pivots, int32_t *col_pivots)
{
    return (struct TYPED(course)){steps, row_pivots, col_pivots, {{0}}, 0};
}

INLINED REAL TYPED(smin)(REAL first)
{
    return EPSILON * first > SAFE_MIN / EPSILON ? EPSILON * first : SAFE_MIN / EPSILON;
}

/* Records step k's pivot, which ?getc2 may replace. False if it is zero, and no step follows. */
INLINED bool TYPED(accept)(struct TYPED(course) * course, int64_t k, bool is_getc2,
                           struct spot spot, NUMBER *pivot)
{
    course->row_pivots[k] = (int32_t)spot.row + 1;
    course->col_pivots[k] = (int32_t)spot.col + 1;
    if (!is_getc2) {
        if (spot.size != 0)
            return true;
        course->info = (int32_t)k + 1;
        while (++k < course->steps)
            course->row_pivots[k] = course->col_pivots[k] = (int32_t)k + 1;
        return false;
    }
    if (k == 0 && course->steps > 1)
        course->first = *pivot;
    /* A modulus is slow, and less than twice the larger part. */
    if (TYPED(larger_part)(*pivot) > 2 * TYPED(smin)(TYPED(larger_part)(course->first)))
        return true;
    const REAL least = TYPED(smin)(TYPED(modulus)(course->first));
    if (TYPED(modulus)(*pivot) < least) {
        *pivot = (NUMBER){{least}};
        course->info = (int32_t)k + 1;
    }
    return true;
}

INLINED int32_t TYPED(factor_by_rule)(struct packed_block packed, bool is_getc2,
                                      int32_t *row_pivots, int32_t *col_pivots)
{
    const int64_t steps = min64(packed.rows, packed.cols);
    struct TYPED(course) course = TYPED(course_of)(steps, row_pivots, col_pivots);
    for (int64_t k = 0; k < steps; k++) {
        const struct spot spot = TYPED(next_pivot)(&packed, k, is_getc2);
        TYPED(swap_rows)(&packed, k, spot.row);
        TYPED(swap_cols)(&packed, k, spot.col);

        ROW *x = TYPED(micro_panel)(&packed, k);
        NUMBER pivot = TYPED(get)(&x[k], k % LANES);
        if (!TYPED(accept)(&course, k, is_getc2, spot, &pivot))
            break;
        if (course.info == k + 1)
            TYPED(set)(&x[k], k % LANES, pivot);
        TYPED(divide_below)(x, k, packed.rows, k % LANES);
    }
    return course.info;
}

TARGET static int32_t TYPED(factor_fully)(const struct packed_block *packed, enum pivoting pivoting,
                                          int32_t *row_pivots, int32_t *col_pivots)
{
    return pivoting == PIVOTING_GETC2
               ? TYPED(factor_by_rule)(*packed, true, row_pivots, col_pivots)
               : TYPED(factor_by_rule)(*packed, false, row_pivots, col_pivots);
}
