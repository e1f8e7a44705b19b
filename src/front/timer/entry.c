#include "front/timer/entry.h"

#include "front/context.h"
#include "front/report/stats.h"
#include "front/timer/target.h"

#define SEVEN(X, i) X(i), X((i) + 1), X((i) + 2), X((i) + 3), X((i) + 4), X((i) + 5), X((i) + 6)
#define WORDS(X) SEVEN(X, 0), SEVEN(X, 7), SEVEN(X, 14), SEVEN(X, 21)
#define TYPE(i) void *
#define VALUE(i) word[i]

/* A routine ignores the words beyond its own. */
int luge_private_timed(const struct timed_name *name, const void *call_site,
                       void *const word[TIMED_WORDS])
{
    context_settings(NULL); /* which joins the summary's counters */
    int (*function)(WORDS(TYPE)) = timed_target(name, call_site);
    const int64_t started = stats_is_kept() ? stats_begin_timed(name->routine) : 0;
    const int result = function(WORDS(VALUE));
    if (started)
        stats_end_timed(name->routine, started);
    return result;
}
