/* The program behind `luge bench`. */
#include "tools/bench/batch/meet.h"
#include "tools/bench/contest.h"
#include "tools/bench/gemm.h"
#include "tools/bench/overhead.h"
#include "tools/bench/scaling.h"
#include "tools/bench/stealing.h"
#include "tools/bench/steps.h"
#include "tools/message.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    struct options options;
    options_parse(argc, argv, &options);
    bool passed = true;
    if (options.mode == MODE_OVERHEAD)
        report_overhead(&options);
    else if (options.mode == MODE_SIMULATE)
        passed = options.slowdown > 0 ? report_stealing(&options) : report_scaling(&options);
    else if (options.mode == MODE_STEPS)
        passed = report_steps(&options);
    else if (options.mode == MODE_BATCH)
        passed = hold_batch_meet(&options);
    else if (options.mode == MODE_GEMM)
        passed = report_gemms(&options);
    else
        passed = hold_contest(&options);
    flush_output();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
