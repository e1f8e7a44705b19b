/* A process that restores cpufreq's limits if this one ends while they are lowered, however it
 * ends. There is one for each process, and only one thread at a time may use it. */
#ifndef LUGE_ENERGY_WATCHDOG_H
#define LUGE_ENERGY_WATCHDOG_H
#include "base/text.h"

/* Starts it unless it runs. Returns a descriptor of `root`/online that it shares, so that locks on
 * that file last until it has done its work; or -1, with the cause in `why`. */
int watchdog_start(const char *root, struct text *why);

/* The limits added since the last commit replace those that it would restore. */
bool watchdog_add(int cpu, int64_t kilohertz);
bool watchdog_commit(void);
#endif
