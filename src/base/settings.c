/* Each setting has a parser, which takes a trimmed value (empty for the default) and changes
 * nothing if it refuses it, and a formatter. The table at the end ties them together. */
#include "base/settings.h"

#include "base/file_name.h"
#include "base/rank.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ORDINAL = 1023 };

static bool is_default(struct word value, const char *keyword)
{
    return word_is_empty(value) || word_is(value, keyword);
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
    for (int mode = GREEN_OFF; mode <= GREEN_FREQUENCY; mode++)
        if (is_default(value, green_modes[mode])) {
            settings->green = (enum green)mode;
            return true;
        }
    return false;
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
    static const char *const no_and_yes[] = {"0", "1", "no", "yes", "off", "on", "false", "true"};
    for (size_t i = 0; i < sizeof no_and_yes / sizeof *no_and_yes; i++)
        if (is_default(value, no_and_yes[i])) {
            settings->strict = i % 2 == 1;
            return true;
        }
    return false;
}

static void format_strict(const struct settings *settings, struct text *text)
{
    text_append(text, "%d", settings->strict);
}

static bool parse_path(struct word value, char path[SETTING_PATH_SIZE])
{
    const ptrdiff_t length = value.end - value.begin;
    if (length >= SETTING_PATH_SIZE)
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
    return file_name_is_valid(value) &&
           parse_path(word_is(value, "stderr") ? word_trimmed("stderr") : value, settings->log);
}

static void format_log(const struct settings *settings, struct text *text)
{
    text_append(text, "%s", settings->log);
}

static bool parse_trace(struct word value, struct settings *settings)
{
    return file_name_is_valid(value) && parse_path(value, settings->trace);
}

static void format_trace(const struct settings *settings, struct text *text)
{
    text_append(text, "%s", settings->trace);
}

static bool parse_tuning(struct word value, struct settings *settings)
{
    const bool is_untuned = word_is(value, "none");
    if (!parse_path(is_untuned || is_default(value, "auto") ? word_trimmed("") : value,
                    settings->tuning))
        return false;
    settings->is_untuned = is_untuned;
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
     "The devices to use", false, parse_devices, format_devices},
    {"LUGE_RANKS", "auto, or a whole number from 1 to 4096",
     "MPI ranks that see the same GPUs as this one", false, parse_ranks, format_ranks},
    {"LUGE_MIN_SIZE", "auto, or a whole number from 1 up",
     "Offload from this order up, overriding the cost model", false, parse_min_size,
     format_min_size},
    {"LUGE_BLOCK", "auto, or a whole number from 1 to 4096",
     "Width of the column blocks dealt to the devices", false, parse_block, format_block},
    {"LUGE_PANEL", "auto, cpu or gpu", "Where panels are factored", false, parse_panel,
     format_panel},
    {"LUGE_MEMORY", "auto, a size (512K, 64M, 1.5G), or a share up to 100% (50%)",
     "The most memory to use on each device", false, parse_memory, format_memory},
    {"LUGE_PEER", "auto or off", "Direct copies between devices", false, parse_peer, format_peer},
    {"LUGE_STEAL", "auto, or a fraction from 0 to 1 (0.25, 25%)",
     "Fraction of each update that the CPU takes", false, parse_steal, format_steal},
    {"LUGE_GREEN", "off, threads or frequency", "Slowing the CPU to save energy", false,
     parse_green, format_green},
    {"LUGE_THREADS", "auto, or a whole number from 1 to 256",
     "CPU threads for panels, copies and batches", false, parse_threads, format_threads},
    {"LUGE_TUNING", "auto, none, or a path under 4096 bytes",
     "File or directory with the results of luge tune", true, parse_tuning, format_tuning},
    {"LUGE_SCHEDULE", "a whole number from 0 up",
     "Seed for the order in which host devices run operations", false, parse_schedule,
     format_schedule},
    {"LUGE_LAPACK", "a library's name or path, under 4096 bytes",
     "LAPACK to forward to when the program's cannot be found", true, parse_lapack, format_lapack},
    {"LUGE_STRICT", "0 or 1", "Fail a call that should be offloaded and cannot be", false,
     parse_strict, format_strict},
    {"LUGE_LOG", "stderr, or " OUTPUT_PATH, "Where to append a line per call and a summary at exit",
     true, parse_log, format_log},
    {"LUGE_TRACE", OUTPUT_PATH, "File for a timeline that Perfetto opens", true, parse_trace,
     format_trace},
};

const struct setting *setting_named(const char *name)
{
    for (int i = 0; i < SETTING_COUNT; i++)
        if (word_is(word_trimmed(name), setting_table[i].name))
            return &setting_table[i];
    return NULL;
}

bool setting_parse(const struct setting *setting, const char *value, struct settings *settings)
{
    return setting->parse(word_trimmed(value ? value : ""), settings);
}

void setting_format(const struct setting *setting, const struct settings *settings, char *value,
                    size_t size)
{
    struct text text = text_in(value, size);
    setting->format(settings, &text);
}

static void complain(const struct setting *setting, const char *value)
{
    char buffer[LINE_SIZE];
    struct text line = text_in(buffer, sizeof buffer);
    text_append(&line, "luge: %s=", setting->name);
    text_append_quoted(&line, value);
    text_append(&line, ": expected %s; using the default", setting->accepted);
    text_write_line(&line, STDERR_FILENO);
}

void settings_from_environment(struct settings *settings)
{
    memset(settings, 0, sizeof *settings);
    for (int i = 0; i < SETTING_COUNT; i++) {
        const struct setting *setting = &setting_table[i];
        const char *value = (setting->names_file ? secure_getenv : getenv)(setting->name);
        if (value && !setting_parse(setting, value, settings))
            complain(setting, value);
    }
}
