/* Folders that a test makes and removes. */
#ifndef LUGE_TESTING_SUPPORT_SCRATCH_H
#define LUGE_TESTING_SUPPORT_SCRATCH_H
#include <limits.h>

/* A new one under TMPDIR. A failure ends the test. */
void scratch_make(char path[PATH_MAX]);

/* A file, or a folder with all that it holds. */
void scratch_remove(const char *path);
#endif
