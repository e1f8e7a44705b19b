/* Poses a sample, makes its call and judges it. Any number of threads may do so at once, so the
 * log is left to the caller. Faults go to expect(). */
#ifndef LUGE_TESTING_ROUTINES_PROPERTIES_EXERCISE_H
#define LUGE_TESTING_ROUTINES_PROPERTIES_EXERCISE_H
#include "testing/routines/contract/batch/problem.h"
#include "testing/routines/properties/sample.h"

/* For problem_free. */
struct problem sample_pose(const struct sample *sample);

/* One call, on the environment's devices. Returns the outcome as a new batch. */
struct members sample_call(const struct sample *sample, const struct problem *problem);

/* Frees the result. */
void sample_judge(const struct sample *sample, const struct problem *problem,
                  struct members result);
#endif
