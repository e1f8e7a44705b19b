/* The program behind `luge bench`. */
#include "tools/bench/modes/modes.h"
#include "tools/message.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    static void (*const modes[])(struct bench *) = {
        [MODE_DENSE] = mode_dense,       [MODE_OVERHEAD] = mode_overhead,
        [MODE_SIMULATE] = mode_simulate, [MODE_STEPS] = mode_steps,
        [MODE_BATCH] = mode_batch,       [MODE_GEMM] = mode_gemm,
        [MODE_CALLERS] = mode_callers};
    static struct bench bench;
    options_parse(argc, argv, &bench.options);
    bench.report.is_csv = bench.options.is_csv;
    bench.report.notes = bench.options.is_csv ? stderr : stdout;
    /* The CUDA driver's and OpenBLAS's threads would slow the start of a process. */
    if (bench.options.mode != MODE_OVERHEAD)
        platform_probe(&bench.platform);
    modes[bench.options.mode](&bench);
    free(bench.buffer.block);
    flush_output();
    return bench.has_failure ? EXIT_FAILURE : EXIT_SUCCESS;
}
