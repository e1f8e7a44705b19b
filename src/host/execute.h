/* What each operation means, carried out on host memory. */
#ifndef LUGE_HOST_EXECUTE_H
#define LUGE_HOST_EXECUTE_H
#include "device/op.h"

void host_execute(const struct op *op);
#endif
