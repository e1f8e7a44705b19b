/* Takes the place of the CUDA back end, so that none of it is linked. */
#include "backend/cuda/backend.h"

struct backend *cuda_backend_open(struct monitor *monitor, const struct device_list *list)
{
    (void)list;
    monitor_fail(monitor, STATUS_NO_DEVICE, "this engine has only host devices");
    return NULL;
}

int cuda_survey(struct monitor *monitor, struct device_facts facts[MAX_DEVICES])
{
    (void)facts;
    cuda_backend_open(monitor, NULL);
    return 0;
}

void resident_batch_run(const struct call *batch, const struct launch_shapes *shapes,
                        struct monitor *monitor)
{
    (void)batch;
    (void)shapes;
    cuda_backend_open(monitor, NULL);
}

bool resident_gpu_name(int gpu, char name[DEVICE_NAME_SIZE])
{
    (void)gpu;
    name[0] = '\0';
    return false;
}
