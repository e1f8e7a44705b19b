/* Which GPUs this build has code for. Asking a GPU itself would start a context on it. */
#ifndef LUGE_BACKEND_CUDA_ARCHITECTURES_H
#define LUGE_BACKEND_CUDA_ARCHITECTURES_H
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

bool architectures_cover(int major, int minor);

#ifdef __cplusplus
}
#endif
#endif
