/* The keys of a tuning file: their names, places and ranges. */
#ifndef LUGE_TUNING_KEYS_H
#define LUGE_TUNING_KEYS_H
#include "tuning/tuning.h"

enum { MODEL_NAME_SIZE = 64 };

/* What a tuning belongs to. Empty or zero where that is not known. */
struct hardware {
    char gpu[MODEL_NAME_SIZE];
    char other_gpu[MODEL_NAME_SIZE]; /* the first that is of another model */
    int cublas;                      /* its major version */
    int gpus, devices;               /* a GPU may serve as several devices */
    char cpu[MODEL_NAME_SIZE];
    int threads;
};

/* Copies a name, without what a line of a file could not hold. */
void model_name_set(char name[MODEL_NAME_SIZE], struct word);

struct tuning_values {
    struct hardware hardware;
    struct tuning tuning;
};

/* One value, such as d.block.factor.host.8192. */
struct tuning_slot {
    const struct tuning_key *key;
    int precision; /* -1 if it has none */
    int index;     /* among the key's slots of that precision */
    size_t offset; /* in struct tuning_values; a multiple of sizeof(int) */
    size_t size;
};

/* Steps through all slots in a file's order, from one that is all zero. False after the last. */
bool tuning_slot_next(struct tuning_slot *);

/* False if there is no such slot. */
bool tuning_slot_named(struct word name, struct tuning_slot *);
void tuning_slot_append_name(const struct tuning_slot *, struct text *);

/* False, with nothing changed, if the value is malformed or out of range. */
bool tuning_slot_parse(const struct tuning_slot *, struct word value, struct tuning_values *);

/* Completes "expected ...". */
void tuning_slot_append_range(const struct tuning_slot *, struct text *);

/* Whether the value leaves things to the built-in model, so that it needs no line. */
bool tuning_slot_is_auto(const struct tuning_slot *, const struct tuning_values *);

/* A measured figure that is out of range is written as the nearest that is not. */
void tuning_slot_append_value(const struct tuning_slot *, const struct tuning_values *,
                              struct text *);
#endif
