/* The arrays of one call. A single matrix is a batch of one, with its INFO in an array too. */
#ifndef LUGE_TESTING_SUPPORT_ARRAYS_H
#define LUGE_TESTING_SUPPORT_ARRAYS_H
#include "testing/support/matrix.h"

/* Each is ignored by a routine that has no such argument. */
struct options {
    enum side side;
    enum uplo uplo; /* upper, unless it is lower */
    enum diag diag;
    enum trans transb;
    bool has_scalars; /* or else they are numbers of no special kind */
    double _Complex alpha, beta;
    double anorm;
};

struct shape {
    enum routine routine;
    const struct scalar *type;
    int64_t m, n, count;
    int64_t nrhs; /* or k. This and the letters are ignored by a routine without them */
    enum trans trans;
    enum norm norm;
    bool has_c; /* what would replace A goes there */
    struct options options;
};

/* With what it leaves out filled in, and only letters and scalars that its routine takes. */
struct shape shape_completed(struct shape);

/* Draws all of those, and a real or a complex type if the routine has no other. */
void shape_draw_options(struct shape *, uint64_t *state);

/* Of one member's operand, with no memory. */
struct view operand_shape(const struct shape *, enum operand_name);

/* All zero if the call has none such. Integers pass for real numbers of their size. */
struct array {
    struct view view; /* the first member's; or with is_table, a pointer to each's */
    int64_t stride;   /* in elements */
    bool is_table;
};

struct arrays {
    struct shape shape;
    struct array of[OPERAND_COUNT];
    void *work; /* if null, LAPACK's names get the least that they allow */
    int64_t lwork;
};

/* "a", "ipiv" and so on. */
const char *operand_label(enum operand_name);

bool shape_writes(const struct shape *, enum operand_name);

/* Names the call in this thread's complaints. */
void expect_about_shape(const struct shape *, const char *manner, const char *route);

/* Packed, in host memory. A and B are zero, C is NaN, and the others are what no routine gives. */
struct arrays arrays_create(struct shape);
struct arrays arrays_clone(const struct arrays *);
void arrays_free(const struct arrays *);

/* The same memory, for the library's inner layers. All of it passes for the host's. */
struct call arrays_as_call(const struct arrays *, bool is_batch);

/* Side by side, for packed arrays. This and a member's view are empty if there is no operand. */
struct view all_members(const struct arrays *, enum operand_name);
struct view member_view(const struct arrays *, enum operand_name, int64_t k);

static inline int32_t *member_integers(const struct arrays *arrays, enum operand_name name,
                                       int64_t k)
{
    return (int32_t *)member_view(arrays, name, k).data;
}

static inline int member_info(const struct arrays *arrays, int64_t k)
{
    return *member_integers(arrays, OPERAND_INFO, k);
}

void member_copy(const struct arrays *to, int64_t k, const struct arrays *from, int64_t j);

/* The label of the first operand in which any bit differs, or null. */
const char *member_difference(const struct arrays *, int64_t k, const struct arrays *, int64_t j);
const char *arrays_difference(const struct arrays *, const struct arrays *);
#endif
