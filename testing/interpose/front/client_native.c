#include "luge.h"
#include "testing/interpose/front/client_problem.h"
#include "testing/interpose/front/mock_cuda.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The client does not link luge. */
#define PRELOADED(name) ((__typeof__(name) *)dlsym(RTLD_DEFAULT, #name))

static void put_on_gpu(const void *const *arrays, int count)
{
    struct mock_range *ranges = dlsym(RTLD_DEFAULT, "mock_ranges");
    for (int i = 0; ranges && i < MOCK_RANGES; i++)
        ranges[i] = (struct mock_range){arrays[i], i < count, MOCK_DEVICE, 1};
}

bool client_native(const char *name, const struct options *o)
{
    const bool is_mixed = strcmp(name, "mixed") == 0;
    const bool has_stream = is_mixed || strcmp(name, "streamed") == 0;
    const bool is_on_gpu = has_stream || strcmp(name, "resident") == 0;
    if (!is_on_gpu && strcmp(name, "native") != 0)
        return false;
    struct problem p = problem_create(&scalars[PRECISION_D], ROUTINE_GETRF, o, o->count);
    int32_t *info = malloc((size_t)o->count * sizeof *info);
    memset(info, 0xff, (size_t)o->count * sizeof *info);
    luge_context *context = PRELOADED(luge_context_create)();
    PRELOADED(luge_context_set_stream)(context, has_stream ? &p : NULL);
    put_on_gpu((const void *[]){p.a.data, p.pivots, info}, 3 * is_on_gpu - is_mixed);

    printf("result=%d\n",
           PRELOADED(luge_dgetrf_batch)(context, o->n, o->n, (double *)p.a.data, p.a.ld,
                                        o->n * o->n, p.pivots, info, o->count));
    for (int64_t k = 0; !is_on_gpu && k < o->count; k++) {
        const struct problem member = problem_member(&p, k);
        printf("native info=%d %s\n", info[k], problem_verdict(&member));
    }
    PRELOADED(luge_context_destroy)(context);
    free(info);
    problem_destroy(&p);
    return true;
}
