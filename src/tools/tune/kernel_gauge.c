#include "tools/tune/kernel_gauge.h"

#include <math.h>
#include <unistd.h>

/* A GEMM takes a GPU to its power limit, where the clock wanders by more than designs differ. So a
 * short timing is followed by a rest of so many times its length, which keeps the clock up. */
static const double REST = 1.5, LONGEST_SHORT_SECONDS = 0.02;

/* A design goes into every class, so that a check's other sizes meet it too. */
static struct launch_shapes shapes_of(const struct kernel_trial *trial)
{
    if (trial->piece.kernel != KERNEL_GEMM)
        return *trial->shapes;
    struct launch_shapes shapes = plain_launch_shapes();
    for (int depth = 0; depth < GEMM_DEPTHS; depth++)
        for (int size = 0; size < GEMM_SIZES; size++)
            shapes.gemm[depth][size] = *trial->design;
    return shapes;
}

static double seconds_taken(void *context, bool is_careful)
{
    const struct kernel_trial *trial = context;
    const struct launch_shapes shapes = shapes_of(trial);
    const double least = is_careful ? trial->careful_seconds : trial->quick_seconds;
    const double seconds =
        trial->kernel_timer->seconds(trial->kernel_timer, trial->piece, &shapes, least);
    if (trial->piece.kernel == KERNEL_GEMM && least < LONGEST_SHORT_SECONDS)
        usleep(
            (useconds_t)(1e6 * REST * fmin(seconds + fmax(seconds, least), LONGEST_SHORT_SECONDS)));
    return seconds;
}

static bool is_right(void *context)
{
    const struct kernel_trial *trial = context;
    const struct launch_shapes shapes = shapes_of(trial);
    return trial->kernel_timer->is_right(trial->kernel_timer, trial->piece, &shapes);
}

struct gauge kernel_gauge(struct kernel_trial *trial)
{
    return (struct gauge){trial, seconds_taken, is_right};
}

double kernel_rate(const struct kernel_trial *trial, double seconds)
{
    return trial->kernel_timer->amount(trial->kernel_timer, trial->piece) / seconds;
}
