/* The two ways by which a ScaLAPACK call reaches the GPUs. All ranks take one together, once they
 * have agreed on the arguments. If it leaves the record's route as it was, on one rank, it does so
 * on all, and the arrays are intact. */
#ifndef LUGE_FRONT_SCALAPACK_ROUTES_H
#define LUGE_FRONT_SCALAPACK_ROUTES_H
#include "front/scalapack/agreement.h"

/* To one rank, whose engine runs the call. */
void route_by_gathering(struct call_record *, struct distributed_call *);

/* To cuSOLVERMp, on a GPU for each rank, if all ranks want that. */
bool wants_cusolvermp(const struct call_record *, const struct distributed_call *);

/* Returns, on all ranks, whether that settles the call; or else they may still gather it. */
bool route_to_cusolvermp(struct call_record *, const struct distributed_call *);
#endif
