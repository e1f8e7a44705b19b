/* Finding, reading and writing the tuning file for some hardware. Any thread may call these at any
 * time. */
#ifndef LUGE_TUNING_FILE_H
#define LUGE_TUNING_FILE_H
#include "tuning/text.h"

/* Under sysconfdir. Tests point it elsewhere. */
extern const char *tuning_site_directory;

struct tuning_source {
    const char *path; /* never freed; null if no file is in force */
    bool is_whole;    /* or else only the GPU's part applies */
};

/* Lays the file's values over the tuning. A file that cannot be used changes nothing, and gets one
 * warning in the life of the process. Hardware with no threads gets only the GPU's part. */
struct tuning_source tuning_load(const struct settings *, const struct hardware *, struct tuning *);

/* Replaces the hardware's own file in one step, as other nodes may be using it. It keeps the
 * precisions that are not chosen. If the tuning is null, only checks that it could. `message` gets
 * the path, or why it failed. */
bool tuning_save(const struct settings *, const struct hardware *, const struct tuning *,
                 const bool is_chosen[PRECISION_COUNT], struct text *message);

/* The rest is for save.c. */

enum { TUNING_PATH_SIZE = SETTING_PATH_SIZE + 256 };

/* The hardware's own file: the one that LUGE_TUNING names, or else one in the directory that it
 * names, or in the user's. False if there is no such directory, as in a setuid program. */
bool tuning_own_path(const struct settings *, const struct hardware *, char path[TUNING_PATH_SIZE]);

bool tuning_fail_by_errno(struct tuning_fault *);
bool tuning_read(const char *path, struct tuning_record *, struct tuning_fault *);

/* Whether the hardware is all that a file's says, cuBLAS apart. */
bool hardware_matches(const struct hardware *in_file, const struct hardware *);

/* False, with the fault, if the record is for another GPU or another cuBLAS. */
bool tuning_is_fresh(const struct tuning_record *, const struct hardware *, struct tuning_fault *);
#endif
