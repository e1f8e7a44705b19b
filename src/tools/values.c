#include "tools/values.h"

#include "base/scalar.h"
#include "tools/message.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *name_of_precision(int index)
{
    static const char *const names[PRECISION_COUNT + 1] = {"s", "d", "c", "z", NULL};
    return names[index];
}

void join_names(name_function *name_of, char joined[LINE_SIZE])
{
    struct text text = text_in(joined, LINE_SIZE);
    for (int i = 0; name_of(i); i++)
        text_append(&text, "%s%s", i > 0 ? ", " : "", name_of(i));
}

bool parse_number(const char *option, const char *text, int64_t least, int64_t *number)
{
    struct word word = word_trimmed(text);
    if (word_take_integer(&word, MAX_NUMBER, number) && word_is_empty(word) && *number >= least)
        return true;
    warnx("--%s: expected a whole number from %" PRId64 " to %d, not '%s'", option, least,
          MAX_NUMBER, text);
    return false;
}

bool parse_name(const char *option, const char *text, name_function *name_of, int64_t *index)
{
    for (int i = 0; name_of(i); i++)
        if (word_is(word_trimmed(text), name_of(i))) {
            *index = i;
            return true;
        }
    char names[LINE_SIZE];
    join_names(name_of, names);
    warnx("--%s: expected one of %s; not '%s'", option, names, text);
    return false;
}

bool has_room(const char *option, int count)
{
    if (count == MAX_LIST)
        warnx("--%s: more than %d", option, MAX_LIST);
    return count < MAX_LIST;
}

static bool add_item(const char *option, int64_t item, struct list *list)
{
    if (!has_room(option, list->count))
        return false;
    list->item[list->count++] = item;
    return true;
}

/* Takes "7" or "1-128". */
static bool add_range(const char *option, char *text, struct list *list)
{
    char *dash = *text ? strchr(text + 1, '-') : NULL;
    if (dash)
        *dash = '\0';
    int64_t first = 0, last = 0;
    bool is_valid = parse_number(option, text, 1, &first) &&
                    parse_number(option, dash ? dash + 1 : text, first, &last);
    for (int64_t item = first; is_valid && item <= last; item++)
        is_valid = add_item(option, item, list);
    return is_valid;
}

bool parse_list(const char *option, const char *text, name_function *name_of, struct list *list)
{
    char *copy = allocated(strdup(text)), *rest = copy;
    bool is_valid = true;
    while (rest && is_valid) {
        char *word = strsep(&rest, ",");
        int64_t item = 0;
        is_valid = name_of
                       ? parse_name(option, word, name_of, &item) && add_item(option, item, list)
                       : add_range(option, word, list);
    }
    free(copy);
    return is_valid;
}

bool list_has(const struct list *list, int64_t item)
{
    for (int i = 0; i < list->count; i++)
        if (list->item[i] == item)
            return true;
    return false;
}
