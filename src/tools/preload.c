/* Has the programs that the command starts load its libraries. */
#include "front/engine_loader.h"
#include "os/rank.h"
#include "tools/commands.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The dynamic loader splits LD_PRELOAD at spaces and colons, and replaces these names in it. */
static const char *text_that_loader_misreads(const char *path)
{
    static const char *const texts[] = {" ",    ":",      "$ORIGIN",   "${ORIGIN}",
                                        "$LIB", "${LIB}", "$PLATFORM", "${PLATFORM}"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        if (strstr(path, texts[i]))
            return texts[i];
    return NULL;
}

static bool prepend(const char *variable, const char *item)
{
    const char *others = getenv(variable);
    const bool has_others = others && *others;
    char *list = NULL;
    if (asprintf(&list, "%s%s%s", item, has_others ? ":" : "", has_others ? others : "") < 0) {
        warn("%s", variable);
        return false;
    }
    const bool is_set = setenv(variable, list, 1) == 0;
    if (!is_set)
        warn("%s", variable);
    free(list);
    return is_set;
}

/* For a program whose own default options hide those of front/asan_options.c. */
static bool allow_asan(void)
{
    const char *options = getenv("ASAN_OPTIONS");
    return (options && strstr(options, "verify_asan_link_order")) ||
           prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
}

/* Takes the path, which is null if libluge.so is gone. */
static bool preload(char *path)
{
    const bool exists = path && access(path, R_OK) == 0;
    const char *misread = exists ? text_that_loader_misreads(path) : NULL;
    if (!exists)
        warn("cannot find %s", path ? path : "libluge.so");
    if (misread)
        warnx(
            "LD_PRELOAD cannot hold a path with '%s' in it, as %s has: put luge in another folder",
            misread, path);
    const bool is_set = exists && !misread && prepend("LD_PRELOAD", path);
    free(path);
    return is_set;
}

bool preload_luge(void)
{
    return preload(library_sibling(SCALAPACK_FILE)) && preload(library_sibling(BLAS_FILE)) &&
           preload(library_path()) && allow_asan() &&
           (!rank_has_one_program() || setenv(EVERY_RANK_VARIABLE, "1", 0) == 0);
}

bool preload_timer(void)
{
    return preload(library_sibling(TIMER_FILE));
}
