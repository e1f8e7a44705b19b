/* A descent along one axis at a time picks finalists by quick timings. They race each other, and
 * the best then meets the incumbent afresh, so that the luck which chose it does not count. */
#include "tools/tune/search.h"

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { NONE = -2, FINALISTS = 4, FINAL_ROUNDS = 3, LEAST_DUEL_ROUNDS = 2 };

/* Shares of a time. A walk goes on over a rise that may be noise; a candidate this far behind
 * another has no hope against it; and no noise accounts for a rout. */
static const double SMALL_RISE = 0.02, HOPELESS = 0.08, ROUT = 0.2;

/* Of the time, the most that goes to the descent. */
static const double DESCENT_SHARE = 0.6;

struct hunt {
    const struct space *space;
    const struct judge *judge;
    const struct rules *rules;
    double seconds[MAX_CANDIDATES]; /* 0 until tried; infinite if it is out */
    double deadline, try_seconds;   /* of the descent, and of its last try */
    int tried;
};

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The mean of the quicker half: a disturbance only ever adds time. */
static double usual(double *x, int count)
{
    qsort(x, (size_t)count, sizeof *x, compare_doubles);
    const int half = (count + 1) / 2;
    double sum = 0;
    for (int i = 0; i < half; i++)
        sum += x[i];
    return sum / half;
}

int race(const struct judge *judge, const int *runner, int runners, int rounds, double deadline,
         double *seconds)
{
    assert(runners <= MAX_RUNNERS && 0 < rounds && rounds <= MAX_ROUNDS);
    double taken[MAX_RUNNERS][MAX_ROUNDS];
    const double begin = judge->now();
    int done = 0;
    do {
        for (int turn = 0; turn < runners; turn++) {
            const int r = done % 2 ? runners - 1 - turn : turn;
            taken[r][done] = judge->seconds(judge->context, runner[r], true);
        }
        done++;
    } while (done < rounds && judge->now() + (judge->now() - begin) / done <= deadline);
    for (int r = 0; r < runners; r++)
        seconds[r] = usual(taken[r], done);
    return done;
}

static bool may_try(const struct hunt *hunt)
{
    return (hunt->rules->is_exhaustive || hunt->tried < hunt->rules->most_tries) &&
           hunt->judge->now() + hunt->try_seconds <= hunt->deadline;
}

static double seconds_of(struct hunt *hunt, int candidate)
{
    const struct judge *judge = hunt->judge;
    if (hunt->seconds[candidate] == 0 && may_try(hunt)) {
        const double begin = judge->now();
        hunt->seconds[candidate] = judge->seconds(judge->context, candidate, false);
        hunt->try_seconds = judge->now() - begin;
        hunt->tried++;
    }
    return hunt->seconds[candidate] > 0 ? hunt->seconds[candidate] : INFINITY;
}

/* Each axis weighs more than those after it together, and a miss by little less than one by much.
 */
static double distance(const struct space *space, struct point a, struct point b)
{
    double sum = 0;
    for (int axis = 0; axis < space->axes; axis++) {
        const double x = a.on[axis], y = b.on[axis];
        sum = 4 * sum + (x == y ? 0 : 1 + fabs(x - y) / (fabs(x) + fabs(y)));
    }
    return sum;
}

/* Among those that agree with `wanted` on the axis, or among all if that is NONE. */
static int nearest(const struct space *space, struct point wanted, int axis)
{
    int best = NONE;
    double least = INFINITY;
    for (int c = 0; c < space->count; c++) {
        const double away = distance(space, space->point[c], wanted);
        if (away < least && (axis == NONE || space->point[c].on[axis] == wanted.on[axis])) {
            least = away;
            best = c;
        }
    }
    return best;
}

/* Moves to the axis's next value up (+1) or down (-1), if there is one. */
static bool step(const struct space *space, struct point *at, int axis, int way)
{
    int least = INT_MAX;
    for (int c = 0; c < space->count; c++) {
        const int ahead = way * (space->point[c].on[axis] - at->on[axis]);
        if (ahead > 0 && ahead < least)
            least = ahead;
    }
    if (least < INT_MAX)
        at->on[axis] += way * least;
    return least < INT_MAX;
}

/* The best on a line through a candidate. Other axes give way where the grid has a hole. */
static int walk(struct hunt *hunt, int from, int axis)
{
    const struct space *space = hunt->space;
    int best = from;
    for (int way = 1; way >= -1; way -= 2) {
        struct point at = space->point[from];
        while (step(space, &at, axis, way)) {
            const int next = nearest(space, at, axis);
            const double seconds = seconds_of(hunt, next), to_beat = seconds_of(hunt, best);
            if (seconds < to_beat)
                best = next;
            else if (space->is_smooth[axis] && isfinite(seconds) &&
                     seconds > (1 + SMALL_RISE) * to_beat)
                break;
        }
    }
    return best;
}

/* Until no axis from the first has anything better. */
static int descend(struct hunt *hunt, int from, int first_axis)
{
    seconds_of(hunt, from);
    for (int before = NONE; before != from;) {
        before = from;
        for (int axis = first_axis; axis < hunt->space->axes; axis++)
            from = walk(hunt, from, axis);
    }
    return from;
}

static int quickest_except(const struct hunt *hunt, const bool *is_barred)
{
    int best = NONE;
    for (int c = 0; c < hunt->space->count; c++)
        if (!is_barred[c] && isnormal(hunt->seconds[c]) &&
            (best == NONE || hunt->seconds[c] < hunt->seconds[best]))
            best = c;
    return best;
}

/* A value on the first axis may have lost only because the other axes suited its rival. */
static void look_again(struct hunt *hunt, int from)
{
    const struct space *space = hunt->space;
    bool is_seen[MAX_CANDIDATES] = {false};
    for (; from != NONE && may_try(hunt); from = quickest_except(hunt, is_seen)) {
        descend(hunt, from, 1);
        for (int c = 0; c < space->count; c++)
            is_seen[c] |= space->point[c].on[0] == space->point[from].on[0];
    }
}

static void explore(struct hunt *hunt)
{
    if (hunt->rules->is_exhaustive) {
        for (int c = 0; c < hunt->space->count; c++)
            seconds_of(hunt, c);
        return;
    }
    const int best = descend(hunt, nearest(hunt->space, hunt->rules->start, NONE), 0);
    if (hunt->rules->looks_twice)
        look_again(hunt, best);
}

/* The quickest that is left, or NONE. */
static int hold_final(const struct hunt *hunt, double deadline)
{
    bool is_in[MAX_CANDIDATES] = {false};
    int finalist[FINALISTS], count = 0;
    for (int c; count < FINALISTS && (c = quickest_except(hunt, is_in)) != NONE; is_in[c] = true)
        if (count == 0 || hunt->seconds[c] < (1 + HOPELESS) * hunt->seconds[finalist[0]])
            finalist[count++] = c;
    if (count < 2 || hunt->judge->now() + count * hunt->try_seconds > deadline)
        return count > 0 ? finalist[0] : NONE;

    double seconds[FINALISTS];
    race(hunt->judge, finalist, count, FINAL_ROUNDS, deadline, seconds);
    int best = 0;
    for (int f = 1; f < count; f++)
        best = seconds[f] < seconds[best] ? f : best;
    return finalist[best];
}

/* One round shows who has no hope, and a second proves a rout. Anything closer takes them all. */
static bool wins_duel(const struct judge *judge, const struct rules *rules, int challenger,
                      double seconds[2])
{
    const int runner[] = {INCUMBENT, challenger};
    const double begin = judge->now();
    race(judge, runner, 2, 1, rules->deadline, seconds);
    const double round = judge->now() - begin;
    const bool is_rout = seconds[1] < (1 - ROUT) * seconds[0];
    if (!(seconds[1] < (1 + rules->margin) * seconds[0]))
        return false;
    if (judge->now() + (is_rout ? 1 : LEAST_DUEL_ROUNDS) * round > rules->deadline)
        return is_rout;
    const int rounds =
        race(judge, runner, 2, is_rout ? 1 : rules->rounds, rules->deadline, seconds);
    return seconds[1] < (1 - (rounds < LEAST_DUEL_ROUNDS ? HOPELESS : rules->margin)) * seconds[0];
}

struct finding search(const struct space *space, const struct judge *judge,
                      const struct rules *rules)
{
    const double begin = judge->now();
    struct hunt hunt = {space, judge, rules,
                        .deadline = begin + DESCENT_SHARE * (rules->deadline - begin)};
    for (int wrong = 0;; wrong++) {
        /* Again after a wrong one, which may have drawn the descent away from the right ones. */
        if (space->count > 0)
            explore(&hunt);
        const bool is_late = wrong > 0 && judge->now() > rules->deadline;
        const int best = is_late ? NONE : hold_final(&hunt, (judge->now() + rules->deadline) / 2);
        if (best == NONE)
            return (struct finding){INCUMBENT, INCUMBENT, hunt.tried, wrong, NAN, NAN};

        double seconds[2];
        const bool wins = wins_duel(judge, rules, best, seconds);
        if (!(wins || rules->checks_loser) || judge->is_right(judge->context, best))
            return (struct finding){
                wins ? best : INCUMBENT, best, hunt.tried, wrong, seconds[1], seconds[0]};
        hunt.seconds[best] = INFINITY;
    }
}
