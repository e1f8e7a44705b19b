#include "device/machine.h"

enum status machine_finish(const struct machine *machine)
{
    for (int d = 0; d < machine->devices; d++) {
        const struct device *device = &machine->device[d];
        for (int lane = 0; lane < LANE_COUNT; lane++)
            queue_finish(device->lane[lane]);
        if (device->copier)
            queue_finish(device->copier);
        queue_finish(device->panel);
        queue_finish(device->transfer);
        queue_finish(device->compute);
    }
    return machine->monitor->status;
}
