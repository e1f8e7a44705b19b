/* The tuning of a GPU on which no node is open, for batches that run on the caller's thread. */
#ifndef LUGE_ENGINE_RESIDENT_TUNING_H
#define LUGE_ENGINE_RESIDENT_TUNING_H
#include "device/backend.h"

struct resident_tuning {
    struct launch_shapes shapes;
    const char *path; /* of the file in force, or null */
};

typedef bool gpu_namer(int gpu, char name[DEVICE_NAME_SIZE]);

/* Takes no lock. Only the first call for a GPU and a LUGE_TUNING allocates, names the GPU or
 * reads a file. */
struct resident_tuning resident_tuning_for(int gpu, enum precision, const struct settings *,
                                           gpu_namer *);
#endif
