/* The operations of device/queue.h's struct ldl, on the calling thread. */
#ifndef LUGE_BACKEND_HOST_LDL_H
#define LUGE_BACKEND_HOST_LDL_H
#include "device/op.h"

void host_execute_ldl(const struct op *);
#endif
