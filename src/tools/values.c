#include "tools/values.h"

#include "base/scalar.h"
#include "tools/message.h"

#include <assert.h>
#include <getopt.h>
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

static int64_t parse_number(const char *option, struct word given, int64_t least)
{
    struct word word = word_without_blanks(given);
    int64_t number = 0;
    if (!word_take_integer(&word, MAX_NUMBER, &number) || !word_is_empty(word) || number < least)
        refuse("--%s: expected a whole number from %" PRId64 " to %d, not '%.*s'", option, least,
               MAX_NUMBER, (int)(given.end - given.begin), given.begin);
    return number;
}

static int64_t parse_name(const char *option, struct word given, const char *const *names)
{
    for (int i = 0; names[i]; i++)
        if (*names[i] && word_is(word_without_blanks(given), names[i]))
            return i;
    char joined[LINE_SIZE];
    join_names(names, joined);
    refuse("--%s: expected one of %s; not '%.*s'", option, joined, (int)(given.end - given.begin),
           given.begin);
}

static void add_item(const char *option, int64_t item, struct list *list)
{
    if (list->count == MAX_LIST)
        refuse("--%s: more than %d", option, MAX_LIST);
    list->item[list->count++] = item;
}

/* Takes "7" or "1-128". */
static void add_range(const char *option, struct word range, struct list *list)
{
    const size_t length = (size_t)(range.end - range.begin);
    const char *dash = length > 0 ? memchr(range.begin + 1, '-', length - 1) : NULL;
    int64_t item = parse_number(option, (struct word){range.begin, dash ? dash : range.end}, 1);
    const int64_t last =
        dash ? parse_number(option, (struct word){dash + 1, range.end}, item) : item;
    for (; item <= last; item++)
        add_item(option, item, list);
}

static void parse_list(const char *option, const char *text, const char *const *names,
                       struct list *list)
{
    for (bool has_more = true; has_more;) {
        const struct word item = {text, strchrnul(text, ',')};
        if (names)
            add_item(option, parse_name(option, item, names), list);
        else
            add_range(option, item, list);
        has_more = *item.end == ',';
        text = item.end + 1;
    }
}

const struct option_rule *next_option(int argc, char **argv, const struct option_rule *rules)
{
    enum { MOST_RULES = 40, FIRST_LONG_KEY = 256 };
    struct option known[MOST_RULES + 1] = {0};
    char letters[2 * MOST_RULES + 1];
    struct text text = text_in(letters, sizeof letters);
    for (int i = 0; rules[i].name; i++) {
        assert(i < MOST_RULES);
        const struct option_rule *rule = &rules[i];
        const bool has_value = rule->list || rule->number || rule->take;
        known[i] = (struct option){rule->name, has_value ? required_argument : no_argument, NULL,
                                   rule->letter ? rule->letter : FIRST_LONG_KEY + i};
        if (rule->letter)
            text_append(&text, "%c%s", rule->letter, has_value ? ":" : "");
    }
    const int key = getopt_long(argc, argv, letters, known, NULL);
    for (int i = 0; rules[i].name; i++)
        if (known[i].val == key)
            return &rules[i];
    if (key != -1)
        exit(suggest_help(EXIT_USAGE)); /* getopt has complained */
    return NULL;
}

void take_option(const struct option_rule *rule, void *context)
{
    if (rule->flag)
        *rule->flag = true;
    if (rule->take)
        rule->take(optarg, context);
    if (rule->list)
        parse_list(rule->name, optarg, rule->names, rule->list);
    if (rule->number) {
        const struct word value = {optarg, strchr(optarg, '\0')};
        *rule->number = rule->names ? parse_name(rule->name, value, rule->names)
                                    : parse_number(rule->name, value, rule->least);
    }
}

void refuse_operands(int argc, char **argv)
{
    if (optind < argc)
        refuse("unexpected argument '%s'", argv[optind]);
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
