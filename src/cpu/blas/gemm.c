/* The team packs both factors, and then shares out C. Whoever takes a tile of C runs through its
 * whole depth in the same order, so members can take work as they become free. */
#include "cpu/blas/threaded.h"

#include "cpu/blas/dense.h"
#include "cpu/blas/kernels.h"
#include "os/thread.h"

#include <stdatomic.h>

enum {
    BAND_BYTES = 768,  /* of a column of C: that much of A stays in the second cache level */
    PACKED_LINES = 16, /* of depth at a time: as many streams as a prefetcher follows */
    LEAST_STRIPS = 3,
    FLOPS_PER_MEMBER = 1 << 20,
};

struct job {
    const struct kernels *kernels;
    struct view c, a, b; /* C has contiguous columns */
    char *packed_a, *packed_b;
    _Atomic int64_t lines_taken, strips_taken;
};

/* A complex A is packed with each entry twice. */
static int64_t packed_row_bytes(const struct scalar *type, int64_t depth)
{
    return depth * (int64_t)type->size * type->components;
}

static int64_t packed_a_bytes(struct view c, int64_t depth)
{
    const int64_t rows = round_up(c.rows, kernels_for(c.type)->tile_rows);
    return round_up(rows * packed_row_bytes(c.type, depth), CACHE_LINE);
}

int64_t cpu_gemm_scratch_bytes(struct view c, int64_t depth)
{
    c = view_as_stored(c);
    const int64_t cols = round_up(c.cols, kernels_for(c.type)->tile_cols);
    return CACHE_LINE + packed_a_bytes(c, depth) + cols * depth * (int64_t)c.type->size;
}

static void pack(void *context, int member, int members)
{
    (void)member;
    (void)members;
    struct job *job = context;
    const int64_t depth = job->a.cols, runs = ceil_div(depth, PACKED_LINES);
    for (int64_t run = job->lines_taken++; run < 2 * runs; run = job->lines_taken++) {
        const int64_t begin = run % runs * PACKED_LINES, end = min64(depth, begin + PACKED_LINES);
        if (run < runs)
            job->kernels->pack_left(job->packed_a, job->a, begin, end);
        else
            job->kernels->pack_right(job->packed_b, job->b, begin, end);
    }
}

/* C is cut into bands of rows, and those into strips of a tile's width. A member takes a run of
 * strips within one band, a shorter one the fewer are left. */
static void multiply(void *context, int member, int members)
{
    (void)member;
    struct job *job = context;
    const struct view c = job->c;
    const int64_t size = (int64_t)c.type->size, depth = job->a.cols;
    const int64_t height = BAND_BYTES / size, width = job->kernels->tile_cols;
    const int64_t across = ceil_div(c.cols, width), strips = across * ceil_div(c.rows, height);
    for (int64_t first = job->strips_taken; first < strips;) {
        const int64_t wanted = max64(LEAST_STRIPS, (strips - first) / members / 2);
        const int64_t count = min64(wanted, across - first % across);
        if (!atomic_compare_exchange_strong(&job->strips_taken, &first, first + count))
            continue;
        const int64_t top = first / across * height, left = first % across * width;
        const struct view band = view_rows(c, top, min64(c.rows, top + height));
        job->kernels->gemm_packed(view_cols(band, left, min64(c.cols, left + count * width)),
                                  job->packed_a + top * packed_row_bytes(c.type, depth),
                                  job->packed_b + left * depth * size, depth);
        first = job->strips_taken;
    }
}

void cpu_gemm(struct engine_pool *pool, void *scratch, double _Complex alpha, struct view a,
              struct view b, double _Complex beta, struct view c)
{
    if (!gemm_is_update(alpha, a, b, beta)) {
        dense_gemm(alpha, a, b, beta, c);
        return;
    }
    struct job job = {kernels_for(c.type), view_as_stored(c),
                      .a = c.by_rows ? view_transposed(b) : a,
                      .b = c.by_rows ? view_transposed(a) : b};
    job.packed_a = (char *)scratch + -(uintptr_t)scratch % CACHE_LINE;
    job.packed_b = job.packed_a + packed_a_bytes(job.c, a.cols);
    const int64_t worth = ceil_div(2 * c.rows * c.cols * a.cols + 1, FLOPS_PER_MEMBER);
    const int members = (int)min64(pool_team_limit(pool), worth);
    pool_run(pool, members, pack, &job);
    pool_run(pool, members, multiply, &job);
}
