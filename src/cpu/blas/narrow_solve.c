/* Threads take block rows in the order of substitution. Each subtracts the blocks of X that are
 * known, waits for the others, and solves with its diagonal block. */
#include "cpu/blas/narrow_solve.h"

#include "cpu/batch/batch_pool.h"
#include "cpu/blas/dense.h"
#include "cpu/blas/kernels.h"
#include "os/thread.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 4, LINE_BYTES = 64, PREFETCHED_BYTES = 4096 };

/* Taller blocks read longer runs of memory, and keep the other threads waiting longer. */
enum { LEAST_HEIGHT = 64, MOST_HEIGHT = 256, BLOCKS = 96, MOST_BLOCKS_AT_ONCE = 8 };
static const double BYTES_PER_SECOND = 8e9; /* that one core gets through */

#define TEMPLATE "cpu/blas/gemv_template.h"
#include "cpu/blas/each_vector_unit.h"

const struct narrow_kernels *narrow_kernels_for(const struct scalar *type)
{
    static const struct narrow_kernels *const tables[][2] = EACH_VECTOR_UNIT(narrow_kernels);
    return &tables[widest_vector_unit()][type->is_double][type->components - 1];
}

struct job {
    struct region t;
    struct view x;
    const struct narrow_kernels *kernels;
    int64_t height, blocks;
    _Atomic int64_t taken, solved;
};

static int64_t height_for(int64_t order)
{
    return min64(MOST_HEIGHT, round_up(ceil_div(order, BLOCKS), LEAST_HEIGHT));
}

static size_t scratch_bytes(struct view x)
{
    return (size_t)(height_for(x.rows) * height_for(x.rows)) * x.type->size;
}

/* Of the blocks that come at turns [begin, end) of the substitution. */
static struct range rows_at(const struct job *job, int64_t begin, int64_t end)
{
    const bool is_lower = job->t.uplo == UPLO_LOWER;
    const int64_t first = is_lower ? begin : job->blocks - end;
    return (struct range){first * job->height,
                          min64(job->x.rows, (first + end - begin) * job->height)};
}

/* The copy is in the cache when the other threads wait for it. */
static struct region copy_diagonal_block(struct region t, struct range rows, void *scratch)
{
    const int64_t order = range_length(rows);
    const struct region copy = {view_of(t.view.type, scratch, order, order, order), t.uplo, t.diag};
    t.view = view_square(t.view, rows.begin, rows.end);
    dense_copy_region(copy.view, t);
    return copy;
}

static void prefetch(struct view a)
{
    a = view_as_stored(a);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t at = 0; at < a.rows * (int64_t)a.type->size; at += LINE_BYTES)
            __builtin_prefetch(view_at(a, 0, j) + at, 0, 2);
}

static void solve_block(struct job *job, int64_t turn, void *scratch)
{
    const struct range rows = rows_at(job, turn, turn + 1);
    const struct region diagonal = copy_diagonal_block(job->t, rows, scratch);
    const struct view y = view_rows(job->x, rows.begin, rows.end);
    for (int64_t begin = 0, end = 0; begin < turn; begin = end) {
        end = begin + min64(MOST_BLOCKS_AT_ONCE, ceil_div(turn - begin, 4));
        const struct range known = rows_at(job, begin, end);
        const struct view a =
            view_cols(view_rows(job->t.view, rows.begin, rows.end), known.begin, known.end);
        if (job->solved < end)
            prefetch(a);
        for (unsigned turns = 0; job->solved < end;)
            thread_spin(&turns);
        job->kernels->gemv(y, a, view_rows(job->x, known.begin, known.end));
    }
    job->kernels->trsv(diagonal, y);
    job->solved = turn + 1;
}

/* A thread waits only for blocks that running threads have taken. */
static void take_blocks(void *context, int part, void *scratch)
{
    (void)part;
    struct job *job = context;
    for (int64_t turn = job->taken++; turn < job->blocks; turn = job->taken++)
        solve_block(job, turn, scratch);
}

static void share(struct narrow_solver *solver, struct batch_pool_job job, double bytes)
{
    const int most = (int)min64(solver->most_threads, job.parts);
    job.parts = most > 1 ? batch_pool_reserve(bytes / BYTES_PER_SECOND, most) : 0;
    if (job.parts > 0)
        solver->threads_used =
            (int)max64(solver->threads_used, batch_pool_run(&job, solver->scratch));
    else
        job.do_part(job.context, 0, solver->scratch);
}

static void substitute(struct narrow_solver *solver, struct region t, struct view x)
{
    struct job job = {t, x, narrow_kernels_for(x.type), .height = height_for(x.rows)};
    job.blocks = ceil_div(x.rows, job.height);
    share(solver,
          (struct batch_pool_job){take_blocks, &job, (int)(job.blocks / 2), scratch_bytes(x)},
          (double)view_bytes(t.view) / 2);
}

struct gemv_job {
    struct view y, a, x;
    int64_t height;
    _Atomic int64_t taken;
};

static void take_rows(void *context, int part, void *scratch)
{
    (void)part;
    (void)scratch;
    struct gemv_job *job = context;
    for (int64_t top = 0; (top = job->height * job->taken++) < job->y.rows;) {
        const int64_t bottom = min64(job->y.rows, top + job->height);
        narrow_kernels_for(job->y.type)
            ->gemv(view_rows(job->y, top, bottom), view_rows(job->a, top, bottom), job->x);
    }
}

void narrow_gemv(struct narrow_solver *solver, struct view y, struct view a, struct view x)
{
    struct gemv_job job = {y, a, x, .height = a.rows > a.cols ? 2 * MOST_HEIGHT : COLUMNS};
    const double bytes = (double)view_bytes(a);
    const bool is_short = bytes / BYTES_PER_SECOND < batch_pool_least_seconds;
    const int parts = is_short ? 1 : (int)ceil_div(y.rows, job.height);
    share(solver, (struct batch_pool_job){take_rows, &job, parts, 0}, bytes);
}

/* T^H X = B is T^T conj(X) = conj(B). */
void narrow_solve(struct narrow_solver *solver, struct region t, enum trans trans, struct view x)
{
    struct region triangles[2];
    const int count = region_triangles(t, trans != TRANSPOSE_NONE, triangles);
    if (trans == TRANSPOSE_CONJUGATE)
        dense_conjugate(x);
    for (int i = 0; i < count; i++)
        substitute(solver, triangles[i], x);
    if (trans == TRANSPOSE_CONJUGATE)
        dense_conjugate(x);
}

bool narrow_open(struct narrow_solver *solver, const struct scalar *type, int64_t rows,
                 int64_t cols, int threads)
{
    struct view x = view_of(type, NULL, rows, cols, round_up(rows, LEAST_HEIGHT));
    char *memory = aligned_alloc(CACHE_LINE, scratch_bytes(x) + (size_t)(x.ld * cols) * type->size);
    if (!memory)
        return false;
    x.data = memory + scratch_bytes(x);
    *solver = (struct narrow_solver){x, memory, threads, 1};
    return true;
}

void narrow_close(struct narrow_solver *solver)
{
    free(solver->scratch);
}
