/* The parts of `luge tune`. Each keeps to the tuner's deadline. */
#ifndef LUGE_TOOLS_TUNE_GROUPS_H
#define LUGE_TOOLS_TUNE_GROUPS_H
#include "tools/tune/tuner.h"

/* peaks.c. What depends on no precision is measured only the first time. */
void measure_peaks(struct tuner *, struct kernel_timer *, bool is_first);

/* kernels.c */
void tune_transposes(struct tuner *, struct kernel_timer *);
void tune_swaps(struct tuner *, struct kernel_timer *);
void tune_gemms(struct tuner *, struct kernel_timer *);
void tune_batches(struct tuner *, struct kernel_timer *);

/* peaks.c again, on whole calls. It sets the quick order. */
void measure_calls(struct tuner *);

/* plans.c */
void tune_staging(struct tuner *);
void tune_leaves(struct tuner *);
void tune_sweeps(struct tuner *);
void tune_stealing(struct tuner *);

/* thresholds.c */
void tune_offloading(struct tuner *);

/* confirm.c. Prints before and after, and takes back what is slower than built in. False if a
 * result was wrong. */
bool confirm_tuning(struct tuner *);

/* exhaustive.c. False, after a complaint, if there was nothing to compare. */
bool compare_with_exhaustive(struct tuner *);
#endif
