/* What makes it unsafe to hand the engine to the dynamic linker. */
#ifndef LUGE_FRONT_ENGINE_CHECKS_H
#define LUGE_FRONT_ENGINE_CHECKS_H
#include "base/text.h"

/* If not, it appends the reason. What dlopen can report by itself is left to dlopen. */
bool engine_is_safe_to_load(const char *path, struct text *problem);
#endif
