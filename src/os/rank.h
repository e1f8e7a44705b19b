/* This process's place in an MPI job, as the launcher's variables tell it. */
#ifndef LUGE_OS_RANK_H
#define LUGE_OS_RANK_H
#include <stdbool.h>

enum { MAX_LOCAL_RANKS = 4096 };

/* A lone process is rank 0 of 1. */
struct rank {
    const char *launcher; /* null for a lone process */
    const char *fault;    /* the variable that made no sense, if that is why it counts as one */
    int world;            /* in the whole job */
    int local, locals;    /* on this node */

    /* srun may show a rank fewer GPUs than the step has on the node. 0 if it does not say. */
    int gpus_per_rank, gpus_on_node;
};

struct rank rank_from_environment(void);

/* The same, read once. */
const struct rank *rank_of_process(void);

/* Open MPI gives LD_PRELOAD to no other node, nor to another program of the job, unless told to.
 * A rank that then waited for the others to answer luge would wait for ever. `luge run` sets this
 * variable where it is itself what the launcher has started on every rank. */
#define EVERY_RANK_VARIABLE "LUGE_EVERY_RANK"
bool rank_has_one_program(void);
bool rank_knows_that_all_preload(void);
#endif
