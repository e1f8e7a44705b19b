/* The least orders from which the devices beat the CPU's LAPACK. */
#include "model/offload.h"
#include "os/clock.h"
#include "tools/measure/lapack.h"
#include "tools/measure/residual.h"
#include "tools/tune/calls.h"
#include "tools/tune/groups.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { FACTOR, INVERT, ROUTINES }; /* the calls of TASK_GETRF_GETRI */
enum { RUNS = 3, MOST_ORDER = 8192, ONE_THREAD_ORDER = 512, SURE_ORDER = 2048 };

/* OpenBLAS's threads spin for about this long after a call, and would slow luge's. */
enum { SPIN_MICROSECONDS = 40000 };

/* The devices may take at most this share of OpenBLAS's time: a program's LAPACK may be better. */
static const double WINNING_SHARE = 0.75;

/* Each lowers the times to those of one run. */
static void time_devices(struct tuner *tuner, const struct problem *problem,
                         double seconds[ROUTINES])
{
    for (int r = 0; r < ROUTINES; r++) {
        struct timed_call timed = {engine_call(problem, r), .tuning = &tuner->current};
        const double taken = time_in_buffer(tuner, &timed, PANEL_AUTO);
        if (!isfinite(taken))
            return;
        seconds[r] = fmin(seconds[r], taken);
    }
}

static void time_cpu(const struct problem *problem, double seconds[ROUTINES])
{
    const struct call_binding lapack = lapack_bind(openblas_library(), problem);
    for (int r = 0; r < ROUTINES; r++) {
        const double begin = clock_seconds();
        binding_call(&lapack, r, problem);
        seconds[r] = fmin(seconds[r], clock_seconds() - begin);
    }
    free(lapack.context);
}

/* Gives the devices' times as shares of the CPU's. False if they cannot do the calls right. */
static bool compare(struct tuner *tuner, int64_t order, double share[ROUTINES])
{
    struct problem problem = problem_of(TASK_GETRF_GETRI, tuner->type, order, 0, 0);
    double devices[ROUTINES] = {INFINITY, INFINITY}, cpu[ROUTINES] = {INFINITY, INFINITY};
    for (int run = 0; run < RUNS && place_input(tuner, &problem); run++)
        time_devices(tuner, &problem, devices);
    if (!isfinite(devices[INVERT]) ||
        !(residual_ratio(&problem, SMALL_XA_MINUS_I, 0) < RESIDUAL_LIMIT))
        return false;
    for (int run = 0; run < RUNS && (run == 0 || cpu[INVERT] < tuner_seconds_left(tuner) / 16);
         run++) {
        problem_reset(&problem);
        time_cpu(&problem, cpu);
    }
    /* OpenBLAS's threads slow small calls down, which other LAPACKs' do not. */
    const int threads = openblas_share_cores(INT_MAX);
    for (int run = 0; run < RUNS && order <= ONE_THREAD_ORDER; run++) {
        problem_reset(&problem);
        time_cpu(&problem, cpu);
    }
    openblas_restore_threads(threads);
    usleep(SPIN_MICROSECONDS);
    for (int r = 0; r < ROUTINES; r++)
        share[r] = devices[r] / cpu[r];
    return true;
}

/* 128, 192, 256, 384 and so on. */
static int64_t next_order(int64_t order)
{
    return order % 3 == 0 ? order / 3 * 4 : order / 2 * 3;
}

/* A win counts once the next order has confirmed it. */
struct streak {
    int64_t from; /* 0 after a loss */
    bool is_sure;
};

/* Whether the devices must win at some order, as then only their arithmetic counts. */
static bool outrun_cpu(struct tuner *tuner)
{
    return WINNING_SHARE * tuner->node.devices * current_gpu(tuner)->gemm_flops >
           current_node(tuner)->cpu_gemm_flops;
}

static void keep_threshold(struct tuner *tuner, int *threshold, struct streak streak,
                           int64_t untried, const char *routine)
{
    if (!streak.is_sure && untried <= SURE_ORDER) {
        progress_print(&tuner->progress,
                       "  offload %-18s no lasting gain below n=%" PRId64 ", and no time for more",
                       routine, untried);
        return;
    }
    *threshold = (int)(streak.from > 0 ? streak.from : outrun_cpu(tuner) ? untried : 0);
    tuner_keep(tuner, threshold, sizeof *threshold);
    if (*threshold > 0)
        progress_print(&tuner->progress, "  offload %-18s from n=%d", routine, *threshold);
    else
        progress_print(&tuner->progress,
                       "  offload %-18s no gain below n=%" PRId64 ", so it is left to the model",
                       routine, untried);
}

void tune_offloading(struct tuner *tuner)
{
    char description[LINE_SIZE];
    if (!openblas_load(description, sizeof description)) {
        progress_print(&tuner->progress, "  The offload thresholds need OpenBLAS: %s", description);
        return;
    }
    struct streak streak[ROUTINES] = {{0}};
    int64_t order = DEFAULT_LEAST_ORDER;
    for (double cost = 0; order <= MOST_ORDER && 2 * cost < tuner_seconds_left(tuner) &&
                          !(streak[FACTOR].is_sure && streak[INVERT].is_sure);
         order = next_order(order)) {
        const double begin = clock_seconds();
        double share[ROUTINES];
        if (!compare(tuner, order, share))
            break;
        cost = clock_seconds() - begin;
        for (int r = 0; r < ROUTINES; r++)
            streak[r] = share[r] > WINNING_SHARE ? (struct streak){0}
                        : streak[r].from > 0     ? (struct streak){streak[r].from, true}
                                                 : (struct streak){order, false};
    }
    keep_threshold(tuner, &current_node(tuner)->offload_factor, streak[FACTOR], order, "getrf");
    keep_threshold(tuner, &current_node(tuner)->offload_invert, streak[INVERT], order, "getri");
}
