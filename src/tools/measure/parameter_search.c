#include "tools/measure/parameter_search.h"

#include "os/clock.h"
#include "tools/message.h"

#include <stdlib.h>

struct parameter_search *
parameter_search_create(void *parameter, size_t size, struct measure measure, int axes,
                        void (*describe)(const union value *, struct text *))
{
    assert(size <= sizeof(union value) && axes <= MAX_AXES);
    struct parameter_search *search = allocated(calloc(1, sizeof *search));
    search->parameter = parameter;
    search->size = size;
    search->measure = measure;
    search->describe = describe;
    search->space.axes = axes;
    return search;
}

void add_candidate(struct parameter_search *search, struct point point, union value value)
{
    assert(search->space.count < MAX_CANDIDATES);
    search->value[search->space.count] = value;
    search->space.point[search->space.count++] = point;
}

const union value *candidate_value(const struct parameter_search *search, int candidate)
{
    return candidate == INCUMBENT ? &search->incumbent : &search->value[candidate];
}

static struct measure take_value(const struct parameter_search *search, int candidate)
{
    memcpy(search->parameter, candidate_value(search, candidate), search->size);
    return search->measure;
}

static double seconds(void *search, int candidate, bool is_careful)
{
    const struct measure measure = take_value(search, candidate);
    return measure.seconds(measure.context, is_careful);
}

static bool is_right(void *search, int candidate)
{
    const struct measure measure = take_value(search, candidate);
    return measure.is_right(measure.context);
}

struct objective parameter_objective(struct parameter_search *search)
{
    return (struct objective){search, seconds, is_right, clock_seconds};
}

struct search_result parameter_search_run(struct parameter_search *search,
                                          const struct rules *rules)
{
    memcpy(&search->incumbent, search->parameter, search->size);
    const struct objective objective = parameter_objective(search);
    const struct search_result result = search_best(&search->space, &objective, rules);
    take_value(search, result.winner);
    return result;
}
