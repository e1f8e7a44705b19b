#include "tools/tune/tuner.h"

#include "os/clock.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void tuner_begin_part(struct tuner *tuner, const char *activity, double weight)
{
    const double now = clock_seconds();
    tuner->deadline = now + (tuner->end - now) * fmin(1, weight / tuner->parts_left);
    tuner->parts_left -= weight;
    progress_announce(&tuner->progress, tuner->type->letter, activity);
}

double tuner_seconds_left(const struct tuner *tuner)
{
    return tuner->deadline - clock_seconds();
}

double tuner_slice(const struct tuner *tuner, double searches)
{
    return clock_seconds() + tuner_seconds_left(tuner) / fmax(1, searches);
}

bool tuner_is_built_in(const struct tuner *tuner, const struct tuning *tuning, enum precision p)
{
    /* NOLINTBEGIN(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): a copy */
    return memcmp(&tuning->gpu[p], &tuner->built_in.gpu[p], sizeof *tuning->gpu) == 0 &&
           memcmp(&tuning->node[p], &tuner->built_in.node[p], sizeof *tuning->node) == 0;
    /* NOLINTEND(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c) */
}

static void *counterpart(const struct tuner *tuner, struct tuning *other, const void *parameter)
{
    return (char *)other + ((const char *)parameter - (const char *)&tuner->trial);
}

void tuner_keep(struct tuner *tuner, const void *parameter, size_t size)
{
    memcpy(counterpart(tuner, &tuner->found, parameter), parameter, size);
}

static void print_finding(struct tuner *tuner, const struct quest *quest, const char *label,
                          struct finding finding)
{
    char line[LINE_SIZE];
    struct text text = text_in(line, sizeof line);
    text_append(&text, "  %-26s %3d of %3d tried", label, finding.tried, quest->space.count);
    if (finding.quickest != INCUMBENT) {
        text_append(&text, " %9.3f -> %9.3f ms  %s: ", 1e3 * finding.incumbent_seconds,
                    1e3 * finding.seconds, finding.winner == INCUMBENT ? "no gain" : "chosen");
        quest->describe(quest_value(quest, finding.quickest), &text);
    }
    if (finding.wrong > 0)
        text_append(&text, "; %d REFUSED as wrong", finding.wrong);
    progress_print(&tuner->progress, "%s", line);
}

struct finding tuner_run(struct tuner *tuner, struct quest *quest, const struct rules *rules,
                         const char *label)
{
    union value unsearched;
    const void *start = counterpart(tuner, &tuner->start, quest->parameter);
    memcpy(&unsearched, quest->parameter, quest->size);
    memcpy(quest->parameter, start, quest->size);
    const struct finding finding = quest_run(quest, rules);
    if (finding.tried == 0) {
        memcpy(quest->parameter, &unsearched, quest->size);
        return finding;
    }
    if (tuner->options->starts_poor)
        memcpy(counterpart(tuner, &tuner->before, quest->parameter), start, quest->size);
    tuner_keep(tuner, quest->parameter, quest->size);
    print_finding(tuner, quest, label, finding);
    return finding;
}

void tuner_note_nearness(struct tuner *tuner, double rate, double peak, bool is_flops,
                         const char *peak_name, const char *work_format, ...)
{
    if (!(rate > 0 && peak > 0) || tuner->nearnesses == MOST_NEARNESSES)
        return;
    struct nearness *nearness = &tuner->nearness[tuner->nearnesses++];
    *nearness = (struct nearness){"", peak_name, is_flops, rate, peak};
    va_list arguments;
    va_start(arguments, work_format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): started above */
    vsnprintf(nearness->work, sizeof nearness->work, work_format, arguments);
    va_end(arguments);
}
