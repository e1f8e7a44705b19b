/* Times one LAPACK call with and without luge, in turns. */
#include "os/clock.h"
#include "tools/bench/implementations/with_luge.h"
#include "tools/bench/modes/modes.h"
#include "tools/measure/lapack.h"
#include "tools/measure/proc.h"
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

struct copies {
    int64_t count;
    size_t bytes;             /* of each problem's block */
    struct problem *problems; /* and after `count` of them, one that keeps the input */
};

struct turns {
    const char *owner;
    struct call_binding lapack;
    int turns;
    double turn[MOST_TURNS], best, spent; /* seconds */
};

static void take_turn(const struct copies *copies, struct turns *side)
{
    const struct problem *problems = copies->problems, *last = &problems[copies->count - 1];
    const double called = clock_seconds();
    if (side->best > THREADED_SECONDS)
        wait_for_quiet();
    const double begin = clock_seconds();
    double best = INFINITY;
    int infos = 0;
    do {
        for (int64_t i = 0; i < copies->count; i++)
            memcpy(problems[i].a.data, problems[copies->count].a.data, copies->bytes);
        const double start = clock_seconds();
        for (int64_t i = 0; i < copies->count; i++)
            infos |= binding_run(&side->lapack, &problems[i]);
        best = fmin(best, (clock_seconds() - start) / (double)copies->count);
    } while (clock_seconds() < begin + SECONDS_PER_TURN);

    if (infos != 0 || !(residual_ratio(last, SMALL_XA_MINUS_I, side->turns) < RESIDUAL_LIMIT))
        errx(EXIT_FAILURE, "%s's %c%s gave a wrong result at n = %" PRId64, side->owner,
             last->a.type->letter, tasks[last->task].name, last->a.rows);
    side->turn[side->turns++] = best;
    side->best = fmin(side->best, best);
    side->spent += clock_seconds() - called;
}

static bool is_settled(const struct turns *side)
{
    int agreeing = 0;
    for (int i = 0; i < side->turns; i++)
        agreeing += side->turn[i] <= AGREEMENT * side->best;
    if (side->spent > SECONDS_PER_SIDE)
        return side->turns >= AGREEING_TURNS;
    return side->turns >= LEAST_TURNS && agreeing >= AGREEING_TURNS;
}

static struct pair alternate(const struct copies *copies, struct turns *cpu, struct turns *luge,
                             bool skips_cpu, int64_t most_turns)
{
    for (int turn = 0; turn < most_turns; turn++) {
        if (!skips_cpu)
            take_turn(copies, cpu);
        skips_cpu |= cpu->best > LONG_SECONDS;
        take_turn(copies, luge);
        const bool is_both_long = skips_cpu && luge->best > LONG_SECONDS;
        if (is_both_long || (is_settled(luge) && (skips_cpu || is_settled(cpu))))
            break;
    }
    return (struct pair){cpu->best, luge->best};
}

struct pair paired_timing(const struct problem *shape, const struct options *options)
{
    const int64_t n = shape->a.rows, bytes = round_up((int64_t)problem_bytes(shape), ALIGNMENT);
    struct copies copies = {max64(1, ROW_BYTES / bytes), (size_t)bytes, NULL};
    const size_t blocks = (size_t)copies.count + 1;
    if ((double)blocks * (double)bytes > host_bytes_available()) {
        warnx("order %" PRId64 " does not fit in host memory", n);
        return (struct pair){NAN, NAN};
    }
    char *block = allocated(aligned_alloc(ALIGNMENT, blocks * copies.bytes));
    copies.problems = allocated(calloc(blocks, sizeof *copies.problems));
    for (size_t i = 0; i < blocks; i++) {
        copies.problems[i] = *shape;
        problem_place(&copies.problems[i], block + i * copies.bytes);
    }
    problem_reset(&copies.problems[copies.count]);
    lapack_prepare(luge_library(), &copies.problems[copies.count]);

    struct turns cpu = {"OpenBLAS", lapack_bind(openblas_library(), shape), .best = NAN};
    struct turns luge = {"luge", lapack_bind(luge_library(), shape), .best = NAN};
    const int64_t turns = options->has_repeats ? min64(options->repeats, MOST_TURNS) : MOST_TURNS;
    const struct pair best = alternate(&copies, &cpu, &luge, n > options->openblas_limit, turns);

    free(cpu.lapack.context);
    free(luge.lapack.context);
    free(copies.problems);
    free(block);
    return best;
}
