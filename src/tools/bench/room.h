/* One block of host memory that problems take turns in. It only grows: new pages are slow to come
 * by. */
#ifndef LUGE_TOOLS_BENCH_ROOM_H
#define LUGE_TOOLS_BENCH_ROOM_H
#include "tools/bench/problem.h"

struct room {
    void *block; /* to be freed */
    size_t bytes;
};

/* False, leaving the problem without memory, if there is not enough. */
bool room_place(struct room *room, struct problem *problem);
#endif
