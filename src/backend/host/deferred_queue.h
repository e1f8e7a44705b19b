/* A queue that keeps its operations and waits for later. */
#ifndef LUGE_BACKEND_HOST_DEFERRED_QUEUE_H
#define LUGE_BACKEND_HOST_DEFERRED_QUEUE_H
#include "device/queue.h"

struct entry {
    struct entry *next;
    struct fence awaited; /* if set, the entry is a wait and not an operation */
    struct op op;
    double issued; /* by the simulated clock */
};

/* Tickets count entries. */
struct deferred_queue {
    struct queue queue;
    struct entry *first, *last;
    uint64_t added, done;
    struct entry spare;
};

/* Null if out of memory, which never happens to an empty deferred queue. */
struct entry *deferred_queue_add(struct deferred_queue *, struct entry);
void deferred_queue_remove_first(struct deferred_queue *);

/* The fence is a deferred queue's, or zero. */
bool deferred_queue_passed(struct fence);

/* Drops leading waits that have passed. True if an operation is then first. */
bool deferred_queue_is_ready(struct deferred_queue *);
#endif
