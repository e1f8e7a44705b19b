/* Options and their values. One that is wrong ends the command, with a complaint that names it. */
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

/* An option, and where its value goes. A table of them ends with one that has no name. */
struct option_rule {
    const char *name;
    char letter;
    int kind;   /* for the command's own use */
    bool *flag; /* set if the option is given */
    int64_t *number, least;
    struct list *list;        /* gets more items: positive numbers, unless there are names */
    const char *const *names; /* that the number, or the list's items, go by */
    void (*take)(const char *value, void *context);
};

/* The next option on the command line, or null. */
const struct option_rule *next_option(int argc, char **argv, const struct option_rule *rules);

/* Takes that option's value. */
void take_option(const struct option_rule *, void *context);

/* Ends the command if anything but options was given. */
void refuse_operands(int argc, char **argv);

/* Fills a list that is empty. */
void list_default(struct list *list, const char *text, const char *const *names);
#endif
