#include "linalg/triangular/substitute.h"

static void update(const struct sweep *sweep, const struct step *step, int d, struct range blocks)
{
    const struct substitution *options = sweep->options;
    const bool lower = options->uplo == UPLO_LOWER;
    if (options->b_is_triangular)
        blocks = lower ? range_before(blocks, step->k + 1) : range_from(blocks, step->k);
    struct queue *queue = sweep_compute(sweep, d);
    const struct view t = step_panel(sweep, step, d);
    const struct view b = cyclic_local(&sweep->target->dist, d, blocks);
    const struct range rest = lower ? (struct range){step->diagonal.end, b.rows}
                                    : (struct range){0, step->diagonal.begin};
    const struct view b1 = step_rows_of(step, b), b2 = view_rows(b, rest.begin, rest.end);
    const struct view t11 = step_rows_of(step, t), t21 = view_rows(t, rest.begin, rest.end);

    if (options->is_transposed) { /* B1 := inv(T11^T) (B1 - T21^T B2) */
        queue_gemm(queue, -1, view_transposed(t21), b2, 1, b1);
        queue_trsm(queue, SIDE_LEFT, uplo_transposed(options->uplo), options->diag,
                   view_transposed(t11), b1);
        return;
    }
    queue_trsm(queue, SIDE_LEFT, options->uplo, options->diag, t11, b1); /* B1 := inv(T11) B1 */
    sweep_gemm(sweep, d, t21, b1, b2);                                   /* B2 := B2 - T21 B1 */
}

void substitute(struct workspace *work, struct range slab, struct substitution options)
{
    const bool lower = options.uplo == UPLO_LOWER;
    struct range steps = {0, cyclic_blocks(&work->a.dist)};
    if (options.b_is_triangular)
        steps = lower ? range_from(steps, slab.begin) : range_before(steps, slab.end);
    sweep_run(&(struct sweep){
        .work = work,
        .target = &work->b,
        .slab = slab,
        .steps = steps,
        .backward = lower == options.is_transposed,
        .rows = lower ? ROWS_DOWN : ROWS_UP,
        .options = &options,
        .update = update,
    });
}

void load_slab(struct matrix *b, struct range slab)
{
    matrix_load_all(b, slab);
    matrix_await(b, slab);
}

void make_identity(struct matrix *b, struct range slab)
{
    for (int64_t j = slab.begin; j < slab.end; j++) {
        struct queue *queue = b->machine->device[cyclic_owner(&b->dist, j)].compute;
        const struct view block = cyclic_block(&b->dist, j);
        const int64_t top = cyclic_columns(&b->dist, j).begin;
        matrix_claim(b, j);
        matrix_await(b, range_of_one(j));
        queue_laset(queue, UPLO_GENERAL, 0, 0, view_rows(block, 0, top));
        queue_laset(queue, UPLO_GENERAL, 0, 1, view_from_row(block, top));
    }
}

void conjugate_slab(struct matrix *b, struct range slab)
{
    for (int d = 0; d < b->machine->devices; d++)
        queue_flip_signs(b->machine->device[d].compute, cyclic_local(&b->dist, d, slab),
                         SIGNS_CONJUGATE);
}

void store_slab(struct matrix *b, struct range slab)
{
    for (int64_t j = slab.begin; j < slab.end; j++) {
        matrix_store(b, j, (struct range){0, b->user.rows});
        matrix_evict(b, j);
    }
}
