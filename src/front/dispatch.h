/* The way to the devices, shared by the LAPACK names and the native API. After each step, a record
 * whose route is still ROUTE_FORWARDED and that has a reason belongs on the CPU, with its arrays
 * unchanged, but for the members of a batch that its outcome counts as finished. Call these between
 * caller_state_save and caller_state_restore. */
#ifndef LUGE_FRONT_DISPATCH_H
#define LUGE_FRONT_DISPATCH_H
#include "front/report/call_record.h"

/* Whether a valid call, which has been measured, should be taken. It reads neither arrays nor
 * pivots. */
bool dispatch_decide(struct call_record *);

/* Runs a call that should be taken, and whose pivots are regular: on the devices, or on
 * luge's threads if they gain and the devices do not take it. */
void dispatch_run(struct call_record *);

/* Gives up on a call that should be offloaded: to the CPU, or under LUGE_STRICT to an error. */
void dispatch_give_up(struct call_record *, enum reason, const char *detail);

/* Ends the call in a luge_error. If that is a lost device, as it always is once members have been
 * finished, the others get it as their INFO. */
void dispatch_fail(struct call_record *, int error);

/* Ends a measured call that is not for the devices, and that no provider takes as it came: on the
 * program's LAPACK, or the unfinished members of a batch on luge's threads. */
void cpu_route_run(struct call_record *);
#endif
