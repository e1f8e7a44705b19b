#include "tools/bench/implementation.h"

#include "config.h"
#include "tools/bench/memory_space.h"

#include <stdarg.h>
#include <stdio.h>

const char *const verdict_names[] = {"ok", "skipped", "FAILED"};

const struct implementation *const dense_implementations[MOST_IMPLEMENTATIONS + 1] = {
    &luge_as_dropped_in, &openblas,
#ifdef LUGE_WITH_CUDA
    &cublasxt,           &cublasxt_pinning, &cusolver,          &luge_pinned,
    &cusolver_pinned,    &luge_resident,    &cusolver_resident,
#endif
};

const struct implementation *const batch_implementations[MOST_IMPLEMENTATIONS + 1] = {
    [BATCH_LUGE] = &luge_batch,
    [BATCH_OPENBLAS] = &openblas,
#ifdef LUGE_WITH_CUDA
    [BATCH_RESIDENT] = &luge_resident_batch,
    [BATCH_CUBLAS] = &cublas_batched,
    [BATCH_COPY] = &gpu_copy,
#endif
};

const struct memory_space *memory_space_of(const struct implementation *implementation)
{
    static const struct memory_space *const by_need_of_gpu[2] = {
        &host_space,
#ifdef LUGE_WITH_CUDA
        &gpu_space,
#endif
    };
    return by_need_of_gpu[implementation->needs_gpu];
}

bool run_stop(struct run *run, enum verdict verdict, const char *reason_format, ...)
{
    if (run->verdict != VERDICT_OK)
        return false;
    run->verdict = verdict;
    va_list arguments;
    va_start(arguments, reason_format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): started above */
    vsnprintf(run->reason, sizeof run->reason, reason_format, arguments);
    va_end(arguments);
    return false;
}

bool run_bind(struct run *run, struct call_binding binding)
{
    run->binding = binding;
    return binding.count > 0 || run_stop(run, VERDICT_SKIPPED, "it has no such routine");
}

bool run_open(struct run *run)
{
    return !run->implementation->open || run->implementation->open(run);
}

void run_close(struct run *run)
{
    if (run->implementation->close)
        run->implementation->close(run);
    run->binding = (struct call_binding){0};
    run->state = NULL;
}
