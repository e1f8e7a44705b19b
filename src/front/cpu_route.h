#ifndef LUGE_FRONT_CPU_ROUTE_H
#define LUGE_FRONT_CPU_ROUTE_H
#include "front/report/call_record.h"

/* Ends a measured call that is not for the devices, and that no provider takes as it came: on the
 * program's LAPACK, or the unfinished members of a batch on luge's threads. */
void cpu_route_run(struct call_record *);
#endif
