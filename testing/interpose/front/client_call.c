#include "testing/interpose/front/client_call.h"

#include "testing/interpose/front/client_problem.h"

#include <errno.h>
#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Takes the place of LAPACK's, which ends the program. */
__attribute__((visibility("default"))) void xerbla_(const char *name, const int *position);
void xerbla_(const char *name, const int *position)
{
    printf("xerbla %.5s %d\n", name, *position);
}

static int64_t invoke(const struct problem *p, void *function)
{
    /* A 32-bit integer is followed by ones, so that reading 64 bits of it goes wrong. */
    const struct options *o = p->options;
    const int64_t values[] = {
        o->n, o->nrhs, o->lda ? o->lda : p->a.ld, p->b.ld, o->lwork ? o->lwork : p->a.ld, -99};
    int64_t *slots = malloc(sizeof values);
    memset(slots, 0xff, sizeof values);
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        store_integer(p, &slots[i], 0, values[i]);
    void *n = slots, *nrhs = slots + 1, *lda = slots + 2, *ldb = slots + 3, *lwork = slots + 4;
    void *info = slots + 5, *a = p->a.data, *b = p->b.data;

    typedef const void *arg;
    if (p->routine == ROUTINE_GETRF)
        ((void (*)(arg, arg, arg, arg, arg, arg))function)(n, n, a, lda, p->pivots, info);
    else if (p->routine == ROUTINE_GETRI)
        ((void (*)(arg, arg, arg, arg, arg, arg, arg))function)(n, a, lda, p->pivots, p->work.data,
                                                                lwork, info);
    else if (p->routine == ROUTINE_GETRS)
        ((void (*)(arg, arg, arg, arg, arg, arg, arg, arg, arg))function)(
            &o->trans, n, nrhs, a, lda, p->pivots, b, ldb, info);
    else
        ((void (*)(arg, arg, arg, arg, arg, arg, arg, arg))function)(n, nrhs, a, lda, p->pivots, b,
                                                                     ldb, info);
    const int64_t result = load_integer(p, info, 0);
    free(slots);
    return result;
}

static int64_t invoke_with_traps(const struct problem *p, void *function, bool *disturbed)
{
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_UPWARD);
    feenableexcept(FE_ALL_EXCEPT);
    const int traps = fegetexcept(); /* some processors have none */
    errno = EDOM;
    const int64_t info = invoke(p, function);
    *disturbed = errno != EDOM || fegetround() != FE_UPWARD || fegetexcept() != traps ||
                 fetestexcept(FE_ALL_EXCEPT);
    fesetenv(FE_DFL_ENV);
    return info;
}

static void run(const struct scalar *type, enum routine routine, const struct options *options)
{
    struct problem p = problem_create(type, routine, options, 1);
    void *function = problem_function(&p, routine_rows[routine].name);
    bool disturbed = false;
    const int64_t info =
        options->traps ? invoke_with_traps(&p, function, &disturbed) : invoke(&p, function);
    printf("%c%s info=%" PRId64 " %s%s\n", type->letter, routine_rows[routine].name, info,
           problem_verdict(&p), disturbed ? " disturbed" : "");
    problem_destroy(&p);
}

bool client_call(const char *name, const struct options *options)
{
    bool is_known = false;
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
        for (int routine = ROUTINE_GETRF; routine <= ROUTINE_GESV; routine++)
            if (strcmp(name, "all") == 0 ||
                (name[0] == type->letter && strcmp(name + 1, routine_rows[routine].name) == 0)) {
                run(type, routine, options);
                is_known = true;
            }
    return is_known;
}
