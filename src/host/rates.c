#include "host/rates.h"

#include <math.h>

const struct rates reference_rates = {
    .device = "NVIDIA H200",
    .device_bytes = INT64_C(138) << 30,
    .solve_rows = 128,
    .threads = 16,
    .price =
        {
            [OP_UPLOAD] = {2.8e-6, 37.4e9},
            [OP_DOWNLOAD] = {2.8e-6, 49.5e9},
            [OP_COPY] = {5.9e-6, 2036e9},
            [OP_FILL] = {5.4e-6, 4990e9},
            [OP_FLIP_SIGNS] = {5.7e-6, 2010e9},
            [OP_SWAP_ROWS] = {12.4e-6, 880e9},
            [OP_EXTRACT_ROWS] = {10.7e-6, 717e9},
            [OP_SOLVE] = {8.3e-6, 8.39e12},
            [OP_SUBTRACT_PRODUCT] = {.latency = 21.5e-6},
            [OP_TRACK_PEAK] = {6.1e-6, 4882e9},
        },
    .gemm = {{64, 128, 256, 512, 1024}, {19.5e12, 34.3e12, 45.4e12, 53.7e12, 55.5e12}},
    .cpu_leaf = {{1032, 4104, 16392, 32776, 65528}, {287e-6, 377e-6, 680e-6, 1280e-6, 2634e-6}},
    .gpu_leaf = {{1032, 4104, 16392, 32776, 65528}, {103e-6, 115e-6, 130e-6, 146e-6, 176e-6}},
    .leaf_rows_per_gpu = 132 * 352,
    .retirement = 67.2e-6,
    .duplex = 69.6e9,
    .stage_in = 38.8e9,
    .stage_out = 41.9e9,
    .thread_in = 2.57e9,
    .thread_out = 2.12e9,
    .host_swaps = 23.4e9,
    .launch = 5.4e-6,
    .held_launch = 10.3e-6,
    .wake = 0.5e-6,
};

double curve_at(const struct curve *curve, double x)
{
    if (x <= curve->x[0])
        return curve->y[0];
    int p = 1;
    while (p + 1 < CURVE_POINTS && curve->x[p] < x)
        p++;
    const double slope = (curve->y[p] - curve->y[p - 1]) / (curve->x[p] - curve->x[p - 1]);
    return curve->y[p] + (x - curve->x[p]) * (x > curve->x[p] ? fmax(0, slope) : slope);
}

double op_amount(const struct op *op)
{
    const struct scalar *type = op->to.type;
    const double elements = (double)op->to.rows * (double)op->to.cols;
    const double flops_each = type->components * type->components;
    switch (op->kind) {
    case OP_SUBTRACT_PRODUCT:
        return 2 * flops_each * elements * (double)op->from.cols;
    case OP_SOLVE:
        return flops_each * elements * (double)op->to.rows;
    case OP_SWAP_ROWS:
        return (double)op->swaps.count * (double)op->to.cols * (double)type->size;
    case OP_DOWNLOAD: /* a scatter's `to` is the whole matrix */
        return (double)view_bytes(op->from);
    default:
        return (double)view_bytes(op->to);
    }
}
