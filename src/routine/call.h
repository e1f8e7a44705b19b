/* One call of a routine, the same however it reached luge. A batch is many calls of one shape, its
 * members. */
#ifndef LUGE_ROUTINE_CALL_H
#define LUGE_ROUTINE_CALL_H
#include "base/region.h"
#include "routine/routine.h"

#ifdef __cplusplus
extern "C" {
#endif

enum trans { TRANSPOSE_NONE, TRANSPOSE_PLAIN, TRANSPOSE_CONJUGATE };
enum norm { NORM_MAX, NORM_ONE, NORM_INFINITY, NORM_FROBENIUS };

enum memory_kind { PLACE_HOST, PLACE_PINNED, PLACE_DEVICE };

struct location {
    enum memory_kind place;
    int gpu; /* for PLACE_DEVICE */
};

/* All zero if the call has none such. */
struct operand {
    struct view view; /* in a batch, the first member's; or with is_table, a pointer to each's */
    struct location at;
    enum access access;
    enum uplo uplo; /* as in struct region */
    enum diag diag;
    bool is_scratch;   /* a failure need not restore it */
    struct fill *fill; /* if set, the array is fresh, and cpu/fill.h gives it its values */

    bool is_table;
    struct location table_at;
    int64_t stride; /* bytes from one member's array to the next, unless is_table */
};

struct call {
    enum routine routine;
    const struct scalar *type;
    int64_t m, n, nrhs, k;       /* m is n for a square matrix */
    double _Complex alpha, beta; /* 1 and 0 if the routine has none */
    double anorm;
    union {
        int option[OPTION_COUNT];
        struct {
            enum side side;
            enum uplo uplo;
            enum trans trans, transb;
            enum diag diag;
            enum norm norm;
        };
    };
    union {
        struct operand operand[OPERAND_COUNT];
        struct {
            struct operand a, b, c, ipiv, jpiv, result, info;
        };
    };

    bool has_workspace; /* the caller gave one, which only a provider uses */
    void *work;
    int64_t lwork;

    int64_t count; /* 1 unless is_batch */
    bool is_batch;
    bool is_measured; /* so its arguments are valid, and its strides count bytes */
    bool is_async;    /* it may return once its work is queued on the stream */
    bool a_is_copy;   /* so a singular member need not be put back */
    void *stream;     /* the program's CUDA stream, which arrays on a GPU may still be queued on */
};

/* A member's INFO is LAPACK's, or this if it was given pivots that getrf cannot have made. */
enum { MEMBER_BAD_PIVOTS = -1 };

/* The first whose name is those letters, or ROUTINE_COUNT. */
enum routine routine_named(const char *name, size_t length);

/* A call with no arrays yet. Its matrices are packed by columns, and its integers have 32 bits. A
 * product takes `nrhs` for k. */
struct call call_shaped(enum routine, const struct scalar *, int64_t m, int64_t n, int64_t nrhs);

/* The same for these arrays. B and the pivots are ignored if the routine has none. */
struct call call_of(enum routine, struct view a, struct view b, int32_t *ipiv);

/* Gives a call its operands, as its sizes, options and scalars have them. */
void call_shape_operands(struct call *);

/* A triangular solve from either side as one from the left, which has the shapes of a trtrs. */
struct call call_as_trtrs(const struct call *);

/* Gives the call an operand that not all of its routine's calls have: C or INFO. */
void call_add_operand(struct call *, enum operand_name);

/* Makes it a batch whose members follow each other without gaps. INFO is added. */
void call_make_batch(struct call *, int64_t count);

static inline const struct routine_row *call_row(const struct call *call)
{
    return &routine_rows[call->routine];
}

/* The number of pivots, or the order of a triangle. */
static inline int64_t call_order(const struct call *call)
{
    if (call_row(call)->takes[OPTION_SIDE])
        return call->side == SIDE_LEFT ? call->m : call->n;
    return min64(call->m, call->n);
}

static inline bool call_takes_nrhs(const struct call *call)
{
    return call_row(call)->operand[OPERAND_B].cols == SIZE_NRHS;
}

static inline struct region operand_region(const struct operand *x)
{
    const struct region region = {x->view, x->uplo, x->diag};
    return region;
}

static inline void operand_transpose(struct operand *x)
{
    x->view = view_transposed(x->view);
    x->uplo = uplo_transposed(x->uplo);
}

static inline bool call_only_reads_a(const struct call *call)
{
    return call->a.access == ACCESS_READ;
}

static inline bool call_is_indefinite(const struct call *call)
{
    return structure_is_indefinite(call_row(call)->structure);
}

/* Of a condition estimate. Only a triangle's finds the norm for itself. */
static inline bool call_is_given_anorm(const struct call *call)
{
    return !call_row(call)->takes[OPTION_DIAG];
}

/* Such a call can do both in one sweep. */
static inline bool call_factors_and_inverts(const struct call *call)
{
    return call_row(call)->factors && call_row(call)->inverts;
}

static inline bool call_pivots_fully(const struct call *call)
{
    return call_row(call)->factors && call_row(call)->pivoting != PIVOTING_PARTIAL;
}

/* Full pivoting has batch kernels only, so one such matrix runs as a batch of one. */
static inline bool call_runs_as_batch(const struct call *call)
{
    return call->is_batch || call_pivots_fully(call);
}

/* Whether a member has nothing to compute. With no right-hand side, gesv still factors and trtrs
 * still looks at the diagonal. */
static inline bool call_is_empty(const struct call *call)
{
    return call->m == 0 || call->n == 0 ||
           (call->nrhs == 0 && call_takes_nrhs(call) && call_only_reads_a(call) &&
            !call_row(call)->checks_diagonal);
}

/* Real floating-point operations of one member, by the customary leading terms. */
double call_flops(const struct call *);

/* The GPU that holds any array or table, or -1 if the CPU can reach them all. */
int call_gpu(const struct call *);

/* Whether every array and table is on a GPU. */
bool call_is_resident(const struct call *);

/* The CPU must be able to read the operand's table, if it has one. */
static inline struct view operand_member(const struct operand *operand, int64_t index)
{
    struct view view = operand->view;
    view.data =
        operand->is_table ? ((char **)view.data)[index] : view.data + index * operand->stride;
    return view;
}

static inline int32_t *operand_integers(const struct operand *operand, int64_t index)
{
    return (int32_t *)operand_member(operand, index).data;
}

/* Members [begin, end). */
struct call batch_part(const struct call *, int64_t begin, int64_t end);

/* A member as a call of its own, which has no INFO. The CPU must be able to read the tables. */
struct call batch_member(const struct call *, int64_t index);

/* Gives every member this INFO, which is in host memory. */
void batch_set_info(const struct call *, int64_t info);

/* Whether a factorisation could have made these pivots, which have either width: sytrf of that
 * triangle, or for a general matrix getrf. */
bool pivots_are_regular(struct view pivots, enum uplo);

/* Entry i of sytrf's pivots, as it is for the lower triangle of the matrix's mirror image if they
 * are an upper triangle's. */
static inline int64_t pivot_as_lower(struct view pivots, enum uplo uplo, int64_t i)
{
    const int64_t n = pivots.rows;
    const int64_t pivot = integer_load(pivots.type->size, pivots.data, as_lower(uplo, n, i));
    return uplo != UPLO_UPPER || pivot > n || pivot < -n ? pivot
           : pivot < 0                                   ? -(n + 1) - pivot
                                                         : n + 1 - pivot;
}

#ifdef __cplusplus
}
#endif
#endif
