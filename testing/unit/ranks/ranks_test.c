/* What a rank makes of its launcher's variables and its binding. */
#include "testing/unit/ranks/ranks_test.h"

#include "testing/support/tap.h"

#include <stdlib.h>
#include <string.h>

static void change_variables(const char *list, bool sets)
{
    char *copy = strdup(list), *rest = copy;
    for (char *value; (value = strsep(&rest, " ")) && *value;) {
        const char *name = strsep(&value, "=");
        if (sets)
            setenv(name, value, true);
        else
            unsetenv(name);
    }
    free(copy);
}

void set_variables(const char *list)
{
    change_variables(list, true);
}

void unset_variables(const char *list)
{
    change_variables(list, false);
}

int main(void)
{
    unset_variables("SLURM_NODEID SLURM_LOCALID SLURM_PROCID SLURM_STEP_ID SLURM_GPUS_PER_TASK "
                    "SLURM_GPUS_ON_NODE PMI_RANK OMPI_COMM_WORLD_RANK");
    test_launchers();
    test_assignment();
    test_machines();
    return tap_finish();
}
