/* A GPU that the program has filled: luge uses the CPU, and comes back once there is room. */
#include "luge.h"
#include "testing/routines/contract/lodging.h"
#include "testing/support/backend.h"
#include "testing/support/expect.h"
#include "testing/support/families.h"
#include "testing/support/library.h"
#include "testing/support/matrix.h"
#include "testing/support/ratios.h"
#include "testing/support/tap.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL = 100, LARGE = 1500, MAX_PIECES = 4096, LEAST_PIECE = 512 };

static void *piece[MAX_PIECES];
static int pieces;

static void fill_gpu(void)
{
    for (size_t bytes = (size_t)1 << 40; bytes >= LEAST_PIECE; bytes /= 2)
        while (pieces < MAX_PIECES && cudaMalloc(&piece[pieces], bytes) == cudaSuccess)
            pieces++;
    cudaGetLastError();
}

static void empty_gpu(void)
{
    while (pieces > 0)
        require_cuda(cudaFree(piece[--pieces]));
}

enum ending { ON_CPU, REFUSED, OFFLOADED, EITHER_WAY };

static void factor(int64_t n, bool as_batch, enum ending ending)
{
    const struct view given = family_matrix(FAMILY_RANDOM, &scalars[PRECISION_D], n, n, 1);
    const struct view a = matrix_zero(given.type, n, n);
    matrix_copy(a, given);
    int32_t *pivots = allocate(n, sizeof *pivots), info = 0;
    luge_context *context = route_context(&(struct route){.devices = "0", .block = 64}, a);
    context_set(context, "LUGE_STRICT", ending == REFUSED ? "1" : "0");

    const int result =
        as_batch ? LIBRARY_FUNCTION(luge_dgetrf_batch)(context, n, n, (double *)a.data, a.ld,
                                                       a.ld * n, pivots, &info, 1)
                 : LIBRARY_FUNCTION(luge_dgetrf)(context, n, n, (double *)a.data, a.ld, pivots);
    struct logged_call logged = {0};
    expect(call_log_next(&logged), "nothing was logged");
    const bool lacked_memory = strstr(logged.line, "reason=no-memory") != NULL;
    const bool may_offload = ending == OFFLOADED || ending == EITHER_WAY;
    expect(logged.on_devices ? may_offload : lacked_memory && ending != OFFLOADED, "%s",
           logged.line);
    expect(ending == REFUSED
               ? result == LUGE_ERROR_NOT_OFFLOADED && matrix_same_bits(a, given)
               : result == 0 && info == 0 && ratio_of_factors(given, a, pivots) < RATIO_LIMIT,
           "a wrong result, %d, at order %" PRId64 ": %s", result, n, logged.line);

    LIBRARY_FUNCTION(luge_context_destroy)(context);
    free(pivots);
    matrix_free(a);
    matrix_free(given);
}

static void test_full_gpu(const struct backend *backend)
{
    if (!backend->is_gpu)
        return;
    fill_gpu();
    factor(SMALL, false, ON_CPU);
    factor(SMALL, true, ON_CPU);
    factor(SMALL, false, REFUSED);
    verdict("on a card that is full before the first call: the CPU, or an error if strict");

    empty_gpu();
    factor(SMALL, false, OFFLOADED);
    factor(SMALL, true, OFFLOADED);
    verdict("once it is freed, calls are offloaded");

    /* luge may still hold memory of its own, and fit a call into that. */
    fill_gpu();
    factor(SMALL, false, EITHER_WAY);
    factor(LARGE, false, EITHER_WAY);
    factor(LARGE, true, EITHER_WAY);
    verdict("on a card that fills up between calls, results are right");

    empty_gpu();
    factor(LARGE, false, OFFLOADED);
    verdict("and once it is freed, calls are offloaded again");
}

int main(void)
{
    run_on_backends("a full card", test_full_gpu);
    return tap_finish();
}
