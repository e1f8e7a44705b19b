#include "front/provider/fallback.h"

#include "base/text.h"
#include "config.h"
#include "front/provider/candidate.h"
#include "os/loader.h"
#include "os/loading.h"
#include "os/objects.h"
#include "settings/settings.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

struct library {
    char path[SETTING_PATH_SIZE], problem[LINE_SIZE];
    const void *address;
};

static void find_loaded(void *context)
{
    struct library *library = context;
    const struct link_map *object = object_named(library->path);
    library->address = object ? object->l_ld : NULL;
}

static void load(void *context)
{
    struct library *library = context;
    void *known = loader_open(library->path, RTLD_LAZY | RTLD_NOLOAD);
    void *handle = known ? known : loader_open(library->path, RTLD_LAZY | RTLD_LOCAL);
    const struct link_map *object = NULL;
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, (void *)&object) != 0) {
        /* NOLINTNEXTLINE(concurrency-mt-unsafe): per thread */
        snprintf(library->problem, sizeof library->problem, "%s", dlerror());
        return;
    }
    library->address = object->l_ld;
    if (!known)
        candidate_disown(library->address);
}

/* One that is there already needs no lock. */
static void open_library(struct library *library, const char *path)
{
    snprintf(library->path, sizeof library->path, "%s", path);
    objects_visit(find_loaded, library);
    if (!library->address && !loading_run(URGENCY_HIGH, load, library, sizeof *library))
        snprintf(library->problem, sizeof library->problem, "%s", LOADING_IS_BLOCKED);
}

const void *fallback_named(const char *path)
{
    static atomic_bool has_warned;
    if (!path[0])
        return NULL;
    struct library library;
    open_library(&library, path);
    if (!library.address && !atomic_exchange(&has_warned, true)) {
        char buffer[LINE_SIZE];
        struct text line = text_in(buffer, sizeof buffer);
        text_append(&line, "luge: LUGE_LAPACK=");
        text_append_quoted(&line, path);
        text_append(&line, ": cannot load it: ");
        text_append_quoted(&line, library.problem);
        text_write_line(&line, STDERR_FILENO);
    }
    return library.address;
}

const void *fallback_last_resort(void)
{
    struct library library;
    open_library(&library, LUGE_OPENBLAS);
    return library.address;
}
