/* A LAPACK program that knows nothing of luge, steered by its arguments, which it takes in order:
 *
 *   dgetrf, zgesv, ...   make that call on a fresh problem, and print what came of it
 *   all                  the same for all four routines in all four precisions
 *   mkl, dgetc2, ...     batches and full pivoting: see client_call.h
 *   KEY=VALUE            change the calls that follow: see struct options
 *   load=FILE            load a library RTLD_LOCAL
 *   global=FILE          load one RTLD_GLOBAL
 *   plugin=FILE          load one RTLD_LOCAL, then have it call dgetrf_, then close it
 *   managed=FILE         load the mock driver, and call all memory managed, of the unshared kind
 *   upper                spell the names in upper case
 *   fork                 a child takes the remaining arguments, and then the parent does
 *   chdir, close, traps  go to /; close all files from 3 up; trap everything and round upwards */
#include "testing/interpose/front/client_call.h"
#include "testing/interpose/front/mock_cuda.h"

#include <dlfcn.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void *load(const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        puts(dlerror());
        exit(1);
    }
    return library;
}

static void run_plugin(const char *path)
{
    void *plugin = load(path);
    printf("plugin info=%d\n", ((int (*)(void))dlsym(plugin, "plugin_factor"))());
    dlclose(plugin);
}

static void run_child_first(void)
{
    int status = 0;
    if (fork() != 0 && (wait(&status) < 0 || status != 0))
        puts("the child failed");
}

static bool take_assignment(const char *key, const char *value, struct options *options)
{
    const struct {
        const char *key;
        int64_t *field;
    } numbers[] = {{"bits", &options->bits},   {"n", &options->n},
                   {"nrhs", &options->nrhs},   {"lda", &options->lda},
                   {"lwork", &options->lwork}, {"pivot", &options->pivot},
                   {"count", &options->count}, {"stride", &options->stride}};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (strcmp(key, numbers[i].key) == 0) {
            *numbers[i].field = strtoll(value, NULL, 10);
            return true;
        }
    if (strcmp(key, "prefix") == 0)
        options->prefix = value;
    else if (strcmp(key, "suffix") == 0)
        options->suffix = value;
    else if (strcmp(key, "groups") == 0)
        options->groups = value;
    else if (strcmp(key, "trans") == 0)
        options->trans = value[0];
    else if (strcmp(key, "load") == 0)
        load(value);
    else if (strcmp(key, "global") == 0)
        return dlopen(value, RTLD_NOW | RTLD_GLOBAL);
    else if (strcmp(key, "plugin") == 0)
        run_plugin(value);
    else if (strcmp(key, "managed") == 0)
        *(struct mock_range *)dlsym(load(value), "mock_ranges") =
            (struct mock_range){NULL, SIZE_MAX, MOCK_MANAGED, MOCK_UNSHARING_GPU};
    else
        return false;
    return true;
}

static bool take_step(char *step, struct options *options)
{
    char *equals = strchr(step, '=');
    if (equals) {
        *equals = '\0';
        return take_assignment(step, equals + 1, options);
    }
    if (strcmp(step, "chdir") == 0)
        return chdir("/") == 0;
    if (strcmp(step, "fork") == 0) {
        run_child_first();
    } else if (strcmp(step, "close") == 0) {
        for (int file = 3; file < 100; file++)
            close(file);
    } else if (strcmp(step, "traps") == 0) {
        options->traps = true;
    } else if (strcmp(step, "upper") == 0) {
        options->upper = true;
    } else {
        return client_call(step, options) || client_mkl(step, options) ||
               client_getc2(step, options) || client_native(step, options);
    }
    return true;
}

int main(int argc, char **argv)
{
    setlocale(LC_ALL, "");
    setvbuf(stdout, NULL, _IOLBF, 0);
    struct options options = {.prefix = "",
                              .suffix = "_",
                              .bits = 32,
                              .n = 3,
                              .nrhs = 1,
                              .count = 3,
                              .groups = "n",
                              .trans = 'N'};
    for (int i = 1; i < argc; i++)
        if (!take_step(argv[i], &options)) {
            printf("cannot do %s\n", argv[i]);
            return 1;
        }
    return 0;
}
