#include "linalg/algorithms.h"

#define ENTRY(routine, function) [routine] = (function),
static device_algorithm *const algorithms[ROUTINE_COUNT] = {EACH_DEVICE_ALGORITHM(ENTRY)};

static device_form *const forms[ROUTINE_COUNT] = {EACH_DEVICE_FORM(ENTRY)};

struct call algorithm_form(const struct call *call)
{
    return forms[call->routine] ? forms[call->routine](call) : *call;
}

struct method algorithm_run(struct workspace *work, const struct call *call)
{
    const struct method method = algorithms[call->routine](work, call);
    if (machine_finish(work->machine) == STATUS_OK && work->unpermuted)
        workspace_laswp_user(work, view_transposed(work->unpermuted->user),
                             (struct range){0, work->order}, true);
    return method;
}
