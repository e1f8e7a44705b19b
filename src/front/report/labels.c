#include "front/report/labels.h"

const char *reason_name(enum reason reason)
{
    static const char *const names[REASON_COUNT] = {
        [REASON_SMALL] = "small",
        [REASON_BUSY] = "busy",
        [REASON_DISABLED] = "disabled",
        [REASON_EMPTY] = "empty",
        [REASON_QUERY] = "query",
        [REASON_BAD_ARGUMENT] = "bad-argument",
        [REASON_BAD_PIVOTS] = "bad-pivots",
        [REASON_NOT_FINITE] = "not-finite",
        [REASON_TOO_LARGE] = "too-large",
        [REASON_NO_ENGINE] = "no-engine",
        [REASON_NO_DEVICE] = "no-device",
        [REASON_NO_MEMORY] = "no-memory",
        [REASON_NO_THREADS] = "no-threads",
        [REASON_DEVICE_FAILED] = "device-failed",
        [REASON_FORKED] = "forked",
        [REASON_RANKS] = "ranks",
        [REASON_OTHER_GPU] = "other-gpu",
        [REASON_LOADER_BUSY] = "loader-busy",
        [REASON_BEFORE_MAIN] = "before-main",
    };
    return names[reason];
}

void text_append_routine(struct text *text, enum routine routine, enum precision precision,
                         enum form form)
{
    text_append(text, "%s%c%s%s", form == FORM_DISTRIBUTED ? "p" : "", scalars[precision].letter,
                routine_rows[routine].name, form == FORM_BATCH ? "_batch" : "");
}

const char *timed_name(enum timed routine)
{
#define TEXT(name, words) #name,
    static const char names[TIMED_COUNT][sizeof "dsyevd"] = {EACH_TIMED(TEXT)};
    return names[routine];
}
