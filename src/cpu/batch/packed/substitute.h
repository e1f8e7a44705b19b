/* Triangular solves. A tile of X stays in registers while every row solved before it is subtracted.
 * T is read where it lies, an entry at a time, so it is never packed. */
#define EACH_TILE_ROW UNROLLED for (int i = 0; i < height; i++)
#define EACH_TILE_MICRO_PANEL UNROLLED for (int r = 0; r < micro_panels; r++)

/* tile -= T X, over `depth` columns of T and rows of X. */
INLINED void TYPED(subtract_solved)(ROW tile[][TILE_MICRO_PANELS], int height, int micro_panels,
                                    const ROW *x, int64_t pitch, const REAL *t,
                                    const struct walk *walk, int64_t depth)
{
    const int64_t down = walk->down, across = walk->across, direction = walk->direction;
    const REAL *halves[2] = {t, t + HALF_HEIGHT * down};
    for (const ROW *end = x + depth * direction; x != end; x += direction) {
        ROW solved[TILE_MICRO_PANELS];
        EACH_TILE_MICRO_PANEL TYPED(copy_row)(&solved[r], &x[r * pitch]);
        EACH_TILE_ROW
        {
            const NUMBER factor = TYPED(number_at)(halves[i / HALF_HEIGHT] + i % HALF_HEIGHT * down,
                                                   walk->to_imaginary);
            EACH_TILE_MICRO_PANEL GEMM(tile[i][r], factor, solved[r]);
        }
        if (height == TILE_HEIGHT) /* the last row of the next tile */
            __builtin_prefetch(halves[1] + (TILE_HEIGHT + HALF_HEIGHT - 1) * down);
        halves[0] += across;
        halves[1] += across;
        /* Else the compiler keeps an offset for each row, and runs out of registers. */
        __asm__("" : "+r"(halves[0]), "+r"(halves[1]));
    }
}

/* Solves with the triangle that starts at t. */
INLINED void TYPED(solve_tile)(ROW tile[][TILE_MICRO_PANELS], int height, int micro_panels,
                               const REAL *t, const struct walk *walk)
{
    EACH_TILE_ROW
    {
        const REAL *row = t + i * walk->down;
        UNROLLED for (int j = 0; j < i; j++)
        {
            const NUMBER factor = TYPED(number_at)(row + j * walk->across, walk->to_imaginary);
            EACH_TILE_MICRO_PANEL GEMM(tile[i][r], factor, tile[j][r]);
        }
        if (!walk->is_unit) {
            const struct TYPED(divisor) by =
                TYPED(divisor_of)(TYPED(number_at)(row + i * walk->across, walk->to_imaginary));
            EACH_TILE_MICRO_PANEL DIVIDE(tile[i][r], by);
        }
    }
}

/* Rows [top, top + height), which lie all within the triangle or all below it. */
INLINED void TYPED(finish_tile)(ROW *x, int64_t pitch, const struct walk *walk, int64_t top,
                                int height, int micro_panels)
{
    const REAL *t = (const REAL *)walk->first + top * walk->down;
    const int64_t direction = walk->direction;
    ROW tile[TILE_HEIGHT][TILE_MICRO_PANELS], *x_top = x + top * direction;
    EACH_TILE_ROW EACH_TILE_MICRO_PANEL TYPED(copy_row)(&tile[i][r],
                                                        &x_top[i * direction + r * pitch]);
    TYPED(subtract_solved)(tile, height, micro_panels, x, pitch, t, walk, min64(top, walk->order));
    if (top < walk->order)
        TYPED(solve_tile)(tile, height, micro_panels, t + top * walk->across, walk);
    EACH_TILE_ROW EACH_TILE_MICRO_PANEL TYPED(copy_row)(&x_top[i * direction + r * pitch],
                                                        &tile[i][r]);
}

/* The short tiles are slow, so they go first, where the triangle is narrow. */
INLINED void TYPED(finish_micro_panels)(ROW *x, int64_t pitch, const struct walk *walk,
                                        int64_t rows, int micro_panels)
{
    for (int64_t top = 0; top < rows;) {
        const int64_t odd = ((top < walk->order ? walk->order : rows) - top) % TILE_HEIGHT;
        if (odd == 0)
            TYPED(finish_tile)(x, pitch, walk, top, TILE_HEIGHT, micro_panels);
        else if (odd == 1)
            TYPED(finish_tile)(x, pitch, walk, top, 1, micro_panels);
        else
            TYPED(finish_tile)(x, pitch, walk, top, 2, micro_panels);
        top += odd == 0 ? TILE_HEIGHT : min64(odd, 2);
    }
}

/* No tile is wider than `most` micro-panels. The compiler needs TILE_MICRO_PANELS spelt out as
 * well. */
INLINED void TYPED(follow_walk)(const struct packed_block *packed, const struct walk *walk,
                                int most)
{
    const int64_t pitch = packed->pitch / (int64_t)sizeof(ROW), rows = packed->rows;
    ROW *x = (ROW *)packed->data + (walk->direction < 0 ? rows - 1 : 0);
    int64_t left = ceil_div(packed->cols, LANES);
    for (; TILE_MICRO_PANELS >= 4 && most >= 4 && left >= 4; left -= 4, x += 4 * pitch)
        TYPED(finish_micro_panels)(x, pitch, walk, rows, 4);
    for (; TILE_MICRO_PANELS >= 2 && most >= 2 && left >= 2; left -= 2, x += 2 * pitch)
        TYPED(finish_micro_panels)(x, pitch, walk, rows, 2);
    for (; left >= 1; left--, x += pitch)
        TYPED(finish_micro_panels)(x, pitch, walk, rows, 1);
}

TARGET static void TYPED(substitute)(const struct packed_block *x, const struct view *t,
                                     enum uplo uplo, enum diag diag)
{
    const struct walk walk = walk_of(t, uplo, diag);
    TYPED(follow_walk)(x, &walk, TILE_MICRO_PANELS);
}
