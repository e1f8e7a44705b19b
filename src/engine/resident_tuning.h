/* The tuning of a card on which no node is open, for batches that run on the caller's thread. */
#ifndef LUGE_ENGINE_RESIDENT_TUNING_H
#define LUGE_ENGINE_RESIDENT_TUNING_H
#include "device/backend.h"

struct resident_tuning {
    struct launch_shapes shapes;
    const char *path; /* of the file in force, or null */
};

typedef bool card_namer(int card, char name[DEVICE_NAME_SIZE]);

/* Takes no lock. Only the first call for a card and a LUGE_TUNING allocates, names the card or
 * reads a file. */
struct resident_tuning resident_tuning_for(int card, enum precision, const struct settings *,
                                           card_namer *);
#endif
