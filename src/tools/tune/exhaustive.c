/* luge tune --exhaustive: how near the search comes to the best of all the GEMM designs. */
#include "os/clock.h"
#include "tools/measure/gemm_search.h"
#include "tools/tune/groups.h"

#include <err.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEPTH = 512 };

static void print_way(const char *way, const struct parameter_search *search,
                      struct search_result result, double seconds_taken, double seconds)
{
    char design[LINE_SIZE];
    struct text text = text_in(design, sizeof design);
    search->describe(candidate_value(search, result.quickest), &text);
    printf("  %-10s tried %4d (%5.1f%%) in %5.1f s, %d wrong; %8.3f ms, %6.2f TFLOP/s: %s\n", way,
           result.tried, 100.0 * result.tried / search->space.count, seconds_taken, result.wrong,
           1e3 * seconds, 1e-12 * kernel_rate(search->measure.context, seconds), design);
}

static void compare(struct kernel_timer *kernel_timer, void *is_compared)
{
    struct gemm_design design = {0};
    const int64_t order = min64(LARGE_GEMM_ORDER, kernel_timer->order);
    struct timed_kernel timed = timed_gemm(kernel_timer, order, DEPTH, &design);
    int pruned = 0;
    struct parameter_search *search = gemm_search(&timed, &design, &pruned);
    struct search_result result[2];
    double taken[2], seconds[2];
    for (int way = 0; way < 2; way++) {
        struct rules rules = gemm_rules(search, INFINITY);
        rules.is_exhaustive = way == 1;
        design = (struct gemm_design){0};
        const double begin = clock_seconds();
        result[way] = parameter_search_run(search, &rules);
        taken[way] = clock_seconds() - begin;
    }
    if (result[0].quickest != INCUMBENT && result[1].quickest != INCUMBENT) {
        gemm_retime(search, &timed, result[0].quickest, result[1].quickest, seconds);
        printf("\n%cgemm n=%" PRId64 " k=%d: %d designs fit the GPU, and %d more do not\n",
               kernel_timer->type->letter, order, DEPTH, search->space.count, pruned);
        print_way("search", search, result[0], taken[0], seconds[0]);
        print_way("exhaustive", search, result[1], taken[1], seconds[1]);
        printf("  The search's design takes %.3f of the other's time, the two timed in turn\n",
               seconds[0] / seconds[1]);
        *(bool *)is_compared = true;
    }
    free(search);
}

bool compare_with_exhaustive(struct tuner *tuner)
{
    char detail[STATUS_DETAIL_SIZE] = "this device has no generated GEMM that gives a right result";
    bool is_compared = false;
    const int64_t order = tuner->settings.devices.kind == DEVICES_HOST ? 1 : LARGE_GEMM_ORDER;
    if (tuner->engine->lend_kernel_timer(&tuner->settings, tuner->type, order, compare,
                                         &is_compared, detail) == STATUS_OK &&
        is_compared)
        return true;
    warnx("%s", detail);
    return false;
}
