#include "backend/host/backend.h"

#include "backend/host/ldl.h"
#include "cpu/batch/batch_loop.h"
#include "cpu/blas/dense.h"
#include "cpu/blas/kernels.h"
#include "cpu/lapack/lange.h"
#include "os/clock.h"

#include <complex.h>
#include <math.h>

static void lacpy(enum uplo uplo, struct view from, struct view to)
{
    if (uplo == UPLO_GENERAL) {
        dense_copy(to, from);
        return;
    }
    for (int64_t j = 0; j < to.cols; j++) {
        const int64_t rows = min64(to.rows, j + 1);
        dense_copy(view_rows(view_cols(to, j, j + 1), 0, rows),
                   view_rows(view_cols(from, j, j + 1), 0, rows));
    }
}

static void laset(enum uplo uplo, double complex alpha, double complex beta, struct view a)
{
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t j = 0; j < a.cols; j++)
            if ((uplo != UPLO_UPPER || i <= j) && (uplo != UPLO_LOWER || i >= j))
                scalar_store(a.type, view_at(a, i, j), i == j ? beta : alpha);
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
    dense_laswp(a, swaps);
    dense_copy(rows, view_rows(a, 0, swaps.count));
    laset(UPLO_GENERAL, 0, 0, view_rows(a, 0, swaps.count));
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

static void column_norms(double *norms, enum norm norm, struct region a)
{
    for (int64_t j = 0; j < a.view.cols; j++) {
        const struct view column = region_column(a, j);
        norms[j] = a.diag == DIAG_UNIT;
        for (int64_t i = 0; i < column.rows; i++) {
            const double size = modulus_of(scalar_load(column.type, view_at(column, i, 0)));
            norms[j] = parts_combined(norm, norms[j], size);
        }
    }
}

static void getf2_in_panel(const struct op *op)
{
    const struct view a = op->c;
    const struct kernels *kernels = kernels_for(a.type);
    for (int64_t j = 0; j < a.cols; j++) {
        const char *pivot = view_at(a, j, j);
        const bool starts_with_nan = kernels->iamax(1, pivot).magnitude < 0;
        const int64_t row = j + (starts_with_nan ? 0 : kernels->iamax(a.rows - j, pivot).index);
        op->swaps.with[j] = (int32_t)(row + op->swaps.origin);
        dense_laswp(view_from_row(op->a, j), swaps_part(op->swaps, j, j + 1));

        const struct view below = view_from_row(a, j + 1), l = view_cols(below, j, j + 1);
        if (scalar_load(a.type, pivot) != 0)
            dense_divide(l, pivot);
        else if (*op->info == 0)
            *op->info = (int32_t)(j + op->swaps.origin);
        for (int64_t col = j + 1; col < a.cols; col++)
            kernels->axpy(l.rows, view_at(below, 0, col), view_at(a, j, col), l.data);
    }
}

static void potf2(const struct op *op)
{
    for (int64_t j = 0; *op->info == 0 && j < op->c.cols; j++) {
        const struct view a = view_from_row(op->c, j), column = view_cols(a, j, j + 1);
        struct view adjoint = view_transposed(view_cols(view_rows(a, 0, 1), 0, j));
        adjoint.conjugated = a.type->components == 2;
        dense_gemm(-1, view_cols(a, 0, j), adjoint, 1, column);
        const double pivot = creal(scalar_load(a.type, column.data));
        scalar_store(a.type, column.data, pivot > 0 ? sqrt(pivot) : pivot);
        if (pivot > 0)
            dense_divide(view_from_row(column, 1), column.data);
        else
            *op->info = (int32_t)(op->steps.begin + j + 1);
    }
}

void host_execute(const struct op *op, struct monitor *monitor)
{
    switch (op->kind) {
    case OP_UPLOAD:
    case OP_DOWNLOAD:
    case OP_RECEIVE:
        assert(op->c.by_rows == op->a.by_rows); /* a copy engine cannot transpose */
        dense_copy(op->c, op->a);
        break;
    case OP_LACPY:
        if (op->columns)
            dense_scatter(op->c, op->columns, op->a);
        else
            lacpy(op->uplo, op->a, op->c);
        break;
    case OP_GETF2:
        getf2_in_panel(op);
        break;
    case OP_POTF2:
        potf2(op);
        break;
    case OP_LASYF:
    case OP_SYCONV:
    case OP_DIVIDE_BY_D:
        host_execute_ldl(op);
        break;
    case OP_LASET:
        laset(op->uplo, op->alpha, op->beta, op->c);
        break;
    case OP_FLIP_SIGNS:
        flip_signs(op->c, op->signs);
        break;
    case OP_LASWP:
        dense_laswp(op->c, op->swaps);
        break;
    case OP_EXTRACT_ROWS:
        extract_rows(op->c, op->a, op->swaps);
        break;
    case OP_TRSM:
        dense_trsm(op->uplo, op->diag, op->a, op->c);
        break;
    case OP_GEMM:
        dense_gemm(op->alpha, op->a, op->b, op->beta, op->c);
        break;
    case OP_TRACK_NORM:
        track_norm(op->result, op->c);
        break;
    case OP_COLUMN_NORMS:
        column_norms(op->result, op->norm, (struct region){op->c, op->uplo, op->diag});
        break;
    case OP_BATCH:
        assert(call_is_resident(op->batch));
        if (!members_run(op->batch))
            monitor_lacks_memory(monitor);
        break;
    default:
        assert(op->kind == OP_STAMP);
        *op->result = clock_seconds();
    }
}
