#include "lapack_compat/provider.h"

#include "base/descriptors.h"
#include "base/loader.h"
#include "base/text.h"
#include "config.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *prefix, *suffix;
    enum integer_width width;
} spellings[SPELLING_COUNT] = {
    [SPELLING_FORTRAN] = {"", "_", WIDTH_UNKNOWN},
    [SPELLING_BARE] = {"", "", WIDTH_UNKNOWN},
    [SPELLING_FORTRAN_64] = {"", "_64_", WIDTH_64},
    [SPELLING_BARE_64] = {"", "_64", WIDTH_64},
    [SPELLING_SCIPY] = {"scipy_", "_", WIDTH_32},
    [SPELLING_SCIPY_64] = {"scipy_", "_64_", WIDTH_64},
};

/* Libraries that are in the process only because luge put them there. Later searches must not take
 * them for the program's own. */
static void *_Atomic named_library;
static atomic_bool openblas_is_ours;

static struct link_map *object_at(const void *address)
{
    Dl_info unused;
    struct link_map *object = NULL;
    return dladdr1(address, &unused, (void **)&object, RTLD_DL_LINKMAP) ? object : NULL;
}

/* Null for the main program, which has no name. Its scope is the global one, where the answer is
 * luge or the program's own stub for luge. */
static void *open_loaded(const char *path)
{
    return path[0] ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

/* OpenBLAS adds "64_" to each name, and only Fortran's end in an underscore. */
static const char *suffix_of(struct symbol symbol)
{
    const bool lacks_underscore =
        symbol_is_lapackes(&symbol) && symbol.spelling == SPELLING_FORTRAN_64;
    return spellings[symbol.spelling].suffix + lacks_underscore;
}

/* Looks in an object and its dependencies, of which luge may be one. */
static void *look_up(void *handle, struct symbol symbol)
{
    static const char *const endings[VARIANT_COUNT] = {
        "", "", "", "_work", "_batch", "_oop_batch", "_batch_strided", "_oop_batch_strided"};
    char name[48];
    snprintf(name, sizeof name, "%s%c%s%s%s",
             symbol_is_lapackes(&symbol) ? "LAPACKE_" : spellings[symbol.spelling].prefix,
             scalars[symbol.precision].letter,
             symbol.variant == VARIANT_GETC2 ? "getc2" : routine_name(symbol.routine),
             endings[symbol.variant], suffix_of(symbol));
    void *function = handle ? dlsym(handle, name) : NULL;
    return function && object_at(function) != object_at(spellings) ? function : NULL;
}

static void *look_up_nan_switch(void *library, struct symbol symbol)
{
    if (!library || symbol.variant != VARIANT_LAPACKE)
        return NULL;
    const bool is_renamed = symbol.spelling == SPELLING_FORTRAN_64;
    return dlsym(library, is_renamed ? "LAPACKE_get_nancheck64_" : "LAPACKE_get_nancheck");
}

/* Were luge only a plug-in's dependency, RTLD_NEXT would mean that plug-in's others, whoever calls.
 */
static void *look_after_luge(struct symbol symbol)
{
    void *program = dlopen(NULL, RTLD_LAZY);
    return program && dlsym(program, "luge_version") ? look_up(RTLD_NEXT, symbol) : NULL;
}

/* One at a time, since a relinked library has luge before its LAPACK. */
static void *look_in_dependencies(const struct link_map *object, struct symbol symbol)
{
    uintptr_t names = 0;
    for (const ElfW(Dyn) *entry = object->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_STRTAB)
            names = entry->d_un.d_ptr;
    if (names < object->l_addr) /* the dynamic linker relocates it on most processors, not all */
        names += object->l_addr;
    void *function = NULL;
    for (const ElfW(Dyn) *entry = object->l_ld; entry->d_tag != DT_NULL && !function; entry++)
        if (entry->d_tag == DT_NEEDED) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
            function = look_up(open_loaded((const char *)(names + entry->d_un.d_val)), symbol);
    return function;
}

/* The handles are never closed: other code at the same address would inherit the cached answer. */
static void *look_in_caller(struct symbol symbol, const void *call_site)
{
    const struct link_map *caller = object_at(call_site);
    void *handle = caller ? open_loaded(caller->l_name) : NULL;
    void *function = look_up(handle, symbol);
    return function || !handle ? function : look_in_dependencies(caller, symbol);
}

static int append_path(struct dl_phdr_info *object, size_t size, void *stream)
{
    (void)size;
    fwrite(object->dlpi_name, 1, strlen(object->dlpi_name) + 1, stream);
    return 0;
}

/* The paths are copied out first, as dlopen() inside dl_iterate_phdr() can deadlock. */
static void *look_in_any_object(struct symbol symbol)
{
    char *paths = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&paths, &size);
    if (!stream)
        return NULL;
    dl_iterate_phdr(append_path, stream);
    fclose(stream);

    const void *ours = openblas_is_ours ? look_up(open_loaded(LUGE_OPENBLAS), symbol) : NULL;
    void *function = NULL;
    for (size_t at = 0; paths && at < size && !function; at += strlen(paths + at) + 1) {
        void *handle = open_loaded(paths + at);
        function = handle == named_library ? NULL : look_up(handle, symbol);
        if (function == ours)
            function = NULL;
        if (handle && !function)
            dlclose(handle);
    }
    free(paths);
    return function;
}

void provider_expect_openblas(void)
{
    RESERVE_STANDARD_DESCRIPTORS();
    loader_enter();
    if (!open_loaded(LUGE_OPENBLAS))
        openblas_is_ours = true;
    loader_leave();
}

static void *look_in_named_library(struct symbol symbol, const char *path)
{
    static atomic_bool has_warned;
    if (!path[0])
        return NULL;
    void *handle = open_loaded(path);
    if (!handle) {
        handle = loader_open(path, RTLD_LAZY | RTLD_LOCAL);
        if (handle)
            named_library = handle;
    }
    if (!handle && !atomic_exchange(&has_warned, true)) {
        char buffer[LINE_SIZE];
        struct text line = text_in(buffer, sizeof buffer);
        text_append(&line, "luge: LUGE_LAPACK=");
        text_append_quoted(&line, path);
        text_append(&line, ": cannot load it: ");
        text_append_quoted(&line, dlerror()); /* NOLINT(concurrency-mt-unsafe): per thread */
        text_write_line(&line, STDERR_FILENO);
    }
    return look_up(handle, symbol);
}

enum place { PLACE_NEXT, PLACE_CALLER, PLACE_LOADED, PLACE_SETTING, PLACE_LAST_RESORT };
static const char *const place_names[] = {"next", "caller", "loaded", "setting", "last-resort"};

static void *look_in(enum place place, struct symbol symbol, const void *call_site,
                     const char *lapack_setting)
{
    switch (place) {
    case PLACE_NEXT:
        return look_after_luge(symbol);
    case PLACE_CALLER:
        return look_in_caller(symbol, call_site);
    case PLACE_LOADED:
        return look_in_any_object(symbol);
    case PLACE_SETTING:
        return look_in_named_library(symbol, lapack_setting);
    default:
        provider_expect_openblas();
        return look_up(loader_open(LUGE_OPENBLAS, RTLD_LAZY | RTLD_LOCAL), symbol);
    }
}

/* Has the library factor [1 3; 2 4], with 64-bit arguments whose low halves mean the same. The
 * pivots are (2, 2), so 32-bit ones make the first 64-bit word 0x200000002. */
static enum integer_width probe_width(void *library, struct symbol symbol)
{
    const bool is_lapacke = symbol_is_lapackes(&symbol);
    if (is_lapacke)
        symbol = symbol_in_fortran(symbol);
    symbol.routine = ROUTINE_GETRF;
    symbol.variant = VARIANT_PLAIN;
    struct provider getrf = {.function = look_up(library, symbol)};
    if (!getrf.function && is_lapacke) /* it leaves the choice of a LAPACK to the program */
        getrf.function = look_up(RTLD_NEXT, symbol);
    if (!getrf.function)
        return WIDTH_32;
    const struct scalar *type = &scalars[symbol.precision];
    _Alignas(double _Complex) char a[4 * sizeof(double _Complex)];
    for (size_t i = 0; i < 4; i++)
        scalar_store(type, a + i * type->size, (double)(i + 1));
    int64_t two = 2, ipiv[2] = {-1, -1}, info = 0;
    const struct lapack_arguments arguments = {
        .m = &two, .n = &two, .a = a, .lda = &two, .ipiv = ipiv, .info = &info};
    provider_invoke(&getrf, ROUTINE_GETRF, &arguments);
    return ipiv[0] == 2 ? WIDTH_64 : WIDTH_32;
}

static struct provider adopt(void *function, struct symbol symbol, enum place place)
{
    const char *path = object_at(function)->l_name;
    void *library = open_loaded(path); /* never closed */
    const enum integer_width width = spellings[symbol.spelling].width;
    return (struct provider){
        .function = function,
        .width = width == WIDTH_UNKNOWN ? probe_width(library, symbol) : width,
        .path = path,
        .found_by = place_names[place],
        .get_nancheck = (int (*)(void))look_up_nan_switch(library, symbol),
    };
}

static struct provider search_places(enum place first, enum place last, struct symbol symbol,
                                     const void *call_site, const char *lapack_setting)
{
    /* If nothing has the caller's spelling, the Fortran name stands in, with integers converted. */
    const enum spelling attempts[] = {symbol.spelling, SPELLING_FORTRAN};
    const int attempt_count =
        symbol.spelling == SPELLING_FORTRAN || symbol_is_lapackes(&symbol) ? 1 : 2;
    for (int attempt = 0; attempt < attempt_count; attempt++) {
        symbol.spelling = attempts[attempt];
        for (enum place place = first; place <= last; place++) {
            void *function = look_in(place, symbol, call_site, lapack_setting);
            if (function)
                return adopt(function, symbol, place);
        }
    }
    return (struct provider){.width = WIDTH_32};
}

struct provider provider_search(struct symbol symbol, const void *call_site,
                                const char *lapack_setting)
{
    struct provider provider =
        search_places(PLACE_NEXT, PLACE_SETTING, symbol, call_site, lapack_setting);
    if (!provider.function && !symbol_is_optional(&symbol))
        provider = search_places(PLACE_LAST_RESORT, PLACE_LAST_RESORT, symbol, call_site, "");
    const enum integer_width width = spellings[symbol.spelling].width;
    provider.caller_width = width == WIDTH_UNKNOWN ? provider.width : width;
    dlerror(); /* NOLINT(concurrency-mt-unsafe): the program must not see our failed look-ups */
    return provider;
}
