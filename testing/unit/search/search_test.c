/* The search, on made-up times and a made-up clock. */
#include "testing/support/random.h"
#include "testing/support/tap.h"
#include "testing/unit/search/fake_calls.h"
#include "testing/unit/search/fake_gpu.h"
#include "tools/measure/search.h"

#include <math.h>

enum { SEEDS = 100, TILES = 8, ROUNDS = 5 };
enum { TILE, DEPTH, STAGES, BAND, AXES };

static const double MARGIN = 0.02;

static double now;

static double made_up_clock(void)
{
    return now;
}

struct world {
    struct space space;
    double seconds[MAX_CANDIDATES], incumbent;
    bool is_wrong[MAX_CANDIDATES];
    double noise; /* each timing is off by up to this share */
    double drift; /* and all get slower by this share in each second */
    uint64_t random;
};

static double uniform(struct world *world)
{
    return random_uniform(&world->random, 0, 1);
}

static double timed(void *context, int candidate, bool is_careful)
{
    struct world *world = context;
    const double noise = world->noise * (2 * uniform(world) - 1) / (is_careful ? 2 : 1);
    const double seconds = (candidate == INCUMBENT ? world->incumbent : world->seconds[candidate]) *
                           (1 + noise) * (1 + world->drift * now);
    now += isfinite(seconds) ? seconds : 0;
    return seconds;
}

static bool is_right(void *context, int candidate)
{
    return !((const struct world *)context)->is_wrong[candidate];
}

/* Like a GEMM's: the grid has holes, and each tile has a best depth, and best stages, of its own.
 */
static void make_world(struct world *world, int seed)
{
    *world = (struct world){{AXES, .is_smooth = {[BAND] = true}}, .incumbent = 2, .random = seed};
    const double best_band = 5 * uniform(world);
    for (int tile = 0; tile < TILES; tile++) {
        const double base = 1 + 0.5 * uniform(world), best_depth = 2 * uniform(world);
        const double best_stages = 2 + 3 * uniform(world);
        for (int depth = 0; depth < 3; depth++)
            for (int stages = 2; stages <= (depth == 2 && tile % 2 ? 3 : 5); stages++)
                for (int band = 0; band <= 5; band++) {
                    world->seconds[world->space.count] =
                        base * (1 + 0.04 * fabs(depth - best_depth)) *
                        (1 + 0.03 * fabs(stages - best_stages)) *
                        (1 + 0.005 * (band - best_band) * (band - best_band));
                    world->space.point[world->space.count++] =
                        (struct point){{tile, 8 << depth, stages, 1 << band}};
                }
    }
}

static struct rules usual_rules(const struct world *world)
{
    return (struct rules){{{0, 16, 3, 8}},     (world->space.count - 1) / 10,
                          .looks_twice = true, .rounds = ROUNDS,
                          .margin = MARGIN,    .deadline = INFINITY};
}

static struct search_result search_in(struct world *world, struct rules rules)
{
    now = 0;
    return search_best(&world->space, &(struct objective){world, timed, is_right, made_up_clock},
                       &rules);
}

static int best_right(const struct world *world)
{
    int best = INCUMBENT;
    for (int c = 0; c < world->space.count; c++)
        if (!world->is_wrong[c] && (best == INCUMBENT || world->seconds[c] < world->seconds[best]))
            best = c;
    return best;
}

static bool is_near_best(const struct world *world, int candidate)
{
    return candidate != INCUMBENT && !world->is_wrong[candidate] &&
           world->seconds[candidate] <= 1.03 * world->seconds[best_right(world)];
}

static void test_searching(struct world *world)
{
    int near = 0, near_from_poor = 0, exact = 0, thrifty = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        make_world(world, seed);
        struct rules rules = usual_rules(world);
        rules.is_exhaustive = true;
        const struct search_result all = search_in(world, rules);
        exact += all.winner == best_right(world) && all.tried == world->space.count;

        world->noise = 0.01;
        rules.is_exhaustive = false;
        const struct search_result few = search_in(world, rules);
        near += is_near_best(world, few.winner);
        thrifty += 10 * few.tried < world->space.count;
        rules.start = (struct point){{TILES - 1, 8, 2, 1}};
        near_from_poor += is_near_best(world, search_in(world, rules).winner);
    }
    tap_note("within 3%%: %d, and from a corner %d, of %d", near, near_from_poor, SEEDS);
    tap_check(exact == SEEDS, "an exhaustive search tries all, and finds the best");
    tap_check(thrifty == SEEDS && near >= 95, "under a tenth of the tries comes within 3%%");
    tap_check(near_from_poor >= 90, "even from a corner of the grid");
}

static void test_refusing(struct world *world)
{
    int refused = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        make_world(world, seed);
        const int cheat = search_in(world, usual_rules(world)).winner;
        world->seconds[cheat] /= 10;
        world->is_wrong[cheat] = true;
        const struct search_result result = search_in(world, usual_rules(world));
        refused += result.wrong == 1 && result.winner != INCUMBENT && result.winner != cheat;
    }
    tap_check(refused == SEEDS, "a quick wrong candidate is refused, and a right one wins");

    for (int c = 0; c < world->space.count; c++)
        world->is_wrong[c] = true;
    const struct search_result result = search_in(world, usual_rules(world));
    tap_check(result.quickest == INCUMBENT && result.winner == INCUMBENT &&
                  result.wrong == result.tried,
              "if all are wrong, the incumbent stays");

    for (int c = 0; c < world->space.count; c++)
        world->seconds[c] = INFINITY;
    tap_check(search_in(world, usual_rules(world)).winner == INCUMBENT, "or if none can run");
}

static int wins_among_equals(struct world *world, double incumbent, double drift)
{
    int wins = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        make_world(world, seed);
        for (int c = 0; c < world->space.count; c++)
            world->seconds[c] = 1;
        world->incumbent = incumbent;
        world->noise = 0.02;
        world->drift = drift;
        wins += search_in(world, usual_rules(world)).winner != INCUMBENT;
    }
    return wins;
}

static void test_margin(struct world *world)
{
    tap_check(wins_among_equals(world, 1, 0) == 0, "noise unseats no incumbent");
    tap_check(wins_among_equals(world, 1, 0.003) == 0, "nor does a machine that slows as it warms");
    tap_check(wins_among_equals(world, 1.05, 0.003) == SEEDS, "but a gain of 5%% does");
}

static void test_deadline(struct world *world)
{
    int punctual = 0, useful = 0;
    for (int seconds = 10; seconds < 10 + SEEDS; seconds++) {
        make_world(world, seconds);
        struct rules rules = usual_rules(world);
        rules.deadline = seconds;
        useful += search_in(world, rules).winner != INCUMBENT;
        punctual += now <= seconds + world->incumbent;
    }
    tap_check(punctual == SEEDS && useful >= 95, "a deadline is kept to within one timing");
    struct rules rules = usual_rules(world);
    rules.deadline = -1;
    tap_check(search_in(world, rules).tried == 0 && now == 0, "one that has passed stops all");
}

int main(void)
{
    static struct world world;
    test_searching(&world);
    test_refusing(&world);
    test_margin(&world);
    test_deadline(&world);
    test_fake_gpu();
    test_fake_calls();
    return tap_finish();
}
