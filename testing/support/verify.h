/* Whether one member's result is right. These report its first fault to expect(). */
#ifndef LUGE_TESTING_SUPPORT_VERIFY_H
#define LUGE_TESTING_SUPPORT_VERIFY_H
#include "testing/support/arrays.h"
#include "testing/support/expect.h"

enum { INFO_OF_BAD_PIVOTS = -1 }; /* in a batch */

/* The matrix that a member is posed from, and what is known of it. */
struct original {
    const char *name;
    struct view a;
    struct view b; /* if there is none, B is op(A) X for a random X */
    bool is_exact; /* the routine's elimination never rounds, so there is just one right answer */
    bool is_symmetric; /* already, as its routine needs it */
    bool has_info;
    int info;
    /* If set, its first member takes the place of the reference's factors and their INFO. */
    const struct arrays *factors;
};

struct member {
    int64_t k;
    const struct original *original;
    const struct arrays *given, *result;
    enum routine routine;
    struct view a; /* the rest is the result's */
    const int32_t *ipiv, *jpiv;
    int steps, info;
};

bool verify_member(const struct arrays *given, const struct arrays *result, int64_t k,
                   const struct original *);

/* All that can be said of a member that held NaN or Inf. */
bool verify_ranges(const struct arrays *result, int64_t k, const char *name);

/* The worst test ratio that this thread has seen since it last asked. */
double take_worst_ratio(void);

/* Rows and columns in complaints count from 1, as pivots do. Members count from 0. */
#define HOLDS(member, condition, format, ...)                                                      \
    expect(condition, "member %ld (%s): " format, (long)(member)->k, (member)->original->name,     \
           __VA_ARGS__)

bool is_unchanged(const struct member *, enum operand_name);
bool has_info(const struct member *, int info);
bool scores_well(const struct member *, const char *residual, double ratio);
int first_zero_on_diagonal(struct view lu);

/* For the rows. */
bool verify_lu(const struct member *);
bool verify_solution(const struct member *);
bool verify_lu_and_solution(const struct member *);
bool verify_inverse(const struct member *);
bool verify_norm(const struct member *);
bool verify_condition(const struct member *);
#endif
