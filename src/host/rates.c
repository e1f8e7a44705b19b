#include "host/rates.h"

#include <math.h>

const struct rates reference_rates = {
    .device = "NVIDIA H200",
    .device_bytes = INT64_C(138) << 30,
    .solve_rows = 128,
    .threads = 16,
    .price =
        {
            [OP_UPLOAD] = {8e-6, 53e9},
            [OP_DOWNLOAD] = {8e-6, 54e9},
            [OP_COPY] = {5e-6, 1700e9},
            [OP_FILL] = {5e-6, 3200e9},
            [OP_FLIP_SIGNS] = {5e-6, 1700e9},
            [OP_SWAP_ROWS] = {12e-6, 850e9},
            [OP_EXTRACT_ROWS] = {12e-6, 750e9},
            [OP_SOLVE] = {16e-6, 7e12},
            [OP_SUBTRACT_PRODUCT] = {.latency = 6e-6},
            [OP_TRACK_PEAK] = {5e-6, 3500e9},
        },
    .gemm = {{64, 128, 256, 512, 1024}, {20e12, 28e12, 45e12, 52e12, 52.5e12}},
    .cpu_leaf = {{512, 4096, 16384, 32768, 65536}, {210e-6, 360e-6, 770e-6, 1250e-6, 2300e-6}},
    .gpu_leaf = {{512, 4096, 16384, 32768, 65536}, {110e-6, 110e-6, 120e-6, 130e-6, 260e-6}},
    .leaf_rows_per_gpu = 132 * 352,
    .retirement = 55e-6,
    .duplex = 70e9,
    .stage_in = 40e9,
    .stage_out = 46e9,
    .thread_in = 4.3e9,
    .thread_out = 3.3e9,
    .host_swaps = 30e9,
    .launch = 4e-6,
    .held_launch = 75e-6,
    .wake = 8e-6,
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
