/* The problems and implementations that the options select. */
#include "tools/bench/modes/modes.h"

int64_t problem_count(const struct options *options)
{
    return (int64_t)options->precisions.count * options->tasks.count * options->sizes.count *
           max64(options->counts.count, 1);
}

/* Takes the next digit of a problem's number. */
static int64_t take_item(const struct list *list, int64_t *number)
{
    const int64_t item = list->item[*number % list->count];
    *number /= list->count;
    return item;
}

struct problem problem_numbered(const struct options *options, int64_t number)
{
    const int64_t count = options->counts.count > 0 ? take_item(&options->counts, &number) : 0;
    const int64_t n = take_item(&options->sizes, &number);
    const enum task task = (enum task)take_item(&options->tasks, &number);
    const struct scalar *type = &scalars[take_item(&options->precisions, &number)];
    const struct problem single = problem_of(task, type, n, options->nrhs, options->extra_ld);
    return count > 0 ? problem_batch(&single, count) : single;
}

bool begins_precision(const struct options *options, int64_t number)
{
    return number % (problem_count(options) / options->precisions.count) == 0;
}

bool is_chosen(const struct bench *bench, int index)
{
    const struct options *options = &bench->options;
    const struct implementation *implementation = implementations_in(options->mode)[index];
    if (options->implementations.count > 0)
        return list_has(&options->implementations, index);
    return implementation && (!implementation->needs_gpu || bench->platform.gpu.count > 0);
}
