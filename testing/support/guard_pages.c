#include "testing/support/guard_pages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A quiet NaN as a float, and twice over as a double. */
static const uint32_t canary = 0x7ffca9a7;

struct span {
    char *begin, *end;
};

const char *guard_name(enum guard guard)
{
    static const char *const names[GUARD_COUNT] = {
        "padded columns", "packed columns", "a guard page after each column",
        "a guard page before each column", "lda = 2^30 + 8"};
    return names[guard];
}

static int64_t page_size(void)
{
    return sysconf(_SC_PAGESIZE);
}

static int64_t leading_dimension(const struct scalar *type, int64_t rows, enum guard guard)
{
    const int64_t per_page = page_size() / (int64_t)type->size;
    switch (guard) {
    case GUARD_PADDED:
        return rows + 3;
    case GUARD_PACKED:
        return max64(rows, 1);
    case GUARD_HUGE_LD:
        return (INT64_C(1) << 30) + 8;
    default:
        return round_up(rows, per_page) + per_page;
    }
}

static struct span pages_of_column(struct guarded guarded, int64_t col)
{
    const int64_t begin = view_at(guarded.view, 0, col) - guarded.mapping;
    const int64_t end = view_at(guarded.view, guarded.view.rows, col) - guarded.mapping;
    return (struct span){guarded.mapping + begin / page_size() * page_size(),
                         guarded.mapping + round_up(end, page_size())};
}

static void open_pages(struct span pages)
{
    if (mprotect(pages.begin, (size_t)(pages.end - pages.begin), PROT_READ | PROT_WRITE) != 0) {
        perror("mprotect");
        abort();
    }
    for (char *word = pages.begin; word < pages.end; word += sizeof canary)
        memcpy(word, &canary, sizeof canary);
}

/* One system call for each run of adjacent pages. */
static void open_columns(struct guarded guarded)
{
    struct span run = pages_of_column(guarded, 0);
    for (int64_t col = 1; col < guarded.view.cols; col++) {
        const struct span next = pages_of_column(guarded, col);
        if (next.begin > run.end) {
            open_pages(run);
            run.begin = next.begin;
        }
        run.end = next.end;
    }
    open_pages(run);
}

struct guarded guard_pages_map(const struct scalar *type, int64_t rows, int64_t cols,
                               enum guard guard)
{
    const int64_t ld = leading_dimension(type, rows, guard);
    const int64_t extent = (max64(cols - 1, 0) * ld + rows) * (int64_t)type->size;
    const int64_t slack = guard == GUARD_BEFORE ? 0 : round_up(extent, page_size()) - extent;

    struct guarded guarded = {.mapping_size = (size_t)(slack + extent + 2 * page_size())};
    guarded.mapping = mmap(NULL, guarded.mapping_size, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (guarded.mapping == MAP_FAILED) {
        perror("mmap");
        abort();
    }
    guarded.view = view_of(type, guarded.mapping + page_size() + slack, rows, cols, ld);
    if (!view_is_empty(guarded.view))
        open_columns(guarded);
    return guarded;
}

static bool holds_canaries(const char *begin, const char *end)
{
    for (const char *word = begin; word < end; word += sizeof canary)
        if (memcmp(word, &canary, sizeof canary) != 0)
            return false;
    return true;
}

static bool is_intact_around(struct guarded guarded, int64_t col)
{
    const struct view a = guarded.view;
    struct span around = pages_of_column(guarded, col);
    if (col > 0 && around.begin < view_at(a, a.rows, col - 1))
        around.begin = view_at(a, a.rows, col - 1);
    if (col + 1 < a.cols && around.end > view_at(a, 0, col + 1))
        around.end = view_at(a, 0, col + 1);
    return holds_canaries(around.begin, view_at(a, 0, col)) &&
           holds_canaries(view_at(a, a.rows, col), around.end);
}

bool guard_pages_unmap(struct guarded guarded)
{
    bool intact = true;
    for (int64_t col = 0; col < guarded.view.cols && guarded.view.rows > 0; col++)
        intact = intact && is_intact_around(guarded, col);
    munmap(guarded.mapping, guarded.mapping_size);
    return intact;
}
