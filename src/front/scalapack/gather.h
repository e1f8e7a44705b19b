/* Brings a distributed call's arrays to one rank, the root, and its results back. Ranks on the
 * root's node copy their own blocks into its memory, side by side. The others send messages. */
#ifndef LUGE_FRONT_SCALAPACK_GATHER_H
#define LUGE_FRONT_SCALAPACK_GATHER_H
#include "front/scalapack/arguments.h"
#include "os/segment.h"

/* All but the first two members start as zero. */
struct gather {
    struct distributed_call *x;
    int root;
    bool has_remote_ranks; /* for the caller to agree on, after gather_join */
    char *shared;          /* null on another node than the root's */
    char *message;
    double *pivots; /* in the type that BLACS reduces */
};

/* On the root. False if the node has no room for them. */
bool gather_create(struct gather *, struct segment_name *);

/* Then on every rank. It gives the root's x->call its arrays. False if out of memory. */
bool gather_join(struct gather *, struct segment_name);

/* All ranks call these two, once all have joined. Only the second writes to the caller's arrays. */
void gather_inputs(struct gather *);
void gather_results(struct gather *, int64_t info);

void gather_close(struct gather *);
#endif
