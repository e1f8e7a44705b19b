/* LU with partial pivoting, a micro-panel at a time. */

/* Keeps the first largest. Sizes are ordered as their bits are, so the distance from infinity's
 * bits serves, needs no branch, and wraps round for a NaN. */
INLINED void TYPED(consider)(NUMBER x, int64_t row, uint64_t *least_distance, int64_t *best_row)
{
    const union {
        REAL real;
        INTEGER bits;
    } size = {TYPED(size)(x)}, infinity = {INFINITY};
    const uint64_t distance = (uint64_t)infinity.bits - (uint64_t)size.bits;
    *best_row = distance < *least_distance ? row : *best_row;
    *least_distance = distance < *least_distance ? distance : *least_distance;
}

/* Makes the multipliers below row k and applies them to the later lanes. Returns the row of the
 * next lane's largest. */
INLINED int64_t TYPED(eliminate)(ROW *x, int64_t k, int64_t rows, int64_t lane, NUMBER pivot)
{
    NUMBER reciprocal = {{1}};
    if (TYPED(larger_part)(pivot) >= SAFE_MIN) {
        const struct TYPED(divisor) by = TYPED(divisor_of)(pivot);
        EACH_PART reciprocal.part[part] = by.turn.part[part] / by.length;
    } else if (TYPED(size)(pivot) != 0) {
        TYPED(divide_below)(x, k, rows, lane);
    }
    const MASK later = NAME(lane_numbers)() > (INTEGER)lane;
    const ROW u = TYPED(only)(later, x[k]);
    uint64_t distance = UINT64_MAX;
    int64_t next = k + 1;
    for (int64_t i = k + 1; i < rows; i++) {
        ROW l = TYPED(spread_row)(TYPED(get)(&x[i], lane));
        MULTIPLY(l, reciprocal);
        const ROW factor = TYPED(only)(later, l);
        GEMM(x[i], factor, u);
        TYPED(consider)(TYPED(get)(&x[i], (lane + 1) % LANES), i, &distance, &next);
        EACH_PART((REAL *)&x[i].part[part])[lane] = l.part[part][0];
    }
    return next;
}

/* Columns [begin, end) of one micro-panel. Rows are swapped across the packed block. */
INLINED int32_t TYPED(factor_micro_panel)(const struct packed_block *packed, int64_t begin,
                                          int64_t end, const struct swaps *swaps)
{
    ROW *x = TYPED(micro_panel)(packed, begin);
    uint64_t distance = UINT64_MAX;
    int64_t best = begin;
    for (int64_t i = begin; i < packed->rows; i++)
        TYPED(consider)(TYPED(get)(&x[i], 0), i, &distance, &best);

    int32_t first_zero = 0;
    for (int64_t k = begin; k < end; k++) {
        /* As in i?amax, nothing beats a NaN that comes first. */
        if (__builtin_expect(isnan(TYPED(size)(TYPED(get)(&x[k], k - begin))), false))
            best = k;
        const NUMBER pivot = TYPED(get)(&x[best], k - begin);
        if (TYPED(size)(pivot) == 0 && first_zero == 0)
            first_zero = (int32_t)k + 1;
        swaps->with[k] = (int32_t)(best + swaps->origin);
        TYPED(swap_rows)(packed, k, best);
        if (k + 1 < packed->rows)
            best = TYPED(eliminate)(x, k, packed->rows, k - begin, pivot);
    }
    return first_zero;
}

TARGET static int32_t TYPED(factor)(const struct packed_block *whole, const struct swaps *swaps)
{
    const struct packed_block packed = *whole;
    int32_t first_zero = 0;
    for (int64_t begin = 0; begin < swaps->count; begin += LANES) {
        const int64_t end = min64(swaps->count, begin + LANES);
        const int32_t zero = TYPED(factor_micro_panel)(&packed, begin, end, swaps);
        first_zero = first_zero ? first_zero : zero;
        if (begin + LANES < packed.cols) {
            const struct packed_block rest = {
                (char *)(TYPED(micro_panel)(&packed, begin + LANES) + begin), packed.rows - begin,
                packed.cols - begin - LANES, packed.pitch};
            const struct walk l = {.first = TYPED(micro_panel)(&packed, begin) + begin,
                                   .down = PARTS * LANES,
                                   .across = 1,
                                   .to_imaginary = LANES,
                                   .order = end - begin,
                                   .direction = 1,
                                   .is_unit = true};
            TYPED(follow_walk)(&rest, &l, TILE_MICRO_PANELS - 1);
        }
    }
    return first_zero;
}
