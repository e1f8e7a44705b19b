/* A GPU that the program has filled: luge uses the CPU, and comes back once there is room. */
#include "testing/support/backend.h"
#include "testing/support/cuda_program.h"
#include "testing/support/expect.h"
#include "testing/support/tap.h"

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
    const struct shape shape = {ROUTINE_GETRF, &scalars[PRECISION_D], n, n, .count = 1};
    struct original original = family_original(FAMILY_RANDOM, shape, 1);
    original.has_info = true;
    const struct problem problem = problem_from(shape, &original, 1, 0);
    const struct arrays work = arrays_clone(&problem.given);
    luge_context *context = route_context(&(struct route){.devices = "0", .block = 64});
    context_set(context, "LUGE_STRICT", ending == REFUSED ? "1" : "0");

    const int result = enter(as_batch ? ENTRY_BATCH : ENTRY_NATIVE, context, &work);
    struct logged_call logged = {0};
    expect(call_log_next(&logged), "nothing was logged");
    const bool lacked_memory = strstr(logged.line, "reason=no-memory") != NULL;
    const bool may_offload = ending == OFFLOADED || ending == EITHER_WAY;
    expect(logged.on_devices ? may_offload : lacked_memory && ending != OFFLOADED, "%s",
           logged.line);
    expect(ending == REFUSED ? result == LUGE_ERROR_NOT_OFFLOADED &&
                                   matrix_same_bits(all_members(&work, OPERAND_A), original.a)
                             : result == 0 && problem_verify(&problem, &work, false),
           "a wrong result, %d, at order %d: %s", result, (int)n, logged.line);

    context_destroy(context);
    arrays_free(&work);
    problem_free(&problem);
}

static void test_full_gpu(const struct backend *backend)
{
    if (!backend->is_gpu)
        return;
    fill_gpu();
    factor(SMALL, false, ON_CPU);
    factor(SMALL, true, ON_CPU);
    factor(SMALL, false, REFUSED);
    verdict("on a GPU that is full before the first call: the CPU, or an error if strict");

    empty_gpu();
    factor(SMALL, false, OFFLOADED);
    factor(SMALL, true, OFFLOADED);
    verdict("once it is freed, calls are offloaded");

    /* luge may still hold memory of its own, and fit a call into that. */
    fill_gpu();
    factor(SMALL, false, EITHER_WAY);
    factor(LARGE, false, EITHER_WAY);
    factor(LARGE, true, EITHER_WAY);
    verdict("on a GPU that fills up between calls, results are right");

    empty_gpu();
    factor(LARGE, false, OFFLOADED);
    verdict("and once it is freed, calls are offloaded again");
}

int main(void)
{
    run_on_backends("a full GPU", test_full_gpu);
    return tap_finish();
}
