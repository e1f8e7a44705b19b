/* Single elements, and rows of a micro-panel. In a real type part[IM] is part[0]. */
struct TYPED(number) {
    REAL part[PARTS];
};

struct TYPED(row) {
    VECTOR part[PARTS];
};

#define EACH_PART UNROLLED for (int64_t part = 0; part < PARTS; part++)

/* x -= a b, x *= a, and x /= a struct divisor, for any mix of numbers and rows. */
#undef GEMM
#undef MULTIPLY
#undef DIVIDE
#if PARTS == 1
#define GEMM(x, a, b) ((x).part[0] -= (a).part[0] * (b).part[0])
#define MULTIPLY(x, a) ((x).part[0] *= (a).part[0])
#define DIVIDE(x, by) ((x).part[0] /= (by).length)
#else
#define GEMM(x, a, b)                                                                              \
    ((x).part[0] -= (a).part[0] * (b).part[0], (x).part[1] -= (a).part[0] * (b).part[1],           \
     (x).part[0] += (a).part[1] * (b).part[1], (x).part[1] -= (a).part[1] * (b).part[0])
#define MULTIPLY(x, a)                                                                             \
    ((x) = (__typeof__(x)){{(x).part[0] * (a).part[0] - (x).part[1] * (a).part[1],                 \
                            (x).part[1] * (a).part[0] + (x).part[0] * (a).part[1]}})
#define DIVIDE(x, by)                                                                              \
    (MULTIPLY(x, (by).turn), (x).part[0] /= (by).length, (x).part[1] /= (by).length)
#endif

/* A complex number times `turn` is the real `length`. Nothing is squared on the way. */
struct TYPED(divisor) {
    NUMBER turn;
    REAL length;
};

INLINED REAL TYPED(larger_part)(NUMBER x)
{
    const REAL re = MAGNITUDE(x.part[0]), im = MAGNITUDE(x.part[IM]);
    return re > im ? re : im;
}

INLINED struct TYPED(divisor) TYPED(divisor_of)(NUMBER x)
{
    struct TYPED(divisor) by = {{{1}}, x.part[0]};
    if (PARTS == 2) {
        REAL scale = TYPED(larger_part)(x);
        REAL re = x.part[0] / scale, im = x.part[IM] / scale;
        /* At either end of the range the length would overflow, or lose digits. */
        if (__builtin_expect(scale > 1 / SAFE_MIN || scale < SAFE_MIN, false)) {
            if (scale == INFINITY)
                return (struct TYPED(divisor)){{{1}}, scale};
            scale = scale > 1 ? (REAL)0.5 : 1 / EPSILON;
            re *= scale;
            im *= scale;
        }
        by.turn.part[0] = re;
        by.turn.part[IM] = -im;
        by.length = x.part[0] * re + x.part[IM] * im;
    }
    return by;
}

/* |re| + |im| */
INLINED REAL TYPED(size)(NUMBER x)
{
    return PARTS == 1 ? MAGNITUDE(x.part[0]) : MAGNITUDE(x.part[0]) + MAGNITUDE(x.part[IM]);
}

INLINED NUMBER TYPED(number_at)(const REAL *re, int64_t to_imaginary)
{
    NUMBER x;
    EACH_PART x.part[part] = re[part * to_imaginary];
    return x;
}

INLINED NUMBER TYPED(get)(const ROW *row, int64_t lane)
{
    return TYPED(number_at)((const REAL *)row + lane, LANES);
}

INLINED void TYPED(set)(ROW *row, int64_t lane, NUMBER x)
{
    EACH_PART((REAL *)row)[part * LANES + lane] = x.part[part];
}

INLINED ROW TYPED(spread_row)(NUMBER x)
{
    ROW row;
    EACH_PART row.part[part] = NAME(spread)(x.part[part]);
    return row;
}

/* Zero in the other lanes. A product of two such rows is zero there, even if they held NaN. */
INLINED ROW TYPED(only)(MASK lanes, ROW row)
{
    EACH_PART row.part[part] = (VECTOR)((MASK)row.part[part] & lanes);
    return row;
}

/* A copy by parts stays in registers. */
INLINED void TYPED(copy_row)(ROW *to, const ROW *from)
{
    EACH_PART to->part[part] = from->part[part];
}

/* The one that holds this column. */
INLINED ROW *TYPED(micro_panel)(const struct packed_block *packed, int64_t col)
{
    return (ROW *)(packed->data + (int64_t)((uint64_t)col / LANES) * packed->pitch);
}

INLINED void TYPED(swap_rows)(const struct packed_block *packed, int64_t upper, int64_t lower)
{
    for (int64_t col = 0; col < packed->cols; col += LANES) {
        ROW *x = TYPED(micro_panel)(packed, col);
        EACH_PART
        {
            const VECTOR held = x[upper].part[part];
            x[upper].part[part] = x[lower].part[part];
            x[lower].part[part] = held;
        }
    }
}

/* Divides one lane of rows (k, rows) by that of row k. */
INLINED void TYPED(divide_below)(ROW *x, int64_t k, int64_t rows, int64_t lane)
{
    const struct TYPED(divisor) by = TYPED(divisor_of)(TYPED(get)(&x[k], lane));
    for (int64_t i = k + 1; i < rows; i++) {
        NUMBER l = TYPED(get)(&x[i], lane);
        DIVIDE(l, by);
        TYPED(set)(&x[i], lane, l);
    }
}
