/* Callers of LAPACK's names ignore a negative INFO, and would take the arrays for a result. So a
 * call that luge can neither run nor pass on ends the program, as xerbla does. */
#ifndef LUGE_FRONT_FATAL_H
#define LUGE_FRONT_FATAL_H
#include "front/report/call_record.h"

/* record_begin and record_log for such a call. The second returns unless it ended in a luge_error.
 */
struct call_record fatal_record_begin(const struct call *, const struct settings *);
void fatal_record_log(const struct call_record *);

/* Of all threads and exit handlers that come here, only the first writes its line. */
_Noreturn void fatal_end(struct text *line);
#endif
