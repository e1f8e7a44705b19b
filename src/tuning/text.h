/* The text of a tuning file. docs/tuning.md describes it. */
#ifndef LUGE_TUNING_TEXT_H
#define LUGE_TUNING_TEXT_H
#include "tuning/keys.h"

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
