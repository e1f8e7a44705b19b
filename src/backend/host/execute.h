/* What each operation means, carried out on host memory. */
#ifndef LUGE_BACKEND_HOST_EXECUTE_H
#define LUGE_BACKEND_HOST_EXECUTE_H
#include "device/monitor.h"
#include "device/op.h"

void host_execute(const struct op *, struct monitor *op);
#endif
