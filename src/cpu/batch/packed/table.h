/* struct packed_kernels for one element type. Each part builds on those before it. */
// clang-format off
#include "cpu/batch/packed/arithmetic.h"
#include "cpu/batch/packed/copy.h"
#include "cpu/batch/packed/substitute.h"
#include "cpu/batch/packed/column.h"
#include "cpu/batch/packed/cholesky.h"
#include "cpu/batch/packed/partial_pivoting.h"
#include "cpu/batch/packed/full_pivoting.h"
#include "cpu/batch/packed/tiny.h"
// clang-format on

static const struct packed_kernels TYPED(kernels) = {
    .lanes = LANES,
    .row_bytes = sizeof(ROW),
    .strip_cols = LANES * TILE_MICRO_PANELS,
    .load = TYPED(load),
    .store = TYPED(store),
    .store_transposed = TYPED(store_transposed),
    .set_identity = TYPED(set_identity),
    .substitute = TYPED(substitute),
    .substitute_column = TYPED(substitute_column),
    .factor = TYPED(factor),
    .factor_fully = TYPED(factor_fully),
    .factor_tiny_fully = TYPED(factor_tiny_fully),
    .potrf = TYPED(potrf),
};
