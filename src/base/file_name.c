#include "base/file_name.h"

#include "base/rank.h"

#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

bool file_name_is_valid(struct word pattern)
{
    while (!word_is_empty(pattern))
        if (!word_take(&pattern, "%"))
            pattern.begin++;
        else if (!word_take(&pattern, "h") && !word_take(&pattern, "p") &&
                 !word_take(&pattern, "r") && !word_take(&pattern, "%"))
            return false;
    return true;
}

void file_name_append(struct text *name, const char *pattern)
{
    struct word rest = {pattern, strchr(pattern, '\0')};
    while (!word_is_empty(rest)) {
        struct utsname host;
        if (word_take(&rest, "%h")) {
            text_append(name, "%s", uname(&host) == 0 ? host.nodename : "");
        } else if (word_take(&rest, "%p")) {
            text_append(name, "%d", (int)getpid());
        } else if (word_take(&rest, "%r")) {
            text_append(name, "%d", rank_of_process()->world);
        } else if (word_take(&rest, "%%")) {
            text_append(name, "%%");
        } else {
            const int plain = 1 + (int)strcspn(rest.begin + 1, "%");
            text_append(name, "%.*s", plain, rest.begin);
            rest.begin += plain;
        }
    }
}
