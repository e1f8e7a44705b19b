#include "tools/bench/with_openblas.h"

#include "config.h"
#include "tools/message.h"

#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

typedef void getri_function(const int *n, void *a, const int *lda, const int *ipiv, void *work,
                            const int *lwork, int *info);
typedef void gesv_function(const int *n, const int *nrhs, void *a, const int *lda, int *ipiv,
                           void *b, const int *ldb, int *info);

/* getri uses blocks of 64 columns if its workspace holds one. */
enum { WORK_COLUMNS = 64 };

static void *library;

struct routines {
    getrf_function *getrf;
    getri_function *getri;
    gesv_function *gesv;
    void *work;
};

static void *symbol(const char *name)
{
    void *address = dlsym(library, name);
    if (!address)
        errx(EXIT_FAILURE, "%s", dlerror());
    return address;
}

static void *routine(const struct scalar *type, const char *stem)
{
    char name[16];
    snprintf(name, sizeof name, "%c%s_", type->letter, stem);
    return symbol(name);
}

bool openblas_load(char *description, size_t size)
{
    library = dlopen(LUGE_OPENBLAS, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        snprintf(description, size, "none (%s)", dlerror());
        return false;
    }
    const char *(*get_config)(void) = symbol("openblas_get_config");
    int (*get_threads)(void) = symbol("openblas_get_num_threads");
    snprintf(description, size, "%s; threads: %d", get_config(), get_threads());
    return true;
}

getrf_function *openblas_getrf(const struct scalar *type)
{
    return routine(type, "getrf");
}

static bool open_openblas(struct trial *trial)
{
    if (!library)
        return trial_stop(trial, VERDICT_SKIPPED, "the library did not load");
    const struct view a = trial->problem->a;
    struct routines *routines = trial->state = allocated(malloc(sizeof *routines));
    *routines = (struct routines){
        .getrf = openblas_getrf(a.type),
        .getri = routine(a.type, "getri"),
        .gesv = routine(a.type, "gesv"),
        .work = allocated(calloc((size_t)a.rows * WORK_COLUMNS, a.type->size)),
    };
    return true;
}

static bool run_openblas(struct trial *trial)
{
    const struct routines *routines = trial->state;
    const struct problem *problem = trial->problem;
    const int n = (int)problem->a.rows, ld = (int)problem->a.ld, nrhs = (int)problem->b.cols;
    const int lwork = n * WORK_COLUMNS;
    int info = 0;
    if (nrhs > 0)
        routines->gesv(&n, &nrhs, problem->a.data, &ld, problem->pivots, problem->b.data, &ld,
                       &info);
    else
        routines->getrf(&n, &n, problem->a.data, &ld, problem->pivots, &info);
    if (info == 0 && task_inverts_in_place(problem->task))
        routines->getri(&n, problem->a.data, &ld, problem->pivots, routines->work, &lwork, &info);
    return info == 0 || trial_stop(trial, VERDICT_FAILED, "INFO is %d", info);
}

static void close_openblas(struct trial *trial)
{
    struct routines *routines = trial->state;
    if (!routines)
        return;
    free(routines->work);
    free(routines);
}

const struct contender openblas_on_cpu = {
    .name = "openblas",
    .is_slow = true,
    .inverse_side = SMALL_XA_MINUS_I,
    .open = open_openblas,
    .run = run_openblas,
    .close = close_openblas,
};
