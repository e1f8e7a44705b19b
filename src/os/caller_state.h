/* What a caller must find as it left it: errno and the floating-point environment. */
#ifndef LUGE_OS_CALLER_STATE_H
#define LUGE_OS_CALLER_STATE_H
#include <stdint.h>

struct caller_state {
    int error_number;
    uint32_t floating_point[8];
};

/* Also installs the default environment: no traps, round to nearest, no flush to zero. Threads
 * started meanwhile inherit that one. */
void caller_state_save(struct caller_state *);
void caller_state_restore(const struct caller_state *);
#endif
