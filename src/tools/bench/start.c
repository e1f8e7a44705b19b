/* luge bench is a program of its own, so that only it needs cuSOLVER. */
#include "config.h"
#include "front/engine_loader.h"
#include "tools/commands.h"

#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int command_bench(int argc, char **argv)
{
    (void)argc;
    char *folder = library_path(), path[PATH_MAX];
    if (!folder)
        err(EXIT_FAILURE, "cannot find libluge.so");
    *strrchr(folder, '/') = '\0';

    /* In the build tree, libtool keeps the real programs beside the libraries. */
    const bool is_built = strcmp(basename(folder), ".libs") == 0;
    snprintf(path, sizeof path, "%s/%s/luge-bench", folder, is_built ? "." : LUGE_LIB_TO_LIBEXEC);
    free(folder);
    execv(path, argv);
    warn("%s", path);
    return EXIT_FAILURE;
}
