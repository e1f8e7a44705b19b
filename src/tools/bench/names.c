#include "tools/bench/names.h"

#include "tools/bench/batch/entrant.h"
#include "tools/bench/contender.h"
#include "tools/bench/rivalry.h"

static const char *name_of_task(int index)
{
    return index < TASK_COUNT ? task_name(index) : NULL;
}

static const char *name_of_contender(int index)
{
    return contenders[index] ? contenders[index]->name : NULL;
}

static const char *name_of_entrant(int index)
{
    return entrants[index] ? entrants[index]->name : NULL;
}

name_function *routines_of(enum mode mode)
{
    if (mode == MODE_BATCH)
        return batch_task_name;
    return mode == MODE_OVERHEAD ? lapack_name : name_of_task;
}

name_function *contenders_of(enum mode mode)
{
    return mode == MODE_BATCH ? name_of_entrant : name_of_contender;
}
