/* Triangular solves for one column, where reading T is the cost. They go in blocks of a vector's
 * worth of entries, and the short block is placed so that all else is whole vectors. */
#define BLOCK (LANES / PARTS)

/* Entries [begin, end) in the walk's order, which all others have been subtracted from. */
INLINED void TYPED(solve_block)(NUMBER *x, const struct walk *walk, int64_t begin, int64_t end)
{
    NUMBER latest = {{0}}; /* each entry waits for the one before, so that skips memory */
    for (int64_t i = begin; i < end; i++) {
        const REAL *row = (const REAL *)walk->first + i * walk->down;
        NUMBER sum = TYPED(number_at)(x[i * walk->direction].part, 1);
        for (int64_t j = begin; j < i - 1; j++) {
            const NUMBER factor = TYPED(number_at)(row + j * walk->across, 1);
            GEMM(sum, factor, x[j * walk->direction]);
        }
        if (i > begin) {
            const NUMBER factor = TYPED(number_at)(row + (i - 1) * walk->across, 1);
            GEMM(sum, factor, latest);
        }
        if (!walk->is_unit) {
            const struct TYPED(divisor) by =
                TYPED(divisor_of)(TYPED(number_at)(row + i * walk->across, 1));
            DIVIDE(sum, by);
        }
        EACH_PART x[i * walk->direction].part[part] = latest.part[part] = sum.part[part];
    }
}

/* 1 for real parts and -1 for imaginary ones. */
INLINED VECTOR TYPED(signs)(void)
{
    const MASK is_imaginary = (NAME(lane_numbers)() & IM) != 0;
    return (VECTOR)NAME(choose)(is_imaginary, (MASK)NAME(spread)(-1), (MASK)NAME(spread)(1));
}

/* y -= A x. The columns `ahead` entries on are wanted next. */
INLINED void TYPED(subtract_columns)(NUMBER *y, int64_t rows, const NUMBER *a, int64_t ld,
                                     const NUMBER *restrict x, int64_t cols, int64_t ahead)
{
    for (int64_t i = 0; i < rows; i += BLOCK) {
        VECTOR sum[PARTS] = {{0}};
        UNROLLED for (int64_t j = 0; j < cols; j++)
        {
            __builtin_prefetch(a + i + j * ld + ahead);
            EACH_PART sum[part] += *(const LOOSE_VECTOR *)(a + i + j * ld) * x[j].part[part];
        }
        if (PARTS == 2)
            sum[0] -= NAME(exchanged)(sum[IM], 1) * TYPED(signs)();
        *(LOOSE_VECTOR *)(y + i) -= sum[0];
    }
}

/* y -= A^T x, likewise. */
INLINED void TYPED(subtract_dots)(NUMBER *y, int64_t cols, const NUMBER *a, int64_t ld,
                                  const NUMBER *x, int64_t rows, int64_t ahead)
{
    for (int64_t j = 0; rows > 0 && j < cols; j++, a += ld) {
        VECTOR sum[PARTS] = {{0}};
        for (int64_t i = 0; i < rows; i += BLOCK) {
            __builtin_prefetch(a + i + ahead);
            EACH_PART sum[part] += *(const LOOSE_VECTOR *)(a + i) *
                                   NAME(exchanged)(*(const LOOSE_VECTOR *)(x + i), (INTEGER)part);
        }
        sum[0] *= TYPED(signs)();
        EACH_PART y[j].part[part] -= NAME(total)(sum[part]);
    }
}

TARGET static void TYPED(substitute_column)(void *column, const struct view *t, enum uplo uplo,
                                            enum diag diag)
{
    const struct walk walk = walk_of(t, uplo, diag);
    const bool forward = walk.direction > 0, by_rows = t->by_rows;
    const int64_t n = walk.order, ld = t->ld, ahead = walk.direction * BLOCK * ld;
    const NUMBER *a = (const NUMBER *)t->data;
    NUMBER *x = column;
    for (int64_t begin = 0, end = 0; begin < n; begin = end) {
        end = min64(n, begin + (by_rows ? BLOCK : (n - begin - 1) % BLOCK + 1));
        /* Where this block, those before it and those after it start in memory. */
        const int64_t block = forward ? begin : n - end, width = end - begin;
        const int64_t before = forward ? 0 : n - begin, after = forward ? end : 0;
        const NUMBER *lines = a + block * ld;
        if (by_rows)
            TYPED(subtract_dots)(x + block, width, lines + before, ld, x + before, begin, ahead);
        TYPED(solve_block)(forward ? x : x + n - 1, &walk, begin, end);
        if (!by_rows && width == BLOCK)
            TYPED(subtract_columns)(x + after, n - end, lines + after, ld, x + block, BLOCK, ahead);
        else if (!by_rows)
            TYPED(subtract_columns)(x + after, n - end, lines + after, ld, x + block, width, ahead);
    }
}
