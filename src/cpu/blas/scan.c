#include "cpu/blas/threaded.h"

#include "cpu/blas/dense.h"

#include <stdatomic.h>
#include <string.h>

enum { BYTES_PER_THREAD = 1 << 18, LINE_BYTES = 64 };

struct scan {
    struct view a;
    struct swaps swaps;
    atomic_bool differs;
};

static void run_on_columns(struct engine_pool *pool, team_function *function, struct scan *scan)
{
    const int64_t wanted = ceil_div(view_bytes(scan->a), BYTES_PER_THREAD);
    pool_run(pool, (int)min64(pool_team_limit(pool), max64(1, wanted)), function, scan);
}

/* By bits: a negative zero only costs the short cut. */
static bool is_zero(struct view column)
{
    static const char zeros[4096];
    const int64_t bytes = view_bytes(column);
    for (int64_t done = 0; done < bytes; done += (int64_t)sizeof zeros)
        if (memcmp(column.data + done, zeros, (size_t)min64(sizeof zeros, bytes - done)) != 0)
            return false;
    return true;
}

static void compare_with_identity(void *context, int member, int members)
{
    struct scan *scan = context;
    const struct view a = scan->a;
    for (int64_t j = member; j < a.cols && !scan->differs; j += members) {
        const struct view column = view_cols(a, j, j + 1);
        if (scalar_load(a.type, view_at(a, j, j)) != 1 || !is_zero(view_rows(column, 0, j)) ||
            !is_zero(view_from_row(column, j + 1)))
            scan->differs = true;
    }
}

bool scan_is_identity(struct engine_pool *pool, struct view a)
{
    if (a.rows != a.cols)
        return false;
    struct scan scan = {.a = view_as_stored(a)};
    run_on_columns(pool, compare_with_identity, &scan);
    return !scan.differs;
}

/* Reads a cold column in order, which is several times faster than the swaps' scattered reads. */
static void bring_into_cache(struct view column)
{
    const volatile char *bytes = column.data;
    for (int64_t at = 0; at < view_bytes(column); at += LINE_BYTES)
        (void)bytes[at];
}

static void swap_own_columns(void *context, int member, int members)
{
    const struct scan *scan = context;
    const int64_t cols = scan->a.cols;
    const struct view mine =
        view_cols(scan->a, cols * member / members, cols * (member + 1) / members);
    if (mine.by_rows) {
        dense_laswp(mine, scan->swaps);
        return;
    }
    for (int64_t j = 0; j < mine.cols; j++) {
        bring_into_cache(view_cols(mine, j, j + 1));
        dense_laswp(view_cols(mine, j, j + 1), scan->swaps);
    }
}

void scan_laswp(struct engine_pool *pool, struct view a, struct swaps swaps)
{
    struct scan scan = {.a = a, .swaps = swaps};
    run_on_columns(pool, swap_own_columns, &scan);
}
