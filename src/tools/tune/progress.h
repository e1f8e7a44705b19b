/* How much of the time has gone: a bar on stderr if that is a terminal, and otherwise plain lines.
 */
#ifndef LUGE_TOOLS_TUNE_PROGRESS_H
#define LUGE_TOOLS_TUNE_PROGRESS_H
#include <stdbool.h>

struct progress {
    double begin, seconds;
    bool has_bar, is_drawn;
    char activity[32];
};

struct progress progress_start(double seconds);
void progress_announce(struct progress *, char precision, const char *activity);
void progress_draw(struct progress *);

/* Takes the bar away until it is next drawn, to make way for other output. */
void progress_erase(struct progress *);

/* A line on stdout, above the bar. */
__attribute__((format(printf, 2, 3))) void progress_print(struct progress *, const char *format,
                                                          ...);
#endif
