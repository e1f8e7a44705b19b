/* The CPU's share of a step's products. The last rows of each C pass through two pinned tiles, with
 * their rows of A and their columns of B, and go back to the device. Which rows depends on the plan
 * alone, and the caller's arrays are not involved. */
#ifndef LUGE_MATRIX_SHARE_H
#define LUGE_MATRIX_SHARE_H
#include "device/machine.h"
#include "plan/steal.h"

enum { SHARE_TILES = 2, MOST_SHARED_PRODUCTS = 16 };

/* C := C - A B, where C and B are stored by rows and A by columns. */
struct product {
    struct view c, a, b;
};

/* One device's products in this step. */
struct offer {
    bool is_open;
    int products, urgent; /* the urgent ones are the first */
    struct product product[MOST_SHARED_PRODUCTS];
    struct fence ready[MOST_SHARED_PRODUCTS]; /* its operands are */
    struct fence urgent_done;                 /* the device's part of them is */
};

struct tile {
    char *c, *a, *b;       /* pinned */
    struct product source; /* on the device */
    int device;
    bool is_urgent;
    struct fence arrived, returned;
};

struct share {
    const struct machine *machine;
    const struct plan *plan;
    struct tile_shape shape;
    void *packing;
    struct offer offer[MAX_DEVICES];
    struct tile tile[SHARE_TILES];
    int64_t fetched, finished; /* tiles */

    int first_device; /* the one with urgent products, if any */

    /* The next tile to fetch. */
    struct {
        int turn, product;
        int64_t row, col;
    } next;
};

/* Zero if the plan gives the CPU nothing. */
int64_t share_pinned_bytes(const struct plan *, const struct call *);
void share_open(struct share *, const struct machine *, const struct plan *, const struct call *,
                char *pinned);

/* Between these two, products for device d are held back. The second divides them, and queues the
 * device's part. Until share_finish, nothing else may be queued that uses their C or changes their
 * A or B. Each device's may be called on a thread of its own. */
void share_collect(struct share *, int d);
void share_divide(struct share *, int d);

/* Makes what device d has collected so far urgent: both sides do it first. False if that is
 * nothing. At most one device in a step. */
bool share_hurry(struct share *, int d);

/* Once they are divided: does the urgent tiles, and makes the queue wait for both parts. */
void share_finish_urgent(struct share *, struct queue *);

/* C := C - A B on device d's compute queue, or shared if that device is collecting. */
void share_subtract_product(struct share *, int d, struct view c, struct view a, struct view b);

/* Instead of waiting for the queue: does tiles, if there are any, until it is idle. */
void share_until(struct share *, struct queue *);

/* Does the remaining tiles. What the compute queues get afterwards sees them. */
void share_finish(struct share *);
#endif
