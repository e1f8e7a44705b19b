/* A call's twin for code that wants other integers or another layout. Operands that do not suit it
 * are copied. */
#ifndef LUGE_ROUTINE_STAND_IN_H
#define LUGE_ROUTINE_STAND_IN_H
#include "routine/call.h"

struct stand_in {
    struct call call;
    const struct call *given;
    void *copy[OPERAND_COUNT];
};

bool stand_in_is_needed(const struct call *, enum integer_width, bool by_columns);

/* For a measured call. False if out of memory; close it either way. */
bool stand_in_open(struct stand_in *, const struct call *, enum integer_width, bool by_columns);

/* With `has_results`, what the twin has written goes to the call's own arrays. */
void stand_in_close(struct stand_in *, bool has_results);
#endif
