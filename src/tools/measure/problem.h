/* What is timed: a routine on a strided batch of square matrices. A single matrix is a batch of
 * one. */
#ifndef LUGE_TOOLS_MEASURE_PROBLEM_H
#define LUGE_TOOLS_MEASURE_PROBLEM_H
#include "base/blas.h"
#include "routine/call.h"

/* A task is what --routines names: one routine, or two in a row. To add one, give it a row in
 * tasks.c, and an entry in the table of calls of each library that has it. */
enum task {
    TASK_GETRF,
    TASK_GETRF_FULL,
    TASK_GETC2,
    TASK_GETRF_GETRI,
    TASK_GEINV,
    TASK_GETRI,
    TASK_GETRS,
    TASK_GESV,
    TASK_GESV_IDENTITY,
    TASK_GETRS_LARGE,
    TASK_LANGE,
    TASK_GECON,
    TASK_TRCON,
    TASK_TRTRI,
    TASK_TRTRS,
    TASK_TRSM,
    TASK_GEMM,
    TASK_SYRK,
    TASK_HERK,
    TASK_POTRF,
    TASK_POTRF_UPPER,
    TASK_POTRS,
    TASK_POTRS_LARGE,
    TASK_POSV,
    TASK_POTRI,
    TASK_POCON,
    TASK_SYTRF,
    TASK_SYTRS,
    TASK_SYSV,
    TASK_SYTRI,
    TASK_SYCON,
    TASK_LANSY,
    TASK_HETRF,
    TASK_HETRS,
    TASK_HESV,
    TASK_HETRI,
    TASK_HECON,
    TASK_LANHE,
    TASK_COUNT
};

enum { MOST_CALLS_IN_TASK = 2 };

/* The matrices and arrays are the first member's. The others follow them without a gap. */
struct problem {
    enum task task;
    bool is_batch; /* even if it has one member */
    int64_t count;
    struct view a, b; /* B has no columns unless the task has one */
    int32_t *pivots, *col_pivots, *info;
    void *value; /* a norm or a condition number, in host memory wherever the arrays are */
};

/* The modes of `luge bench` that offer a task. */
enum task_set { FOR_DENSE = 1, FOR_BATCH = 2, FOR_OVERHEAD = 4, FOR_SIMULATOR = 8 };

struct probe;
struct wide_member;

struct task_row {
    const char *name;
    uint64_t sets;
    double flops_per_n3, flops_per_n2_nrhs, flops_per_n2; /* in real arithmetic */

    void (*generate)(struct view a, struct view b);
    const struct task_row *prepared_by; /* if the input is that task's result */
    enum { B_NONE, B_NRHS_COLS, B_SQUARE, B_AND_C } b_shape; /* the last has two squares */
    enum structure structure;
    bool is_upper; /* or else a symmetric matrix is given by its lower triangle */
    bool has_col_pivots;
    bool keeps_a;          /* A and the pivots are only read */
    bool is_given_factors; /* by fill_triangles, with pivots that are made up too */
    bool has_value;
    bool suits_cpu;  /* luge may choose its own threads for arrays in host memory */
    bool is_complex; /* it has no real precisions */
    bool is_native;  /* LAPACK has no such routine */

    /* The checks in residual.h: of a single matrix, and of a batch's member. */
    double (*residual)(const struct problem *, const struct probe *);
    double (*ratio)(const struct wide_member *);
};

extern const struct task_row tasks[TASK_COUNT];

/* A single matrix that has no memory yet. */
struct problem problem_of(enum task, const struct scalar *type, int64_t n, int64_t nrhs,
                          int64_t extra_ld);

/* A batch of so many members of the same shape. */
struct problem problem_batch(const struct problem *, int64_t count);

/* For a symmetric task. */
static inline const char *problem_uplo(const struct problem *problem)
{
    return tasks[problem->task].is_upper ? "U" : "L";
}

/* Where a product goes. */
static inline struct view problem_c(const struct problem *problem)
{
    return view_from_col(problem->b, problem->b.cols - problem->a.cols);
}

/* Of one member. */
double problem_flops(const struct problem *);

/* The size of the one block that holds the arrays, A first. Options can ask for more bytes than an
 * integer holds. */
double problem_bytes(const struct problem *);

/* Returns the end of the block. A batch's arrays start at multiples of 256 bytes from its start. */
char *problem_place(struct problem *, void *block);

/* Places it in a block of zeros, which is freed as `a.data`. */
void problem_allocate(struct problem *);

/* Writes the generator's input, the same every time, and impossible results. */
void problem_reset(const struct problem *);

/* For code that treats all the arrays alike. One that the task lacks has a stride of 0. */
enum { ARRAY_A, ARRAY_B, ARRAY_PIVOTS, ARRAY_COL_PIVOTS, ARRAY_INFO, ARRAY_COUNT };
int64_t problem_stride(const struct problem *, int array); /* bytes */
char *problem_at(const struct problem *, int array, int64_t member);

/* The bytes from a column-major matrix's first element to the end of its last column's padding. */
static inline size_t padded_bytes(struct view a)
{
    return (size_t)(a.ld * a.cols) * a.type->size;
}

/* Makes a later member the first. Inline, as it lies inside timed loops. */
static inline void problem_advance(struct problem *problem, int64_t members)
{
    problem->count -= members;
    problem->a.data += (size_t)members * padded_bytes(problem->a);
    problem->b.data += (size_t)members * padded_bytes(problem->b);
    problem->pivots += members * problem->a.rows;
    problem->col_pivots += tasks[problem->task].has_col_pivots ? members * problem->a.rows : 0;
    problem->info += members;
}

/* One block of host memory that problems take turns in. It only grows, as new pages are slow to
 * come by. */
struct buffer {
    void *block; /* to be freed */
    size_t bytes;
};

/* False, leaving the problem without memory, if there is not enough. */
bool buffer_place(struct buffer *, struct problem *);

/* The calls that a single matrix's task makes, as the engine's own entry points take them. */
int engine_call_count(enum task);
struct call engine_call(const struct problem *, int index);

/* The same for a task of one routine, which takes the default side and transposes nothing. */
struct call engine_call_of(const struct problem *, enum routine);
#endif
