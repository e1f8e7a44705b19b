/* The operations of device/queue.h's struct ldl, on the calling thread. */
#ifndef LUGE_BACKEND_HOST_LDL_H
#define LUGE_BACKEND_HOST_LDL_H
#include "device/op.h"

void host_lasyf(const struct op *);
void host_syconv(const struct op *);
void host_divide_by_d(const struct op *);
#endif
