/* oneMKL's batch routines, as a program without MKL would call them. */
#include "testing/routines/contract/batch/suites.h"
#include "testing/support/expect.h"
#include "testing/support/library.h"
#include "testing/support/matrix.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { GROUPS = 3, PIVOT_GAP = 2, UNSET = -77, MOST_INTEGERS = 16 };

/* Every argument is a pointer. */
typedef void *any;
typedef void takes_8(any, any, any, any, any, any, any, any);
typedef void takes_9(any, any, any, any, any, any, any, any, any);
typedef void takes_10(any, any, any, any, any, any, any, any, any, any);
typedef void takes_11(any, any, any, any, any, any, any, any, any, any, any);
typedef void takes_13(any, any, any, any, any, any, any, any, any, any, any, any, any);

static const struct spelling {
    const char *suffix;
    size_t width; /* of an integer */
} spellings[] = {{"", 4}, {"_", 4}, {"_64", 8}, {"_64_", 8}};

/* One call, and the memory that its arguments point to. */
struct call_site {
    const struct batch_route *route;
    const struct spelling *spelling;
    const struct scalar *type;
    void *owned[2 * MOST_INTEGERS];
    int owned_count;
};

/* Members of one shape. Their pivots have gaps between them. */
struct group {
    struct problem problem;
    struct house house, inverses;
    char *ipiv;
    int64_t steps;
};

static void *own(struct call_site *site, int64_t count, size_t size)
{
    assert(site->owned_count < LENGTH(site->owned));
    return site->owned[site->owned_count++] = allocate(count, size);
}

static void put(const struct call_site *site, void *integers, int64_t index, int64_t value)
{
    if (site->spelling->width == sizeof(int64_t))
        ((int64_t *)integers)[index] = value;
    else
        ((int32_t *)integers)[index] = (int32_t)value;
}

static int64_t get(const struct call_site *site, const void *integers, int64_t index)
{
    return site->spelling->width == sizeof(int64_t) ? ((const int64_t *)integers)[index]
                                                    : ((const int32_t *)integers)[index];
}

static void *integers(struct call_site *site, int64_t count, int64_t value)
{
    void *memory = own(site, count, site->spelling->width);
    for (int64_t i = 0; i < count; i++)
        put(site, memory, i, value);
    return memory;
}

static void *integer(struct call_site *site, int64_t value)
{
    return integers(site, 1, value);
}

static void *routine(const struct call_site *site, const char *stem)
{
    char pattern[48];
    snprintf(pattern, sizeof pattern, "?%s%s", stem, site->spelling->suffix);
    return library_symbol(pattern, site->type->letter);
}

static int64_t pivot_stride(const struct group *group)
{
    return group->steps + PIVOT_GAP;
}

static void group_open(struct call_site *site, struct group *group, struct shape shape,
                       enum arrangement arrangement, bool is_out_of_place)
{
    *group = (struct group){.problem = problem_mixed(shape, next_seed()),
                            .steps = min64(shape.rows, shape.cols)};
    const struct members *given = &group->problem.given;
    house_move_in(&group->house, given, &site->route->whereabouts, arrangement);
    group->ipiv = integers(site, shape.count * pivot_stride(group), UNSET);
    for (int64_t k = 0; k < shape.count && !task_factors(shape.task); k++)
        for (int64_t i = 0; i < group->steps; i++)
            put(site, group->ipiv, k * pivot_stride(group) + i,
                member_integers(given, PART_IPIV, k)[i]);
    if (is_out_of_place) {
        const struct members blank = members_create(shape);
        matrix_fill(blank.parts[PART_A], NAN);
        house_move_in(&group->inverses, &blank, &site->route->whereabouts,
                      arrangement == ARRANGED_TABLE ? ARRANGED_TABLE : ARRANGED_PACKED);
        members_free(&blank);
    }
}

static int32_t narrowed(int64_t value)
{
    expect(value == (int32_t)value, "the upper half of an integer is wrong");
    return (int32_t)value;
}

/* Makes the result look as if the inverses had been made in place. */
static void take_inverses(struct group *group, const struct members *result)
{
    const struct members inverses = house_move_out(&group->inverses);
    expect(matrix_same_bits(result->parts[PART_A], group->problem.given.parts[PART_A]),
           "changed A, an input");
    for (int64_t k = 0; k < result->shape.count; k++)
        if (*member_integers(result, PART_INFO, k) == 0)
            matrix_copy(member_part(result, PART_A, k), member_part(&inverses, PART_A, k));
    members_free(&inverses);
}

/* The group's INFO starts at `first`. */
static void group_close(const struct call_site *site, struct group *group, const char *stem,
                        const void *info, int64_t first)
{
    char manner[48];
    snprintf(manner, sizeof manner, "by %s%s", stem, site->spelling->suffix);
    expect_about_batch(site->route, group->problem.given.shape, manner);
    const struct members result = house_move_out(&group->house);
    for (int64_t k = 0; k < result.shape.count; k++) {
        *member_integers(&result, PART_INFO, k) = narrowed(get(site, info, first + k));
        for (int64_t i = 0; i < pivot_stride(group); i++) {
            const int64_t value = get(site, group->ipiv, k * pivot_stride(group) + i);
            if (i < group->steps)
                member_integers(&result, PART_IPIV, k)[i] = narrowed(value);
            else
                expect(value == UNSET, "wrote between the pivots");
        }
    }
    if (group->inverses.arguments.data[PART_A])
        take_inverses(group, &result);
    expect_inputs_kept(&group->problem.given, &result);
    problem_judge(&group->problem, site->route, result);
    problem_free(&group->problem);
    house_close(&group->house);
    house_close(&group->inverses);
}

static void site_close(struct call_site *site, const void *info, int64_t count)
{
    expect(get(site, info, count) == UNSET, "wrote past INFO");
    expect(expect_route_taken(site->route) > 0, "not logged");
    while (site->owned_count > 0)
        free(site->owned[--site->owned_count]);
}

static void check_strided(struct call_site *site, struct shape shape, bool is_out_of_place)
{
    struct group group;
    group_open(site, &group, shape, ARRANGED_PADDED, is_out_of_place);
    const struct batch_arguments *x = &group.house.arguments, *y = &group.inverses.arguments;
    any n = integer(site, shape.cols), a = x->data[PART_A], lda = integer(site, x->ld[PART_A]);
    any stride = integer(site, x->stride[PART_A]), ipiv = group.ipiv;
    any stride_ipiv = integer(site, pivot_stride(&group)), count = integer(site, shape.count);
    any info = integers(site, shape.count + 1, UNSET);
    char stem[32], trans = "NTC"[shape.op];
    snprintf(stem, sizeof stem, "%s%s_batch_strided", task_name(shape.task),
             is_out_of_place ? "_oop" : "");
    void *function = routine(site, stem);
    if (shape.task == TASK_GETRF) {
        ((takes_9 *)function)(integer(site, shape.rows), n, a, lda, stride, ipiv, stride_ipiv,
                              count, info);
    } else if (shape.task == TASK_GETRS) {
        ((takes_13 *)function)(&trans, n, integer(site, shape.nrhs), a, lda, stride, ipiv,
                               stride_ipiv, x->data[PART_B], integer(site, x->ld[PART_B]),
                               integer(site, x->stride[PART_B]), count, info);
    } else if (is_out_of_place) {
        ((takes_11 *)function)(n, a, lda, stride, ipiv, stride_ipiv, y->data[PART_A],
                               integer(site, y->ld[PART_A]), integer(site, y->stride[PART_A]),
                               count, info);
    } else {
        const int64_t lwork = shape.cols * shape.count;
        ((takes_10 *)function)(n, a, lda, stride, ipiv, stride_ipiv,
                               own(site, lwork, shape.type->size), integer(site, lwork), count,
                               info);
    }
    group_close(site, &group, stem, info, 0);
    site_close(site, info, shape.count);
}

/* Null if the house is not in use. */
static void *table_entry(const struct house *house, int k)
{
    void *const *table = house->arguments.data[PART_A];
    return table ? table[k] : NULL;
}

/* getrf, or getri out of place. */
static void check_groups(struct call_site *site, enum task task)
{
    static const int rows[GROUPS] = {5, 40, 17}, cols[GROUPS] = {9, 33, 17},
                     sizes[GROUPS] = {37, 3, 6};
    enum { TOTAL = 37 + 3 + 6 };
    const bool inverts = task == TASK_GETRI;
    any m = integers(site, GROUPS, 0), n = integers(site, GROUPS, 0),
        lda = integers(site, GROUPS, 0);
    any ldainv = integers(site, GROUPS, 0), size = integers(site, GROUPS, 0);
    any info = integers(site, TOTAL + 1, UNSET), a[TOTAL], ainv[TOTAL], ipiv[TOTAL];
    struct group groups[GROUPS];
    for (int g = 0, member = 0; g < GROUPS; g++) {
        struct group *group = &groups[g];
        struct shape shape = next_shape(task, site->type, cols[g], sizes[g]);
        shape.rows = inverts ? cols[g] : rows[g];
        group_open(site, group, shape, ARRANGED_TABLE, inverts);
        put(site, m, g, shape.rows);
        put(site, n, g, shape.cols);
        put(site, lda, g, group->house.arguments.ld[PART_A]);
        put(site, ldainv, g, group->inverses.arguments.ld[PART_A]);
        put(site, size, g, sizes[g]);
        for (int k = 0; k < sizes[g]; k++, member++) {
            a[member] = table_entry(&group->house, k);
            ainv[member] = table_entry(&group->inverses, k);
            ipiv[member] = group->ipiv + k * pivot_stride(group) * (int64_t)site->spelling->width;
        }
    }
    const char *stem = inverts ? "getri_oop_batch" : "getrf_batch";
    if (inverts)
        ((takes_9 *)routine(site, stem))(n, a, lda, ipiv, ainv, ldainv, integer(site, GROUPS), size,
                                         info);
    else
        ((takes_8 *)routine(site, stem))(m, n, a, lda, ipiv, integer(site, GROUPS), size, info);
    for (int g = 0, first = 0; g < GROUPS; first += sizes[g++])
        group_close(site, &groups[g], stem, info, first);
    site_close(site, info, TOTAL);
}

void test_mkl_names(const struct batch_route *route)
{
    static const int orders[] = {3, 16, 29, 45};
    for (int s = 0; s < LENGTH(spellings); s++) {
        for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
            struct call_site site = {.route = route, .spelling = &spellings[s], .type = type};
            const int n = orders[(s + type->precision) % LENGTH(orders)];
            check_strided(&site, (struct shape){TASK_GETRF, type, n + 2, n, 37, 0, TRANSPOSE_NONE},
                          false);
            check_strided(&site, next_shape(TASK_GETRS, type, n, 37), false);
            check_strided(&site, next_shape(TASK_GETRI, type, n, 37), false);
            check_strided(&site, next_shape(TASK_GETRI, type, n, 37), true);
            check_groups(&site, TASK_GETRF);
            check_groups(&site, TASK_GETRI);
        }
        verdict("oneMKL's names, such as dgetrf_batch%s: %s", spellings[s].suffix, route->name);
    }
}
