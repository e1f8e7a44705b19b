#include "testing/support/scratch.h"

#include "testing/support/variables.h"

#include <err.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

void scratch_make(char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/luge-XXXXXX", test_variable("TMPDIR", P_tmpdir));
    if (!mkdtemp(path))
        err(EXIT_FAILURE, "%s", path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void scratch_remove(const char *path)
{
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): it changes no folder without FTW_CHDIR */
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
