/* A batch that came by one of LAPACK's or oneMKL's names, whose pivots and INFO may be 64 bits
 * wide. */
#ifndef LUGE_LAPACK_COMPAT_NAMED_BATCH_H
#define LUGE_LAPACK_COMPAT_NAMED_BATCH_H
#include "front/provider/symbol.h"
#include "front/report/call_record.h"
#include "os/caller_state.h"

struct named_batch {
    struct batch batch; /* with integers of this width */
    enum integer_width width;
    bool can_forward; /* the program's own library will take it */
    const void *call_site;
};

/* Takes a batch without bad arguments, with strides in elements. Runs it and sets every INFO, or
 * leaves a fatal error in the record; or returns false, with nothing changed, if it is for the
 * program's own library. A batch that came back so may be given again, with its record, as one that
 * cannot be forwarded. */
bool named_batch_run(struct named_batch *, struct call_record *, struct caller_state *);

/* Refuses a wrong argument: a line on stderr, and the same INFO for `count` members. */
void named_batch_fail(struct call_record *, enum reason, int error, enum integer_width, void *info,
                      int64_t count);
#endif
