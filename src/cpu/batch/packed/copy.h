/* Between packed blocks and the caller's columns. Read as reals, a complex column alternates
 * between the parts as a micro-panel does, so both kinds move by transposing squares of reals. The
 * last square of a column overlaps the one before it. */
#define SQUARE_ROWS (LANES / PARTS)

/* The lanes beyond `cols` repeat the last column. */
INLINED void TYPED(load_square)(ROW *x, const int32_t *places, const NUMBER *a, int64_t ld,
                                int64_t cols)
{
    VECTOR square[LANES];
    UNROLLED for (int j = 0; j < LANES; j++)
    {
        square[j] = *(const LOOSE_VECTOR *)a;
        a += j + 1 < cols ? ld : 0;
    }
    NAME(transpose)(square);
    UNROLLED for (int i = 0; i < LANES; i++) x[places[i / PARTS]].part[i % PARTS] = square[i];
}

INLINED void TYPED(store_square)(const ROW *x, const int32_t *places, NUMBER *a, int64_t ld,
                                 int64_t cols)
{
    VECTOR square[LANES];
    UNROLLED for (int i = 0; i < LANES; i++) square[i] = x[places[i / PARTS]].part[i % PARTS];
    NAME(transpose)(square);
    UNROLLED for (int j = 0; j < LANES; j++)
    {
        if (j < cols)
            *(LOOSE_VECTOR *)(a + j * ld) = square[j];
    }
}

TARGET static void TYPED(load)(const struct packed_block *packed, const struct view *from,
                               const int32_t *places)
{
    const int64_t rows = packed->rows, ld = from->ld;
    for (int64_t col = 0; col < packed->cols; col += LANES) {
        ROW *x = TYPED(micro_panel)(packed, col);
        const NUMBER *a = (const NUMBER *)from->data + col * ld;
        const int64_t cols = min64(LANES, packed->cols - col);
        for (int64_t i = 0; rows < SQUARE_ROWS && i < rows; i++) {
            ROW *row = &x[places[i]];
            EACH_PART row->part[part] = (VECTOR){0};
            for (int64_t j = 0; j < cols; j++)
                TYPED(set)(row, j, a[i + j * ld]);
        }
        for (int64_t i = 0; rows >= SQUARE_ROWS && i < rows; i += SQUARE_ROWS) {
            const int64_t top = min64(i, rows - SQUARE_ROWS);
            TYPED(load_square)(x, places + top, a + top, ld, cols);
        }
    }
}

TARGET static void TYPED(store)(const struct packed_block *packed, const struct view *to,
                                const int32_t *places)
{
    const int64_t rows = packed->rows, ld = to->ld;
    for (int64_t col = 0; col < packed->cols; col += LANES) {
        const ROW *x = TYPED(micro_panel)(packed, col);
        NUMBER *a = (NUMBER *)to->data + col * ld;
        const int64_t cols = min64(LANES, packed->cols - col);
        for (int64_t i = 0; rows < SQUARE_ROWS && i < rows; i++)
            for (int64_t j = 0; j < cols; j++)
                a[i + j * ld] = TYPED(get)(&x[places[i]], j);
        for (int64_t i = 0; rows >= SQUARE_ROWS && i < rows; i += SQUARE_ROWS) {
            const int64_t top = min64(i, rows - SQUARE_ROWS);
            TYPED(store_square)(x, places + top, a + top, ld, cols);
        }
    }
}

INLINED void TYPED(store_row)(const ROW *row, NUMBER *a)
{
    const MASK lane = NAME(lane_numbers)();
    const MASK zipped = (lane >> IM) + (lane & IM) * (INTEGER)LANES;
    EACH_PART((LOOSE_VECTOR *)a)
    [part] = NAME(pick)(row->part[0], row->part[IM], zipped + (INTEGER)(part * LANES / 2));
}

TARGET static void TYPED(store_transposed)(const struct packed_block *packed, const struct view *to,
                                           const int32_t *places)
{
    const struct packed_block x = *packed;
    for (int64_t i = 0; i < x.rows; i++) {
        NUMBER *a = (NUMBER *)to->data + i * to->ld;
        int64_t col = 0;
        for (; col + LANES <= x.cols; col += LANES)
            TYPED(store_row)(TYPED(micro_panel)(&x, col) + places[i], a + col);
        const ROW *last = TYPED(micro_panel)(&x, col) + places[i];
        UNROLLED for (int lane = 0; lane < LANES - 1; lane++)
        {
            if (col + lane < x.cols)
                a[col + lane] = TYPED(get)(last, lane);
        }
    }
}

TARGET static void TYPED(set_identity)(const struct packed_block *packed, int64_t row)
{
    for (int64_t col = 0; col < packed->cols; col += LANES) {
        ROW *x = TYPED(micro_panel)(packed, col);
        const MASK diagonal = NAME(lane_numbers)() + (INTEGER)(row + col);
        for (int64_t i = 0; i < packed->rows; i++) {
            x[i].part[IM] = (VECTOR){0};
            x[i].part[0] = (VECTOR)((MASK)NAME(spread)(1) & (diagonal == (INTEGER)i));
        }
    }
}
