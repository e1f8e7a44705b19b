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
    return (char *)other + ((const char *)parameter - (const char *)&tuner->current);
}

void tuner_keep(struct tuner *tuner, const void *parameter, size_t size)
{
    memcpy(counterpart(tuner, &tuner->found, parameter), parameter, size);
}

static void print_result(struct tuner *tuner, const struct parameter_search *search,
                         const char *label, struct search_result result)
{
    char line[LINE_SIZE];
    struct text text = text_in(line, sizeof line);
    text_append(&text, "  %-26s %3d of %3d tried", label, result.tried, search->space.count);
    if (result.quickest != INCUMBENT) {
        text_append(&text, " %9.3f -> %9.3f ms  %s: ", 1e3 * result.incumbent_seconds,
                    1e3 * result.seconds, result.winner == INCUMBENT ? "no gain" : "chosen");
        search->describe(candidate_value(search, result.quickest), &text);
    }
    if (result.wrong > 0)
        text_append(&text, "; %d REFUSED as wrong", result.wrong);
    progress_print(&tuner->progress, "%s", line);
}

struct search_result tuner_run(struct tuner *tuner, struct parameter_search *search,
                               const struct rules *rules, const char *label)
{
    union value unsearched;
    const void *start = counterpart(tuner, &tuner->start, search->parameter);
    memcpy(&unsearched, search->parameter, search->size);
    memcpy(search->parameter, start, search->size);
    const struct search_result result = parameter_search_run(search, rules);
    if (result.tried == 0) {
        memcpy(search->parameter, &unsearched, search->size);
        return result;
    }
    if (tuner->options->starts_poor)
        memcpy(counterpart(tuner, &tuner->before, search->parameter), start, search->size);
    tuner_keep(tuner, search->parameter, search->size);
    print_result(tuner, search, label, result);
    return result;
}

void tuner_note_efficiency(struct tuner *tuner, double rate, double peak, bool is_flops,
                           const char *peak_name, const char *work_format, ...)
{
    if (!(rate > 0 && peak > 0) || tuner->efficiencies == MOST_EFFICIENCIES)
        return;
    struct efficiency *efficiency = &tuner->efficiency[tuner->efficiencies++];
    *efficiency = (struct efficiency){"", peak_name, is_flops, rate, peak};
    va_list arguments;
    va_start(arguments, work_format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): started above */
    vsnprintf(efficiency->work, sizeof efficiency->work, work_format, arguments);
    va_end(arguments);
}
