/* This process's place in an MPI job, as the launcher's variables tell it. */
#ifndef LUGE_OS_RANK_H
#define LUGE_OS_RANK_H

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
#endif
