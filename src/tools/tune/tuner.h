/* What the groups of `luge tune` share while they search one precision. */
#ifndef LUGE_TOOLS_TUNE_TUNER_H
#define LUGE_TOOLS_TUNE_TUNER_H
#include "engine/probe/tuning_entries.h"
#include "tools/measure/parameter_search.h"
#include "tools/measure/problem.h"
#include "tools/tune/options.h"
#include "tools/tune/progress.h"

/* A rate that was reached, beside the peak that bounds it. */
struct efficiency {
    char work[64];
    const char *peak_name;
    bool is_flops; /* or else bytes */
    double rate, peak;
};

enum { MOST_EFFICIENCIES = 32 };

struct tuner {
    const struct tune_options *options;
    const struct tuning_entries *engine;
    struct settings settings;
    struct node_report node;
    struct progress progress;
    char file[SAVING_MESSAGE_SIZE]; /* where the results go */
    struct buffer buffer;
    struct problem input; /* whose input is in the buffer; all zero if there is none */

    struct tuning built_in;
    struct tuning start;   /* each search's incumbent */
    struct tuning current; /* what is timed: the winners so far, and one candidate */
    struct tuning stored;  /* when the precision began */
    struct tuning before;  /* what was stored, or the poor start of what was searched */
    struct tuning found;   /* what was stored, with the winners */

    struct device_peaks device_peaks;
    struct link_peaks link_peaks;

    /* The rest belongs to the precision. */
    const struct scalar *type;
    double deadline;       /* of the part that is running */
    double parts_left;     /* the weights of the parts after that */
    double end;            /* of them all */
    int64_t quick_order;   /* of a call that can be timed many times over */
    int64_t largest_order; /* of the sweeps that were searched */
    int efficiencies;
    struct efficiency efficiency[MOST_EFFICIENCIES];
};

static inline struct gpu_tuning *current_gpu(struct tuner *tuner)
{
    return &tuner->current.gpu[tuner->type->precision];
}

static inline struct node_tuning *current_node(struct tuner *tuner)
{
    return &tuner->current.node[tuner->type->precision];
}

/* Gives the next part of the work its share of the time that is left. */
void tuner_begin_part(struct tuner *, const char *activity, double weight);
double tuner_seconds_left(const struct tuner *);

/* The deadline for one of so many searches that remain in the part. */
double tuner_slice(const struct tuner *, double searches);

/* Runs a search whose parameter is in `current`, from that parameter's start. It prints a line
 * under the label, and keeps the winner. */
struct search_result tuner_run(struct tuner *, struct parameter_search *, const struct rules *,
                               const char *label);

/* Whether the tuning holds nothing for that precision. */
bool tuner_is_built_in(const struct tuner *, const struct tuning *, enum precision);

/* Keeps what a part of `current` holds now. */
void tuner_keep(struct tuner *, const void *parameter, size_t size);

__attribute__((format(printf, 6, 7))) void tuner_note_efficiency(struct tuner *, double rate,
                                                                 double peak, bool is_flops,
                                                                 const char *peak_name,
                                                                 const char *work_format, ...);
#endif
