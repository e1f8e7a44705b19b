#ifndef LUGE_DEVICE_PEAKS_H
#define LUGE_DEVICE_PEAKS_H
#include "base/view.h"

/* Per second, from loops that do nothing else. Zero if unknown. */
struct device_peaks {
    double flops[PRECISION_COUNT];
    double shared_bytes, cache_bytes, memory_bytes;
};
#endif
