/* Times and checks whole calls on random matrices. A device's failure ends the command. */
#ifndef LUGE_TOOLS_TUNE_CALLS_H
#define LUGE_TOOLS_TUNE_CALLS_H
#include "tools/tune/tuner.h"

struct sample {
    struct tuner *tuner;
    const struct tuning *tuning;
    enum sweep_kind kind;
    bool is_resident;
    int64_t order;
    enum panel_place panel; /* as a setting */

    struct outcome outcome; /* of the last run */
    double cost;            /* the least that a run has taken, with its preparation */
};

/* Under the tuner's current tuning. */
struct sample sample_of(struct tuner *, enum sweep_kind, bool is_resident, int64_t order);

/* Infinite if memory is short. */
double sample_seconds(struct sample *);
bool sample_is_right(struct sample *);
struct measure sample_measure(struct sample *);

double sample_flops(const struct sample *);

enum { LABEL_SIZE = 48 };
void sample_label(const struct sample *, char label[LABEL_SIZE]);

/* Places a problem in the tuner's buffer, with its input. False if memory is short. */
bool place_input(struct tuner *, struct problem *);

/* One run of a call on arrays in that buffer, which it spoils. Infinite if memory is short. */
double time_in_buffer(struct tuner *, struct timed_call *, enum panel_place);
#endif
