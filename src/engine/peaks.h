/* The most that each part of a node can do, with nothing else going on. */
#ifndef LUGE_ENGINE_PEAKS_H
#define LUGE_ENGINE_PEAKS_H
#include "engine/rig.h"
#include "engine/workbench.h"

/* Each may overwrite the rig's matrix and spare columns. */
void peaks_of_device(const struct rig *, struct device_peaks *);
void peaks_of_links(const struct rig *, double seconds, struct link_peaks *);
void peaks_of_work(const struct rig *, double seconds, struct work_peaks *);
#endif
