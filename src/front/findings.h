/* What this process has found out about each list of devices that it has tried. */
#ifndef LUGE_FRONT_FINDINGS_H
#define LUGE_FRONT_FINDINGS_H
#include "front/offload.h"

struct finding {
    struct device_list devices;
    enum status status; /* anything but STATUS_OK is for good */
    char detail[STATUS_DETAIL_SIZE];
    struct machine machine;
};

/* The latest one, or null. It stays valid and unchanged. */
const struct finding *finding_for(const struct device_list *);

/* Without memory for the copy, the next call just finds it out again. */
void finding_keep(const struct finding *);
#endif
