/* Each setting has a parser, which takes a trimmed value (empty for the default) and changes
 * nothing if it refuses it, and a formatter. The table at the end ties them together. */
#include "settings/settings.h"

#include "os/rank.h"
#include "settings/file_name.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ORDINAL = 1023 };

static bool is_default(struct word value, const char *keyword)
{
    return word_is_empty(value) || word_is(value, keyword);
}

static bool is_any_of(struct word value, const char *const *keywords)
{
    while (*keywords && !word_is(value, *keywords))
        keywords++;
    return *keywords;
}

static bool means_off(struct word value)
{
    static const char *const words[] = {"0",     "off",     "no",       "n",    "none",
                                        "false", "disable", "disabled", "null", NULL};
    return is_any_of(value, words);
}

static bool means_on(struct word value)
{
    static const char *const words[] = {"1", "on", "yes", "y", "true", "enable", "enabled", NULL};
    return is_any_of(value, words);
}

/* What people give to other programs' switches, streams and log levels, and never mean as a file.
 */
static bool is_keyword(struct word value)
{
    static const char *const words[] = {"auto",    "default", "stderr", "stdout", "-",
                                        "all",     "verbose", "debug",  "info",   "warn",
                                        "warning", "error",   NULL};
    struct word rest = value;
    word_take(&rest, "-");
    const bool is_level = word_take_integer(&rest, 99, &(int64_t){0}) && word_is_empty(rest);
    return is_level || means_off(value) || means_on(value) || is_any_of(value, words);
}

static bool parse_integer(struct word value, int64_t least, int64_t most, int64_t *result)
{
    int64_t number = 0;
    word_take(&value, "+");
    if (!word_take_integer(&value, most, &number) || !word_is_empty(value) || number < least)
        return false;
    *result = number;
    return true;
}

static bool parse_count_or_auto(struct word value, int64_t most, int64_t *result)
{
    if (!is_default(value, "auto"))
        return parse_integer(value, 1, most, result);
    *result = 0;
    return true;
}

static void format_count_or_auto(int64_t count, struct text *text)
{
    if (count == 0)
        text_append(text, "auto");
    else
        text_append(text, "%" PRId64, count);
}

static bool take_device(struct word *value, struct device_list *list)
{
    int64_t ordinal = 0;
    word_skip_blanks(value);
    const enum device_kind kind = word_take(value, "host") ? DEVICES_HOST : DEVICES_CUDA;
    if (kind == DEVICES_CUDA && !word_take_integer(value, MAX_ORDINAL, &ordinal))
        return false;
    if (list->count == MAX_DEVICES || (list->count > 0 && list->kind != kind))
        return false;
    list->kind = kind;
    list->ordinal[list->count++] = (int)ordinal;
    word_skip_blanks(value);
    return true;
}

static bool parse_devices(struct word value, struct settings *settings)
{
    struct device_list list = {.kind = DEVICES_AUTO};
    if (word_is(value, "none")) {
        list.kind = DEVICES_NONE;
    } else if (!is_default(value, "auto")) {
        do {
            if (!take_device(&value, &list))
                return false;
        } while (word_take(&value, ",") && !word_is_empty(value));
        if (!word_is_empty(value))
            return false;
    }
    settings->devices = list;
    return true;
}

static void format_devices(const struct settings *settings, struct text *text)
{
    const struct device_list *list = &settings->devices;
    if (list->kind == DEVICES_AUTO || list->kind == DEVICES_NONE)
        text_append(text, list->kind == DEVICES_AUTO ? "auto" : "none");
    for (int i = 0; i < list->count; i++) {
        if (i > 0)
            text_append(text, ",");
        if (list->kind == DEVICES_HOST)
            text_append(text, "host");
        else
            text_append(text, "%d", list->ordinal[i]);
    }
}

static bool parse_ranks(struct word value, struct settings *settings)
{
    return parse_count_or_auto(value, MAX_LOCAL_RANKS, &settings->ranks);
}

static void format_ranks(const struct settings *settings, struct text *text)
{
    format_count_or_auto(settings->ranks, text);
}

static bool parse_min_size(struct word value, struct settings *settings)
{
    return parse_count_or_auto(value, INT64_MAX, &settings->min_size);
}

static void format_min_size(const struct settings *settings, struct text *text)
{
    format_count_or_auto(settings->min_size, text);
}

static bool parse_block(struct word value, struct settings *settings)
{
    return parse_count_or_auto(value, MAX_BLOCK, &settings->block);
}

static void format_block(const struct settings *settings, struct text *text)
{
    format_count_or_auto(settings->block, text);
}

const char *const panel_places[] = {"auto", "cpu", "gpu"};

static bool parse_panel(struct word value, struct settings *settings)
{
    for (int place = PANEL_AUTO; place <= PANEL_GPU; place++)
        if (is_default(value, panel_places[place])) {
            settings->panel = (enum panel_place)place;
            return true;
        }
    return false;
}

static void format_panel(const struct settings *settings, struct text *text)
{
    text_append(text, "%s", panel_places[settings->panel]);
}

static const char *const size_units[] = {"", "K", "M", "G", "T"};
enum { SIZE_UNIT_COUNT = sizeof size_units / sizeof *size_units };

/* G, GB, Gi and GiB all mean 2^30, as they do to batch systems. 0 if it is no unit. */
static int64_t bytes_in_unit(struct word unit)
{
    int power = SIZE_UNIT_COUNT - 1;
    while (!word_take(&unit, size_units[power]))
        power--;
    if (power > 0)
        word_take(&unit, "i");
    word_take(&unit, "B");
    return word_is_empty(unit) ? INT64_C(1) << (10 * power) : 0;
}

static bool parse_memory(struct word value, struct settings *settings)
{
    if (is_default(value, "auto")) {
        settings->memory = (struct memory_cap){0};
        return true;
    }
    double number = 0;
    if (!word_take_decimal(&value, &number))
        return false;
    word_skip_blanks(&value);
    if (word_is(value, "%")) {
        if (number < 1e-6 || number > 100)
            return false;
        settings->memory = (struct memory_cap){.fraction = number / 100};
        return true;
    }
    const int64_t unit = bytes_in_unit(value);
    const double bytes = number * (double)unit;
    /* "1.5" is someone's gigabytes or fraction, and certainly not one byte. */
    if (bytes < 1 || bytes >= 0x1p63 || (unit == 1 && bytes != (double)(int64_t)bytes))
        return false;
    settings->memory = (struct memory_cap){.bytes = (int64_t)bytes};
    return true;
}

static void format_memory(const struct settings *settings, struct text *text)
{
    if (settings->memory.fraction > 0) {
        text_append_decimal(text, 100 * settings->memory.fraction, 6);
        text_append(text, "%%");
        return;
    }
    int64_t count = settings->memory.bytes;
    int power = 0;
    for (; count > 0 && count % 1024 == 0 && power < SIZE_UNIT_COUNT - 1; power++)
        count /= 1024;
    format_count_or_auto(count, text);
    text_append(text, "%s", size_units[power]);
}

static bool parse_peer(struct word value, struct settings *settings)
{
    if (!is_default(value, "auto") && !word_is(value, "off"))
        return false;
    settings->avoids_peers = word_is(value, "off");
    return true;
}

static void format_peer(const struct settings *settings, struct text *text)
{
    text_append(text, settings->avoids_peers ? "off" : "auto");
}

/* The first is the default. -1 if it is none of them. */
static int choice_among(const char *const names[static 3], struct word value)
{
    for (int choice = 0; choice < 3; choice++)
        if (is_default(value, names[choice]))
            return choice;
    return -1;
}

static const char *const emulations[] = {"auto", "on", "off"};

static bool parse_emulation(struct word value, struct settings *settings)
{
    const int choice = choice_among(emulations, value);
    if (choice >= 0)
        settings->emulation = (enum emulation)choice;
    return choice >= 0;
}

static void format_emulation(const struct settings *settings, struct text *text)
{
    text_append(text, "%s", emulations[settings->emulation]);
}

static const char *const distributed_routes[] = {"auto", "gather", "cusolvermp"};

static bool parse_scalapack(struct word value, struct settings *settings)
{
    const int choice = choice_among(distributed_routes, value);
    if (choice >= 0)
        settings->scalapack = (enum distributed_route)choice;
    return choice >= 0;
}

static void format_scalapack(const struct settings *settings, struct text *text)
{
    text_append(text, "%s", distributed_routes[settings->scalapack]);
}

static bool parse_steal(struct word value, struct settings *settings)
{
    struct steal steal = {.is_fixed = !is_default(value, "auto")};
    if (steal.is_fixed) {
        if (!word_take_decimal(&value, &steal.fraction))
            return false;
        word_skip_blanks(&value);
        if (word_take(&value, "%"))
            steal.fraction /= 100;
        if (!word_is_empty(value) || steal.fraction > 1)
            return false;
    }
    settings->steal = steal;
    return true;
}

static void format_steal(const struct settings *settings, struct text *text)
{
    if (settings->steal.is_fixed)
        text_append_decimal(text, settings->steal.fraction, 6);
    else
        text_append(text, "auto");
}

static const char *const green_modes[] = {"off", "threads", "frequency"};

static bool parse_green(struct word value, struct settings *settings)
{
    const int choice = choice_among(green_modes, value);
    if (choice >= 0)
        settings->green = (enum green)choice;
    return choice >= 0;
}

static void format_green(const struct settings *settings, struct text *text)
{
    text_append(text, "%s", green_modes[settings->green]);
}

static bool parse_threads(struct word value, struct settings *settings)
{
    return parse_count_or_auto(value, MAX_THREADS, &settings->threads);
}

static void format_threads(const struct settings *settings, struct text *text)
{
    format_count_or_auto(settings->threads, text);
}

static bool parse_schedule(struct word value, struct settings *settings)
{
    if (!word_is_empty(value))
        return parse_integer(value, 0, INT64_MAX, &settings->schedule);
    settings->schedule = 0;
    return true;
}

static void format_schedule(const struct settings *settings, struct text *text)
{
    text_append(text, "%" PRId64, settings->schedule);
}

static bool parse_strict(struct word value, struct settings *settings)
{
    if (!word_is_empty(value) && !means_off(value) && !means_on(value))
        return false;
    settings->strict = means_on(value);
    return true;
}

static void format_strict(const struct settings *settings, struct text *text)
{
    text_append(text, "%d", settings->strict);
}

static bool store(char path[SETTING_PATH_SIZE], const char *keyword)
{
    memcpy(path, keyword, strlen(keyword) + 1);
    return true;
}

static bool parse_path(struct word value, char path[SETTING_PATH_SIZE])
{
    const ptrdiff_t length = value.end - value.begin;
    if (means_off(value) || word_is(value, "auto") || word_is(value, "default"))
        return store(path, "");
    if (length >= SETTING_PATH_SIZE || is_keyword(value))
        return false;
    memcpy(path, value.begin, (size_t)length);
    path[length] = '\0';
    return true;
}

static bool parse_lapack(struct word value, struct settings *settings)
{
    return parse_path(value, settings->lapack);
}

static void format_lapack(const struct settings *settings, struct text *text)
{
    text_append(text, "%s", settings->lapack);
}

static bool parse_log(struct word value, struct settings *settings)
{
    if (word_is(value, "stderr") || means_on(value))
        return store(settings->log, "stderr");
    if (word_is(value, "stdout") || word_is(value, "-"))
        return store(settings->log, "stdout");
    return file_name_is_valid(value) && parse_path(value, settings->log);
}

static void format_log(const struct settings *settings, struct text *text)
{
    text_append(text, "%s", settings->log);
}

static bool parse_trace(struct word value, struct settings *settings)
{
    if (word_is(value, "/dev/null"))
        return store(settings->trace, "");
    return file_name_is_valid(value) && parse_path(value, settings->trace);
}

static void format_trace(const struct settings *settings, struct text *text)
{
    text_append(text, "%s", settings->trace);
}

static bool parse_tuning(struct word value, struct settings *settings)
{
    if (!parse_path(means_on(value) ? word_trimmed("") : value, settings->tuning))
        return false;
    settings->is_untuned = means_off(value);
    return true;
}

static void format_tuning(const struct settings *settings, struct text *text)
{
    text_append(text, "%s",
                settings->tuning[0]    ? settings->tuning
                : settings->is_untuned ? "none"
                                       : "auto");
}

_Static_assert(MAX_DEVICES == 16 && MAX_BLOCK == 4096 && MAX_THREADS == 256 &&
                   SETTING_PATH_SIZE == 4096 && MAX_LOCAL_RANKS == 4096,
               "the table spells these out");

#define OUTPUT_PATH "a path under 4096 bytes, with % only in %h (host), %p (pid), %r (rank) or %%"

const struct setting setting_table[SETTING_COUNT] = {
    {"LUGE_DEVICES", "auto, none, up to 16 GPU numbers (0,1), or up to 16 host devices (host,host)",
     "The devices to use", PATH_NONE, parse_devices, format_devices},
    {"LUGE_RANKS", "auto, or a whole number from 1 to 4096",
     "MPI ranks that see the same GPUs as this one", PATH_NONE, parse_ranks, format_ranks},
    {"LUGE_MIN_SIZE", "auto, or a whole number from 1 up",
     "Offload from this order up, overriding the cost model", PATH_NONE, parse_min_size,
     format_min_size},
    {"LUGE_BLOCK", "auto, or a whole number from 1 to 4096",
     "Width of the column blocks dealt to the devices", PATH_NONE, parse_block, format_block},
    {"LUGE_PANEL", "auto, cpu or gpu", "Where panels are factored", PATH_NONE, parse_panel,
     format_panel},
    {"LUGE_MEMORY", "auto, a size (512K, 64M, 1.5G), or a share up to 100% (50%)",
     "The most memory to use on each device", PATH_NONE, parse_memory, format_memory},
    {"LUGE_PEER", "auto or off", "Direct copies between devices", PATH_NONE, parse_peer,
     format_peer},
    {"LUGE_EMULATION", "auto, on or off", "Emulating FP64 products in fixed point", PATH_NONE,
     parse_emulation, format_emulation},
    {"LUGE_SCALAPACK", "auto, gather or cusolvermp", "How ScaLAPACK's calls reach the GPUs",
     PATH_NONE, parse_scalapack, format_scalapack},
    {"LUGE_STEAL", "auto, or a fraction from 0 to 1 (0.25, 25%)",
     "Fraction of each update that the CPU takes", PATH_NONE, parse_steal, format_steal},
    {"LUGE_GREEN", "off, threads or frequency", "Slowing the CPU to save energy", PATH_NONE,
     parse_green, format_green},
    {"LUGE_THREADS", "auto, or a whole number from 1 to 256",
     "CPU threads for panels, copies and batches", PATH_NONE, parse_threads, format_threads},
    {"LUGE_TUNING", "auto, none, or a path under 4096 bytes",
     "File or directory with the results of luge tune", PATH_PLAIN, parse_tuning, format_tuning},
    {"LUGE_SCHEDULE", "a whole number from 0 up",
     "Seed for the order in which host devices run operations", PATH_NONE, parse_schedule,
     format_schedule},
    {"LUGE_LAPACK", "a library's name or path, under 4096 bytes",
     "LAPACK to forward to when the program's cannot be found", PATH_LIBRARY, parse_lapack,
     format_lapack},
    {"LUGE_STRICT", "0 or 1", "Fail a call that should be offloaded and cannot be", PATH_NONE,
     parse_strict, format_strict},
    {"LUGE_LOG", "off, stderr, stdout, or " OUTPUT_PATH,
     "Where to append a line per call and a summary at exit", PATH_PATTERN, parse_log, format_log},
    {"LUGE_TRACE", OUTPUT_PATH "; or off", "File for a timeline that Perfetto opens", PATH_PATTERN,
     parse_trace, format_trace},
};

const struct setting *setting_named(const char *name)
{
    for (int i = 0; i < SETTING_COUNT; i++)
        if (word_is(word_trimmed(name), setting_table[i].name))
            return &setting_table[i];
    return NULL;
}

static bool is_relative_path(const struct setting *setting, struct word value)
{
    if (!setting->path || word_is_empty(value) || value.begin[0] == '/' || is_keyword(value))
        return false;
    return setting->path != PATH_LIBRARY || (value.begin[0] != '$' && strchr(value.begin, '/'));
}

bool setting_parse_from(const char *directory, const struct setting *setting, struct word value,
                        struct settings *settings)
{
    enum { SIZE = SETTING_PATH_SIZE + 1 }; /* so that what has been cut is refused */
    char *buffer = directory && is_relative_path(setting, value) ? malloc(SIZE) : NULL;
    if (!buffer)
        return setting->parse(value, settings);
    struct text path = text_in(buffer, SIZE);
    for (const char *c = directory; *c; c++)
        text_append(&path, *c == '%' && setting->path == PATH_PATTERN ? "%%%c" : "%c", *c);
    text_append(&path, "%s%.*s", directory[1] ? "/" : "", (int)(value.end - value.begin),
                value.begin);
    const bool is_accepted = setting->parse((struct word){buffer, buffer + path.length}, settings);
    free(buffer);
    return is_accepted;
}

bool setting_parse(const struct setting *setting, const char *value, struct settings *settings)
{
    char *directory = setting->path ? getcwd(NULL, 0) : NULL;
    const bool is_accepted =
        setting_parse_from(directory, setting, word_trimmed(value ? value : ""), settings);
    free(directory);
    return is_accepted;
}

void setting_format(const struct setting *setting, const struct settings *settings, char *value,
                    size_t size)
{
    struct text text = text_in(value, size);
    setting->format(settings, &text);
}
