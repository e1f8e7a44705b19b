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

const char *layout_name(enum layout layout)
{
    static const char *const names[LAYOUT_COUNT] = {
        "padded columns", "packed columns", "a guard page after each column",
        "a guard page before each column", "lda = 2^30 + 8"};
    return names[layout];
}

static int64_t page_size(void)
{
    return sysconf(_SC_PAGESIZE);
}

static int64_t leading_dimension(const struct scalar *type, int64_t rows, enum layout layout)
{
    const int64_t per_page = page_size() / (int64_t)type->size;
    switch (layout) {
    case LAYOUT_PADDED:
        return rows + 3;
    case LAYOUT_PACKED:
        return max64(rows, 1);
    case LAYOUT_HUGE_DISTANCE:
        return (INT64_C(1) << 30) + 8;
    default:
        return round_up(rows, per_page) + per_page;
    }
}

static struct span pages_of_column(struct fenced fenced, int64_t col)
{
    const int64_t begin = view_at(fenced.view, 0, col) - fenced.mapping;
    const int64_t end = view_at(fenced.view, fenced.view.rows, col) - fenced.mapping;
    return (struct span){fenced.mapping + begin / page_size() * page_size(),
                         fenced.mapping + round_up(end, page_size())};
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
static void open_columns(struct fenced fenced)
{
    struct span run = pages_of_column(fenced, 0);
    for (int64_t col = 1; col < fenced.view.cols; col++) {
        const struct span next = pages_of_column(fenced, col);
        if (next.begin > run.end) {
            open_pages(run);
            run.begin = next.begin;
        }
        run.end = next.end;
    }
    open_pages(run);
}

struct fenced fence_create(const struct scalar *type, int64_t rows, int64_t cols,
                           enum layout layout)
{
    const int64_t ld = leading_dimension(type, rows, layout);
    const int64_t extent = (max64(cols - 1, 0) * ld + rows) * (int64_t)type->size;
    const int64_t slack =
        layout == LAYOUT_GUARD_BEFORE ? 0 : round_up(extent, page_size()) - extent;

    struct fenced fenced = {.mapping_size = (size_t)(slack + extent + 2 * page_size())};
    fenced.mapping = mmap(NULL, fenced.mapping_size, PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (fenced.mapping == MAP_FAILED) {
        perror("mmap");
        abort();
    }
    fenced.view = view_of(type, fenced.mapping + page_size() + slack, rows, cols, ld);
    if (!view_is_empty(fenced.view))
        open_columns(fenced);
    return fenced;
}

static bool holds_canaries(const char *begin, const char *end)
{
    for (const char *word = begin; word < end; word += sizeof canary)
        if (memcmp(word, &canary, sizeof canary) != 0)
            return false;
    return true;
}

static bool is_intact_around(struct fenced fenced, int64_t col)
{
    const struct view a = fenced.view;
    struct span around = pages_of_column(fenced, col);
    if (col > 0 && around.begin < view_at(a, a.rows, col - 1))
        around.begin = view_at(a, a.rows, col - 1);
    if (col + 1 < a.cols && around.end > view_at(a, 0, col + 1))
        around.end = view_at(a, 0, col + 1);
    return holds_canaries(around.begin, view_at(a, 0, col)) &&
           holds_canaries(view_at(a, a.rows, col), around.end);
}

bool fence_remove(struct fenced fenced)
{
    bool intact = true;
    for (int64_t col = 0; col < fenced.view.cols && fenced.view.rows > 0; col++)
        intact = intact && is_intact_around(fenced, col);
    munmap(fenced.mapping, fenced.mapping_size);
    return intact;
}
