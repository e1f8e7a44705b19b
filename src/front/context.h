#ifndef LUGE_FRONT_CONTEXT_H
#define LUGE_FRONT_CONTEXT_H
#include "base/settings.h"
#include "luge.h"

/* A null context has the environment's settings, which are read once, at the first use. */
const struct settings *context_settings(const luge_context *);
void *context_stream(const luge_context *context);
#endif
