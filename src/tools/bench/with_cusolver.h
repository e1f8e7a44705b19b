/* cuSOLVER on GPU 0, through its 64-bit interface. It has no getri, so it inverts by solving
 * against an identity that is made on the device. */
#ifndef LUGE_TOOLS_BENCH_WITH_CUSOLVER_H
#define LUGE_TOOLS_BENCH_WITH_CUSOLVER_H
#include "tools/bench/contender.h"

/* The first two time the copies to the device and back. */
extern const struct contender cusolver_from_malloc, cusolver_from_pinned, cusolver_resident;
#endif
