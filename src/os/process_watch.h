/* What the program can do, unannounced, that the engine must know of. */
#ifndef LUGE_OS_PROCESS_WATCH_H
#define LUGE_OS_PROCESS_WATCH_H
#include <stdbool.h>
#include <sys/stat.h>

/* The program may close a descriptor, and open a file of its own under that number. */
struct kept_descriptor {
    int descriptor; /* or -1 */
    struct stat file;
};

bool descriptor_keep(struct kept_descriptor *, int descriptor);
bool descriptor_is_kept(const struct kept_descriptor *);

/* Opens one descriptor, whose fate stands for that of CUDA's. */
void process_watch_descriptors(void);
bool process_closed_descriptors(void);

/* Whether its main thread and all its others have ended, so that only luge's and CUDA's remain. */
bool process_has_no_threads(void);
#endif
