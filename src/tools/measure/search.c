/* A descent along one axis at a time picks finalists by quick timings. They are timed in turn,
 * and the best is timed again with the incumbent, so that the luck that chose it does not count. */
#include "tools/measure/search.h"

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { NONE = -2, FINALISTS = 4, FINAL_ROUNDS = 3, LEAST_DECIDING_ROUNDS = 2 };

/* Shares of a time. A walk goes on over a rise that may be noise; a candidate this far behind
 * another has no hope against it; and no noise accounts for a clear win. */
static const double SMALL_RISE = 0.02, HOPELESS = 0.08, CLEAR_WIN = 0.2;

/* Of the time, the most that goes to the descent. */
static const double DESCENT_SHARE = 0.6;

struct search_state {
    const struct space *space;
    const struct objective *objective;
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

int time_alternately(const struct objective *objective, const int *candidate, int count, int rounds,
                     double deadline, double *seconds)
{
    assert(count <= MAX_ALTERNATING && 0 < rounds && rounds <= MAX_ROUNDS);
    double taken[MAX_ALTERNATING][MAX_ROUNDS];
    const double begin = objective->now();
    int done = 0;
    do {
        for (int turn = 0; turn < count; turn++) {
            const int r = done % 2 ? count - 1 - turn : turn;
            taken[r][done] = objective->seconds(objective->context, candidate[r], true);
        }
        done++;
    } while (done < rounds && objective->now() + (objective->now() - begin) / done <= deadline);
    for (int r = 0; r < count; r++)
        seconds[r] = usual(taken[r], done);
    return done;
}

static bool may_try(const struct search_state *state)
{
    return (state->rules->is_exhaustive || state->tried < state->rules->most_tries) &&
           state->objective->now() + state->try_seconds <= state->deadline;
}

static double seconds_of(struct search_state *state, int candidate)
{
    const struct objective *objective = state->objective;
    if (state->seconds[candidate] == 0 && may_try(state)) {
        const double begin = objective->now();
        state->seconds[candidate] = objective->seconds(objective->context, candidate, false);
        state->try_seconds = objective->now() - begin;
        state->tried++;
    }
    return state->seconds[candidate] > 0 ? state->seconds[candidate] : INFINITY;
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
static int walk(struct search_state *state, int from, int axis)
{
    const struct space *space = state->space;
    int best = from;
    for (int way = 1; way >= -1; way -= 2) {
        struct point at = space->point[from];
        while (step(space, &at, axis, way)) {
            const int next = nearest(space, at, axis);
            const double seconds = seconds_of(state, next), to_beat = seconds_of(state, best);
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
static int descend(struct search_state *state, int from, int first_axis)
{
    seconds_of(state, from);
    for (int before = NONE; before != from;) {
        before = from;
        for (int axis = first_axis; axis < state->space->axes; axis++)
            from = walk(state, from, axis);
    }
    return from;
}

static int quickest_except(const struct search_state *state, const bool *is_barred)
{
    int best = NONE;
    for (int c = 0; c < state->space->count; c++)
        if (!is_barred[c] && isnormal(state->seconds[c]) &&
            (best == NONE || state->seconds[c] < state->seconds[best]))
            best = c;
    return best;
}

/* A value on the first axis may have lost only because the other axes suited the winner. */
static void look_again(struct search_state *state, int from)
{
    const struct space *space = state->space;
    bool is_seen[MAX_CANDIDATES] = {false};
    for (; from != NONE && may_try(state); from = quickest_except(state, is_seen)) {
        descend(state, from, 1);
        for (int c = 0; c < space->count; c++)
            is_seen[c] |= space->point[c].on[0] == space->point[from].on[0];
    }
}

static void explore(struct search_state *state)
{
    if (state->rules->is_exhaustive) {
        for (int c = 0; c < state->space->count; c++)
            seconds_of(state, c);
        return;
    }
    const int best = descend(state, nearest(state->space, state->rules->start, NONE), 0);
    if (state->rules->looks_twice)
        look_again(state, best);
}

/* The quickest that is left, or NONE. */
static int best_finalist(const struct search_state *state, double deadline)
{
    bool is_in[MAX_CANDIDATES] = {false};
    int finalist[FINALISTS], count = 0;
    for (int c; count < FINALISTS && (c = quickest_except(state, is_in)) != NONE; is_in[c] = true)
        if (count == 0 || state->seconds[c] < (1 + HOPELESS) * state->seconds[finalist[0]])
            finalist[count++] = c;
    if (count < 2 || state->objective->now() + count * state->try_seconds > deadline)
        return count > 0 ? finalist[0] : NONE;

    double seconds[FINALISTS];
    time_alternately(state->objective, finalist, count, FINAL_ROUNDS, deadline, seconds);
    int best = 0;
    for (int f = 1; f < count; f++)
        best = seconds[f] < seconds[best] ? f : best;
    return finalist[best];
}

/* One round shows who has no hope, and a second proves a clear win. Anything closer needs all. */
static bool beats_incumbent(const struct objective *objective, const struct rules *rules,
                            int challenger, double seconds[2])
{
    const int candidate[] = {INCUMBENT, challenger};
    const double begin = objective->now();
    time_alternately(objective, candidate, 2, 1, rules->deadline, seconds);
    const double round = objective->now() - begin;
    const bool is_clear_win = seconds[1] < (1 - CLEAR_WIN) * seconds[0];
    if (!(seconds[1] < (1 + rules->margin) * seconds[0]))
        return false;
    if (objective->now() + (is_clear_win ? 1 : LEAST_DECIDING_ROUNDS) * round > rules->deadline)
        return is_clear_win;
    const int rounds = time_alternately(objective, candidate, 2, is_clear_win ? 1 : rules->rounds,
                                        rules->deadline, seconds);
    return seconds[1] <
           (1 - (rounds < LEAST_DECIDING_ROUNDS ? HOPELESS : rules->margin)) * seconds[0];
}

struct search_result search_best(const struct space *space, const struct objective *objective,
                                 const struct rules *rules)
{
    const double begin = objective->now();
    struct search_state state = {space, objective, rules,
                                 .deadline = begin + DESCENT_SHARE * (rules->deadline - begin)};
    for (int wrong = 0;; wrong++) {
        /* Again after a wrong one, which may have drawn the descent away from the right ones. */
        if (space->count > 0)
            explore(&state);
        const bool is_late = wrong > 0 && objective->now() > rules->deadline;
        const int best =
            is_late ? NONE : best_finalist(&state, (objective->now() + rules->deadline) / 2);
        if (best == NONE)
            return (struct search_result){INCUMBENT, INCUMBENT, state.tried, wrong, NAN, NAN};

        double seconds[2];
        const bool wins = beats_incumbent(objective, rules, best, seconds);
        if (!(wins || rules->checks_loser) || objective->is_right(objective->context, best))
            return (struct search_result){
                wins ? best : INCUMBENT, best, state.tried, wrong, seconds[1], seconds[0]};
        state.seconds[best] = INFINITY;
    }
}
