/* Mixed members of many shapes, chosen to reach every kernel and the edges between them. */
#include "testing/routines/contract/batch/suites.h"
#include "testing/support/expect.h"
#include "testing/support/variables.h"

enum { WARP_ORDER = 32 };

struct extent {
    int rows, cols, count;
};

/* None fills its last warp or block. */
static const int counts[] = {1, 3, 37, 130};

/* Whether the route takes this case. An odd `one_in` comes to each precision in turn. */
static bool suits_route(const struct route *route, int one_in)
{
    static int64_t cases;
    return route->is_thorough || (test_number("TEST_SEED", 0) + cases++) % one_in == 0;
}

static void check_shape(const struct route *route, struct shape shape)
{
    route_check(route, problem_mixed(shape, next_seed()));
}

static struct shape sized(enum routine routine, const struct scalar *type, struct extent size)
{
    const int64_t largest = test_number("TEST_LARGEST_ORDER", INT32_MAX);
    const int64_t excess = max64(min64(size.rows, size.cols) - largest, 0);
    struct shape shape = next_shape(routine, type, size.rows - excess, size.count);
    shape.n = size.cols - excess;
    return shape;
}

/* A square in each storage, or a solve in each transposition and width. */
static void check_small_square(const struct route *route, enum routine routine,
                               const struct scalar *type, int n)
{
    static const int widths[] = {1, 2, 5, 37};
    const int turns = has_operand(routine, OPERAND_B) ? 3 * COUNT_OF(widths) : VARIED_STORAGES;
    for (int turn = 0; turn < turns; turn++) {
        if (!suits_route(route, 2 * turns + 1))
            continue;
        const int count = counts[(turn + turn / 4 + n) % COUNT_OF(counts)];
        const struct shape shape = {routine,          type, n, n, count, widths[turn / 3 % 4],
                                    .trans = turn % 3};
        const struct route fixed = route_varied(route, (uint64_t)turn);
        check_shape(&fixed, shape);
    }
}

static void check_small_shapes(const struct route *route, enum routine routine,
                               const struct scalar *type)
{
    for (int m = 1; m <= WARP_ORDER; m++) {
        check_small_square(route, routine, type, m);
        for (int n = 1; n <= WARP_ORDER && !is_square(routine); n++)
            if (m != n && suits_route(route, 37))
                check_shape(route, sized(routine, type,
                                         (struct extent){m, n, counts[1 + next_seed() % 3]}));
    }
}

void test_small_shapes(const struct route *route)
{
    for (enum routine routine = 0; next_routine(&routine, ENTRY_BATCH); routine++) {
        for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
            check_small_shapes(route, routine, type);
            if (route->is_thorough)
                verdict("%c%s, every shape up to 32: %s", type->letter, test_rows[routine].name,
                        route_name(route));
        }
        if (!route->is_thorough)
            verdict("%s, some shapes up to 32: %s", test_rows[routine].name, route_name(route));
    }
}

static void check_sizes(const struct route *route, enum routine routine, const struct extent *sizes,
                        int length, int one_in)
{
    for (const struct extent *size = sizes; size < sizes + length; size++) {
        if (size->rows != size->cols && is_square(routine))
            continue;
        for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
            if (suits_route(route, one_in))
                check_shape(route, sized(routine, type, *size));
    }
}

void test_larger_shapes(const struct route *route)
{
    /* The counts are enough for a block each to be the quicker way. */
    static const struct extent sizes[] = {
        {33, 33, 37},  {40, 40, 130}, {47, 47, 5},   {63, 63, 7},   {64, 64, 37},  {65, 65, 5},
        {96, 96, 7},   {100, 100, 5}, {127, 127, 5}, {128, 128, 7}, {129, 129, 5}, {170, 170, 7},
        {33, 5, 37},   {5, 33, 37},   {100, 37, 7},  {37, 100, 7},  {600, 20, 7},  {20, 600, 7},
        {1100, 19, 5}, {2100, 11, 5}, {4096, 9, 9},  {4100, 8, 3},  {257, 257, 9}, {513, 513, 31},
    };
    const int length = COUNT_OF(sizes) - (route->is_thorough ? 0 : 2);
    for (enum routine routine = 0; next_routine(&routine, ENTRY_BATCH); routine++) {
        check_sizes(route, routine, sizes, length, 7);
        verdict("%s, above order 32: %s", test_rows[routine].name, route_name(route));
    }
}

void test_few_large_members(const struct route *route)
{
    static const struct extent sizes[] = {{301, 301, 2}, {300, 300, 1}, {310, 190, 2},
                                          {190, 310, 1}, {700, 700, 1}, {703, 420, 1},
                                          {420, 703, 2}};
    struct route sampled = *route;
    sampled.is_thorough = false;
    for (enum routine routine = 0; next_routine(&routine, ENTRY_BATCH); routine++) {
        /* Full pivoting has kernels of its own here. The rest is tested without batches too. */
        const bool is_full = routine == ROUTINE_GETRF_FULL || routine == ROUTINE_GETC2;
        check_sizes(is_full ? route : &sampled, routine, sizes,
                    route->is_thorough ? COUNT_OF(sizes) : 4, route->is_thorough ? 3 : 7);
        verdict("%s, one or two large members: %s", test_rows[routine].name, route_name(route));
    }
}

void test_many_large_members(const struct route *route)
{
    static const struct {
        enum routine routine;
        int order;
        enum precision precision;
    } cases[] = {
        {ROUTINE_GETRF, 600, PRECISION_Z},       {ROUTINE_GETRF_FULL, 600, PRECISION_D},
        {ROUTINE_GETC2, 600, PRECISION_C},       {ROUTINE_GETRS, 600, PRECISION_C},
        {ROUTINE_GETRS_FULL, 600, PRECISION_D},  {ROUTINE_GETRI, 600, PRECISION_D},
        {ROUTINE_GEINV, 600, PRECISION_C},       {ROUTINE_GETRF, 1030, PRECISION_D},
        {ROUTINE_GETRF_FULL, 1030, PRECISION_S}, {ROUTINE_GETRS, 1030, PRECISION_S},
        {ROUTINE_GEINV, 1030, PRECISION_S},      {ROUTINE_POTRF, 600, PRECISION_Z},
        {ROUTINE_POTRS, 600, PRECISION_S},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        check_shape(route,
                    next_shape(cases[i].routine, &scalars[cases[i].precision], cases[i].order, 45));
        expect_method("block");
    }
    verdict("45 members of order 600 or 1030, side by side: %s", route_name(route));
}

static void check_families(const struct route *route, struct shape shape)
{
    struct original originals[FAMILY_COUNT];
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        originals[family] = family_original(family, shape, next_seed());
    route_check(route, problem_from(shape, originals, FAMILY_COUNT, next_seed()));
}

void test_families(const struct route *route)
{
    static const int orders[] = {8, 16, 24, 32, 45, 64, 130};
    for (enum routine routine = 0; next_routine(&routine, ENTRY_BATCH); routine++) {
        for (int i = 0; i < COUNT_OF(orders); i++)
            for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
                if (suits_route(route, orders[i] > 64 ? 7 : 3))
                    check_families(route, next_shape(routine, type, orders[i], 11));
        verdict("%s on every family: %s", test_rows[routine].name, route_name(route));
    }
}

void test_each_kernel(const struct route *route, enum routine routine)
{
    static const struct extent sizes[] = {
        {1, 1, 37},  {2, 2, 19},   {3, 3, 11},    {7, 7, 5},     {13, 13, 3},
        {24, 24, 2}, {32, 32, 2},  {29, 6, 2},    {6, 29, 2},    {33, 33, 2},
        {70, 70, 2}, {600, 20, 3}, {1100, 19, 5}, {2100, 11, 5},
    };
    check_sizes(route, routine, sizes, COUNT_OF(sizes), 1);
    if (routine == ROUTINE_GETRS) /* several warps */
        check_shape(route, next_shape(routine, &scalars[PRECISION_D], 130, 2));
    verdict("%s in each kernel: %s", test_rows[routine].name, route_name(route));
    if (routine != ROUTINE_GETRF_FULL)
        return;
    check_shape(route, sized(routine, &scalars[PRECISION_D], (struct extent){2000, 60, 1}));
    expect_method("whole-card");
    verdict("getrf_full on the whole GPU: %s", route_name(route));
}
