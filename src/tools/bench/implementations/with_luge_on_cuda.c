/* luge on arrays that CUDA knows: pinned ones, and a problem on GPU 0. */
#include "tools/bench/gpu_cuda.h"
#include "tools/bench/implementations/with_luge.h"

static bool open_pinned(struct run *run)
{
    return open_luge(run) && pin_problem(run);
}

/* The state is a copy of the problem's block on the GPU. Pinning only shortens the untimed copies.
 */
static bool open_resident(struct run *run)
{
    const size_t bytes = (size_t)problem_bytes(&run->problem);
    return open_pinned(run) && cuda_worked(run, cudaMalloc(&run->state, bytes), "cudaMalloc");
}

static void close_arrays(struct run *run)
{
    unpin_problem(run);
    if (run->state)
        cuda_worked(run, cudaFree(run->state), "cudaFree");
    close_luge(run);
}

static bool copy(struct run *run, void *to, const void *from)
{
    const size_t bytes = (size_t)problem_bytes(&run->problem);
    return cuda_worked(run, cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "cudaMemcpy");
}

static bool upload(struct run *run)
{
    return copy(run, run->state, run->problem.a.data);
}

static bool download(struct run *run)
{
    return copy(run, run->problem.a.data, run->state);
}

static bool call_resident(struct run *run)
{
    struct problem on_gpu = run->problem;
    problem_place(&on_gpu, run->state);
    return call_luge_on(run, &on_gpu);
}

const struct implementation luge_pinned = {"luge-pinned",     .is_luge = true,
                                           .needs_gpu = true, .open = open_pinned,
                                           .call = call_luge, .close = close_arrays};

const struct implementation luge_resident = {
    "luge-resident",       .is_luge = true,       .needs_gpu = true,      .open = open_resident,
    .before_call = upload, .call = call_resident, .after_call = download, .close = close_arrays};

/* On the stream that cuBLAS uses too. */
static bool open_resident_batch(struct run *run)
{
    const bool is_open = open_luge_batch(run);
    luge_context_set_stream(run->binding.context, gpu_batch.stream);
    return is_open;
}

static bool call_resident_batch(struct run *run)
{
    return call_on_stream(run, call_luge);
}

const struct implementation luge_resident_batch = {"luge-resident",
                                                   .is_luge = true,
                                                   .needs_gpu = true,
                                                   .open = open_resident_batch,
                                                   .call = call_resident_batch,
                                                   .close = close_luge};
