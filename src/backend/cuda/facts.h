/* What a GPU says about itself. */
#ifndef LUGE_BACKEND_CUDA_FACTS_H
#define LUGE_BACKEND_CUDA_FACTS_H
#include "device/backend.h"

#include <cuda_runtime_api.h>

/* Starts no context. Fails if this build has no code for the GPU. */
cudaError_t cuda_read_facts(int gpu, struct device_facts *);

struct launch_shapes cuda_built_in_shapes(const struct device_facts *, enum precision);
#endif
