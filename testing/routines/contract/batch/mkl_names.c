/* oneMKL's batch routines, as a program without MKL would call them. */
#include "testing/routines/contract/batch/suites.h"
#include "testing/support/expect.h"
#include "testing/support/library.h"

#include <stdio.h>
#include <string.h>

enum { GROUPS = 3, TOTAL = 37 + 3 + 6, UNSET = -77 };

static const struct spelling {
    const char *suffix;
    size_t width; /* of an integer */
} spellings[] = {{"", 4}, {"_", 4}, {"_64", 8}, {"_64_", 8}};

/* Members of one shape. Their pivots have gaps between them. */
struct group {
    struct problem problem;
    struct arrays given; /* with integers of the spelling's width */
    struct placed placed;
};

/* A copy with integers of another width. */
static struct arrays with_width(const struct arrays *arrays, size_t width)
{
    struct arrays copy = arrays_clone(arrays);
    for (int name = 0; name < OPERAND_COUNT; name++) {
        if (!operand_is_integer(name) || !copy.of[name].view.type)
            continue;
        const struct view from = all_members(&copy, name);
        const struct view to = matrix_zero(integer_type(width), from.rows, from.cols);
        for (int64_t i = 0; i < from.rows * from.cols; i++) {
            const int64_t value = integer_load(from.type->size, from.data, i);
            expect(value == (int32_t)value, "the upper half of an integer is wrong");
            integer_store(width, to.data, i, value);
        }
        matrix_free(from);
        copy.of[name].view.type = to.type;
        copy.of[name].view.data = to.data;
    }
    return copy;
}

static void group_open(struct group *group, struct shape shape, enum storage storage, size_t width)
{
    *group = (struct group){.problem = problem_mixed(shape, next_seed())};
    group->given = with_width(&group->problem.given, width);
    struct placement placement = {0};
    placement_store(&placement, storage);
    placement.storage[OPERAND_IPIV] = storage;
    placement.storage[OPERAND_C] = storage == STORED_TABLE ? STORED_TABLE : STORED_PACKED;
    place_arrays(&group->placed, &group->given, &placement);
}

static void group_close(struct group *group, const char *name, const struct route *route)
{
    expect_about_shape(&group->given.shape, name, route_name(route));
    const struct arrays wide = arrays_clone(&group->given);
    placed_fetch(&group->placed, &wide);
    const struct arrays result = with_width(&wide, sizeof(int32_t));
    problem_verify(&group->problem, &result, false);
    arrays_free(&wide);
    arrays_free(&result);
    arrays_free(&group->given);
    problem_free(&group->problem);
    placed_free(&group->placed);
}

static void *function(char name[48], struct shape shape, const char *ending,
                      const struct spelling *spelling)
{
    snprintf(name, 48, "?%s%s%s%s", test_rows[shape.routine].name, shape.has_c ? "_oop" : "",
             ending, spelling->suffix);
    return library_symbol(name, shape.type->letter);
}

static void check_strided(const struct route *route, const struct spelling *spelling,
                          struct shape shape, const char *arguments)
{
    char name[48];
    struct group group;
    shape.has_c = strstr(arguments, "ldc");
    group_open(&group, shape, STORED_PADDED, spelling->width);
    enter_fortran(function(name, shape, "_batch_strided", spelling), arguments, spelling->width,
                  &group.placed.seen);
    group_close(&group, name, route);
    expect(expect_route_taken(route) > 0, "not logged");
}

/* getrf, or getri out of place. */
static void check_groups(const struct route *route, const struct spelling *spelling,
                         const struct scalar *type, enum routine routine)
{
    static const int rows[GROUPS] = {5, 40, 17}, cols[GROUPS] = {9, 33, 17},
                     sizes[GROUPS] = {37, 3, 6};
    const size_t width = spelling->width;
    const bool inverts = routine == ROUTINE_GETRI;
    union integer m[GROUPS], n[GROUPS], lda[GROUPS], ldc[GROUPS], size[GROUPS], count,
        info[TOTAL + 1];
    void *table[OPERAND_COUNT][TOTAL];
    struct group groups[GROUPS];
    for (int g = 0, first = 0; g < GROUPS; first += sizes[g++]) {
        const struct shape shape = {routine, type,     inverts ? cols[g] : rows[g],
                                    cols[g], sizes[g], .has_c = inverts};
        const struct arrays *near = &groups[g].placed.near;
        group_open(&groups[g], shape, STORED_TABLE, width);
        integer_store(width, m, g, shape.m);
        integer_store(width, n, g, shape.n);
        integer_store(width, lda, g, near->of[OPERAND_A].view.ld);
        integer_store(width, ldc, g, near->of[OPERAND_C].view.ld);
        integer_store(width, size, g, sizes[g]);
        for (int name = 0; name < OPERAND_COUNT; name++)
            for (int k = 0; k < sizes[g]; k++)
                table[name][first + k] = member_view(near, name, k).data;
    }
    integer_store(width, &count, 0, GROUPS);
    for (int k = 0; k <= TOTAL; k++)
        integer_store(width, info, k, UNSET);

    char name[48];
    typedef void *any;
    any routine_of_groups = function(name, groups->given.shape, "_batch", spelling);
    any a = (any)table[OPERAND_A], c = (any)table[OPERAND_C], ipiv = (any)table[OPERAND_IPIV];
    if (inverts)
        ((void (*)(any, any, any, any, any, any, any, any, any))routine_of_groups)(
            n, a, lda, ipiv, c, ldc, &count, size, info);
    else
        ((void (*)(any, any, any, any, any, any, any, any))routine_of_groups)(m, n, a, lda, ipiv,
                                                                              &count, size, info);
    for (int g = 0, first = 0; g < GROUPS; first += sizes[g++]) {
        memcpy(member_view(&groups[g].placed.near, OPERAND_INFO, 0).data,
               (char *)info + first * width, sizes[g] * width);
        group_close(&groups[g], name, route);
    }
    expect(integer_load(width, info, TOTAL) == UNSET, "wrote past INFO");
    expect(expect_route_taken(route) > 0, "not logged");
}

void test_mkl_names(const struct route *route)
{
    static const int orders[] = {3, 16, 29, 45};
    for (const struct spelling *s = spellings; s < spellings + COUNT_OF(spellings); s++) {
        for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
            const int n = orders[(s - spellings + type->precision) % COUNT_OF(orders)];
            check_strided(route, s, (struct shape){ROUTINE_GETRF, type, n + 2, n, .count = 37},
                          "m n a lda stride_a ipiv stride_ipiv count info");
            check_strided(route, s, next_shape(ROUTINE_GETRS, type, n, 37),
                          "trans n nrhs a lda stride_a ipiv stride_ipiv b ldb stride_b count info");
            check_strided(route, s, next_shape(ROUTINE_GETRI, type, n, 37),
                          "n a lda stride_a ipiv stride_ipiv work lwork count info");
            check_strided(route, s, next_shape(ROUTINE_GETRI, type, n, 37),
                          "n a lda stride_a ipiv stride_ipiv c ldc stride_c count info");
            check_groups(route, s, type, ROUTINE_GETRF);
            check_groups(route, s, type, ROUTINE_GETRI);
        }
        verdict("oneMKL's names, such as dgetrf_batch%s: %s", s->suffix, route_name(route));
    }
}
