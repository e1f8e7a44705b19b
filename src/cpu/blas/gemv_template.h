/* The bodies of struct narrow_kernels for one real type and its complex twin: see
 * each_vector_unit.h. `parts` is 1 or 2, and a constant once these are inlined. */

/* Short columns end before the CPU has noticed that they are being read in order. */
INLINED void NAME(prefetch_columns)(struct view a, int64_t left)
{
    const int64_t bytes = min64(a.rows * (int64_t)a.type->size, PREFETCHED_BYTES);
    for (int64_t j = left; j < min64(a.cols, left + COLUMNS); j++)
        for (int64_t at = 0; at < bytes; at += LINE_BYTES)
            __builtin_prefetch(view_at(a, 0, j) + at, 0, 2);
}

/* y := y - A x, for `cols` columns. */
INLINED void NAME(subtract_columns)(REAL *y, const REAL *a, int64_t lda, const REAL *x,
                                    int64_t rows, int cols, int parts)
{
    REAL factor[2 * COLUMNS];
    memcpy(factor, x, (size_t)(cols * parts) * sizeof(REAL));
#pragma omp simd
    for (int64_t i = 0; i < rows; i++) {
        REAL re = 0, im = 0;
        UNROLLED for (int64_t j = 0; j < cols; j++)
        {
            const REAL *entry = a + (i + j * lda) * parts;
            re += entry[0] * factor[j * parts];
            if (parts == 2) {
                re -= entry[1] * factor[2 * j + 1];
                im += entry[0] * factor[2 * j + 1] + entry[1] * factor[2 * j];
            }
        }
        y[i * parts] -= re;
        if (parts == 2)
            y[2 * i + 1] -= im;
    }
}

INLINED void NAME(add_term)(REAL *re, REAL *im, const REAL *a, const REAL *x, int parts)
{
    *re += a[0] * x[0];
    if (parts == 2) {
        *re -= a[1] * x[1];
        *im += a[0] * x[1] + a[1] * x[0];
    }
}

/* y := y - A^T x. With fewer than four columns, the last stands in for the others. */
INLINED void NAME(subtract_dots)(REAL *y, struct view a, const REAL *x, int parts)
{
    _Static_assert(COLUMNS == 4, "a sum for each");
    const REAL *column[COLUMNS];
    for (int j = 0; j < COLUMNS; j++)
        column[j] = (const REAL *)view_at(a, 0, min64(j, a.cols - 1));
    REAL re0 = 0, re1 = 0, re2 = 0, re3 = 0, im0 = 0, im1 = 0, im2 = 0, im3 = 0;
#pragma omp simd reduction(+ : re0, re1, re2, re3, im0, im1, im2, im3)
    for (int64_t i = 0; i < a.rows; i++) {
        NAME(add_term)(&re0, &im0, column[0] + i * parts, x + i * parts, parts);
        NAME(add_term)(&re1, &im1, column[1] + i * parts, x + i * parts, parts);
        NAME(add_term)(&re2, &im2, column[2] + i * parts, x + i * parts, parts);
        NAME(add_term)(&re3, &im3, column[3] + i * parts, x + i * parts, parts);
    }
    const REAL sums[COLUMNS][2] = {{re0, im0}, {re1, im1}, {re2, im2}, {re3, im3}};
    for (int64_t i = 0; i < a.cols * parts; i++)
        y[i] -= sums[i / parts][i % parts];
}

/* A few columns of A as it is stored stay in the cache while all of X's columns use them. */
INLINED void NAME(gemv)(struct view y, struct view a, struct view x, int parts)
{
    const struct view stored = view_as_stored(a);
    for (int64_t left = 0; left < stored.cols; left += COLUMNS) {
        const int64_t right = min64(stored.cols, left + COLUMNS);
        NAME(prefetch_columns)(stored, left + COLUMNS);
        for (int64_t col = 0; col < x.cols; col++) {
            REAL *to = (REAL *)view_at(y, 0, col);
            const REAL *from = (const REAL *)view_at(x, 0, col);
            const REAL *first = (const REAL *)view_at(stored, 0, left);
            if (a.by_rows)
                NAME(subtract_dots)(to + left * parts, view_cols(stored, left, right), from, parts);
            else if (right - left == COLUMNS)
                NAME(subtract_columns)
            (to, first, a.ld, from + left * parts, a.rows, COLUMNS, parts);
            else for (int64_t j = left; j < right; j++) NAME(subtract_columns)(
                to, first + (j - left) * a.ld * parts, 0, from + j * parts, a.rows, 1, parts);
        }
    }
}

INLINED void NAME(trsv)(struct region t, struct view x, int parts)
{
    const struct range all = {0, x.rows};
    const bool is_unit = t.diag == DIAG_UNIT;
    t.diag = DIAG_UNIT;
    for (int64_t done = 0; done < x.rows; done++) {
        const int64_t j = t.uplo == UPLO_LOWER ? done : x.rows - 1 - done;
        const struct range rest = region_rows(t, j, all);
        const REAL *column = (const REAL *)view_at(t.view, 0, j);
        if (!is_unit && parts == 2)
            dense_divide(view_rows(x, j, j + 1), column + 2 * j);
        for (int64_t col = 0; col < x.cols; col++) {
            REAL *y = (REAL *)view_at(x, 0, col);
            if (!is_unit && parts == 1)
                y[j] /= column[j];
            NAME(subtract_columns)
            (y + rest.begin * parts, column + rest.begin * parts, 0, y + j * parts,
             range_length(rest), 1, parts);
        }
    }
}

TARGET static void NAME(gemv_real)(struct view y, struct view a, struct view x)
{
    NAME(gemv)(y, a, x, 1);
}

TARGET static void NAME(gemv_complex)(struct view y, struct view a, struct view x)
{
    NAME(gemv)(y, a, x, 2);
}

TARGET static void NAME(trsv_real)(struct region t, struct view x)
{
    NAME(trsv)(t, x, 1);
}

TARGET static void NAME(trsv_complex)(struct region t, struct view x)
{
    NAME(trsv)(t, x, 2);
}

static const struct narrow_kernels NAME(narrow_kernels)[2] = {
    {NAME(gemv_real), NAME(trsv_real)}, {NAME(gemv_complex), NAME(trsv_complex)}};
