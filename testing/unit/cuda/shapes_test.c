/* Every generated GEMM, and every launch shape of the copies and row swaps, gives exact results. */
#include "backend/cuda/context.h"
#include "backend/cuda/gemm/launch.h"
#include "testing/support/matrix.h"
#include "testing/support/tap.h"
#include "testing/unit/engine/queue_cases.h"

#include <math.h>

enum { VECTOR_BYTES = 16, BANDS = 6 };

/* Aligned as the kernels need, within an operand of one column whose other elements are random. */
static struct mirrored aligned_matrix(struct stage *stage, int64_t rows, int64_t cols,
                                      int magnitude)
{
    const int64_t size = (int64_t)stage->type->size, grain = VECTOR_BYTES / size;
    const int64_t ld = round_up(rows, grain) + grain * fixture_draw(stage->fixture, 0, 1);
    struct mirrored a = stage_matrix(stage, 0, ld * cols + grain, 1, magnitude);
    const int64_t skipped = (int64_t)(-(uintptr_t)a.actual.data % VECTOR_BYTES);
    a.actual = view_of(stage->type, a.actual.data + skipped, rows, cols, ld);
    a.expected = view_of(stage->type, a.expected.data + skipped, rows, cols, ld);
    return a;
}

/* A kernel reads a little past a factor's rows, which must not matter. */
static void spoil_padding(struct view a)
{
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = a.rows; i < a.ld; i++)
            scalar_store(a.type, view_at(a, i, j), NAN);
}

static bool design_agrees(struct stage *stage, struct gemm_design design, int64_t m, int64_t n,
                          int64_t k)
{
    const struct mirrored c = aligned_matrix(stage, m, n, 1000);
    const struct mirrored a = aligned_matrix(stage, m, k, 8000), b = aligned_matrix(stage, n, k, 2);
    spoil_padding(a.expected);
    spoil_padding(b.expected);
    stage_send(stage);
    const struct op as_stored = {OP_GEMM,     c.actual, a.actual, view_transposed(b.actual),
                                 .alpha = -1, .beta = 1};
    const struct op by_rows = {OP_GEMM,     view_transposed(c.actual),
                               b.actual,    view_transposed(a.actual),
                               .alpha = -1, .beta = 1};
    struct gemm_launch launch;
    plain_gemm(-1, a.expected, view_transposed(b.expected), c.expected);
    return context_enter(&stage->fixture->executor.monitor,
                         stage->fixture->node.backend->facts[0].gpu) &&
           gemm_prepare(&launch, k % 2 ? &by_rows : &as_stored, design) &&
           gemm_launch(NULL, &launch) == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess &&
           stage_agrees(stage);
}

/* What lies above the diagonal is scratch, so it is cleared before the comparison. */
static bool gemmt_agrees(struct stage *stage, int64_t m, int64_t n, bool by_rows)
{
    enum { TERMS = 5, STRIP = 16 };
    struct mirrored c = aligned_matrix(stage, by_rows ? n : m, by_rows ? m : n, 1000);
    c.actual = by_rows ? view_transposed(c.actual) : c.actual;
    c.expected = by_rows ? view_transposed(c.expected) : c.expected;
    const struct mirrored a = aligned_matrix(stage, m, TERMS, 8000),
                          b = aligned_matrix(stage, n, TERMS, 2);
    stage_send(stage);
    queue_gemmt(stage->queue, a.actual, view_transposed(b.actual), c.actual, STRIP);
    queue_laset(stage->queue, UPLO_UPPER, 0, 0, view_from_col(c.actual, 1));
    plain_gemm(-1, a.expected, view_transposed(b.expected), c.expected);
    for (int64_t j = 1; j < n; j++)
        matrix_fill(view_rows(view_cols(c.expected, j, j + 1), 0, j), 0);
    return stage_agrees(stage);
}

static void test_gemmt(struct stage *stage, const struct scalar *type,
                       struct launch_shapes *in_force)
{
    static const int64_t sizes[][2] = {{17, 17}, {130, 129}, {600, 200}, {515, 515}};
    bool agrees = true;
    for (int turn = 0; turn < 4 * COUNT_OF(sizes); turn++) {
        stage_clear(stage, type, 0);
        in_force->gemmt.band = turn % 2 ? 2 : 8;
        agrees &= gemmt_agrees(stage, sizes[turn / 4][0], sizes[turn / 4][1], turn & 2);
    }
    tap_check(agrees, "%c: updates of a trapezoid", type->letter);
}

/* Each kernel with each number of stages, and the bands in turn. */
static void test_designs(struct stage *stage, const struct scalar *type)
{
    struct backend_handle *handle = stage->fixture->executor.handle;
    static struct gemm_design designs[MAX_GEMM_DESIGNS];
    int pruned = 0;
    const int count = handle->ops->list_gemms(handle, 0, type, designs, &pruned);
    if (count == 0) {
        tap_skip("generated GEMMs", "they need compute capability 8.0");
        return;
    }
    bool agrees = true;
    for (int turn = 0; turn < count / BANDS && agrees; turn++) {
        const struct gemm_design design = designs[turn * BANDS + turn % BANDS];
        const int64_t rows = design.block_rows, cols = design.block_cols;
        const int64_t sizes[][3] = {
            {1, 1, 1},
            {2 * rows + fixture_draw(stage->fixture, 0, 9),
             cols + fixture_draw(stage->fixture, 0, 9), 3},
            {fixture_draw(stage->fixture, 1, 40), fixture_draw(stage->fixture, 1, 40),
             fixture_draw(stage->fixture, 1, 400)},
            {rows, cols,
             (int64_t)design.depth * design.stages + fixture_draw(stage->fixture, -1, 2)}};
        for (int s = 0; s < COUNT_OF(sizes) && agrees; s++) {
            stage_clear(stage, type, 0);
            agrees = design_agrees(stage, design, sizes[s][0], sizes[s][1], sizes[s][2]);
            if (!agrees)
                tap_note("in size %d of design %d", s, turn * BANDS + turn % BANDS);
        }
    }
    tap_check(agrees, "%c: %d generated GEMMs, with %d pruned", type->letter, count, pruned);
}

static bool case_holds(struct stage *stage, const struct scalar *type,
                       bool (*run)(struct stage *, int), int cases, int step)
{
    for (int number = cases - 1; number >= 0; number -= step) {
        stage_clear(stage, type, (unsigned)fixture_draw(stage->fixture, 0, 3));
        if (!run(stage, number))
            return false;
    }
    return true;
}

static void test_copies(struct stage *stage, const struct scalar *type,
                        struct launch_shapes *in_force)
{
    bool holds = true;
    for (int tile = LEAST_COPY_TILE; tile <= MOST_COPY_TILE; tile *= 2)
        for (int warps = LEAST_COPY_WARPS; warps <= MOST_COPY_WARPS; warps *= 2) {
            in_force->copy_tile = tile;
            in_force->copy_warps = warps;
            holds &= case_holds(stage, type, case_lacpy, UPLO_CASES, 1) &&
                     case_holds(stage, type, case_copy_scattered, SHAPES, 1);
        }
    tap_check(holds, "%c: copies in every shape", type->letter);
}

static void test_swaps(struct stage *stage, const struct scalar *type,
                       struct launch_shapes *in_force)
{
    bool holds = true;
    for (int threads = LEAST_SWAP_THREADS; threads <= MOST_SWAP_THREADS; threads *= 2)
        for (int cols = LEAST_SWAP_COLS; cols <= MOST_SWAP_COLS; cols *= 2) {
            in_force->swap_threads = threads;
            in_force->swap_cols = cols;
            holds &= case_holds(stage, type, case_swap_rows, SWAP_CASES, 5) &&
                     case_holds(stage, type, case_undo_swaps, SWAP_CASES, 5) &&
                     case_holds(stage, type, case_extract_rows, SWAP_CASES, 5);
        }
    tap_check(holds, "%c: row swaps in every shape", type->letter);
}

static void test_refusals(void)
{
    _Alignas(VECTOR_BYTES) double x[8];
    const struct view a = view_of(&scalars[PRECISION_D], x, 2, 2, 2);
    struct gemm_design design = double_variants[0].design;
    struct gemm_launch launch;
    const struct op op = {OP_GEMM, a, a, view_transposed(a), .alpha = -1, .beta = 1};
    design.stages = LEAST_STAGES;
    design.band = 1;
    struct op shifted = op, turned = op, added = op, scaled = op, conjugated = op;
    shifted.a.data += sizeof *x;
    turned.b = a;
    added.alpha = 1;
    scaled.beta = 0;
    conjugated.b.conjugated = true;
    struct gemm_design unknown = design, too_deep = design;
    unknown.warp_rows++;
    too_deep.stages = MOST_STAGES + 1;
    tap_check(gemm_prepare(&launch, &op, design) && !gemm_prepare(&launch, &shifted, design) &&
                  !gemm_prepare(&launch, &turned, design) && !gemm_prepare(&launch, &op, unknown) &&
                  !gemm_prepare(&launch, &op, too_deep),
              "other layouts, alignments and designs are left to cuBLAS");
    tap_check(!gemm_prepare(&launch, &added, design) && !gemm_prepare(&launch, &scaled, design) &&
                  !gemm_prepare(&launch, &conjugated, design),
              "so are other scalars, and conjugates");
}

static void suite(struct fixture *fixture)
{
    if (!fixture->is_gpu)
        return;
    struct stage stage;
    fixture->settings.threads = 2;
    stage_open(&stage, fixture);
    for (int p = 0; p < PRECISION_COUNT; p++) {
        test_designs(&stage, &scalars[p]);
        test_copies(&stage, &scalars[p], &fixture->executor.handle->shapes[0][p]);
        test_swaps(&stage, &scalars[p], &fixture->executor.handle->shapes[0][p]);
        test_gemmt(&stage, &scalars[p], &fixture->executor.handle->shapes[0][p]);
    }
    test_refusals();
    stage_close(&stage);
}

int main(void)
{
    run_on_fixtures("launch shapes", suite);
    return tap_finish();
}
