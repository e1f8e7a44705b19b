#include "tools/measure/kernel_measure.h"

#include <math.h>
#include <unistd.h>

/* A GEMM takes a GPU to its power limit, where the clock wanders by more than designs differ. So a
 * short timing is followed by a rest of so many times its length, which keeps the clock up. */
static const double REST = 1.5, LONGEST_SHORT_SECONDS = 0.02;

/* A design goes into every class, so that a check's other sizes meet it too. */
static struct launch_shapes shapes_of(const struct timed_kernel *timed)
{
    if (!timed->design)
        return *timed->shapes;
    struct launch_shapes shapes = plain_launch_shapes();
    for (int depth = 0; depth < GEMM_DEPTHS; depth++)
        for (int size = 0; size < GEMM_SIZES; size++)
            shapes.gemm[depth][size] = *timed->design;
    return shapes;
}

static double seconds_taken(void *context, bool is_careful)
{
    const struct timed_kernel *timed = context;
    const struct launch_shapes shapes = shapes_of(timed);
    const double least = is_careful ? timed->careful_seconds : timed->quick_seconds;
    const double seconds =
        timed->kernel_timer->seconds(timed->kernel_timer, timed->piece, &shapes, least);
    if (timed->piece.kernel == KERNEL_GEMM && least < LONGEST_SHORT_SECONDS)
        usleep(
            (useconds_t)(1e6 * REST * fmin(seconds + fmax(seconds, least), LONGEST_SHORT_SECONDS)));
    return seconds;
}

static bool is_right(void *context)
{
    const struct timed_kernel *timed = context;
    const struct launch_shapes shapes = shapes_of(timed);
    return timed->kernel_timer->is_right(timed->kernel_timer, timed->piece, &shapes);
}

struct measure kernel_measure(struct timed_kernel *timed)
{
    return (struct measure){timed, seconds_taken, is_right};
}

double kernel_rate(const struct timed_kernel *timed, double seconds)
{
    return timed->kernel_timer->amount(timed->kernel_timer, timed->piece) / seconds;
}
