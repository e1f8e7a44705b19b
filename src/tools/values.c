#include "tools/values.h"

#include "base/scalar.h"
#include "tools/message.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *const precision_names[PRECISION_COUNT + 1] = {"s", "d", "c", "z"};

void join_names(const char *const *names, char joined[LINE_SIZE])
{
    struct text text = text_in(joined, LINE_SIZE);
    for (; *names; names++)
        if (**names)
            text_append(&text, "%s%s", text.length > 0 ? ", " : "", *names);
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

bool parse_name(const char *option, const char *text, const char *const *names, int64_t *index)
{
    for (int i = 0; names[i]; i++)
        if (*names[i] && word_is(word_trimmed(text), names[i])) {
            *index = i;
            return true;
        }
    char joined[LINE_SIZE];
    join_names(names, joined);
    warnx("--%s: expected one of %s; not '%s'", option, joined, text);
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

bool parse_list(const char *option, const char *text, const char *const *names, struct list *list)
{
    char *copy = allocated(strdup(text)), *rest = copy;
    bool is_valid = true;
    while (rest && is_valid) {
        char *word = strsep(&rest, ",");
        int64_t item = 0;
        is_valid = names ? parse_name(option, word, names, &item) && add_item(option, item, list)
                         : add_range(option, word, list);
    }
    free(copy);
    return is_valid;
}

void list_default(struct list *list, const char *text, const char *const *names)
{
    if (list->count == 0)
        parse_list("default", text, names, list);
}

bool list_has(const struct list *list, int64_t item)
{
    for (int i = 0; i < list->count; i++)
        if (list->item[i] == item)
            return true;
    return false;
}
