/* The values of options. What returns false has complained, naming the option. */
#ifndef LUGE_TOOLS_VALUES_H
#define LUGE_TOOLS_VALUES_H
#include "base/text.h"

/* Keeps every size within LAPACK's 32-bit integers, and every byte count within 64 bits. */
enum { MAX_NUMBER = 1 << 24 };

enum { MAX_LIST = 1024 };

struct list {
    int count;
    int64_t item[MAX_LIST];
};

bool list_has(const struct list *list, int64_t item);

/* A list of names ends with null. An empty one keeps its place in the list, but is no choice. */
extern const char *const precision_names[];
void join_names(const char *const *names, char joined[LINE_SIZE]);

bool parse_number(const char *option, const char *text, int64_t least, int64_t *number);
bool parse_name(const char *option, const char *text, const char *const *names, int64_t *index);

/* Adds to the list. Its items are names, or positive numbers if `names` is null. */
bool parse_list(const char *option, const char *text, const char *const *names, struct list *list);

/* Fills a list that is empty. */
void list_default(struct list *list, const char *text, const char *const *names);

/* Whether a list that long can take one more. */
bool has_room(const char *option, int count);
#endif
