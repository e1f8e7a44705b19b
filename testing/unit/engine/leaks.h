/* Counts the heap blocks of a program that is linked with leak_flags. Host devices take their
 * memory, pinned or not, from the heap too. */
#ifndef LUGE_TESTING_UNIT_ENGINE_LEAKS_H
#define LUGE_TESTING_UNIT_ENGINE_LEAKS_H
#include "testing/unit/engine/rig.h"

/* Closes the rig's devices, and returns how many blocks the program then holds. */
int64_t blocks_held_at_rest(struct rig *);
#endif
