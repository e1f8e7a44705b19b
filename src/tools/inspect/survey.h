/* The files that a command name leads to: a script, its interpreter, and that one's libraries. */
#ifndef LUGE_TOOLS_INSPECT_SURVEY_H
#define LUGE_TOOLS_INSPECT_SURVEY_H
#include "tools/inspect/object.h"

struct survey {
    struct object *script;   /* or null */
    struct object **objects; /* the binary, which may have a problem, and then its libraries */
    size_t count;
    char *missing;    /* the first library that cannot be found or read; or null */
    bool is_unlisted; /* the loader did not list them all */
};

/* A name without a slash is looked for on PATH, and then in the current directory. */
struct survey survey_take(const char *name);
void survey_free(struct survey *);

/* The program that a command such as `env A=b nice ./solver` comes down to. */
const char *survey_past_wrappers(char *const *command);
#endif
