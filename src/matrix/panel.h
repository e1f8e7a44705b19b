/* A panel's buffers on all devices, and how it spreads from the one that made it. */
#ifndef LUGE_MATRIX_PANEL_H
#define LUGE_MATRIX_PANEL_H
#include "device/machine.h"
#include "matrix/cyclic.h"

struct panel {
    struct view copy[MAX_DEVICES];       /* contiguous columns; rows numbered as in the matrix */
    struct cyclic row_block;             /* inversion only: the block row that goes with it */
    struct fence arrived[MAX_DEVICES];   /* the copy is complete */
    struct fence applied[MAX_DEVICES];   /* the device's updates are done with it */
    struct fence passed_on[MAX_DEVICES]; /* other devices are done with it */
};

enum { RELAY_BUFFERS = 4 };

/* Pinned buffers that a panel passes through, piece by piece, where devices are not peers. */
struct relay {
    char *buffer[RELAY_BUFFERS];
    int64_t bytes; /* of each, at least a column */
    struct fence emptied[RELAY_BUFFERS][MAX_DEVICES];
    int next;
};

/* The way round: from `origin` to the other devices below `receivers`, the next owner first. */
struct ring {
    int origin, receivers;
    bool backward;
};

/* Makes the queue wait until device d's copy may be overwritten. */
void panel_await_vacancy(const struct panel *, int d, struct queue *);

/* Sends part of the origin's copy round, once its `arrived` fence passes, and sets the others'. */
void panel_broadcast(struct panel *, const struct machine *, struct relay *, struct ring,
                     struct range rows, int64_t cols);
#endif
