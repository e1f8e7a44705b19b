#include "backend/host/execute.h"

#include "cpu/batch/batch_serial.h"
#include "cpu/blas/dense.h"
#include "cpu/blas/kernels.h"
#include "os/clock.h"

#include <complex.h>
#include <math.h>

static void copy(struct view to, struct view from, enum part part)
{
    if (part == PART_ALL) {
        dense_copy(to, from);
        return;
    }
    for (int64_t j = 0; j < to.cols; j++) {
        const int64_t rows = min64(to.rows, j + 1);
        dense_copy(view_rows(view_cols(to, j, j + 1), 0, rows),
                   view_rows(view_cols(from, j, j + 1), 0, rows));
    }
}

static void fill(struct view a, enum part part, double diagonal)
{
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t j = 0; j < a.cols; j++)
            if (part_holds(part, i, j))
                scalar_store(a.type, view_at(a, i, j), i == j ? diagonal : 0);
}

static void flip_signs(struct view a, enum signs signs)
{
    for (int64_t i = 0; i < a.rows; i++) {
        for (int64_t j = 0; j < a.cols; j++) {
            const double complex x = scalar_load(a.type, view_at(a, i, j));
            scalar_store(a.type, view_at(a, i, j), signs == SIGNS_NEGATE ? -x : conj(x));
        }
    }
}

static void extract_rows(struct view rows, struct view a, struct swaps swaps)
{
    dense_swap_rows(a, swaps);
    dense_copy(rows, view_rows(a, 0, swaps.count));
    fill(view_rows(a, 0, swaps.count), PART_ALL, 0);
}

static void track_norm(double *norm, struct view a)
{
    for (int64_t j = 0; j < a.cols; j++) {
        double sum = 0;
        for (int64_t i = 0; i < a.rows; i++) {
            const double complex x = scalar_load(a.type, view_at(a, i, j));
            sum += fabs(creal(x)) + fabs(cimag(x));
        }
        if (sum > *norm || isnan(sum))
            *norm = sum;
    }
}

static void factor_within(const struct op *op)
{
    const struct view a = op->to;
    const struct kernels *kernels = kernels_for(a.type);
    for (int64_t j = 0; j < a.cols; j++) {
        const char *pivot = view_at(a, j, j);
        const bool starts_with_nan = kernels->iamax(1, pivot).magnitude < 0;
        const int64_t row = j + (starts_with_nan ? 0 : kernels->iamax(a.rows - j, pivot).index);
        op->swaps.with[j] = (int32_t)(row + op->swaps.origin);
        dense_swap_rows(view_from_row(op->from, j), swaps_part(op->swaps, j, j + 1));

        const struct view below = view_from_row(a, j + 1), l = view_cols(below, j, j + 1);
        if (scalar_load(a.type, pivot) != 0)
            dense_divide(l, pivot);
        else if (*op->info == 0)
            *op->info = (int32_t)(j + op->swaps.origin);
        for (int64_t col = j + 1; col < a.cols; col++)
            kernels->axpy(l.rows, view_at(below, 0, col), view_at(a, j, col), l.data);
    }
}

void host_execute(const struct op *op, struct monitor *monitor)
{
    switch (op->kind) {
    case OP_UPLOAD:
    case OP_DOWNLOAD:
    case OP_RECEIVE:
        assert(op->to.by_rows == op->from.by_rows); /* a copy engine cannot transpose */
        dense_copy(op->to, op->from);
        break;
    case OP_COPY:
        if (op->columns)
            dense_scatter(op->to, op->columns, op->from);
        else
            copy(op->to, op->from, op->part);
        break;
    case OP_GETF2:
        factor_within(op);
        break;
    case OP_LASET:
        fill(op->to, op->part, op->diagonal);
        break;
    case OP_FLIP_SIGNS:
        flip_signs(op->to, op->signs);
        break;
    case OP_LASWP:
        dense_swap_rows(op->to, op->swaps);
        break;
    case OP_EXTRACT_ROWS:
        extract_rows(op->to, op->from, op->swaps);
        break;
    case OP_TRSM:
        dense_solve(op->to, op->from, op->triangle);
        break;
    case OP_GEMM:
        dense_gemm(op->to, op->from, op->by);
        break;
    case OP_TRACK_NORM:
        track_norm(op->result, op->to);
        break;
    case OP_BATCH:
        assert(call_is_resident(op->batch));
        if (!members_run(op->batch))
            monitor_fail(monitor, STATUS_NO_MEMORY, "out of host memory");
        break;
    default:
        assert(op->kind == OP_STAMP);
        *op->result = clock_seconds();
    }
}
