/* Which options go together. */
#ifndef LUGE_TOOLS_BENCH_CONSISTENCY_H
#define LUGE_TOOLS_BENCH_CONSISTENCY_H
#include "tools/bench/options.h"

/* False after a complaint. The defaults of the lists must not be filled in yet. */
bool options_agree(const struct options *);
#endif
