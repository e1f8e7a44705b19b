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

/* The name of each choice in a list, and null after the last. */
typedef const char *name_function(int index);

const char *name_of_precision(int index);
void join_names(name_function *name_of, char joined[LINE_SIZE]);

bool parse_number(const char *option, const char *text, int64_t least, int64_t *number);
bool parse_name(const char *option, const char *text, name_function *name_of, int64_t *index);

/* Adds to the list. Its items are names, or positive numbers if `name_of` is null. */
bool parse_list(const char *option, const char *text, name_function *name_of, struct list *list);

/* Whether a list that long can take one more. */
bool has_room(const char *option, int count);
#endif
