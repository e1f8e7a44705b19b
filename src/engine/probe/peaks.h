/* The most that each part of a node can do, with nothing else going on. */
#ifndef LUGE_ENGINE_PROBE_PEAKS_H
#define LUGE_ENGINE_PROBE_PEAKS_H
#include "engine/probe/kernel_operands.h"
#include "engine/probe/kernel_timer.h"

/* Each may overwrite the operands's matrix and spare columns. */
void peaks_of_device(const struct kernel_operands *, struct device_peaks *);
void peaks_of_links(const struct kernel_operands *, double seconds, struct link_peaks *);
void peaks_of_work(const struct kernel_operands *, double seconds, struct work_peaks *);
#endif
