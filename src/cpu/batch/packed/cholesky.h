/* Cholesky's method, left-looking, on a copy whose columns are whole vectors. The lanes above the
 * diagonal and below the last row hold zeros. */

/* C -= X Y^H, where C is `cols` columns of that many vectors. All three have the same ld. */
INLINED void TYPED(subtract_outer)(NUMBER *c, const NUMBER *x, const NUMBER *y, int64_t ld,
                                   int64_t depth, int vectors, int cols)
{
    VECTOR sum[POTRF_COLS][TILE_MICRO_PANELS][PARTS] = {0};
#define EACH_SUM UNROLLED for (int j = 0; j < cols; j++) UNROLLED for (int v = 0; v < vectors; v++)
    for (int64_t p = 0; p < depth; p++, x += ld, y += ld)
        EACH_SUM EACH_PART sum[j][v][part] += ((const VECTOR *)x)[v] * y[j].part[part];
    EACH_SUM
    {
        if (PARTS == 2)
            sum[j][v][0] += NAME(exchanged)(sum[j][v][IM], 1) * TYPED(signs)();
        ((VECTOR *)(c + j * ld))[v] -= sum[j][v][0];
    }
#undef EACH_SUM
}

/* Subtracts the finished columns, from `first` on, from `cols` columns that begin at j. */
INLINED void TYPED(update_columns)(NUMBER *l, int64_t n, int64_t ld, int64_t first, int64_t j,
                                   int cols)
{
    const NUMBER *done = l + first * ld;
    NUMBER *c = l + j * ld;
    int64_t i = j - j % BLOCK;
    for (; i + (TILE_MICRO_PANELS - 1) * BLOCK < n; i += TILE_MICRO_PANELS * BLOCK)
        TYPED(subtract_outer)(c + i, done + i, done + j, ld, j - first, TILE_MICRO_PANELS, cols);
    for (; i < n; i += BLOCK)
        TYPED(subtract_outer)(c + i, done + i, done + j, ld, j - first, 1, cols);
}

/* False if the pivot is not positive, which then stays on the diagonal. */
INLINED bool TYPED(scale_column)(NUMBER *column, int64_t n, int64_t j)
{
    const REAL pivot = column[j].part[0];
    if (!(pivot > 0)) {
        column[j] = (NUMBER){{pivot}};
        return false;
    }
    const REAL root = (REAL)square_root(pivot), inverse = 1 / root;
    const MASK place = NAME(lane_numbers)() - (INTEGER)(j % BLOCK * PARTS);
    VECTOR *x = (VECTOR *)(column + (j - j % BLOCK));
    *x = (VECTOR)NAME(choose)(place >= PARTS, (MASK)(*x * inverse),
                              (MASK)NAME(spread)(root) & (place == 0));
    for (x++; (NUMBER *)x < column + n; x++)
        *x *= inverse;
    return true;
}

/* The short group of columns goes first, when nothing is finished yet. */
INLINED int32_t TYPED(factor_copy)(NUMBER *l, int64_t n, int64_t ld)
{
    for (int64_t j = 0, group = 0; j < n; j++) {
        if ((n - j) % POTRF_COLS == 0) {
            TYPED(update_columns)(l, n, ld, 0, j, POTRF_COLS);
            group = j;
        } else {
            TYPED(update_columns)(l, n, ld, group, j, 1);
        }
        if (!TYPED(scale_column)(l + j * ld, n, j))
            return (int32_t)j + 1;
    }
    return 0;
}

TARGET static int32_t TYPED(potrf)(const struct view *scratch, const struct view *lower)
{
    const int64_t n = lower->cols, ld = scratch->ld;
    const int64_t down = view_row_step(*lower), across = view_col_step(*lower);
    NUMBER *a = (NUMBER *)lower->data, *l = (NUMBER *)scratch->data;
    for (int64_t j = 0; j < n; j++) {
        /* A group of columns is updated from its first row on. */
        const int64_t top = max64(0, j - POTRF_COLS + 1);
        for (int64_t i = top - top % BLOCK; i <= j; i += BLOCK)
            *(VECTOR *)(l + j * ld + i) = (VECTOR){0};
        *(VECTOR *)(l + j * ld + (n - 1) / BLOCK * BLOCK) = (VECTOR){0};
        for (int64_t i = j; i < n; i++)
            l[i + j * ld] = a[i * down + j * across];
    }
    const int32_t info = TYPED(factor_copy)(l, n, ld);
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = j; i < n; i++)
            a[i * down + j * across] = l[i + j * ld];
    return info;
}
