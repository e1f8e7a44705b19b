/* Under `ulimit -v` or `ulimit -d`, the addresses that the engine takes are the program's loss, and
 * CUDA keeps them even if it fails to start. So half of the free ones are put out of its reach. */
#ifndef LUGE_OS_HEADROOM_H
#define LUGE_OS_HEADROOM_H
#include <stdbool.h>
#include <stddef.h>

struct headroom {
    void *memory;
    size_t bytes;
};

/* Before the engine is used. False if it has yet to start, and might leave too little for a LAPACK
 * with that many threads. Give it back either way. */
bool headroom_hold(struct headroom *, bool is_starting, int threads);
void headroom_give_back(const struct headroom *);
#endif
