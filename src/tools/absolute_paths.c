#include "tools/absolute_paths.h"

#include "settings/settings.h"

#include <err.h>
#include <stdlib.h>

void export_absolute_paths(void)
{
    for (const struct setting *setting = setting_table; setting < setting_table + SETTING_COUNT;
         setting++) {
        struct settings scratch = {0};
        const char *given = getenv(setting->name);
        if (!setting->path || !given || !setting_parse(setting, given, &scratch))
            continue;
        char value[SETTING_VALUE_SIZE];
        setting_format(setting, &scratch, value, sizeof value);
        if (value[0] == '/' && setenv(setting->name, value, 1) != 0)
            warn("%s", setting->name);
    }
}
