/* Many calls of one routine and shape, its members, the same however they reached luge. */
#ifndef LUGE_ROUTINE_BATCH_H
#define LUGE_ROUTINE_BATCH_H
#include "routine/call.h"

enum pivoting {
    PIVOTING_PARTIAL,
    PIVOTING_FULL,  /* the first largest |re| + |im|, by rows; INFO is the first zero pivot */
    PIVOTING_GETC2, /* LAPACK's ?getc2: square, and small pivots are replaced */
};

/* One array of every member. */
struct series {
    char *data;     /* the first member's array or, if is_table, a pointer to each member's */
    int64_t ld;     /* of a matrix */
    int64_t stride; /* bytes from one member's array to the next, unless is_table */
    bool is_table;
    struct location at, table_at; /* of the arrays, and of the table */
};

/* A member's INFO is LAPACK's, or this if it was given pivots that getrf cannot have made. Such a
 * member stays as it is, as do singular factors in getri. luge.h has the rule for geinv. */
enum { MEMBER_BAD_PIVOTS = -1 };

struct batch {
    enum routine routine;   /* any but gesv */
    enum pivoting pivoting; /* getrf; for getrs, PIVOTING_FULL if there are column pivots */
    enum trans trans;
    bool is_async;  /* the call may return once its work is queued on the stream */
    bool a_is_copy; /* so geinv need not put singular members back */
    const struct scalar *type;
    int64_t count, rows, cols, nrhs;

    /* A series that the routine does not have is all zero. Pivots and INFO are int32_t. */
    struct series a, b, row_pivots, col_pivots, info;
    struct series inverse; /* getri on the host: where the result goes, if not over A */

    void *stream; /* the program's CUDA stream */
};

/* These two take a series whose table, if it has one, the CPU can read. */
static inline char *series_member(const struct series *series, int64_t index)
{
    return series->is_table ? ((char **)series->data)[index]
                            : series->data + index * series->stride;
}

static inline struct view batch_matrix(const struct batch *batch, const struct series *series,
                                       int64_t index)
{
    return view_of(batch->type, series_member(series, index), batch->rows,
                   series == &batch->b ? batch->nrhs : batch->cols, series->ld);
}

static inline int64_t batch_pivots(const struct batch *batch)
{
    return min64(batch->rows, batch->cols);
}

static inline bool batch_pivots_fully(const struct batch *batch)
{
    return batch->routine == ROUTINE_GETRF && batch->pivoting != PIVOTING_PARTIAL;
}

/* Members [begin, end). */
struct batch batch_part(const struct batch *, int64_t begin, int64_t end);

/* The GPU that holds any array or table, or -1 if the CPU can reach them all. */
int batch_gpu(const struct batch *);

/* Whether every array and table is on a GPU. */
bool batch_is_resident(const struct batch *);

/* A member's routine and shapes, with no arrays. */
struct call batch_shape(const struct batch *);
#endif
