#include "tools/tune/progress.h"

#include "os/clock.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static const char FULL_BAR[] = "##############################";
enum { BAR_WIDTH = sizeof FULL_BAR - 1, LINE_WIDTH = 72 };

struct progress progress_start(double seconds)
{
    return (struct progress){clock_seconds(), seconds, .has_bar = isatty(STDERR_FILENO)};
}

void progress_announce(struct progress *progress, char precision, const char *activity)
{
    snprintf(progress->activity, sizeof progress->activity, "%c %s", precision, activity);
    if (!progress->has_bar)
        fprintf(stderr, "%.1f of %.0f s: %s\n", clock_seconds() - progress->begin,
                progress->seconds, progress->activity);
    progress_draw(progress);
}

void progress_draw(struct progress *progress)
{
    if (!progress->has_bar)
        return;
    const double gone = clock_seconds() - progress->begin;
    const int filled = (int)(BAR_WIDTH * fmin(1, gone / progress->seconds));
    fprintf(stderr, "\r[%-*.*s] %3.0f of %.0f s  %-16s", BAR_WIDTH, filled, FULL_BAR, gone,
            progress->seconds, progress->activity);
    progress->is_drawn = true;
}

void progress_erase(struct progress *progress)
{
    if (progress->is_drawn)
        fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
    progress->is_drawn = false;
}

void progress_print(struct progress *progress, const char *format, ...)
{
    const bool was_drawn = progress->is_drawn;
    progress_erase(progress);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments); /* NOLINT(clang-analyzer-valist.Uninitialized): started above */
    va_end(arguments);
    putchar('\n');
    fflush(stdout);
    if (was_drawn)
        progress_draw(progress);
}
