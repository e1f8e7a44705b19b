/* LU with full pivoting for the smallest members, where a packed block's search and swaps would
 * cost more than all the arithmetic. Each lane has a member of its own, and a ROW is one element of
 * each. */

struct TYPED(stack) {
    ROW a[TINY_ORDER][TINY_ORDER]; /* by columns */
    int64_t rows, cols;
};

/* Each lane's candidate. */
struct TYPED(spots) {
    VECTOR size;
    MASK row, col;
};

INLINED void TYPED(put_where)(MASK where, ROW *to, const ROW *from)
{
    EACH_PART to->part[part] =
        (VECTOR)NAME(choose)(where, (MASK)from->part[part], (MASK)to->part[part]);
}

/* By rows, which settles ties as TYPED(best_lane) does. */
INLINED struct TYPED(spots)
    TYPED(search_stack)(const struct TYPED(stack) * stack, int64_t k, bool is_getc2, VECTOR scale)
{
    VECTOR best = NAME(spread)(-1);
    MASK at = (MASK){0} + (INTEGER)(k * TINY_ORDER + k);
    for (int64_t i = k; i < stack->rows; i++) {
        for (int64_t j = k; j < stack->cols; j++) {
            const VECTOR size = TYPED(sizes)(&stack->a[j][i], is_getc2, scale);
            const MASK wins = is_getc2 ? size >= best : size > best;
            best = (VECTOR)NAME(choose)(wins, (MASK)size, (MASK)best);
            at = NAME(choose)(wins, (MASK){0} + (INTEGER)(i * TINY_ORDER + j), at);
        }
    }
    return (struct TYPED(spots)){best, at >> __builtin_ctz(TINY_ORDER), at & (TINY_ORDER - 1)};
}

INLINED struct TYPED(spots)
    TYPED(next_spots)(const struct TYPED(stack) * stack, int64_t k, bool is_getc2, int64_t members)
{
    VECTOR scale = NAME(spread)(1);
    const struct TYPED(spots) spots = TYPED(search_stack)(stack, k, is_getc2, scale);
    bool is_in_range = true;
    for (int64_t lane = 0; lane < members; lane++) {
        const REAL better = TYPED(better_scale)(spots.size[lane], is_getc2);
        if (better != 1) {
            scale[lane] = better;
            is_in_range = false;
        }
    }
    return is_in_range ? spots : TYPED(search_stack)(stack, k, is_getc2, scale);
}

/* Swaps line k of `lines` with each lane's own. A line has `length` elements, `along` apart. */
INLINED void TYPED(swap_lines)(ROW *a, int64_t k, MASK with, int64_t lines, int64_t across,
                               int64_t length, int64_t along)
{
    for (int64_t line = k + 1; line < lines; line++) {
        const MASK where = with == (INTEGER)line;
        for (ROW *x = a; x < a + length * along; x += along) {
            ROW held;
            TYPED(copy_row)(&held, &x[k * across]);
            TYPED(put_where)(where, &x[k * across], &x[line * across]);
            TYPED(put_where)(where, &x[line * across], &held);
        }
    }
}

/* A struct divisor in each lane. */
struct TYPED(divisors) {
    ROW turn;
    VECTOR length;
};

INLINED void TYPED(eliminate_stack)(struct TYPED(stack) * stack, int64_t k, MASK live,
                                    const struct TYPED(divisors) * by)
{
    for (int64_t i = k + 1; i < stack->rows; i++) {
        ROW l;
        TYPED(copy_row)(&l, &stack->a[k][i]);
        DIVIDE(l, *by);
        TYPED(put_where)(live, &stack->a[k][i], &l);
        for (int64_t j = k + 1; j < stack->cols; j++) {
            ROW x;
            TYPED(copy_row)(&x, &stack->a[j][i]);
            GEMM(x, l, stack->a[j][k]);
            TYPED(put_where)(live, &stack->a[j][i], &x);
        }
    }
}

INLINED void TYPED(factor_stack)(struct TYPED(stack) * stack, bool is_getc2,
                                 struct TYPED(course) * courses, int64_t members)
{
    MASK live = NAME(lane_numbers)() < (INTEGER)members;
    for (int64_t k = 0; k < min64(stack->rows, stack->cols); k++) {
        const struct TYPED(spots) spots = TYPED(next_spots)(stack, k, is_getc2, members);
        TYPED(swap_lines)
        (stack->a[0], k, spots.row & live, stack->rows, 1, stack->cols, TINY_ORDER);
        TYPED(swap_lines)
        (stack->a[0], k, spots.col & live, stack->cols, TINY_ORDER, stack->rows, 1);
        struct TYPED(divisors) by = {.length = NAME(spread)(1)};
        for (int64_t lane = 0; lane < members; lane++) {
            const struct spot spot = {spots.size[lane], spots.row[lane], spots.col[lane]};
            NUMBER pivot = TYPED(get)(&stack->a[k][k], lane);
            if (live[lane] && !TYPED(accept)(&courses[lane], k, is_getc2, spot, &pivot))
                live[lane] = 0;
            if (courses[lane].info == k + 1)
                TYPED(set)(&stack->a[k][k], lane, pivot);
            if (PARTS == 2) {
                const struct TYPED(divisor) one = TYPED(divisor_of)(pivot);
                TYPED(set)(&by.turn, lane, one.turn);
                by.length[lane] = one.length;
            }
        }
        if (PARTS == 1)
            by.length = stack->a[k][k].part[0];
        TYPED(eliminate_stack)(stack, k, live, &by);
    }
}

INLINED void TYPED(move_member)(struct TYPED(stack) * stack, int64_t lane,
                                const struct operand *operand, int64_t index, bool is_load)
{
    NUMBER *a = (NUMBER *)operand_member(operand, index).data;
    for (int64_t j = 0; j < stack->cols; j++, a += operand->view.ld) {
        UNROLLED for (int64_t i = 0; i < TINY_ORDER; i++)
        {
            if (i < stack->rows && is_load)
                TYPED(set)(&stack->a[j][i], lane, a[i]);
            else if (i < stack->rows)
                a[i] = TYPED(get)(&stack->a[j][i], lane);
        }
    }
}

TARGET static void TYPED(factor_tiny_fully)(const struct call *batch)
{
    struct TYPED(stack) stack;
    stack.rows = batch->m;
    stack.cols = batch->n;
    for (int64_t first = 0; first < batch->count; first += LANES) {
        const int64_t members = min64(LANES, batch->count - first);
        for (int64_t j = 0; members < LANES && j < stack.cols; j++) /* denormals would be slow */
            memset(stack.a[j], 0, (size_t)stack.rows * sizeof(ROW));
        struct TYPED(course) courses[LANES];
        for (int64_t lane = 0; lane < members; lane++) {
            TYPED(move_member)(&stack, lane, &batch->a, first + lane, true);
            courses[lane] =
                TYPED(course_of)(call_order(batch), operand_integers(&batch->ipiv, first + lane),
                                 operand_integers(&batch->jpiv, first + lane));
        }
        if (call_row(batch)->pivoting == PIVOTING_GETC2)
            TYPED(factor_stack)(&stack, true, courses, members);
        else
            TYPED(factor_stack)(&stack, false, courses, members);
        for (int64_t lane = 0; lane < members; lane++) {
            TYPED(move_member)(&stack, lane, &batch->a, first + lane, false);
            *operand_integers(&batch->info, first + lane) = courses[lane].info;
        }
    }
}
