/* A temporary limit on the clocks of some CPUs, through Linux's cpufreq. */
#ifndef LUGE_ENERGY_CPUFREQ_H
#define LUGE_ENERGY_CPUFREQ_H
#include "base/text.h"
#include "os/thread.h"

#define CPUFREQ_ROOT "/sys/devices/system/cpu"

struct cpufreq;

/* Takes charge of the CPUs' limits, which no other luge then touches. Null, with the cause in
 * `why`, if it may not set them all or that would slow another CPU. They are restored even if the
 * process dies. A process has one claim at a time, and one `root`, which must outlive it. */
struct cpufreq *cpufreq_claim(const char *root, const struct cores *, struct text *why);

/* The least fraction of their present limits that some of the clocks can go down to. */
double cpufreq_least_fraction(const struct cpufreq *);

/* Limits each clock to that fraction of the limit that it had. False if a write failed. */
bool cpufreq_limit(struct cpufreq *, double fraction);

/* Restores the limits and frees it. False if a limit could not be restored. */
bool cpufreq_release(struct cpufreq *);
#endif
