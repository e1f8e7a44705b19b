/* Writing a tuning file, which other nodes may be reading or writing at the same time. */
#ifndef LUGE_TUNING_SAVE_H
#define LUGE_TUNING_SAVE_H
#include "tuning/file.h"

/* Replaces the hardware's own file in one step, keeping the precisions that are not chosen. If the
 * tuning is null, only checks that it could. `message` gets the path, or why it failed. */
bool tuning_save(const struct settings *, const struct hardware *, const struct tuning *,
                 const bool is_chosen[PRECISION_COUNT], struct text *message);
#endif
