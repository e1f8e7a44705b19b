/* What became of one call, and the line that says so in the log. */
#ifndef LUGE_FRONT_REPORT_CALL_RECORD_H
#define LUGE_FRONT_REPORT_CALL_RECORD_H
#include "front/engine_abi.h"
#include "front/report/labels.h"
#include "front/report/log.h"
#include "model/offload.h"
#include "os/caller_state.h"

struct call_record {
    struct call *call;
    struct caller_state *caller;
    const void *call_site; /* null if no LAPACK would get the call from luge */
    bool errors_are_fatal; /* see serve_end */
    bool is_decided, is_logged;
    bool insists;        /* the call is taken however small it is */
    bool only_starts;    /* dispatch_run stops once the devices are ready */
    int32_t single_info; /* of a call that runs as a batch of one */
    enum baseline baseline;
    const struct settings *settings;
    double expected_seconds; /* on a good LAPACK; 0 if the call has not been weighed */
    double lapack_slowdown;  /* against that */
    double spared_seconds;   /* that the caller would spend on copies, if the call were not taken */
    bool is_for_devices, gains_on_threads; /* the latter also if the devices then fail */
    double started;
    double missed_at; /* see stats_miss; or 0 */
    bool is_inner;    /* a product that a LAPACK makes for another call, which has a record too */
    bool is_forked;   /* it would not be offloaded even with a GPU */
    bool is_early;    /* it would gain, but not enough to start the engine */

    enum route route; /* ROUTE_FORWARDED until something else is decided */
    enum reason reason;
    const char *detail; /* for people; may be null */
    bool has_info;      /* the call has ended */
    int64_t info;
    struct outcome outcome;          /* for ROUTE_DEVICE */
    const char *provider, *found_by; /* for ROUTE_FORWARDED; may be null */
    int threads;                     /* for ROUTE_CPU */
    bool is_distributed;
    int ranks,
        root; /* in the grid; and for ROUTE_DEVICE, the one that ran the call, or -1 if all did */
};

static inline enum form record_form(const struct call_record *record)
{
    return record->is_distributed   ? FORM_DISTRIBUTED
           : record->call->is_batch ? FORM_BATCH
                                    : FORM_SINGLE;
}

void record_begin(struct call_record *, struct call *, const struct settings *,
                  struct caller_state *, const void *call_site);
void record_result(struct call_record *, int64_t info);

/* Ends, in silence, a call whose arguments are at fault. */
void record_refusal(struct call_record *, enum reason, int result);

/* Ends the call in a luge_error, and says why on stderr unless that is left to the program's end.
 */
void record_failure(struct call_record *, int error);
bool record_is_fatal(const struct call_record *);
void record_append_error(struct text *, const struct call_record *);

/* Writes the line, if the settings ask for a log, and counts the call under `luge run`. */
void record_log(const struct call_record *);
#endif
