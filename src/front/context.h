#ifndef LUGE_FRONT_CONTEXT_H
#define LUGE_FRONT_CONTEXT_H
#include "luge.h"
#include "settings/settings.h"

/* Once it has been read, tiny calls get the environment without a call. */
extern __attribute__((visibility("hidden"))) const struct settings *_Atomic context_environment;
const struct settings *context_find_settings(const luge_context *);

/* A null context has the environment's settings, which are read once, at the first use. */
static inline const struct settings *context_settings(const luge_context *context)
{
    const struct settings *known = context ? NULL : context_environment;
    return known ? known : context_find_settings(context);
}

void *context_stream(const luge_context *context);
#endif
