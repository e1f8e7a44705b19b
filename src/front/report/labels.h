/* What the log and the summary of luge run call a routine and a reason. */
#ifndef LUGE_FRONT_REPORT_LABELS_H
#define LUGE_FRONT_REPORT_LABELS_H
#include "base/text.h"
#include "front/report/timed.h"
#include "routine/routine.h"

/* Why a call did not run on the devices. */
enum reason {
    REASON_NONE,
    REASON_SMALL,
    REASON_BUSY,
    REASON_DISABLED,
    REASON_EMPTY,
    REASON_QUERY,
    REASON_BAD_ARGUMENT,
    REASON_BAD_PIVOTS,
    REASON_NOT_FINITE,
    REASON_TOO_LARGE,
    REASON_RANKS,
    REASON_NO_ENGINE,
    REASON_NO_DEVICE,
    REASON_NO_MEMORY,
    REASON_NO_THREADS,
    REASON_OTHER_GPU,
    REASON_LOADER_BUSY,
    REASON_BEFORE_MAIN,
    REASON_DEVICE_FAILED,
    REASON_FORKED,
    REASON_COUNT
};

/* Null for REASON_NONE. */
const char *reason_name(enum reason);

enum form { FORM_SINGLE, FORM_BATCH, FORM_DISTRIBUTED, FORM_COUNT };

/* Such as "dgetrf", "pdgetrf" or "zgetrs_full_batch". */
void text_append_routine(struct text *, enum routine, enum precision, enum form);

const char *timed_name(enum timed);
#endif
