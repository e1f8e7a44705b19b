#include "routine/call.h"

#include "routine/flops.h"

const char *routine_name(enum routine routine)
{
    static const char *const names[ROUTINE_COUNT] = {"getrf", "getri", "getrs", "gesv", "geinv"};
    return names[routine];
}

double call_flops(const struct call *call)
{
    const double n = (double)min64(call->a.rows, call->a.cols);
    const double longer = (double)max64(call->a.rows, call->a.cols);
    const double factor = n * n * (longer - n / 3), invert = 4 * n * n * n / 3;
    const double solve = 2 * n * n * (double)call->b.cols;
    const double real[ROUTINE_COUNT] = {
        [ROUTINE_GETRF] = factor,        [ROUTINE_GETRI] = invert,          [ROUTINE_GETRS] = solve,
        [ROUTINE_GESV] = factor + solve, [ROUTINE_GEINV] = factor + invert,
    };
    return real[call->routine] * flops_per_term(call->a.type) / 2;
}
