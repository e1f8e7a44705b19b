#include "tools/bench/rivalry.h"

#include "os/clock.h"
#include "tools/bench/measure.h"
#include "tools/bench/platform.h"
#include "tools/bench/with_luge.h"
#include "tools/bench/with_openblas.h"
#include "tools/message.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Turns go on until each side's best time has nearly recurred, so that it is no accident. */
enum { LEAST_TURNS = 5, MOST_TURNS = 60, AGREEING_TURNS = 3 };
static const double AGREEMENT = 1.02, SECONDS_PER_TURN = 0.01, SECONDS_PER_SIDE = 3;

/* A call of the first length may have woken OpenBLAS's threads. One of the second runs once. */
static const double THREADED_SECONDS = 1e-3, LONG_SECONDS = 1;

/* Small problems are solved many in a row, so that the clock can resolve one. */
enum { ROW_BYTES = 128 << 10, ALIGNMENT = 64 };

static const struct {
    const char *spelling;
    enum task checked_as;
    bool takes_factors;
} names[NAME_COUNT] = {
    [NAME_GETRF] = {"getrf", TASK_GETRF, false}, [NAME_GETRI] = {"getri", TASK_GETRF_GETRI, true},
    [NAME_GETRS] = {"getrs", TASK_GESV, true},   [NAME_GESV] = {"gesv", TASK_GESV, false},
    [NAME_GETC2] = {"getc2", TASK_GETRF, false},
};

struct course {
    enum lapack_name name;
    int64_t count;
    size_t bytes;             /* of each problem's block */
    struct problem *problems; /* and after `count` of them, one that keeps the input */
    void *work;
};

struct rival {
    const char *owner;
    struct lapack lapack;
    int turns;
    double turn[MOST_TURNS], best, spent; /* seconds */
};

const char *lapack_name(int name)
{
    return name < NAME_COUNT ? names[name].spelling : NULL;
}

static int call(const struct course *course, const struct lapack *lapack, const struct problem *x)
{
    switch (course->name) {
    case NAME_GETRF:
        return lapack_getrf(lapack, x->a, x->pivots);
    case NAME_GETRI:
        return lapack_getri(lapack, x->a, x->pivots, course->work);
    case NAME_GETRS:
        return lapack_getrs(lapack, x->a, x->pivots, x->b);
    case NAME_GESV:
        return lapack_gesv(lapack, x->a, x->pivots, x->b);
    default:
        return lapack_getc2(lapack, x->a, x->pivots, x->col_pivots);
    }
}

static void take_turn(const struct course *course, struct rival *side)
{
    const struct problem *problems = course->problems, *last = &problems[course->count - 1];
    const double called = clock_seconds();
    if (side->best > THREADED_SECONDS)
        wait_for_quiet();
    const double begin = clock_seconds();
    double best = INFINITY;
    int infos = 0;
    do {
        for (int64_t i = 0; i < course->count; i++)
            memcpy(problems[i].a.data, problems[course->count].a.data, course->bytes);
        const double start = clock_seconds();
        for (int64_t i = 0; i < course->count; i++)
            infos |= call(course, &side->lapack, &problems[i]);
        best = fmin(best, (clock_seconds() - start) / (double)course->count);
    } while (clock_seconds() < begin + SECONDS_PER_TURN);

    if (infos != 0 || !(residual_ratio(last, SMALL_XA_MINUS_I, side->turns) < RESIDUAL_LIMIT))
        errx(EXIT_FAILURE, "%s's %c%s gave a wrong result at n = %" PRId64, side->owner,
             last->a.type->letter, lapack_name(course->name), last->a.rows);
    side->turn[side->turns++] = best;
    side->best = fmin(side->best, best);
    side->spent += clock_seconds() - called;
}

static bool is_settled(const struct rival *side)
{
    int agreeing = 0;
    for (int i = 0; i < side->turns; i++)
        agreeing += side->turn[i] <= AGREEMENT * side->best;
    if (side->spent > SECONDS_PER_SIDE)
        return side->turns >= AGREEING_TURNS;
    return side->turns >= LEAST_TURNS && agreeing >= AGREEING_TURNS;
}

static struct pair alternate(const struct course *course, struct rival *cpu, struct rival *luge,
                             bool skips_cpu, int64_t most_turns)
{
    for (int turn = 0; turn < most_turns; turn++) {
        if (!skips_cpu)
            take_turn(course, cpu);
        skips_cpu |= cpu->best > LONG_SECONDS;
        take_turn(course, luge);
        const bool is_both_long = skips_cpu && luge->best > LONG_SECONDS;
        if (is_both_long || (is_settled(luge) && (skips_cpu || is_settled(cpu))))
            break;
    }
    return (struct pair){cpu->best, luge->best};
}

struct pair time_rivals(enum lapack_name name, const struct scalar *type, int64_t n,
                        const struct options *options)
{
    const struct problem shape =
        problem_of(names[name].checked_as, type, n, options->nrhs, options->extra_ld);
    const int64_t bytes =
        round_up((int64_t)problem_bytes(&shape) + n * (int64_t)sizeof(int32_t), ALIGNMENT);
    struct course course = {name, max64(1, ROW_BYTES / bytes), (size_t)bytes, NULL, NULL};
    const size_t blocks = (size_t)course.count + 1;
    if ((double)blocks * (double)bytes > host_bytes_available()) {
        warnx("order %" PRId64 " does not fit in host memory", n);
        return (struct pair){NAN, NAN};
    }

    char *block = allocated(aligned_alloc(ALIGNMENT, blocks * course.bytes));
    course.problems = allocated(calloc(blocks, sizeof *course.problems));
    course.work = lapack_work_for(shape.a);
    for (size_t i = 0; i < blocks; i++) {
        struct problem *problem = &course.problems[i];
        *problem = shape;
        problem_place(problem, block + i * course.bytes);
        problem->col_pivots = name == NAME_GETC2 ? problem->pivots + n : NULL;
    }

    struct rival cpu = {"OpenBLAS", lapack_in(openblas_library(), type), .best = NAN};
    struct rival luge = {"luge", lapack_in(luge_library(), type), .best = NAN};
    const struct problem *input = &course.problems[course.count];
    problem_reset(input);
    if (names[name].takes_factors)
        lapack_getrf(&luge.lapack, input->a, input->pivots);
    const int64_t turns = options->has_repeats ? min64(options->repeats, MOST_TURNS) : MOST_TURNS;
    const struct pair best = alternate(&course, &cpu, &luge, n > options->openblas_limit, turns);

    free(course.work);
    free(course.problems);
    free(block);
    return best;
}
