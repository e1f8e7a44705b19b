/* What the program can do, unannounced, that the driver must know of. */
#ifndef LUGE_OS_PROCESS_WATCH_H
#define LUGE_OS_PROCESS_WATCH_H
#include <stdbool.h>

/* Opens one descriptor, whose fate stands for that of CUDA's. */
void process_watch_descriptors(void);
bool process_closed_descriptors(void);

/* Whether its main thread and all its others have ended, so that only luge's and CUDA's remain. */
bool process_has_no_threads(void);
#endif
