/* Why the engine could not do something. A singular matrix is a result, not a status. */
#ifndef LUGE_BASE_STATUS_H
#define LUGE_BASE_STATUS_H

enum status {
    STATUS_OK,
    STATUS_NO_DEVICE,     /* no driver, no such GPU, or a build without CUDA */
    STATUS_NO_MEMORY,     /* on a device, pinned, or under LUGE_MEMORY; a later call may fit */
    STATUS_NO_THREADS,    /* a thread could not be started */
    STATUS_OTHER_GPU,     /* the arrays are on a GPU that the settings leave out */
    STATUS_LOADER_BUSY,   /* another thread keeps the dynamic loader locked */
    STATUS_DEVICE_FAILED, /* an operation failed */
};

enum { STATUS_DETAIL_SIZE = 160 };
#endif
