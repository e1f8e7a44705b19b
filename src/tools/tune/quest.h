/* A search for the value of one parameter, which takes each candidate's value while it is gauged.
 */
#ifndef LUGE_TOOLS_TUNE_QUEST_H
#define LUGE_TOOLS_TUNE_QUEST_H
#include "base/text.h"
#include "tools/tune/search.h"
#include "tuning/tuning.h"

/* As struct judge, for whatever value the parameter has now. */
struct gauge {
    void *context;
    double (*seconds)(void *context, bool is_careful);
    bool (*is_right)(void *context);
};

union value {
    int number[2];
    struct gemm_design design;
    struct sweep_tuning sweep;
    struct steal steal;
};

struct quest {
    void *parameter;
    size_t size; /* of the parameter, which is one of a value's members */
    struct gauge gauge;
    void (*describe)(const union value *, struct text *);
    struct space space;
    union value value[MAX_CANDIDATES], incumbent;
};

/* It has no candidates yet. To be freed. */
struct quest *quest_create(void *parameter, size_t size, struct gauge, int axes,
                           void (*describe)(const union value *, struct text *));
void quest_add(struct quest *, struct point, union value);

const union value *quest_value(const struct quest *, int candidate);
struct judge quest_judge(struct quest *);

/* The incumbent is the parameter's value at the start, and the winner is its value at the end. */
struct finding quest_run(struct quest *, const struct rules *);
#endif
