#ifndef LUGE_TESTING_SUPPORT_GPU_H
#define LUGE_TESTING_SUPPORT_GPU_H

/* Why this build cannot be tested on a GPU here, or null if it can. It asks the driver and not
 * luge, so that a broken CUDA back end fails the tests instead of skipping them. */
const char *gpu_obstacle(void);
#endif
