/* Which setting a name that is none may have been meant for. */
#ifndef LUGE_SETTINGS_SPELLING_H
#define LUGE_SETTINGS_SPELLING_H
#include "settings/settings.h"

/* The name lacks "LUGE_". Null if none is near, as for the LUGE_ROOT that a site's module may set.
 */
const struct setting *setting_near(struct word name);
#endif
