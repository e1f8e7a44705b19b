/* The input is given to every setting, and as a setting's name. */
#include "settings/settings.h"
#include "testing/unit/fuzz/target.h"

#include <math.h>
#include <stdlib.h>

/* clang-format off */
const char *const fuzz_pieces[] = {
    "auto", "none", "host", "host,", "0,", ",", "cpu", "GPU", "off", "on", "True", "stderr", "/",
    "0", "1", "7", "100", "256", "1023", "4096", "9007199254740993", "9223372036854775807",
    "8388608", ".", ".5", "0.000001", "+", "-", "%", "k", "M", "G", "T", "i", "B", " ", "\t", "\n",
    "LUGE_BLOCK", "luge_log", NULL};
/* clang-format on */

/* None of them the default, so that a parser which resets a field shows. */
static const struct settings start = {
    .devices = {DEVICES_CUDA, 2, {3, 1}},
    .min_size = 5,
    .block = 6,
    .panel = PANEL_CPU,
    .memory = {.bytes = 7000},
    .threads = 8,
    .schedule = 9,
    .avoids_peers = true,
    .strict = true,
    .lapack = "a",
    .log = "b",
    .trace = "c",
};

static bool agree_on(const struct setting *setting, const struct settings *x,
                     const struct settings *y)
{
    char one[SETTING_VALUE_SIZE], other[SETTING_VALUE_SIZE];
    setting_format(setting, x, one, sizeof one);
    setting_format(setting, y, other, sizeof other);
    return strcmp(one, other) == 0;
}

static bool agree_except_on(const struct setting *exception, const struct settings *x,
                            const struct settings *y)
{
    for (const struct setting *other = setting_table; other < setting_table + SETTING_COUNT;
         other++)
        if (other != exception && !agree_on(other, x, y))
            return false;
    return true;
}

static void require_in_range(const struct settings *settings)
{
    const struct device_list *list = &settings->devices;
    const bool has_items = list->kind == DEVICES_CUDA || list->kind == DEVICES_HOST;
    require(has_items == (list->count > 0) && list->count <= MAX_DEVICES, "devices are counted");
    for (int i = 0; i < list->count; i++)
        require(list->ordinal[i] >= 0, "no GPU's number is negative");
    require(0 <= settings->block && settings->block <= MAX_BLOCK, "the block is in range");
    require(0 <= settings->threads && settings->threads <= MAX_THREADS, "threads are in range");
    require(settings->min_size >= 0 && settings->schedule >= 0, "no number is negative");
    const struct memory_cap cap = settings->memory;
    require(cap.bytes >= 0 && cap.fraction >= 0 && cap.fraction <= 1 &&
                (cap.bytes == 0 || cap.fraction == 0),
            "a cap is a size or a share");
}

static void require_round_trip(const struct setting *setting, const struct settings *parsed)
{
    char value[SETTING_VALUE_SIZE];
    struct settings again = start;
    setting_format(setting, parsed, value, sizeof value);
    require(setting_parse(setting, value, &again), "a formatted value is accepted");
    require(agree_on(setting, parsed, &again) && again.memory.bytes == parsed->memory.bytes &&
                fabs(again.memory.fraction - parsed->memory.fraction) <= 1e-8 &&
                device_lists_match(&again.devices, &parsed->devices),
            "a formatted value means the same");
}

static bool check_setting(const struct setting *setting, const char *input, const char *disguised)
{
    struct settings parsed = start, other = start;
    const bool is_accepted = setting_parse(setting, input, &parsed);
    require(agree_except_on(is_accepted ? setting : NULL, &parsed, &start),
            "a value changes its own setting alone, and none if it is refused");
    require(setting_parse(setting, disguised, &other) == is_accepted &&
                (setting->path || agree_on(setting, &parsed, &other)),
            "case and surrounding blanks do not matter");
    if (is_accepted) {
        require_in_range(&parsed);
        require_round_trip(setting, &parsed);
    }
    return is_accepted;
}

/* In the other case, and between blanks. For free(). */
static char *disguise(const char *input)
{
    const size_t size = strlen(input) + 3;
    char *copy = malloc(size);
    if (!copy)
        abort();
    struct text text = text_in(copy, size);
    text_append(&text, " %s\t", input);
    for (char *c = copy; *c; c++)
        if ((*c | ' ') >= 'a' && (*c | ' ') <= 'z')
            *c ^= ' ';
    return copy;
}

bool fuzz_check(const char *input)
{
    char *disguised = disguise(input);
    bool is_accepted = false;
    for (int i = 0; i < SETTING_COUNT; i++)
        is_accepted |= check_setting(&setting_table[i], input, disguised) && !setting_table[i].path;
    const struct setting *named = setting_named(input);
    require(named == setting_named(disguised), "a name is found in any case");
    require(!named || strcasestr(input, named->name), "a name finds no other setting");
    free(disguised);
    return is_accepted;
}
