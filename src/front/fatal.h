#ifndef LUGE_FRONT_FATAL_H
#define LUGE_FRONT_FATAL_H
#include "base/text.h"

/* Ends the program. Of all threads and exit handlers that come here, only the first writes its
 * line. */
_Noreturn void fatal_end(struct text *line);
#endif
