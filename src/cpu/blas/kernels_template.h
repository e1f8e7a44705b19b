/* The bodies of struct kernels for one real type and its complex twin: see each_vector_unit.h. */

/* The tile of C that fills the registers. NEON needs 16 sums to keep four FMA pipes busy, and with
 * 24 gcc spills some. */
#ifdef __aarch64__
#define TILE_VECTORS 4
#elif VECTOR_BYTES == 16
#define TILE_VECTORS 2
#else
#define TILE_VECTORS 3
#endif
#if VECTOR_BYTES == 64
#define TILE_COLS 8
#else
#define TILE_COLS 4
#endif
#define TILE_ROWS (TILE_VECTORS * LANES)

/* x + a b, spelt out so that a loop's vector body and its scalar tail round alike. */
TARGET static inline REAL NAME(multiply_add)(REAL x, REAL a, REAL b)
{
    return FUSES ? _Generic(x, float : __builtin_fmaf, double : __builtin_fma)(a, b, x) : x + a * b;
}

typedef REAL NAME(vector)
    __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(REAL)), may_alias));

/* One whole tile: C := C - A B, with B packed by rows. */
TARGET static void NAME(gemm_tile)(REAL *c, int64_t ldc, const REAL *a, int64_t lda, const REAL *b,
                                   int64_t depth)
{
    NAME(vector) sum[TILE_COLS][TILE_VECTORS];
    UNROLLED for (int j = 0; j < TILE_COLS; j++)
    {
        UNROLLED for (int v = 0; v < TILE_VECTORS; v++) sum[j][v] = (NAME(vector)){0};
    }
    if (depth < 1) /* a loop that is sure to run keeps each sum in one register */
        __builtin_unreachable();
    for (int64_t p = 0; p < depth; p++, a += lda, b += TILE_COLS) {
        UNROLLED for (int j = 0; j < TILE_COLS; j++)
        {
            UNROLLED for (int v = 0; v < TILE_VECTORS; v++) sum[j][v] +=
                ((const NAME(vector) *)a)[v] * b[j];
        }
    }
    UNROLLED for (int j = 0; j < TILE_COLS; j++)
    {
        UNROLLED for (int v = 0; v < TILE_VECTORS; v++)((NAME(vector) *)(c + j * ldc))[v] -=
            sum[j][v];
    }
}

/* A tile at the edge, of which only rows x cols exists. */
TARGET static void NAME(gemm_edge)(REAL *c, int64_t ldc, const REAL *a, int64_t lda, const REAL *b,
                                   int64_t depth, int64_t rows, int64_t cols)
{
    REAL tile[TILE_COLS][TILE_ROWS] = {{0}};
    NAME(gemm_tile)(tile[0], TILE_ROWS, a, lda, b, depth);
    for (int64_t j = 0; j < cols; j++)
        for (int64_t i = 0; i < rows; i++)
            c[i + j * ldc] += tile[j][i];
}

/* A complex GEMM is a real one of twice the rows and depth: each entry of A becomes the block
 * [re -im; im re], and those of B and C are read as columns (re; im). */
TARGET static void NAME(pack_a)(REAL *packed, struct view a)
{
    const int64_t parts = a.type->components, step = view_row_step(a) * parts;
    if (a.rows * parts < TILE_ROWS)
        memset(packed, 0, (size_t)(TILE_ROWS * a.cols) * a.type->size);
    for (int64_t p = 0; p < a.cols; p++, packed += parts * TILE_ROWS) {
        const REAL *column = (const REAL *)view_at(a, 0, p);
        if (step == 1 && a.rows == TILE_ROWS) {
            memcpy(packed, column, TILE_ROWS * sizeof(REAL));
        } else if (parts == 1) {
            for (int64_t i = 0; i < a.rows; i++)
                packed[i] = column[i * step];
        } else {
            for (int64_t i = 0; i < a.rows; i++) {
                const REAL re = column[i * step], im = column[i * step + 1];
                packed[2 * i] = packed[TILE_ROWS + 2 * i + 1] = re;
                packed[2 * i + 1] = im;
                packed[TILE_ROWS + 2 * i] = -im;
            }
        }
    }
}

TARGET static void NAME(pack_b)(REAL *packed, struct view b)
{
    const int64_t parts = b.type->components, step = view_row_step(b) * parts;
    for (int64_t j = 0; j < round_up(b.cols, TILE_COLS); j++) {
        REAL *to = packed + (j - j % TILE_COLS) * b.rows * parts + j % TILE_COLS;
        const REAL *column = (const REAL *)view_at(b, 0, min64(j, b.cols - 1));
        for (int64_t p = 0; p < b.rows; p++)
            for (int64_t part = 0; part < parts; part++, to += TILE_COLS)
                *to = column[p * step + part];
    }
}

/* One tile's height of C. */
TARGET static void NAME(gemm_strip)(struct view c, struct view a, const REAL *packed_b)
{
    const int64_t parts = c.type->components, rows = c.rows * parts, depth = a.cols * parts;
    _Alignas(VECTOR_BYTES) REAL packed_a[TILE_ROWS * PACKED_DEPTH];
    const REAL *strip = (const REAL *)a.data;
    int64_t lda = a.ld;
    if (parts == 2 || a.by_rows || rows < TILE_ROWS) {
        NAME(pack_a)(packed_a, a);
        strip = packed_a;
        lda = TILE_ROWS;
    }
    for (int64_t j = 0; j < c.cols; j += TILE_COLS) {
        REAL *tile = (REAL *)view_at(c, 0, j);
        const int64_t cols = min64(TILE_COLS, c.cols - j);
        if (rows == TILE_ROWS && cols == TILE_COLS)
            NAME(gemm_tile)(tile, c.ld * parts, strip, lda, packed_b + j * depth, depth);
        else
            NAME(gemm_edge)
        (tile, c.ld * parts, strip, lda, packed_b + j * depth, depth, rows, cols);
    }
}

TARGET static void NAME(gemm)(struct view c, struct view a, struct view b)
{
    const int64_t height = TILE_ROWS / c.type->components,
                  depth = PACKED_DEPTH / c.type->components;
    REAL packed_b[PACKED_DEPTH * PACKED_COLS];
    for (int64_t j = 0; j < c.cols; j += PACKED_COLS) {
        const int64_t j_end = min64(c.cols, j + PACKED_COLS);
        for (int64_t p = 0; p < a.cols; p += depth) {
            const int64_t p_end = min64(a.cols, p + depth);
            NAME(pack_b)(packed_b, view_cols(view_rows(b, p, p_end), j, j_end));
            for (int64_t i = 0; i < c.rows; i += height) {
                const int64_t i_end = min64(c.rows, i + height);
                NAME(gemm_strip)
                (view_cols(view_rows(c, i, i_end), j, j_end),
                 view_cols(view_rows(a, i, i_end), p, p_end), packed_b);
            }
        }
    }
}

TARGET static void NAME(pack_left)(void *packed, struct view a, int64_t begin, int64_t end)
{
    const int64_t parts = a.type->components, height = TILE_ROWS / parts;
    const struct view lines = view_cols(a, begin, end);
    REAL *strip = (REAL *)packed + begin * parts * TILE_ROWS;
    for (int64_t i = 0; i < a.rows; i += height)
        NAME(pack_a)
    (strip + i * parts * a.cols * parts, view_rows(lines, i, min64(a.rows, i + height)));
}

TARGET static void NAME(pack_right)(void *packed, struct view b, int64_t begin, int64_t end)
{
    const int64_t parts = b.type->components;
    const struct view lines = view_rows(b, begin, end);
    REAL *strip = (REAL *)packed + begin * parts * TILE_COLS;
    for (int64_t j = 0; j < b.cols; j += TILE_COLS)
        NAME(pack_b)(strip + j * b.rows * parts, view_cols(lines, j, min64(b.cols, j + TILE_COLS)));
}

TARGET static inline void NAME(prefetch)(const REAL *x, int64_t count)
{
    for (int64_t i = 0; i < count; i += LINE_BYTES / (int64_t)sizeof(REAL))
        __builtin_prefetch(x + i, 0, 2);
}

/* While a tile is summed, its part of C arrives, and so does a piece of the next strip of B. */
TARGET static void NAME(gemm_packed)(struct view c, const void *a, const void *b, int64_t depth)
{
    const int64_t parts = c.type->components, height = c.rows * parts, ldc = c.ld * parts;
    depth *= parts;
    for (int64_t p = 0; p < depth; p += RUN_DEPTH) {
        const int64_t run = min64(RUN_DEPTH, depth - p);
        const int64_t piece = run * TILE_COLS / max64(1, ceil_div(height, TILE_ROWS));
        for (int64_t j = 0; j < c.cols; j += TILE_COLS) {
            const int64_t cols = min64(TILE_COLS, c.cols - j);
            const REAL *right = (const REAL *)b + j * depth + p * TILE_COLS;
            for (int64_t i = 0; i < height; i += TILE_ROWS) {
                const int64_t rows = min64(TILE_ROWS, height - i);
                const REAL *left = (const REAL *)a + i * depth + p * TILE_ROWS;
                REAL *tile = (REAL *)c.data + i + j * ldc;
                for (int64_t col = 0; col < cols; col++)
                    NAME(prefetch)(tile + col * ldc, rows);
                if (j + TILE_COLS < c.cols)
                    NAME(prefetch)(right + TILE_COLS * depth + i / TILE_ROWS * piece, piece);
                if (rows == TILE_ROWS && cols == TILE_COLS)
                    NAME(gemm_tile)(tile, ldc, left, TILE_ROWS, right, run);
                else
                    NAME(gemm_edge)(tile, ldc, left, TILE_ROWS, right, run, rows, cols);
            }
        }
    }
}

TARGET static void NAME(axpy_real)(int64_t count, void *y, const void *alpha, const void *x)
{
    const REAL factor = *(const REAL *)alpha, *from = x;
    REAL *to = y;
#pragma omp simd
    for (int64_t i = 0; i < count; i++)
        to[i] = NAME(multiply_add)(to[i], -factor, from[i]);
}

TARGET static void NAME(axpy_complex)(int64_t count, void *y, const void *alpha, const void *x)
{
    const REAL re = ((const REAL *)alpha)[0], im = ((const REAL *)alpha)[1], *from = x;
    REAL *to = y;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        const REAL x_re = from[2 * i], x_im = from[2 * i + 1];
        to[2 * i] = NAME(multiply_add)(NAME(multiply_add)(to[2 * i], -re, x_re), im, x_im);
        to[2 * i + 1] = NAME(multiply_add)(NAME(multiply_add)(to[2 * i + 1], -re, x_im), -im, x_re);
    }
}

TARGET static void NAME(scale_real)(int64_t count, void *x, const void *alpha)
{
    const REAL factor = *(const REAL *)alpha;
    REAL *to = x;
#pragma omp simd
    for (int64_t i = 0; i < count; i++)
        to[i] *= factor;
}

TARGET static void NAME(scale_complex)(int64_t count, void *x, const void *alpha)
{
    const REAL re = ((const REAL *)alpha)[0], im = ((const REAL *)alpha)[1];
    REAL *to = x;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        const REAL x_re = to[2 * i], x_im = to[2 * i + 1];
        to[2 * i] = NAME(multiply_add)(re * x_re, -im, x_im);
        to[2 * i + 1] = NAME(multiply_add)(re * x_im, im, x_re);
    }
}

TARGET static inline REAL NAME(magnitude)(const REAL *x, int64_t i, int parts)
{
    return parts == 1 ? MAGNITUDE(x[i]) : MAGNITUDE(x[2 * i]) + MAGNITUDE(x[2 * i + 1]);
}

/* Counting the entries that beat the best so far vectorises, and a hit is rare. */
TARGET static inline struct amax NAME(iamax)(int64_t count, const REAL *x, int parts)
{
    REAL best = -1;
    int64_t best_index = 0;
    for (int64_t begin = 0; begin < count; begin += IAMAX_RUN) {
        const int64_t end = min64(count, begin + IAMAX_RUN);
        int better = 0;
#pragma omp simd reduction(| : better)
        for (int64_t i = begin; i < end; i++)
            better |= NAME(magnitude)(x, i, parts) > best;
        for (int64_t i = begin; better && i < end; i++) {
            if (NAME(magnitude)(x, i, parts) > best) {
                best = NAME(magnitude)(x, i, parts);
                best_index = i;
            }
        }
    }
    return (struct amax){best, best_index};
}

TARGET __attribute__((flatten)) static struct amax NAME(iamax_real)(int64_t count, const void *x)
{
    return NAME(iamax)(count, x, 1);
}

TARGET __attribute__((flatten)) static struct amax NAME(iamax_complex)(int64_t count, const void *x)
{
    return NAME(iamax)(count, x, 2);
}

/* Real, then complex. */
static const struct kernels NAME(kernels)[2] = {
    {NAME(gemm), NAME(axpy_real), NAME(scale_real), NAME(iamax_real), TILE_ROWS, TILE_COLS,
     NAME(pack_left), NAME(pack_right), NAME(gemm_packed)},
    {NAME(gemm), NAME(axpy_complex), NAME(scale_complex), NAME(iamax_complex), TILE_ROWS / 2,
     TILE_COLS, NAME(pack_left), NAME(pack_right), NAME(gemm_packed)},
};

#undef TILE_VECTORS
#undef TILE_COLS
#undef TILE_ROWS
