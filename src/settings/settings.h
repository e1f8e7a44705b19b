/* What the environment and contexts can set. */
#ifndef LUGE_SETTINGS_SETTINGS_H
#define LUGE_SETTINGS_SETTINGS_H
#include "base/bounds.h"
#include "base/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { SETTING_PATH_SIZE = 4096 };

enum device_kind { DEVICES_AUTO, DEVICES_NONE, DEVICES_CUDA, DEVICES_HOST };

struct device_list {
    enum device_kind kind;
    int count;                /* for DEVICES_CUDA and DEVICES_HOST */
    int ordinal[MAX_DEVICES]; /* for DEVICES_CUDA; a repeated one is a further logical device */
};

static inline bool device_lists_match(const struct device_list *a, const struct device_list *b)
{
    if (a->kind != b->kind || (a->kind != DEVICES_AUTO && a->count != b->count))
        return false;
    return a->kind != DEVICES_CUDA ||
           memcmp(a->ordinal, b->ordinal, (size_t)a->count * sizeof *a->ordinal) == 0;
}

static inline bool device_list_has(const struct device_list *list, int gpu)
{
    for (int d = 0; d < list->count; d++)
        if (list->ordinal[d] == gpu)
            return true;
    return false;
}

enum panel_place { PANEL_AUTO, PANEL_CPU, PANEL_GPU };
extern const char *const panel_places[]; /* their names */

/* The fraction of each update that the CPU takes. */
struct steal {
    bool is_fixed; /* or else the plan finds it */
    double fraction;
};

enum green { GREEN_OFF, GREEN_THREADS, GREEN_FREQUENCY };

/* Per device. At most one is set; neither means whatever is free. */
struct memory_cap {
    int64_t bytes;
    double fraction; /* of the device's whole memory */
};

/* What the cap allows on a device with that much memory. */
static inline int64_t memory_cap_bytes(struct memory_cap cap, int64_t total_bytes)
{
    if (cap.fraction > 0)
        return (int64_t)(cap.fraction * (double)total_bytes);
    return cap.bytes > 0 && cap.bytes < total_bytes ? cap.bytes : total_bytes;
}

/* Techniques that `luge bench --steps` takes away, to show their worth. No variable sets them. */
struct ablation {
    bool no_look_ahead;
    bool one_block_size; /* a panel is a single leaf, as far as the CPU can take one so wide */
    bool no_merged_update;
};

enum emulation { EMULATION_AUTO, EMULATION_ON, EMULATION_OFF };

enum distributed_route { DISTRIBUTED_AUTO, DISTRIBUTED_GATHER, DISTRIBUTED_CUSOLVERMP };

struct settings {
    struct device_list devices;
    int64_t ranks;    /* that see the same GPUs; 0: as the launcher says */
    int64_t min_size; /* 0: the cost model decides */
    int64_t block;    /* 0: the plan decides */
    enum panel_place panel;
    struct memory_cap memory;
    struct steal steal;
    enum green green;
    enum emulation emulation;
    enum distributed_route scalapack;
    int64_t threads;   /* 0: one per core that the process may use */
    int64_t schedule;  /* seeds the order in which the host back end runs operations */
    bool avoids_peers; /* panels go through host memory even between peers */
    bool strict;
    struct ablation ablation;
    bool is_untuned; /* no tuning file is read */
    char lapack[SETTING_PATH_SIZE], log[SETTING_PATH_SIZE], trace[SETTING_PATH_SIZE];
    char tuning[SETTING_PATH_SIZE]; /* empty: the user's, or else the site's */
};

/* A pattern has the markers of file_name.h. A library without a slash is the loader's to find. */
enum path_kind { PATH_NONE, PATH_PLAIN, PATH_PATTERN, PATH_LIBRARY };

/* One variable. The defaults are a struct settings that is all zero. */
struct setting {
    const char *name;     /* "LUGE_BLOCK" */
    const char *accepted; /* completes "expected ..." */
    const char *meaning;
    enum path_kind path; /* a setuid program ignores every path */
    bool (*parse)(struct word value, struct settings *);
    void (*format)(const struct settings *, struct text *);
};

enum { SETTING_COUNT = 18, SETTING_VALUE_SIZE = SETTING_PATH_SIZE };
extern const struct setting setting_table[SETTING_COUNT];

/* Null if there is no such setting. */
const struct setting *setting_named(const char *name);

/* A null or blank value restores the default. A refused one changes nothing and prints nothing.
 * A relative path is made absolute, from the current directory. */
bool setting_parse(const struct setting *, const char *value, struct settings *);

/* The same from another directory. If that is null or memory is short, a path stays as it is. */
bool setting_parse_from(const char *directory, const struct setting *, struct word value,
                        struct settings *);

/* The current value, in a form that setting_parse accepts. An unset path is empty. */
void setting_format(const struct setting *, const struct settings *, char *value, size_t size);

/* Fills in every field, from the site's file and then the variables, and complains of each fault.
 * Relative paths are from the directory in which luge was loaded. */
void settings_from_environment(struct settings *);
#endif
