/* Whether luge takes a call, and for the devices or for its own threads. */
#ifndef LUGE_FRONT_DECISION_H
#define LUGE_FRONT_DECISION_H
#include "front/report/call_record.h"

/* For a call in host memory, with devices allowed. Gives the record a reason unless it is taken. */
void decision_weigh(struct call_record *);

/* With the devices turned off: notes for the summary what they would have been given. */
void decision_weigh_for_summary(struct call_record *);

/* What is known or assumed so far of the machine that the settings name, and of the call's LAPACK.
 */
struct offload_rates decision_rates(const struct call_record *);
#endif
