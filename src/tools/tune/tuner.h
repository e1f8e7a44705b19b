/* What the groups of `luge tune` share while they search one precision. */
#ifndef LUGE_TOOLS_TUNE_TUNER_H
#define LUGE_TOOLS_TUNE_TUNER_H
#include "engine/probe/tuning_entries.h"
#include "tools/bench/room.h"
#include "tools/tune/options.h"
#include "tools/tune/progress.h"
#include "tools/tune/quest.h"

/* A rate that was reached, beside the peak that bounds it. */
struct nearness {
    char work[64];
    const char *peak_name;
    bool is_flops; /* or else bytes */
    double rate, peak;
};

enum { MOST_NEARNESSES = 32 };

struct tuner {
    const struct tune_options *options;
    const struct tuning_entries *engine;
    struct settings settings;
    struct node_report node;
    struct progress progress;
    char file[SAVING_MESSAGE_SIZE]; /* where the results go */
    struct room room;
    struct problem pristine; /* whose input is in the room; all zero if there is none */

    struct tuning built_in;
    struct tuning start;  /* each search's incumbent */
    struct tuning trial;  /* what is timed: the winners so far, and one candidate */
    struct tuning stored; /* when the precision began */
    struct tuning before; /* what was stored, or the poor start of what was searched */
    struct tuning found;  /* what was stored, with the winners */

    struct device_peaks device_peaks;
    struct link_peaks link_peaks;

    /* The rest belongs to the precision. */
    const struct scalar *type;
    double deadline;       /* of the part that is running */
    double parts_left;     /* the weights of the parts after that */
    double end;            /* of them all */
    int64_t quick_order;   /* of a call that can be timed many times over */
    int64_t largest_order; /* of the sweeps that were searched */
    int nearnesses;
    struct nearness nearness[MOST_NEARNESSES];
};

static inline struct gpu_tuning *trial_gpu(struct tuner *tuner)
{
    return &tuner->trial.gpu[tuner->type->precision];
}

static inline struct node_tuning *trial_node(struct tuner *tuner)
{
    return &tuner->trial.node[tuner->type->precision];
}

/* Gives the next part of the work its share of the time that is left. */
void tuner_begin_part(struct tuner *, const char *activity, double weight);
double tuner_seconds_left(const struct tuner *);

/* The deadline for one of so many searches that remain in the part. */
double tuner_slice(const struct tuner *, double searches);

/* Runs a quest whose parameter is in the trial, from that parameter's start. It prints a line under
 * the label, and keeps the winner. */
struct finding tuner_run(struct tuner *, struct quest *, const struct rules *, const char *label);

/* Whether the tuning holds nothing for that precision. */
bool tuner_is_built_in(const struct tuner *, const struct tuning *, enum precision);

/* Keeps what a part of the trial holds now. */
void tuner_keep(struct tuner *, const void *parameter, size_t size);

__attribute__((format(printf, 6, 7))) void tuner_note_nearness(struct tuner *, double rate,
                                                               double peak, bool is_flops,
                                                               const char *peak_name,
                                                               const char *work_format, ...);
#endif
