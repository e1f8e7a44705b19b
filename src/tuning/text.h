/* The text of a tuning file, and its keys' names, places and ranges. See docs/tuning.md. */
#ifndef LUGE_TUNING_TEXT_H
#define LUGE_TUNING_TEXT_H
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

/* A file with every key takes a twentieth of the most. */
enum { TUNING_FORMAT = 1, MOST_TUNING_BYTES = 512 << 10 };

/* What a file says. A value that it does not give is zero. */
struct tuning_record {
    int format; /* 0 if the text is no tuning file at all */
    struct tuning_values values;
    struct {
        int line;
        bool is_given; /* and not as "auto" */
    } at[sizeof(struct tuning_values) / sizeof(int)];
};

struct tuning_fault {
    int line;           /* 0 if it is the whole file's */
    bool is_from_errno; /* so the text may be sound */
    char cause[LINE_SIZE / 2];
};

/* Fills in the fault, and returns false. */
__attribute__((format(printf, 3, 4))) bool tuning_fail(struct tuning_fault *, int line,
                                                       const char *format, ...);

bool tuning_parse(struct word text, struct tuning_record *, struct tuning_fault *);
void tuning_format(const struct tuning_record *, struct text *);

/* Copies the values that are given: the GPU's, and if asked the node's too. */
void tuning_record_apply(const struct tuning_record *, bool with_node, struct tuning *);

/* Replaces all but the precisions that are not chosen. */
void tuning_record_update(struct tuning_record *, const struct tuning_values *,
                          const bool is_chosen[PRECISION_COUNT]);
#endif
