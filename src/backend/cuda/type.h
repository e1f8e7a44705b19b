#ifndef LUGE_BACKEND_CUDA_TYPE_H
#define LUGE_BACKEND_CUDA_TYPE_H
#include "base/scalar.h"

#include <library_types.h>

static inline cudaDataType cuda_type_of(const struct scalar *type)
{
    static const cudaDataType types[PRECISION_COUNT] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F,
                                                        CUDA_C_64F};
    return types[type->precision];
}
#endif
