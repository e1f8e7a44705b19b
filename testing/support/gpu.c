#include "testing/support/gpu.h"

#include "config.h"

#include <dlfcn.h>
#include <stddef.h>

const char *gpu_obstacle(void)
{
#ifdef LUGE_WITH_CUDA
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!driver)
        return "no NVIDIA driver";
    int (*const start)(unsigned) = dlsym(driver, "cuInit");
    return start(0) == 0 ? NULL : "the NVIDIA driver finds no GPU";
#else
    return "built without CUDA";
#endif
}
