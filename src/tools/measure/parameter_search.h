/* A search for the value of one parameter, which has each candidate's value while that is timed. */
#ifndef LUGE_TOOLS_MEASURE_PARAMETER_SEARCH_H
#define LUGE_TOOLS_MEASURE_PARAMETER_SEARCH_H
#include "base/text.h"
#include "tools/measure/search.h"
#include "tuning/tuning.h"

/* As struct objective, for whatever value the parameter has now. */
struct measure {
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

struct parameter_search {
    void *parameter;
    size_t size; /* of the parameter, which is one of a value's members */
    struct measure measure;
    void (*describe)(const union value *, struct text *);
    struct space space;
    union value value[MAX_CANDIDATES], incumbent;
};

/* It has no candidates yet. To be freed. */
struct parameter_search *
parameter_search_create(void *parameter, size_t size, struct measure, int axes,
                        void (*describe)(const union value *, struct text *));
void add_candidate(struct parameter_search *, struct point, union value);

const union value *candidate_value(const struct parameter_search *, int candidate);
struct objective parameter_objective(struct parameter_search *);

/* The incumbent is the parameter's value at the start, and the winner is its value at the end. */
struct search_result parameter_search_run(struct parameter_search *, const struct rules *);
#endif
