/* Preloaded into the benchmark, this spoils one element of the factors in a single call: the
 * FAULTY_CALL-th with more than 64 columns, which leaves out the call that starts the engine. */
#include "luge.h"

#include <dlfcn.h>
#include <stdlib.h>

int luge_dgetrf(luge_context *context, int64_t m, int64_t n, double *a, int64_t lda, int32_t *ipiv)
{
    static long calls;
    __typeof__(luge_dgetrf) *real_dgetrf = dlsym(RTLD_NEXT, "luge_dgetrf");
    const int result = real_dgetrf(context, m, n, a, lda, ipiv);
    const char *faulty_call = getenv("FAULTY_CALL"); /* NOLINT(concurrency-mt-unsafe): no setenv */
    if (n > 64 && faulty_call && ++calls == strtol(faulty_call, NULL, 10))
        a[m / 2 + lda] += 1e-6;
    return result;
}
