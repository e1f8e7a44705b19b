#include "backend/sim/rates.h"

#include <math.h>

const struct rates reference_rates = {
    .device = "NVIDIA H200",
    .device_bytes = INT64_C(138) << 30,
    .trsm_rows = 128,
    .threads = 16,
    .price =
        {
            [OP_UPLOAD] = {2.6e-6, 53.0e9},
            [OP_DOWNLOAD] = {2.5e-6, 55.3e9},
            [OP_LACPY] = {5.1e-6, 2023e9},
            [OP_LASET] = {5.5e-6, 4998e9},
            [OP_FLIP_SIGNS] = {4.4e-6, 1994e9},
            [OP_LASWP] = {8.8e-6, 864e9},
            [OP_EXTRACT_ROWS] = {9.9e-6, 719e9},
            [OP_TRSM] = {8.4e-6, 8.39e12},
            [OP_GEMM] = {.latency = 16.2e-6},
            [OP_TRACK_NORM] = {4.5e-6, 4605e9},
        },
    .gemm = {{64, 128, 256, 512, 1024}, {19.5e12, 34.1e12, 44.6e12, 53.5e12, 54.6e12}},
    .cpu_leaf = {{1032, 4104, 16392, 32776, 65528}, {286e-6, 315e-6, 657e-6, 1164e-6, 1987e-6}},
    .gpu_leaf = {{1032, 4104, 16392, 32776, 65528}, {96e-6, 101e-6, 120e-6, 135e-6, 168e-6}},
    .cpu_gemm = 447e9,
    .leaf_rows_per_gpu = 132 * 352,
    .retirement = 66.8e-6,
    .duplex = 100.5e9,
    .stage_in = 46.9e9,
    .stage_out = 49.9e9,
    .thread_in = 3.98e9,
    .thread_out = 3.11e9,
    .host_swaps = 30.1e9,
    .launch = 5.6e-6,
    .held_launch = 9.7e-6,
    .wake = 1.0e-6,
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
    const struct scalar *type = op->c.type;
    const double elements = (double)op->c.rows * (double)op->c.cols;
    const double flops_each = flops_per_term(type) / 2;
    switch (op->kind) {
    case OP_GEMM:
        return 2 * flops_each * elements * (double)op->a.cols;
    case OP_TRSM:
        return flops_each * elements * (double)op->c.rows;
    case OP_LASWP:
        return (double)op->swaps.count * (double)op->c.cols * (double)type->size;
    case OP_DOWNLOAD: /* a scatter's C is the whole matrix */
        return (double)view_bytes(op->a);
    default:
        return (double)view_bytes(op->c);
    }
}
