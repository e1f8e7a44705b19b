#ifndef LUGE_TOOLS_INSPECT_SCRIPT_H
#define LUGE_TOOLS_INSPECT_SCRIPT_H
#include "base/text.h"

/* The program that a file's #! line leads to, past any env. Empty if there is none. */
struct word script_interpreter(struct word file);
#endif
