#include "tools/inspect/object.h"

#include "front/engine_loader.h"
#include "routine/routine.h"
#include "tools/inspect/binary.h"
#include "tools/message.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { LONGEST_ROUTINE = 64 };

/* luge itself is the list. The handle of libluge-blas.so reaches libluge.so, and libc too, which
 * has no routine's name in any of its own. */
static bool is_luges_routine(const char *name)
{
    static void *library;
    if (!library) {
        char *path = library_sibling(BLAS_FILE);
        library = path ? dlopen(path, RTLD_LAZY) : NULL;
        free(path);
    }
    if (strnlen(name, LONGEST_ROUTINE) == LONGEST_ROUTINE)
        return false;
    Dl_info found; /* dlsym searches libc too, which has sysv_signal */
    for (int routine = 0; routine < ROUTINE_COUNT; routine++)
        if (strstr(name, routine_rows[routine].name))
            return library && dladdr(dlsym(library, name), &found) &&
                   strstr(basename(found.dli_fname), "libluge");
    return false;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void add_import(struct object *object, const char *name)
{
    if (lfind(&name, object->imports, &object->import_count, sizeof name, compare_names))
        return;
    object->imports =
        allocated(reallocarray(object->imports, object->import_count + 1, sizeof name));
    object->imports[object->import_count++] = allocated(strdup(name));
    qsort(object->imports, object->import_count, sizeof name, compare_names);
}

static bool starts_programs(const char *name)
{
    return strncmp(name, "exec", strlen("exec")) == 0 || strstr(name, "posix_spawn") ||
           strcmp(name, "system") == 0 || strcmp(name, "popen") == 0;
}

static void note_symbol(const char *name, enum symbol_role role, void *context)
{
    struct object *object = context;
    object->can_load_code |= role == SYMBOL_IMPORTED && strcmp(name, "dlopen") == 0;
    object->can_start_programs |= role == SYMBOL_IMPORTED && starts_programs(name);
    object->is_luge |= role == SYMBOL_EXPORTED && (strcmp(name, "luge_version") == 0 ||
                                                   strcmp(name, "luge_blas_version") == 0);
    if (!is_luges_routine(name))
        return;
    object->exports_lapack |= role == SYMBOL_EXPORTED;
    object->exports_getrf |= role == SYMBOL_EXPORTED && strstr(name, "getrf");
    object->defines_lapack |= role != SYMBOL_IMPORTED;
    if (role == SYMBOL_IMPORTED)
        add_import(object, name);
}

/* All that is left of a static LAPACK in a stripped file. It is put together here, so that this
 * command does not have it. */
static bool mentions_lapack(struct bytes file)
{
    for (const char *letter = "SDCZ"; *letter; letter++) {
        char name[sizeof "?GETRF"];
        snprintf(name, sizeof name, "%cGETRF", *letter);
        if (memmem(file.data, file.size, name, strlen(name)))
            return true;
    }
    return false;
}

static void read_other(struct bytes file, struct object *object)
{
    const struct word name = script_interpreter((struct word){file.data, file.data + file.size});
    snprintf(object->interpreter, sizeof object->interpreter, "%.*s", (int)(name.end - name.begin),
             name.begin);
    if (word_is_empty(name))
        object->problem = "not a program, a shared library or a script with a #! line";
}

static void read_content(struct bytes file, bool is_dependency, struct object *object)
{
    static const char *const problems[] = {
        [BINARY_NOT_LINKED] = "an object file or a core dump, not a program",
        [BINARY_TRUNCATED] = "truncated: its headers point past its end",
        [BINARY_DAMAGED] = "damaged: its ELF headers make no sense"};
    struct binary binary;
    const enum binary_status status = binary_read(file, &binary, note_symbol, object);
    object->problem = problems[status];
    object->is_foreign = status == BINARY_FOREIGN;
    if (status == BINARY_NOT_ELF)
        read_other(file, object);
    if (status != BINARY_OK)
        return;
    object->is_program = binary.is_program;
    object->is_static = binary.is_program && !binary.loader;
    object->uses_musl = binary.loader && strstr(binary.loader, "ld-musl");
    object->has_auditor = binary.has_auditor;
    object->has_symbols = binary.has_sections;
    static const char scipy[] = "scipy.linalg.cython_";
    object->uses_scipy = !is_dependency && !binary.is_program &&
                         memmem(file.data, binary.loaded_size, scipy, strlen(scipy));
    object->mentions_lapack = !is_dependency && object->import_count == 0 &&
                              mentions_lapack((struct bytes){file.data, binary.loaded_size});
}

/* Whether starting it would put the loader in secure mode for this user. */
static bool is_privileged(int file, const struct stat *facts)
{
    struct statvfs system;
    if (fstatvfs(file, &system) == 0 && system.f_flag & ST_NOSUID)
        return false;
    return (facts->st_mode & S_ISUID && facts->st_uid != getuid()) ||
           (facts->st_mode & S_ISGID && facts->st_mode & S_IXGRP && facts->st_gid != getgid()) ||
           (getuid() != 0 && fgetxattr(file, "security.capability", NULL, 0) > 0);
}

static void read_file(int file, const struct stat *facts, bool is_dependency, struct object *object)
{
    const size_t size = (size_t)facts->st_size;
    char *data = file < 0 ? MAP_FAILED : mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (data == MAP_FAILED) {
        object->problem = strerror(errno);
        return;
    }
    read_content((struct bytes){data, size}, is_dependency, object);
    munmap(data, size);
    object->is_privileged = object->is_program && is_privileged(file, facts);
}

struct object *object_read(const char *path, bool is_dependency)
{
    struct object *object = allocated(calloc(1, sizeof *object));
    snprintf(object->path, sizeof object->path, "%s", path);
    struct stat facts;
    if (stat(path, &facts) != 0) {
        object->problem = strerror(errno);
    } else if (!S_ISREG(facts.st_mode)) { /* opening a pipe or a device has effects */
        object->problem =
            S_ISDIR(facts.st_mode) ? "a directory, not a program" : "not a regular file";
    } else if (facts.st_size == 0) {
        object->problem = "an empty file, not a program";
    } else {
        const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        read_file(file, &facts, is_dependency, object);
        if (file >= 0)
            close(file);
    }
    return object;
}

void object_free(struct object *object)
{
    for (size_t i = 0; i < object->import_count; i++)
        free(object->imports[i]);
    free(object->imports);
    free(object);
}
