/* What an algorithm may ask of a device.
 *
 * Operations return at once and run in order within their queue; empty ones are dropped. So is
 * everything after the machine's first failure, which lets algorithms run to their end unchecked.
 * One thread at a time feeds a queue; any thread may use its fences. */
#ifndef LUGE_DEVICE_QUEUE_H
#define LUGE_DEVICE_QUEUE_H
#include "device/monitor.h"
#include "device/op.h"

/* An event as a value, with nothing to create or destroy. The zero fence has always passed. */
struct fence {
    struct queue *queue;
    uint64_t ticket;
};

struct queue_ops {
    void (*submit)(struct queue *, const struct op *);
    struct fence (*mark)(struct queue *);
    /* False if the queue cannot wait for that kind of fence by itself. */
    bool (*after)(struct queue *, struct fence);
    bool (*passed)(struct fence);
    void (*wait)(struct fence);
    /* Optional: whether it would save the work above the diagonal of an OP_GEMM with UPLO_LOWER. */
    bool (*skips_upper_triangle)(struct queue *, const struct op *);
};

/* Back ends embed this as their first member. */
struct queue {
    const struct queue_ops *ops;
    struct monitor *monitor;
    int device;        /* -1 for the CPU */
    const char *name;  /* its track in a timeline; null leaves it out */
    int64_t trsm_rows; /* the largest triangle that OP_TRSM takes */
    bool wait_spins;   /* its `wait` keeps a core busy */
    void *packing;     /* the CPU's GEMMs need room there: see cpu/blas/threaded.h */
};

void queue_submit(struct queue *, const struct op *);

/* Passes when everything queued so far is done. */
struct fence queue_mark(struct queue *);

/* Later operations wait for the fence. So does the calling thread, if the fence is a staging
 * lane's and the queue is not one. */
void queue_after(struct queue *, struct fence);

bool fence_passed(struct fence);
enum status fence_wait(struct fence);
enum status queue_finish(struct queue *);

/* Like fence_wait, but as prompt while the machine saves energy as at other times. */
enum status fence_wait_awake(struct fence);

/* Between a device and pinned host memory, both in one layout. A staging lane takes any host
 * memory and any layouts. */
void queue_upload(struct queue *, struct view to, struct view from);
void queue_download(struct queue *, struct view to, struct view from);

/* A download on a staging lane: column j of `from` lands in column columns[j] of `to`. */
void queue_scatter(struct queue *lane, struct view to, const int32_t *columns, struct view from);

/* From a peer device, in one layout. */
void queue_receive(struct queue *, struct view to, struct view from);

/* The rest work within the queue's device, on views of any layout. */

void queue_lacpy(struct queue *, enum uplo, struct view from, struct view to);
void queue_copy_scattered(struct queue *, struct view to, const int32_t *columns, struct view from);

/* Sets the diagonal to beta, and the rest of that part of A to alpha. */
void queue_laset(struct queue *, enum uplo, double _Complex alpha, double _Complex beta,
                 struct view a);

/* Zeroes the imaginary parts on the diagonal of A, which is not wide. */
void queue_make_diagonal_real(struct queue *, struct view a);

void queue_flip_signs(struct queue *, struct view a, enum signs);
void queue_laswp(struct queue *, struct view a, struct swaps);

/* Swaps rows, then moves the first swaps.count of them to `rows` and leaves zeros: one pass. */
void queue_extract_rows(struct queue *, struct view rows, struct view a, struct swaps);

/* B := inv(T) B from the left, or B inv(T). Always by substitution: multiplying by an inverted
 * triangle is unstable on matrices that LAPACK handles. */
void queue_trsm(struct queue *, enum side, enum uplo, enum diag, struct view t, struct view b);

/* C := alpha A B + beta C. C is not read if beta is 0, nor A and B if alpha is. As in BLAS, a
 * factor is conjugated only if it is transposed too: it must be the view_adjoint of one in C's
 * layout. */
void queue_gemm(struct queue *, double _Complex alpha, struct view a, struct view b,
                double _Complex beta, struct view c);

/* C := C - A B on and below the diagonal of C, which is not wide. What lies above is scratch. A
 * device with no kernel for that does a GEMM for each strip of `strip` columns. */
void queue_gemmt(struct queue *, struct view a, struct view b, struct view c, int64_t strip);

/* A := factor A, where A is not read if that is 0. */
static inline void queue_scale(struct queue *queue, double _Complex factor, struct view a)
{
    queue_gemm(queue, 0, view_cols(a, 0, 0), view_rows(a, 0, 0), factor, a);
}

/* Raises *norm, on the device, to the largest sum of |re| + |im| over a column of A. NaN beats
 * everything. */
void queue_track_norm(struct queue *, double *norm, struct view a);

/* Each column's largest modulus, 1-norm or 2-norm, to an array on the device. NaN beats everything.
 */
void queue_column_norms(struct queue *, double *norms, enum norm, struct region a);

/* LU of a leaf, which has contiguous columns and is not wide. If *info is 0 and a pivot is
 * zero, it becomes that pivot's LAPACK index. For the CPU's queue. */
void queue_getf2(struct queue *, struct view a, struct swaps, int32_t *info);

/* The same on a device, for swaps.count columns of a panel from column `left`, within the limit of
 * leaf_cols. The panel's other columns get the swaps too. */
void queue_getf2_in_panel(struct queue *, struct view panel, int64_t left, struct swaps,
                          int32_t *info);

/* The first columns of L in A = L L^H, from the diagonal down. They are contiguous, and begin at
 * row `top` of their matrix; what lies above the diagonal is scratch. At a pivot that is not
 * positive it stops, and *info becomes that pivot's LAPACK index. It does nothing unless *info is
 * 0. */
void queue_potf2(struct queue *, struct view a, int64_t top, int32_t *info);

/* A = P L D L^T P^T on a device, or with L^H, in the format of ?sytrf's lower triangle. */
struct ldl {
    struct view a; /* has contiguous columns */
    enum structure structure;
    enum uplo uplo; /* upper if A is a mirror image, where the last of equal pivots wins */
    int32_t *ipiv, *info;
    struct view d;      /* D's diagonal, and beside it what lies below that */
    struct swaps swaps; /* P^T */
};

/* Factors some columns of A, and one more if the last begins a 2 x 2 block. Before its first call
 * ipiv and *info are zero; a column that has its pivot is skipped. The rest of A gets the swaps,
 * and is still due A := A - L W^T from column steps.end on. L and W are zero at first, and their
 * last column is scratch. */
void queue_lasyf(struct queue *, const struct ldl *, struct range steps, struct view l,
                 struct view w);

/* Sets `d` and `swaps`, and leaves in A the unit triangle L, which has had all the swaps. */
void queue_syconv(struct queue *, const struct ldl *);

/* B := inv(D) B */
void queue_divide_by_d(struct queue *, const struct ldl *, struct view b);

/* Runs a resident batch, in place, which must stay as it is until the queue has passed it. Its
 * order is at most BATCH_BLOCK_ORDER, unless it is to be factored with full pivoting. */
void queue_batch(struct queue *, const struct call *);
#endif
