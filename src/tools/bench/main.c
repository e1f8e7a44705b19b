/* The program behind `luge bench`. */
#include "tools/bench/contest.h"
#include "tools/bench/overhead.h"
#include "tools/message.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    struct options options;
    options_parse(argc, argv, &options);
    bool passed = true;
    if (options.is_overhead)
        report_overhead(options.is_csv);
    else
        passed = hold_contest(&options);
    flush_output();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
