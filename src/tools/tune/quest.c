#include "tools/tune/quest.h"

#include "os/clock.h"
#include "tools/message.h"

#include <stdlib.h>

struct quest *quest_create(void *parameter, size_t size, struct gauge gauge, int axes,
                           void (*describe)(const union value *, struct text *))
{
    assert(size <= sizeof(union value) && axes <= MAX_AXES);
    struct quest *quest = allocated(calloc(1, sizeof *quest));
    quest->parameter = parameter;
    quest->size = size;
    quest->gauge = gauge;
    quest->describe = describe;
    quest->space.axes = axes;
    return quest;
}

void quest_add(struct quest *quest, struct point point, union value value)
{
    assert(quest->space.count < MAX_CANDIDATES);
    quest->value[quest->space.count] = value;
    quest->space.point[quest->space.count++] = point;
}

const union value *quest_value(const struct quest *quest, int candidate)
{
    return candidate == INCUMBENT ? &quest->incumbent : &quest->value[candidate];
}

static struct gauge take_value(const struct quest *quest, int candidate)
{
    memcpy(quest->parameter, quest_value(quest, candidate), quest->size);
    return quest->gauge;
}

static double seconds(void *quest, int candidate, bool is_careful)
{
    const struct gauge gauge = take_value(quest, candidate);
    return gauge.seconds(gauge.context, is_careful);
}

static bool is_right(void *quest, int candidate)
{
    const struct gauge gauge = take_value(quest, candidate);
    return gauge.is_right(gauge.context);
}

struct judge quest_judge(struct quest *quest)
{
    return (struct judge){quest, seconds, is_right, clock_seconds};
}

struct finding quest_run(struct quest *quest, const struct rules *rules)
{
    memcpy(&quest->incumbent, quest->parameter, quest->size);
    const struct judge judge = quest_judge(quest);
    const struct finding finding = search(&quest->space, &judge, rules);
    take_value(quest, finding.winner);
    return finding;
}
