#include "energy/governor.h"

#include <math.h>

/* The share of the error that one step corrects. Below 1 it does not overshoot, even if the CPU's
 * time answers to the level somewhat more than in proportion. */
static const double GAIN = 0.7;

/* Of the GPU's time. Steps vary, and a late CPU costs time whereas an early one costs little. */
static const double MARGIN = 0.1;

/* A step says little about levels far below its own, where the work may no longer fit the caches.
 */
static const double STEEPEST_FALL = 4;

/* Rounding up keeps it from hunting between two levels: it goes down only if the step fits the
 * error with room to spare, and so has no cause to come back. */
void governor_observe(struct governor *governor, struct step_times times)
{
    const double error = (1 - MARGIN) * times.gpu - times.cpu;
    const double allowed = times.busy + GAIN * error;
    const double wanted = allowed > 0 ? ceil(governor->level * (times.busy / allowed)) : INFINITY;
    const double least = fmax(governor->lowest, ceil(governor->level / STEEPEST_FALL));
    governor->level = (int)fmax(least, fmin(governor->highest, wanted));
}
