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

bool gather_has_room(const struct distributed_call *);

/* On the root. False if the node has no room for them. */
bool gather_create(struct gather *, struct segment_name *);

/* Then on every rank. It gives the root's x->call its arrays. False if out of memory. */
bool gather_join(struct gather *, struct segment_name);

/* Once all have joined, all ranks call these in order. The first needs no other rank, and stops
 * early if the root's turn ends. */
void gather_own_inputs(struct gather *);
void gather_remote_inputs(struct gather *);

/* Ranks on the root's node sleep until then, so that it can use their cores. */
void gather_end_roots_turn(struct gather *);
void gather_await_root(const struct gather *);

/* All ranks call it. Only this writes to the caller's arrays. */
void gather_results(struct gather *, int64_t info);

void gather_close(struct gather *);
#endif
