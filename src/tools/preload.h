#ifndef LUGE_TOOLS_PRELOAD_H
#define LUGE_TOOLS_PRELOAD_H
#include <stdbool.h>

/* Puts this command's libluge.so first in LD_PRELOAD, for the programs that it starts. If it
 * cannot, it says why on stderr. */
bool preload_luge(void);
#endif
