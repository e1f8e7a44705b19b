/* What a call goes through that came by one of LAPACK's, LAPACKE's or oneMKL's names. Its integers
 * have either width, and its arrays are meant for the CPU. */
#ifndef LUGE_FRONT_SERVE_H
#define LUGE_FRONT_SERVE_H
#include "front/provider/provider.h"
#include "front/report/call_record.h"
#include "luge.h"

/* Has a function's value go there, in the type that its provider would return. */
void serve_value_in(struct call *, union value *value, const struct provider *);

void serve_begin(struct call_record *, struct call *, struct caller_state *, const void *call_site);

/* Gives the record its reason if the call is a query or has a bad argument, and returns the
 * latter's position. */
int serve_screen(struct call_record *, const struct signature *);

/* Gives it a reason unless luge should take the call. With `can_forward`, a provider would. */
bool serve_decide(struct call_record *, bool can_forward);

/* Decides, unless that has been done, and runs the call. False, with its arrays unchanged, if it is
 * for the provider. */
bool serve_call(struct call_record *, bool can_forward);

/* Logs the call. Callers of these names ignore a negative INFO, and would take the arrays for a
 * result: so one that could be neither run nor passed on ends the program, as xerbla does. */
void serve_end(const struct call_record *);

/* The routines of luge.h come here instead, and return their errors. */
int serve_native(const luge_context *, const struct symbol *, const void *call_site,
                 const union value *);

/* Measures such a call, which has no bad argument, and finds where its arrays are. False if that
 * has ended it. */
bool serve_locate(struct call_record *, const struct signature *);
#endif
