#include "front/context.h"

#include "front/report/stats.h"
#include "os/caller_state.h"

#include <pthread.h>
#include <stdlib.h>

struct luge_context {
    struct settings settings;
    void *stream;
};

static pthread_once_t environment_once = PTHREAD_ONCE_INIT;
const struct settings *_Atomic context_environment;
static struct settings environment;

static void read_environment(void)
{
    struct caller_state caller;
    caller_state_save(&caller);
    settings_from_environment(&environment);
    stats_join();
    caller_state_restore(&caller);
    context_environment = &environment;
}

const struct settings *context_find_settings(const luge_context *context)
{
    if (context)
        return &context->settings;
    pthread_once(&environment_once, read_environment);
    return &environment;
}

luge_context *luge_context_create(void)
{
    luge_context *context = malloc(sizeof *context);
    if (context)
        *context = (luge_context){.settings = *context_settings(NULL)};
    return context;
}

void luge_context_destroy(luge_context *context)
{
    free(context);
}

int luge_context_set(luge_context *context, const char *name, const char *value)
{
    const struct setting *setting = context && name ? setting_named(name) : NULL;
    if (!setting)
        return LUGE_ERROR_SETTING;
    struct caller_state caller;
    caller_state_save(&caller);
    const bool accepted = setting_parse(setting, value, &context->settings);
    caller_state_restore(&caller);
    return accepted ? 0 : LUGE_ERROR_SETTING;
}

int luge_context_set_stream(luge_context *context, void *stream)
{
    if (!context)
        return LUGE_ERROR_SETTING;
    context->stream = stream;
    return 0;
}

void *context_stream(const luge_context *context)
{
    return context ? context->stream : NULL;
}
