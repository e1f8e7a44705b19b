/* Row swaps. A back end may merge them into one permutation, so the patterns vary its cycles. */
#include "testing/support/matrix.h"
#include "testing/unit/engine/queue_cases.h"

enum pattern {
    ANYWHERE,
    NOWHERE,
    NEXT_ROW,     /* one cycle through every row */
    LAST_ROW,     /* one partner, again and again */
    AMONG_TOP,    /* no row from below */
    FEW_PARTNERS, /* long cycles that dip below the top rows several times */
    PATTERNS
};

enum { MAGNITUDE = 1000000 };

struct extent {
    int64_t count, rows, cols;
};

static const struct extent sizes[SWAP_CASES / PATTERNS] = {
    {0, 4, 3}, {3, 5, 0}, {1, 1, 1}, {2, 7, 515}, {33, 33, 5}, {40, 44, 33}, {131, 300, 3}};

static int64_t partner(struct fixture *fixture, enum pattern pattern, struct extent size, int64_t i)
{
    switch (pattern) {
    case ANYWHERE:
        return fixture_draw(fixture, i, size.rows - 1);
    case NOWHERE:
        return i;
    case NEXT_ROW:
        return min64(i + 1, size.rows - 1);
    case LAST_ROW:
        return size.rows - 1;
    case AMONG_TOP:
        return fixture_draw(fixture, i, size.count - 1);
    default:
        return fixture_draw(fixture, max64(i, size.count - 2),
                            min64(size.rows - 1, size.count + 2));
    }
}

static struct swaps make_swaps(struct stage *stage, enum pattern pattern, struct extent size)
{
    char *memory = stage_take(stage, IN_PAGEABLE, size.count * (int64_t)sizeof(int32_t));
    const struct swaps swaps = {(int32_t *)memory, size.count,
                                fixture_draw(stage->fixture, 1, 9999), false};
    for (int64_t i = 0; i < size.count; i++)
        swaps.with[i] = (int32_t)(partner(stage->fixture, pattern, size, i) + swaps.origin);
    return swaps;
}

static struct swaps on_device(struct stage *stage, struct swaps swaps)
{
    swaps.with = stage_indices(stage, swaps.with, swaps.count);
    return swaps;
}

static void swap_plainly(struct view a, struct swaps swaps)
{
    for (int64_t done = 0; done < swaps.count; done++) {
        const int64_t i = swaps.undo ? swaps.count - 1 - done : done;
        const int64_t other = swaps.with[i] - swaps.origin;
        for (int64_t j = 0; j < a.cols; j++) {
            const double _Complex held = matrix_get(a, i, j);
            matrix_set(a, i, j, matrix_get(a, other, j));
            matrix_set(a, other, j, held);
        }
    }
}

/* On a device, and on the CPU's queue. */
static bool swaps_agree(struct stage *stage, enum pattern pattern, struct extent size, bool undo)
{
    stage->layouts *= 3;
    const struct mirrored a = stage_matrix(stage, 0, size.rows, size.cols, MAGNITUDE);
    const struct mirrored b = stage_matrix(stage, IN_PAGEABLE, size.rows, size.cols, MAGNITUDE);
    struct swaps swaps = make_swaps(stage, pattern, size);
    swaps.undo = undo;
    stage_send(stage);
    queue_laswp(stage->queue, a.actual, on_device(stage, swaps));
    queue_laswp(stage->fixture->executor.cpu, b.actual, swaps);
    swap_plainly(a.expected, swaps);
    swap_plainly(b.expected, swaps);
    return stage_agrees(stage);
}

bool case_swap_rows(struct stage *stage, int number)
{
    return swaps_agree(stage, number % PATTERNS, sizes[number / PATTERNS], false);
}

bool case_undo_swaps(struct stage *stage, int number)
{
    return swaps_agree(stage, number % PATTERNS, sizes[number / PATTERNS], true);
}

static bool extraction_agrees(struct stage *stage, enum pattern pattern, struct extent size)
{
    const struct mirrored a = stage_matrix(stage, 0, size.rows, size.cols, MAGNITUDE);
    const struct mirrored rows = stage_matrix(stage, 0, size.count, size.cols, MAGNITUDE);
    const struct swaps swaps = make_swaps(stage, pattern, size);
    stage_send(stage);
    queue_extract_rows(stage->queue, rows.actual, a.actual, on_device(stage, swaps));
    swap_plainly(a.expected, swaps);
    matrix_copy(rows.expected, view_rows(a.expected, 0, size.count));
    matrix_fill(view_rows(a.expected, 0, size.count), 0);
    return stage_agrees(stage);
}

bool case_extract_rows(struct stage *stage, int number)
{
    return extraction_agrees(stage, number % PATTERNS, sizes[number / PATTERNS]);
}

bool case_long_swaps(struct stage *stage, int number)
{
    const enum pattern pattern = number % 2 ? NEXT_ROW : ANYWHERE;
    if (number < 2)
        return extraction_agrees(stage, pattern, (struct extent){MAX_BLOCK, MAX_BLOCK + 50, 2});
    /* Wide enough, once, for the CPU to share the columns among threads. */
    const struct extent size = {2 * MAX_BLOCK + 7, 2 * MAX_BLOCK + 50, number == 2 ? 9 : 2};
    return swaps_agree(stage, pattern, size, number >= 4);
}
