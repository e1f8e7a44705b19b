/* The settings that luge is timed under. */
#include "tools/bench/implementations/with_luge.h"
#include "tools/message.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

static const char *const forced_to_one[] = {"LUGE_MIN_SIZE", "LUGE_STRICT"};
enum { FORCED_COUNT = sizeof forced_to_one / sizeof *forced_to_one };

static bool set_assignment(luge_context *context, char *name, enum routing routing)
{
    char *value = strchr(name, '=');
    if (!value) {
        warnx("expected NAME=VALUE, not '%s'", name);
        return false;
    }
    *value++ = '\0';
    const struct setting *setting = setting_named(name);
    if (!setting) {
        warnx("there is no setting '%s'; 'luge info' lists them", name);
        return false;
    }
    struct settings parsed = {0};
    if (!setting_parse(setting, value, &parsed)) {
        warnx("%s=%s: expected %s", name, value, setting->accepted);
        return false;
    }
    bool could_forward = parsed.devices.kind == DEVICES_NONE;
    for (int i = 0; i < FORCED_COUNT; i++)
        could_forward |= strcmp(setting->name, forced_to_one[i]) == 0;
    if (could_forward && routing == MUST_OFFLOAD) {
        warnx("cannot set %s=%s, as every timed call must be offloaded", name, value);
        return false;
    }
    return !context || luge_context_set(context, setting->name, value) == 0;
}

bool set_variant(luge_context *context, const char *variant, enum routing routing)
{
    static const char blanks[] = " \t\n";
    char *copy = allocated(strdup(variant)), *rest = NULL;
    char *word = strtok_r(copy, blanks, &rest);
    while (word && set_assignment(context, word, routing))
        word = strtok_r(NULL, blanks, &rest);
    const bool is_all_set = !word;
    free(copy);
    return is_all_set;
}

bool force_offloading(luge_context *context)
{
    for (int i = 0; i < FORCED_COUNT; i++)
        if ((context ? luge_context_set(context, forced_to_one[i], "1")
                     : setenv(forced_to_one[i], "1", 1)) != 0)
            return false;
    return true;
}

enum device_kind devices_in_environment(void)
{
    struct settings parsed = {0};
    setting_parse(setting_named("LUGE_DEVICES"), getenv("LUGE_DEVICES"), &parsed);
    return parsed.devices.kind;
}
